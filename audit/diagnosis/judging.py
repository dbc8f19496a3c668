"""Where rules cannot tell whether an observation held the fact, a model says, on the record."""

from audit.accounts.callers import Caller
from audit.diagnosis.case import Case
from audit.diagnosis.rules import UNCLEAR_NOTE, unclear_sightings
from audit.runs.asking import open_run
from audit.runs.events import Diagnosed
from audit.runs.forking import Changes, respecified
from audit.runs.models import Run
from audit.runs.record import Record
from videoseek import wording
from videoseek.choices import split_choices
from videoseek.errors import BadInputError
from videoseek.models.casting import ModelChoice
from videoseek.prompts import current_prompts, render
from videoseek.spec import Origin

_MOST_NOTES = 12
_MOST_TOKENS = 100_000


def start_judge(caller: Caller, run: Run, case: Case, read: Diagnosed, judge: str) -> Diagnosed:
    """The judgement is a run of its own, with no tools and the notes in its question."""
    limits = {"tokens": min(_MOST_TOKENS, case.trajectory.spec.mode.ceilings.tokens)}
    changes = Changes(None, ModelChoice(planner=judge), limits, "experiment", only_answer=True)
    spec = respecified(caller, case.record, changes, Origin(kind="rerun", run=run.id))
    if not spec.cast.planners()[0].is_hosted:
        raise BadInputError("The guided planner cannot judge; name a hosted model.")
    spec = spec.but(prompts=current_prompts(), speech=None, given=None)
    notes = dict.fromkeys(wording.quoted(seen.sighting.note) for seen in unclear_sightings(case))
    question = render(
        spec,
        "judge",
        question=wording.quoted(split_choices(spec.question)[0]),
        fact=wording.quoted(case.fact or ""),
        notes=" | ".join(list(notes)[:_MOST_NOTES]),
    )
    quiet = spec.but(question=question, cast=spec.cast.but(transcriber=None))
    judging = open_run(caller, quiet, source=run)
    return read.but(judge=judging.id, awaits=(*read.awaits, judging.id))


def read_judge(started: Diagnosed) -> Diagnosed:
    run = Run.objects.filter(id=started.judge or "", erased=False).first()
    answer = run and Record.of(run).trajectory.answer
    if not (answer and answer.choice):
        return started
    cleared = "observation" if answer.choice == "A" else "reasoning"
    return started.but(
        causes=tuple(c.but(suspected=False) if c.cause == cleared else c for c in started.causes),
        undecided=tuple(doubt for doubt in started.undecided if doubt != UNCLEAR_NOTE),
    )
