from typing import Any

from audit import home
from audit.errors import ConflictError
from audit.ledger import log
from audit.terminal import command


class Command(command.Command):
    help = "Print the latest signed checkpoint, to keep where this machine cannot reach it."

    def run(self, **options: Any) -> command.Result:
        home.set_up()
        note = log.latest_checkpoint()
        if note is None:
            raise ConflictError("The ledger is empty, so there is no checkpoint; ask something.")
        self.out.say(note.removesuffix("\n"))
        return command.Result({"checkpoint": note})
