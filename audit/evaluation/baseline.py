"""The baseline that seeks nothing: frames spread evenly over the video."""

from itertools import groupby

from audit.runs import content
from audit.runs.models import Video
from videoseek import media
from videoseek.answers import Answer, Citation, Claim
from videoseek.evidence import Look, Sighting, Span, Still
from videoseek.grading import says
from videoseek.timecode import format_time
from videoseek.tools.action import LARGE
from videoseek.trajectory import Trajectory

_FRAMES_IN_MEMORY = 64
_LONGEST_QUERY = 2000


def uniform_look(video: Video, count: int) -> Look:
    """The frames are as large as a focus takes them. `asking` gives the look its question."""
    store = content.VideoContent(video.id)
    stills: dict[float, Still] = {}
    path, cache = content.local_copy(video.id), content.cache_folder(video.id)
    with media.IsolatedVideo.open(path, cache) as opened:
        span = Span(0, opened.duration)
        times = [span.end * (number + 0.5) / count for number in range(count)]
        for first in range(0, count, _FRAMES_IN_MEMORY):
            for frame in opened.frames_at(times[first : first + _FRAMES_IN_MEMORY], LARGE):
                stills[frame.time] = Still(
                    time=frame.time,
                    sha256=store.put(frame.jpeg),
                    width=frame.width,
                    height=frame.height,
                    size=len(frame.jpeg),
                )
    return Look(tool="focus", query="", span=span, stills=tuple(stills.values()), detail="high")


def asking(look: Look, question: str) -> Look:
    return look.but(query=question[:_LONGEST_QUERY])


def readings_of_frames(trajectory: Trajectory) -> list[Answer]:
    """What each given frame answers, and how many separate times the frames said yes.

    A planner in code cannot weigh frames that it did not choose, so the baseline is credited
    with the best of these. That can only flatter it.
    """
    sightings = [seen for call in trajectory.calls.values() for seen in call.sightings]
    stretches = [
        list(stretch)
        for is_found, stretch in groupby(sightings, lambda seen: seen.found == "yes")
        if is_found
    ]
    found = [seen for stretch in stretches for seen in stretch]
    readings = [
        _answer(f"Yes, at {format_time(seen.still.time)}: {seen.note}", [seen], letter)
        for seen in found
        for letter in _options_in(seen.note, trajectory.spec.choices)
    ]
    return [*readings, _answer(str(len(stretches)), found, None)] if found else []


def _options_in(note: str, choices: dict[str, str]) -> list[str | None]:
    named: list[str | None] = [letter for letter, text in choices.items() if says(note, text)]
    return named or [None]


def _answer(text: str, sightings: list[Sighting], choice: str | None) -> Answer:
    times = tuple(seen.still.time for seen in sightings)
    citation = Citation(kind="frame", start=times[0], end=times[-1], quote=text, times=times)
    claim = Claim(text=text, scope="moment", citations=(citation,))
    return Answer(status="supported", text=text, choice=choice, claims=(claim,))
