from argparse import ArgumentParser
from typing import Any

from audit.runs.forking import Changes, rerun
from audit.runs.lookup import find_run
from audit.terminal import command
from audit.terminal.options import add_terms, limits, model_choice
from audit.terminal.runs import attend


class Command(command.Command):
    help = "Ask a run's question again, on another model or in another mode."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument(
            "--same-evidence", action="store_true", help="show only the frames that the run saw"
        )
        add_terms(parser, None)

    def run(self, **options: Any) -> command.Result:
        run = rerun(
            self.caller,
            find_run(self.caller, options["run"]),
            changes=Changes(options["mode"], model_choice(options), limits(options)),
            same_evidence=options["same_evidence"],
        )
        return attend(self, run)
