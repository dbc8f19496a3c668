from argparse import ArgumentParser
from typing import Any, get_args

from audit.diagnosis.diagnosing import diagnose, diagnosis_of, overrule
from audit.diagnosis.experiments import Allowance
from audit.runs.events import Cause, CauseOverruled
from audit.runs.housekeeping import keep_house
from audit.runs.lookup import find_run
from audit.runs.models import Run
from audit.runs.narration import counted
from audit.terminal import command
from audit.terminal.diagnoses import add_truth, say_diagnosis, truth_in
from audit.terminal.runs import attend_all


class Command(command.Command):
    help = "Say why a run's answer is wrong, and with --confirm prove it by forks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        add_truth(parser)
        parser.add_argument("--judge", metavar="P", help="a model for what rules cannot tell")
        forks = parser.add_argument_group("confirming")
        forks.add_argument("--confirm", action="store_true", help="run the forks and the controls")
        forks.add_argument("--planner", metavar="P", help="a second one, for testing reasoning")
        forks.add_argument("--max-tokens", type=int, default=Allowance.tokens, metavar="N")
        forks.add_argument("--max-cost", type=float, default=Allowance.cost_usd, metavar="N")
        ruling = parser.add_argument_group("overruling")
        ruling.add_argument("--overrule", choices=[*get_args(Cause), "inconclusive"])
        ruling.add_argument("--reason", default="")

    def run(self, **options: Any) -> command.Result:
        run, truth = find_run(self.caller, options["run"]), truth_in(options)
        keep_house()
        if options["overrule"]:
            ruling = CauseOverruled(cause=options["overrule"], reason=options["reason"])
            overrule(self.caller, run, ruling)
            self.out.say(f"The cause now stands as {ruling.cause.replace('_', ' ')}.")
            return command.Result(ruling)
        allowance = Allowance(options["max_tokens"], options["max_cost"])
        if truth.expected is not None or truth.evidence or options["confirm"] or options["judge"]:
            started = diagnose(
                self.caller,
                run,
                truth,
                judge=options["judge"],
                confirm=allowance if options["confirm"] else None,
                planner=options["planner"],
            )
            if started.awaits:
                self.log.say(
                    f"{counted(len(started.awaits), 'run')} to test it, within "
                    f"{allowance.tokens:,} tokens and, where priced, ${allowance.cost_usd:g}."
                )
                attend_all(self, list(Run.objects.filter(id__in=started.awaits)), "Testing")
        diagnosis = diagnosis_of(run)
        say_diagnosis(self.out, diagnosis)
        return command.Result(diagnosis)
