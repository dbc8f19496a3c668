from argparse import ArgumentParser
from typing import Any

from audit.ledger import log
from audit.runs.lookup import find_run
from audit.terminal import command


class Command(command.Command):
    help = "Print a run's receipt: its head, the proof that the log holds it, and the checkpoint."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")

    def run(self, **options: Any) -> command.Result:
        receipt = log.receipt_for(find_run(self.caller, options["run"]).stream)
        self.out.say(receipt.model_dump_json(indent=2))
        return command.Result(receipt)
