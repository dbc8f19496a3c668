from argparse import ArgumentParser
from typing import Any

from audit.diagnosis.reviewing import review
from audit.runs.events import Reviewed, Verdict
from audit.runs.lookup import find_run
from audit.terminal import command
from audit.terminal.diagnoses import add_truth, say_diagnosis, truth_in
from videoseek.drafting import checked_text
from videoseek.errors import BadInputError

_VERDICTS: dict[str, Verdict] = {
    "approve": "approved",
    "reject": "rejected",
    "more-evidence": "more_evidence",
}
_MOST_CITATIONS = 500


class Command(command.Command):
    help = "Approve or reject a run's answer, or ask for more evidence."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument("verdict", choices=_VERDICTS)
        parser.add_argument("--note", default="")
        add_truth(parser)
        for flag in ("--holds", "--fails"):
            parser.add_argument(
                flag, type=int, nargs="+", default=[], metavar="N", help="citations"
            )

    def run(self, **options: Any) -> command.Result:
        run = find_run(self.caller, options["run"])
        holds = dict.fromkeys(options["holds"], True) | dict.fromkeys(options["fails"], False)
        if not all(0 < number < _MOST_CITATIONS for number in holds):
            raise BadInputError("Citations are counted from 1; give their numbers.")
        given = Reviewed(
            **dict(truth_in(options)),
            verdict=_VERDICTS[options["verdict"]],
            note=checked_text(options["note"]),
            citations=tuple(holds.get(n + 1) for n in range(max(holds, default=0))),
        )
        diagnosis = review(self.caller, run, given)
        self.out.say(f"Recorded: {given.verdict.replace('_', ' ')}.")
        if diagnosis:
            say_diagnosis(self.out, diagnosis)
        return command.Result({"review": given, "diagnosis": diagnosis})
