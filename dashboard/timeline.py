"""A run laid along its video: where each tool looked, where none did, and what is cited."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from videoseek.evidence import Span
from videoseek.trajectory import Trajectory

_WIDTH = 1000
_SHORTEST_GAP = 2.0
_GAPS_NAMED = 5
_MOST_TICKS = 6
_TICK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200)


class Lane(NamedTuple):
    tool: str
    frames: int
    marks: str
    """An SVG path, as is the next. One element holds thousands of frames."""
    unchanged: str


class Timeline(NamedTuple):
    lanes: list[Lane]
    gaps: str
    longest_gaps: list[Span]
    has_more_gaps: bool
    citations: str
    ticks: list[tuple[str, int]]


def timeline_of(trajectory: Trajectory) -> Timeline:
    duration = trajectory.spec.video.duration
    by_tool = defaultdict(list)
    for call in trajectory.calls.values():
        for seen in call.sightings:
            by_tool[call.tool].append(seen.still)
    covered = [s.stands_for or (s.time, s.time) for stills in by_tool.values() for s in stills]
    # Of the whole video, since a run that was narrowed to a span never saw the rest.
    gaps = [gap for gap in Span(0, duration).gaps(covered) if gap.length >= _SHORTEST_GAP]
    cited = trajectory.answer.citations if trajectory.answer else []
    step = next((s for s in _TICK_STEPS if duration / s <= _MOST_TICKS), _TICK_STEPS[-1])
    return Timeline(
        lanes=[
            Lane(
                tool=tool,
                frames=len({still.time for still in stills}),
                marks=_path(((still.time, still.time) for still in stills), duration),
                unchanged=_path((s.stands_for for s in stills if s.stands_for), duration),
            )
            for tool, stills in by_tool.items()
        ],
        gaps=_path(gaps, duration),
        longest_gaps=sorted(sorted(gaps, key=lambda gap: -gap.length)[:_GAPS_NAMED]),
        has_more_gaps=len(gaps) > _GAPS_NAMED,
        citations=_path(((each.start, each.end) for each in cited), duration),
        ticks=[(f"{t / duration:.2%}", t) for t in range(0, int(duration * 0.93) + 1, step)],
    )


def _path(spans: Iterable[tuple[float, float]], duration: float) -> str:
    scale = _WIDTH / duration
    boxes = {(round(start * scale, 1), round(end * scale, 1)) for start, end in spans}
    return "".join(f"M{left} 0H{right}V1H{left}Z" for left, right in sorted(boxes))
