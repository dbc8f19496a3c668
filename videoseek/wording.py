"""Evidence put into words for a model. Each quoted thing stays on its line, inside its tag."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, takewhile

from videoseek.coverage import left_by
from videoseek.evidence import Leads, Look, Observation, Sighting, Span, Transcript
from videoseek.media.cues import Cue
from videoseek.trajectory import Call


def quoted(text: str) -> str:
    return " ".join(text.split()).replace("<", "\u2039")


def seconds(time: float) -> str:
    return f"{time:.1f}".removesuffix(".0")


def spans(parts: Iterable[Span]) -> str:
    return ", ".join(f"{seconds(part.start)}-{seconds(part.end)}" for part in parts)


def cue_line(cue: Cue) -> str:
    return f"{int(cue.start)} " + quoted(f"{cue.speaker}: {cue.text}" if cue.speaker else cue.text)


def subtitles(cues: Sequence[Cue]) -> str:
    return _tagged("subtitles", map(cue_line, cues))


def cues_that_fit(cues: Sequence[Cue], most_bytes: int) -> tuple[Cue, ...]:
    sizes = accumulate(len(cue_line(cue).encode()) + 1 for cue in cues)
    return tuple(cues[: sum(1 for _ in takewhile(lambda size: size <= most_bytes, sizes))])


def result_of(call: Call) -> str:
    if call.refusal:
        return f"Refused: {call.refusal.reason}"
    match call.evidence:
        case Leads() as leads:
            lines = _leads(leads)
        case Transcript() as transcript:
            lines = [f"The speech of {spans([transcript.span])}", subtitles(transcript.cues)]
        case Look() as look if call.observation:
            lines = _observation(look, call.observation)
        case _:
            lines = ["No result."]
    if call.tool == "sweep" and (left := left_by(call)):
        lines.append(f"NOT swept: {spans(left)}")
    return f"[{call.id}] " + "\n".join(lines)


def _leads(leads: Leads) -> list[str]:
    lines = (
        f"{spans([Span(lead.start, lead.end)])} at {seconds(lead.time)} {lead.source} "
        f"{lead.score:.2f} {quoted(lead.text)}".rstrip()
        for lead in leads.leads
    )
    return [f"{len(leads.leads)} leads, best first", _tagged("leads", lines), *leads.notes]


def _observation(look: Look, observation: Observation) -> list[str]:
    observers = ", ".join(dict.fromkeys(seen.observer for seen in observation.sightings))
    heading = f"{len(observation.sightings)} frames seen by {observers}"
    notes = [
        _stretch(list(alike), with_spans=look.tool == "sweep")
        for _, alike in groupby(observation.sightings, lambda seen: (seen.found, seen.note))
    ]
    if observation.summary:
        notes.append(f"Summary: {quoted(observation.summary)}")
    lines = [heading + " (a fallback model)" * observation.degraded, _tagged("seen", notes)]
    if observation.unseen and look.tool != "sweep":
        lines.append(f"NOT seen: {', '.join(map(seconds, observation.unseen))}")
    return lines


def _stretch(alike: list[Sighting], with_spans: bool) -> str:
    first, last = alike[0], alike[-1]
    if with_spans and first.still.stands_for and last.still.stands_for:
        when = spans([Span(first.still.stands_for.start, last.still.stands_for.end)])
    else:
        when = ",".join(seconds(seen.still.time) for seen in alike)
    return f"{when} {first.found} {quoted(first.note)}".rstrip()


def _tagged(tag: str, lines: Iterable[str]) -> str:
    return "\n".join([f"<{tag}>", *lines, f"</{tag}>"])
