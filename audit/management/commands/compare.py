from argparse import ArgumentParser
from typing import Any

from audit.runs.comparing import compare
from audit.runs.lookup import find_run
from audit.runs.narration import counted, outcome_facts
from audit.terminal import command


class Command(command.Command):
    help = "Show where two runs part, and their answers, frames, tokens, cost and time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("runs", nargs=2, metavar="run")

    def run(self, **options: Any) -> command.Result:
        comparison = compare(*(find_run(self.caller, run) for run in options["runs"]))
        one, other = map(outcome_facts, comparison.runs)
        rows = [[name, one[name], other[name]] for name in one]
        if parting := comparison.parting:
            self.out.say(f"They part at turn {parting.turn}, over the {parting.over}.\n", "bold")
            rows.insert(0, [f"Turn {parting.turn}", parting.first, parting.second])
        else:
            self.out.say("They do and see the same at every turn.\n", "bold")
        self.out.table(["", *(run.id for run in comparison.runs)], rows)
        self.out.say(f"\nBoth saw {counted(comparison.frames_in_common, 'frame')}.")
        return command.Result(comparison)
