"""Testing a cause: forks with the one change that should repair it, and controls with none."""

from dataclasses import dataclass, replace
from typing import Any

from audit.accounts.callers import Caller
from audit.diagnosis import findings
from audit.diagnosis.case import Case
from audit.runs import catalogue
from audit.runs.events import Diagnosed, Finding, Trial
from audit.runs.forking import Changes, Correction, fork
from audit.runs.models import Run
from audit.runs.record import Record
from videoseek import grading, wording
from videoseek.evidence import Span
from videoseek.models.casting import ModelChoice, cast_for
from videoseek.speech import words

_TRIES = 3
_UNTESTED = {
    "reasoning": "Reasoning was not tested, because that needs a second planner; name one.",
    "localization": "Localization was not tested, because the span would give the answer away.",
}


@dataclass(frozen=True)
class Allowance:
    """The most that all the forks together may use. Cost binds only models with a price."""

    tokens: int = 3_000_000
    cost_usd: float = 10


@dataclass(frozen=True)
class _Change:
    finding: Finding
    said: str
    after_turn: int
    options: dict[str, Any]
    changes: Changes = Changes(purpose="experiment")  # noqa: RUF009


def start_trials(
    caller: Caller, run: Run, case: Case, read: Diagnosed, planner: str | None, allowance: Allowance
) -> Diagnosed:
    """Queue every fork at once, each with an even share of the allowance."""
    spec = case.trajectory.spec
    candidates = _with_lookalikes(case, read.causes)
    planned = {each.cause: _change(case, each, planner) for each in candidates}
    changes = [change for change in planned.values() if change]
    # The local models give the same result every time.
    is_steady = not any(p.is_hosted for p in spec.cast.profiles.values()) and not planner
    tries = 1 if is_steady else _TRIES
    fork_points = {change.after_turn for change in changes}
    runs = max(tries * (len(changes) + len(fork_points)), 1)

    def queue(change: _Change) -> tuple[str, ...]:
        shared = _within(change.changes, case, allowance, runs)
        return tuple(
            fork(caller, run, after_turn=change.after_turn, changes=shared, **change.options).id
            for _ in range(tries)
        )

    controls = {turn: queue(_Change(candidates[0], "", turn, {})) for turn in sorted(fork_points)}
    trials = {
        c.finding.cause: Trial(change=c.said, forks=queue(c), controls=controls[c.after_turn])
        for c in changes
    }
    causes = [each.but(trial=trials.get(each.cause)) for each in candidates]
    untested = [_UNTESTED[cause] for cause, change in planned.items() if not change]
    awaited = [run_id for trial in trials.values() for run_id in (*trial.forks, *trial.controls)]
    return read.but(
        causes=tuple(causes),
        undecided=(*read.undecided, *untested),
        awaits=tuple(dict.fromkeys([*read.awaits, *awaited])),
    )


def read_trials(started: Diagnosed, case: Case) -> Diagnosed:
    """Confirmed: most of the forks are right, and every control ended and is wrong."""
    causes, undecided = [], list(started.undecided)
    for finding in started.causes:
        if trial := finding.trial:
            forks, controls = (_results(ids, case) for ids in (trial.forks, trial.controls))
            trial = trial.but(forks_right=forks.count(True), controls_right=controls.count(True))
            confirmed = 2 * forks.count(True) > len(forks) and set(controls) == {False}
            finding = finding.but(trial=trial, confirmed=confirmed)
            if True in controls:
                undecided.append(
                    "An unchanged control got it right, so this failure may be chance."
                )
            if None in forks + controls and not confirmed:
                undecided.append("Some forks failed or ran out of budget, and count for nothing.")
        causes.append(finding)
    if any(each.confirmed and each.cause == "premature_stopping" for each in causes):
        # The right span repairs a run that stopped too soon as well.
        causes = [c.but(confirmed=False) if c.cause == "localization" else c for c in causes]
    causes = sorted(
        (c for c in causes if c.confirmed or c.suspected), key=lambda c: not c.confirmed
    )
    return started.but(causes=tuple(causes), undecided=tuple(dict.fromkeys(undecided)))


def _with_lookalikes(case: Case, suspected: tuple[Finding, ...]) -> list[Finding]:
    causes = {finding.cause for finding in suspected}
    extra = []
    if "localization" in causes and not case.was_forced:
        extra.append(findings.premature_stopping(case, None))
    if "premature_stopping" in causes and case.truth.evidence:
        extra.append(findings.localization(case))
    return [*suspected, *(each.but(suspected=False) for each in extra if each.cause not in causes)]


def _change(case: Case, finding: Finding, planner: str | None) -> _Change | None:
    """No hint holds the right answer."""
    before = max(finding.turn - 1, 0)
    match finding.cause:
        case "localization":
            hint = f"Look closely at {case.place} ({wording.spans(case.truth.evidence)} s)."
            if grading.says(hint, case.fact or ""):
                return None
            return _Change(finding, f"handed {case.place}", before, {"hint": hint})
        case "premature_stopping":
            hint = "It is too early to answer. Keep seeking evidence, and look closely at it first."
            return _Change(finding, "told to go on", before, {"hint": hint})
        case "observation":
            seen = [each.sighting.still.time for each in case.seen if each.call.id == finding.call]
            correction = Correction(
                call=finding.call or "",
                note=case.fact or "",
                span=Span(seen[0], seen[-1]),
                found="no" if words(case.fact or "") == ["no"] else "yes",
            )
            said = f"with observation {finding.call} corrected"
            return _Change(finding, said, finding.turn, {"correction": correction})
    if planner is None:
        return None
    changes = Changes(models=ModelChoice(planner=planner), purpose="experiment", only_answer=True)
    return _Change(finding, f"answered again by {planner}", before, {}, changes)


def _within(changes: Changes, case: Case, allowance: Allowance, runs: int) -> Changes:
    spec = case.trajectory.spec
    ceilings = spec.mode.ceilings
    limits: dict[str, float] = {"tokens": min(allowance.tokens // runs, ceilings.tokens)}
    if not cast_for(changes.models.in_place_of(spec.cast), catalogue.profiles()).unpriced:
        limits["cost_usd"] = min(allowance.cost_usd / runs, ceilings.cost_usd)
    return replace(changes, limits=limits)


def _results(run_ids: tuple[str, ...], case: Case) -> list[bool | None]:
    """None for a fork that had no fair try."""
    results: list[bool | None] = []
    for run in Run.objects.filter(id__in=run_ids):
        answer = None if run.erased else Record.of(run).trajectory.answer
        choices = case.trajectory.spec.choices
        is_right = answer is not None and grading.is_right(answer, case.truth.expected, choices)
        was_starved = answer is None or answer.forced_by in ("tokens", "cost", "time")
        results.append(None if was_starved and not is_right else is_right)
    return results
