"""What a question will cost at most, and what to expect."""

from statistics import median
from typing import Literal

from audit.accounts.callers import Caller
from audit.runs.admission import admitted_terms
from audit.runs.asking import Terms
from audit.runs.lookup import check_not_erased
from audit.runs.models import Run, State, Video
from videoseek import drafting
from videoseek.frozen import Frozen
from videoseek.models.usage import Usage
from videoseek.modes import Ceilings
from videoseek.spec import VideoFacts

_RUNS_RECALLED = 50
_FEWEST_RUNS_TO_GO_BY = 3

# The rule of thumb: an overview, up to three looks and an answer.
_TURNS = 5
_PROMPT_TOKENS = 2000
_TOKENS_A_CUE = 17
_TOKENS_A_FRAME = 450
_OUTPUT_TOKENS_A_CALL = 700
_SECONDS_A_CALL = 10
_LOCAL_FRAMES = 6
_LOCAL_SECONDS = 15


class Expectation(Frozen):
    basis: Literal["earlier_runs", "rule_of_thumb"]
    """The median of this project's recent runs alike, once there are three."""
    tokens: int
    cost_usd: float | None
    seconds: float
    """On the run's clock, which leaves out queueing and indexing."""
    frames: int
    seconds_between_frames: float


class Quote(Frozen):
    """For one question."""

    mode: str
    ceilings: Ceilings
    most_cost_usd: float | None
    """Null where a model has no price, so that only the other ceilings hold."""
    expected: Expectation


def quote(
    caller: Caller,
    video: Video,
    terms: Terms,
    *,
    start: float | None = None,
    end: float | None = None,
) -> Quote:
    check_not_erased(video)
    span = drafting.span_within(VideoFacts.model_validate(video.facts).duration, start, end)
    cast, mode = admitted_terms(caller, terms.cast, terms.mode.for_length(span.length))
    terms, ceilings = Terms(mode, cast), mode.ceilings
    earlier = _from_earlier_runs(caller, video, terms)
    tokens, cost, seconds, frames = earlier or _by_rule_of_thumb(video, terms)
    frames = min(round(frames), ceilings.frames)
    return Quote(
        mode=mode.name,
        ceilings=ceilings,
        most_cost_usd=None if cast.unpriced else 0 if cast.is_free else ceilings.cost_usd,
        expected=Expectation(
            basis="earlier_runs" if earlier else "rule_of_thumb",
            tokens=min(round(tokens), ceilings.tokens),
            cost_usd=None if cast.unpriced else round(min(cost, ceilings.cost_usd), 4),
            seconds=round(min(seconds, ceilings.seconds), 1),
            frames=frames,
            seconds_between_frames=round(span.length / max(frames, 1), 1),
        ),
    )


def _from_earlier_runs(caller: Caller, video: Video, terms: Terms) -> tuple[float, ...] | None:
    alike = Run.objects.filter(
        project=caller.project, mode=terms.mode.name, observer=terms.cast.observer
    )
    duration = VideoFacts.model_validate(video.facts).duration
    columns = ("planner", "state", "parent", "video__facts__duration")
    recent = alike.order_by("-created_at").values_list(
        *columns, "tokens", "billed_usd", "seconds", "frames"
    )
    figures = [
        row[len(columns) :]
        for row in recent[:_RUNS_RECALLED]
        if row[:3] == (terms.cast.planner, State.FINISHED, None)
        and duration / 2 <= (row[3] or 0) <= duration * 2
    ]
    if len(figures) < _FEWEST_RUNS_TO_GO_BY:
        return None
    return tuple(map(median, zip(*figures, strict=True)))


def _by_rule_of_thumb(video: Video, terms: Terms) -> tuple[float, ...]:
    mode, cast = terms.mode, terms.cast
    planner, observer = cast.profiles[cast.planner], cast.profiles[cast.observer]
    turns = min(_TURNS, mode.ceilings.turns + 1)
    planned = mode.overview_frames + (turns - 2) * mode.look_frames
    frames = min(planned if planner.is_hosted else _LOCAL_FRAMES, mode.ceilings.frames)
    speech = min((video.speech or {}).get("cues", 0) * _TOKENS_A_CUE, mode.transcript_bytes // 4)
    looks = turns - 1 + mode.verifies
    calls = [(planner, _PROMPT_TOKENS + speech + frames * 40)] * turns
    calls += [(observer, frames * _TOKENS_A_FRAME // max(looks, 1))] * looks
    hosted = [
        (profile, Usage(input_tokens=given, output_tokens=_OUTPUT_TOKENS_A_CALL))
        for profile, given in calls
        if profile.is_hosted
    ]
    return (
        sum(usage.input_tokens + usage.output_tokens for _, usage in hosted),
        sum(profile.cost(usage) or 0 for profile, usage in hosted),
        len(hosted) * _SECONDS_A_CALL + _LOCAL_SECONDS * cast.looks_locally,
        frames,
    )
