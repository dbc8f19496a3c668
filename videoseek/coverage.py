"""How much of the video a run's models really saw."""

from videoseek.evidence import Leads, Span, Transcript
from videoseek.frozen import Frozen
from videoseek.trajectory import Call, Trajectory

_GAPS_LISTED = 5
_SHORTEST_GAP_LISTED = 2.0
_SHORTEST_SWEEP_GAP = 0.05


class Coverage(Frozen):
    frames: int
    """Distinct frames that a model saw."""
    longest_gap: float
    """The longest stretch, in seconds, in which no frame was seen."""
    gaps: tuple[Span, ...]
    """The longest few of them."""
    span: Span
    frames_indexed: int
    """Frames that search could draw on. No observer looked at these."""
    swept: tuple[Span, ...]
    """Spans in which every distinct moment was seen."""


def coverage_of(trajectory: Trajectory) -> Coverage:
    span, calls = trajectory.spec.span, trajectory.calls.values()
    stills = [sighting.still for call in calls for sighting in call.sightings]
    gaps = span.gaps(still.stands_for or (still.time, still.time) for still in stills)
    longest = sorted(gaps, key=lambda gap: -gap.length)[:_GAPS_LISTED]
    sweeps = [call for call in trajectory.uses_of("sweep") if call.look]
    indexed = [call.evidence.frames_indexed for call in calls if isinstance(call.evidence, Leads)]
    return Coverage(
        frames=len({still.time for still in stills}),
        longest_gap=round(longest[0].length, 3) if longest else 0,
        gaps=tuple(sorted(gap for gap in longest if gap.length >= _SHORTEST_GAP_LISTED)),
        span=span,
        frames_indexed=max(indexed, default=0),
        swept=tuple(span.gaps(unswept(span, sweeps))),
    )


def left_by(call: Call) -> list[Span]:
    """The parts of a sweep's span that no model saw, whatever the cause."""
    if isinstance(call.evidence, Transcript):
        return list(call.evidence.left_out)
    if not call.look:
        return []
    seen = {sighting.still for sighting in call.sightings}
    missed = [still.stands_for for still in call.look.stills if still not in seen]
    span = call.look.span
    return span.gaps(span.gaps([*call.look.left_out, *filter(None, missed)]))


def swept_by(call: Call) -> list[Span]:
    if not call.evidence or isinstance(call.evidence, Leads):
        return []
    return call.evidence.span.gaps(left_by(call))


def unswept(span: Span, sweeps: list[Call]) -> list[Span]:
    gaps = span.gaps(part for call in sweeps for part in swept_by(call))
    return [gap for gap in gaps if gap.length > _SHORTEST_SWEEP_GAP]
