"""An evaluation's figures, from its stored trials alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from math import fsum, sqrt
from statistics import NormalDist, fmean
from typing import Self

from django.db.models import QuerySet

from audit.accounts.callers import Caller
from audit.evaluation.models import Evaluation, Trial
from videoseek.frozen import Frozen

_Z = NormalDist().inv_cdf(0.975)
_TIMES = re.compile(r"\d+(?::\d\d)+(?:\.\d+)?")


class Share(Frozen):
    count: int
    of: int
    rate: float
    interval: tuple[float, float]
    """Wilson's, at 95%."""

    @classmethod
    def among(cls, verdicts: Iterable[bool | None]) -> Self | None:
        """A verdict of None does not apply, and is not counted."""
        known = [verdict for verdict in verdicts if verdict is not None]
        if not known:
            return None
        count, of = sum(known), len(known)
        middle = (count + _Z**2 / 2) / (of + _Z**2)
        reach = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
        interval = abs(round(middle - reach, 4)), round(middle + reach, 4)
        return cls(count=count, of=of, rate=round(count / of, 4), interval=interval)


class Figures(Frozen):
    """Failed runs are in `failed` and nowhere else. The last four are means for one question."""

    answered: int
    failed: int
    accuracy: Share | None
    citation_hits: Share | None
    right_and_cited: Share | None
    false_support: Share | None
    frames: float | None
    tokens: float | None
    cost_usd: float | None
    seconds: float | None


class Result(Frozen):
    """How one mode, model and variant did."""

    mode: str
    model: str
    variant: str
    overall: Figures
    """Without the questions that repeat a control."""
    by_type: dict[str, Figures]
    changed_by_instructions: Share | None
    fixed: tuple[str, ...]
    broke: tuple[str, ...]
    errors: dict[str, int]
    total_cost_usd: float | None
    """Of each question's latest run, failed or not."""

    @property
    def label(self) -> str:
        return f"{self.mode}, {self.model}, {self.variant}"


class TrialRow(Frozen):
    question: str
    result: int
    """Its place among the report's results, from 0."""
    run: str | None
    error: str | None
    status: str | None
    right: bool | None
    hit: bool | None


class Report(Frozen):
    id: str
    name: str
    format: str
    questions: int
    created_at: datetime
    results: tuple[Result, ...]
    trials: tuple[TrialRow, ...]


def evaluations_of(caller: Caller) -> QuerySet[Evaluation]:
    return Evaluation.objects.filter(project=caller.project).order_by("-created_at")


def report_of(evaluation: Evaluation) -> Report:
    groups: dict[tuple[str, str, str], list[Trial]] = defaultdict(list)
    for trial in evaluation.trial_set.select_related("run").order_by("id"):
        groups[trial.mode, trial.model, trial.variant].append(trial)
    ordered = [groups[key] for key in sorted(groups)]
    return Report(
        id=evaluation.id,
        name=evaluation.name,
        format=evaluation.format,
        questions=evaluation.questions,
        created_at=evaluation.created_at,
        results=tuple(map(result_of, ordered)),
        trials=tuple(_row(trial, n) for n, trials in enumerate(ordered) for trial in trials),
    )


def result_of(trials: Sequence[Trial]) -> Result:
    answered = {trial.question: trial for trial in trials if not trial.error_code}
    pairs = [(t, answered[t.control]) for t in answered.values() if t.control in answered]
    types = sorted({name for trial in trials for name in trial.types})
    return Result(
        mode=trials[0].mode,
        model=trials[0].model,
        variant=trials[0].variant,
        overall=_figures([trial for trial in trials if not trial.control]),
        by_type={name: _figures([t for t in trials if name in t.types]) for name in types},
        changed_by_instructions=Share.among(_differ(*pair) for pair in pairs),
        fixed=tuple(name for name, t in answered.items() if t.right and t.was_right is False),
        broke=tuple(name for name, t in answered.items() if t.was_right and not t.right),
        errors=Counter(trial.error_code for trial in trials if trial.error_code),
        total_cost_usd=_cost([trial for trial in trials if trial.inputs]),
    )


def _figures(trials: Sequence[Trial]) -> Figures:
    answered = [trial for trial in trials if not trial.error_code]
    cost = _cost(answered)
    return Figures(
        answered=len(answered),
        failed=len(trials) - len(answered),
        accuracy=Share.among(trial.right for trial in answered),
        citation_hits=Share.among(trial.hit for trial in answered),
        right_and_cited=Share.among(trial.hit and trial.right for trial in answered),
        false_support=Share.among(trial.false_support for trial in answered),
        frames=_mean([trial.frames for trial in answered]),
        tokens=_mean([trial.tokens for trial in answered]),
        cost_usd=None if cost is None else round(cost / len(answered), 6),
        seconds=_mean([trial.seconds for trial in answered]),
    )


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 2) if values else None


def _cost(trials: Sequence[Trial]) -> float | None:
    costs = [trial.cost_usd for trial in trials if trial.cost_usd is not None]
    return round(fsum(costs), 6) if trials and len(costs) == len(trials) else None


def _differ(trial: Trial, control: Trial) -> bool:
    if (trial.right, trial.status) != (control.right, control.status):
        return True
    if trial.right or trial.status == "insufficient_evidence":
        return False
    # One wrong answer may have turned into another.
    return len({_TIMES.sub("", each.run.answer) for each in (trial, control) if each.run}) > 1


def _row(trial: Trial, result: int) -> TrialRow:
    return TrialRow(
        question=trial.question,
        result=result,
        run=trial.run_id,
        error=trial.error_code or None,
        status=trial.status or None,
        right=None if trial.error_code else trial.right,
        hit=trial.hit,
    )
