"""Looks go to their observers together; frames that one did not see go to its fallback."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from videoseek.errors import RunError
from videoseek.events import ModelFailed, ModelReplied, Step
from videoseek.evidence import Found, Look, Observation
from videoseek.journal import Journal
from videoseek.models.attempts import Job, complete
from videoseek.models.cast import Cast
from videoseek.models.profiles import Profile
from videoseek.models.usage import Charge
from videoseek.sight.reports import NOT_SEEN
from videoseek.sight.showing import Showing, parts_of, show
from videoseek.sight.token_check import controls


@dataclass
class _Inspection:
    look: Look
    steps: Iterator[Step]
    observers: list[Profile]
    reports: list[Observation] = field(default_factory=list)
    failure: RunError | None = None
    out_of_budget: bool = False
    degraded: bool = False

    @property
    def unseen(self) -> Look:
        seen = {sighting.still for report in self.reports for sighting in report.sightings}
        return self.look.but(stills=tuple(s for s in self.look.stills if s not in seen))

    @property
    def is_open(self) -> bool:
        return not self.out_of_budget and bool(self.unseen.stills or not self.reports)


def inspect(
    journal: Journal, looks: Sequence[tuple[Step, Look]], keep: Charge | None
) -> list[Observation | None]:
    """An observation for each look, or None where the budget had no room for any of it."""
    cast = journal.trajectory.spec.cast
    parts: dict[Step, Iterator[int]] = defaultdict(count)
    inspections = [
        _Inspection(look, _steps(step, parts[step]), cast.observers(look.tool))
        for step, look in looks
    ]
    for rank in range(max((len(each.observers) for each in inspections), default=0)):
        asked = [each for each in inspections if each.is_open and rank < len(each.observers)]
        _ask(journal, asked, rank, keep)
    for inspection in inspections:
        if inspection.failure:
            raise _with_alternatives(inspection.failure, cast)
    return [_merged(inspection) for inspection in inspections]


def _steps(call: Step, parts: Iterator[int]) -> Iterator[Step]:
    return (call._replace(part=part) for part in parts)


def _ask(journal: Journal, inspections: list[_Inspection], rank: int, keep: Charge | None) -> None:
    showings = [
        (each, show(journal, next(each.steps), part, each.observers[rank]))
        for each in inspections
        for part in parts_of(each.unseen, each.observers[rank])
    ]
    earlier_failures = [each.failure for each in inspections]
    for each in inspections:
        each.failure = None
    showings = [pair for pair in showings if _calibrate(journal, *pair, keep)]
    jobs = [
        Job(
            showing.step,
            "verifier" if each.look.tool == "verify" else "observer",
            showing.profile,
            showing.request,
            showing.accept,
        )
        for each, showing in showings
    ]
    for (each, showing), outcome in zip(showings, complete(journal, jobs, keep), strict=True):
        if isinstance(outcome, ModelReplied):
            each.reports.append(showing.read(outcome.reply))
            each.degraded |= rank > 0
        else:
            _note_miss(each, showing, outcome)
    for each, earlier in zip(inspections, earlier_failures, strict=True):
        if each.out_of_budget:
            each.failure = each.failure or earlier


def _calibrate(journal: Journal, each: _Inspection, showing: Showing, keep: Charge | None) -> bool:
    """Send the control requests of a check on tokens, and tell whether the look may go on."""
    if not showing.counts_tokens:
        return True
    if each.failure or each.out_of_budget:
        return False
    jobs = [
        Job(next(each.steps), "control", showing.profile, request)
        for request in controls(showing.request)
    ]
    for outcome in complete(journal, jobs, keep):
        if not isinstance(outcome, ModelReplied):
            _note_miss(each, showing, outcome)
            return False
        showing.control_usage.append(outcome.usage)
    return True


def _note_miss(each: _Inspection, showing: Showing, outcome: ModelFailed | None) -> None:
    if outcome is None:
        each.out_of_budget = True
    else:
        role = "verifier" if each.look.tool == "verify" else "observer"
        message = f"The {role} {showing.profile.name} failed: {outcome.message}"
        each.failure = each.failure or RunError(outcome.code, message)


def _with_alternatives(failure: RunError, cast: Cast) -> RunError:
    if failure.code not in (NOT_SEEN, "no_vision"):
        return failure
    others = ", ".join(cast.others_with_vision) or "none"
    return RunError(failure.code, f"{failure} Other profiles that declare vision: {others}.")


def _merged(inspection: _Inspection) -> Observation | None:
    if not (reports := inspection.reports):
        return None
    sightings = [sighting for report in reports for sighting in report.sightings]
    verdicts = {report.found for report in reports}
    found: Found = verdicts.pop() if len(verdicts) == 1 else "unsure"
    return Observation(
        sightings=tuple(sorted(sightings, key=lambda sighting: sighting.still.time)),
        found=found,
        summary=" ".join(report.summary for report in reports if report.summary),
        unseen=tuple(still.time for still in inspection.unseen.stills),
        degraded=inspection.degraded,
    )
