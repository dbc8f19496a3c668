from argparse import ArgumentParser
from typing import Any

from audit.runs.forking import Changes, Correction, fork
from audit.runs.housekeeping import keep_house
from audit.runs.lookup import find_run
from audit.terminal import command
from audit.terminal.options import add_terms, limits, model_choice, span
from audit.terminal.runs import attend


class Command(command.Command):
    help = "Go on from a turn of a run, with another model, mode, hint or observation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument(
            "--after-turn", type=int, metavar="N", help="the last good step by default"
        )
        parser.add_argument("--hint", metavar="TEXT", help="for the planner")
        group = parser.add_argument_group("correcting an observation")
        group.add_argument("--correct", nargs=2, metavar=("CALL", "TEXT"), help='as 2.1 "A sign."')
        group.add_argument("--at", metavar="T-T", help="which of its frames; all by default")
        group.add_argument("--found", choices=("yes", "no", "unsure"), default="yes")
        add_terms(parser, None)

    def run(self, **options: Any) -> command.Result:
        parent = find_run(self.caller, options["run"])
        keep_house()
        correction = None
        if options["correct"]:
            call, note = options["correct"]
            frames = span(options["at"]) if options["at"] else None
            correction = Correction(call=call, note=note, found=options["found"], span=frames)
        run = fork(
            self.caller,
            parent,
            after_turn=options["after_turn"],
            changes=Changes(options["mode"], model_choice(options), limits(options)),
            hint=options["hint"],
            correction=correction,
        )
        return attend(self, run)
