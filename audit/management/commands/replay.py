from argparse import ArgumentParser
from typing import Any

from audit.runs.lookup import find_run
from audit.runs.replaying import replay
from audit.terminal import command


class Command(command.Command):
    help = "Run the loop again over a run's record, calling no model."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")

    def run(self, **options: Any) -> command.Result:
        result = replay(find_run(self.caller, options["run"]))
        if result.identical:
            self.out.say(f"identical: all {result.events} events, and no model was called", "green")
        else:
            self.out.say(f"different: {result.difference}", "red")
        return command.Result(result, ok=result.identical)
