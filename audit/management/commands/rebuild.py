from typing import Any

from audit import home
from audit.checklists.projection import rebuild_checklists
from audit.runs.narration import counted
from audit.runs.projection import rebuild
from audit.terminal import command


class Command(command.Command):
    help = "Make the lists of runs and videos again from the events."

    def run(self, **options: Any) -> command.Result:
        home.set_up()
        streams = rebuild()
        rebuild_checklists()
        self.out.say(f"Rebuilt from {counted(streams, 'stream')}.")
        return command.Result({"streams": streams})
