"""Code checks each citation against the record, and rewrites it from the record."""

import re

from videoseek.answers import Citation, Claim
from videoseek.coverage import unswept
from videoseek.evidence import Span, Transcript
from videoseek.speech import cues_in, cues_saying, words
from videoseek.timecode import format_span
from videoseek.tools.answer import ProposedCitation, ProposedClaim
from videoseek.trajectory import Call, Trajectory
from videoseek.wording import spans

_SPEECH_SLACK = 2.0  # The planner is told when a line begins, to the second, and not its end.
_WITHOUT_EXCEPTION = r"never|(?<!not )always|nowhere|at no (?:point|time)"
_VIDEO = r"(?:the|this) (?:whole |entire )?(?:video|recording|footage)"
_SWEEPING = re.compile(
    rf"\b(?:{_WITHOUT_EXCEPTION}|always|at all times|the (?:whole|entire) time"
    rf"|(?:throughout|anywhere in) {_VIDEO}"
    rf"|(?:no|not|none|nobody|nothing|\w+n't) [^.,;:?]*\b(?:in|during) {_VIDEO})\b",
    re.IGNORECASE,
)
_SEEING = re.compile(r"\b(shown|seen|visible|appears?|displayed|on.screen)\b", re.IGNORECASE)
_WHETHER_AT_ALL = re.compile(
    r"^\W*(is|are|was|were) there\b|\b(ever|any(one|body|thing|where)?)\b"
    r"|\b(shown|seen|visible|appear|mentioned|said)( on screen)?\W*$",
    re.IGNORECASE,
)
_A_TIME = re.compile(r"\d:\d\d|\bat (second \d|\d+ ?s)", re.IGNORECASE)


class CitationError(Exception):
    """The record does not bear a claim out. The message tells the planner why."""


def check_claim(trajectory: Trajectory, proposed: ProposedClaim) -> Claim:
    if not proposed.citations:
        raise CitationError("it has no citation")
    checkers = {"frame": _frames, "speech": _speech, "sweep": _sweep}
    citations = tuple(checkers[cited.kind](trajectory, cited) for cited in proposed.citations)
    claim = Claim(text=proposed.text, scope=proposed.scope, citations=citations)
    word = sweeping_word(claim.text, [claim])
    if claim.scope == "whole" or word:
        _check_whole(trajectory, citations)
        claim = claim.but(scope="whole")
    occurs = {cited.occurs for cited in proposed.citations if cited.kind == "sweep"}
    is_of_sweeps_alone = all(cited.kind == "sweep" for cited in citations)
    if "sometimes" in occurs and is_of_sweeps_alone:
        raise CitationError("it cites none of the frames or words that the sweep found")
    if (
        "sometimes" in occurs
        and word
        and re.search(rf"\b(?:{_WITHOUT_EXCEPTION})\b", claim.text, re.I)
    ):
        raise CitationError(f'it says "{word}", and a sweep of it is cited for sometimes')
    if _SEEING.search(claim.text) and is_of_sweeps_alone and not any(c.observer for c in citations):
        raise CitationError("it is about the picture, and only the speech was swept")
    return claim


def denies_existence(question: str, answer: str) -> bool:
    """A plain no to "is there ever…?" speaks for the whole video, in whatever words."""
    is_no = words(answer)[:1] == ["no"]
    return is_no and bool(_WHETHER_AT_ALL.search(question)) and not _A_TIME.search(question)


def sweeping_word(text: str, claims: list[Claim]) -> str | None:
    """A word that speaks for the whole video, unless it repeats what was said or shown."""
    # A sweep's quote holds the planner's own query.
    quotes = [c.quote for claim in claims for c in claim.citations if c.kind != "sweep"]
    cited = f" {' '.join(words(' '.join(quotes)))} "
    found = (match[0] for match in _SWEEPING.finditer(text))
    return next((each for each in found if f" {' '.join(words(each))} " not in cited), None)


def _check_whole(trajectory: Trajectory, citations: tuple[Citation, ...]) -> None:
    sweeps = [trajectory.calls[c.call] for c in citations if c.kind == "sweep" and c.call]
    if not sweeps:
        can_sweep = "sweep" in trajectory.spec.mode.tools
        remedy = "cite one" if can_sweep else "this mode has none, so claim only what was seen"
        raise CitationError(f"a claim about the whole video needs a sweep of all of it; {remedy}")
    # Half swept for one thing and the other half for another is not the whole for either.
    for sought in dict.fromkeys(map(_sought_by, sweeps)):
        alike = [call for call in sweeps if _sought_by(call) == sought]
        if gaps := unswept(trajectory.spec.span, alike):
            raise CitationError(f"the cited sweeps with one query leave out {spans(gaps)}")


def _sought_by(sweep: Call) -> tuple[str, ...] | None:
    """None for speech, which is read whole whatever the query."""
    return tuple(words(sweep.look.query)) if sweep.look else None


def _candidates(trajectory: Trajectory, cited: ProposedCitation) -> list[Call]:
    """The call that a citation names, or else all of them, latest first."""
    if cited.call in trajectory.calls:
        return [trajectory.calls[cited.call]]
    if cited.call:
        raise CitationError(f"there is no result {cited.call}")
    return list(reversed(trajectory.calls.values()))


def _frames(trajectory: Trajectory, cited: ProposedCitation) -> Citation:
    span = Span(cited.start, cited.end)
    for call in _candidates(trajectory, cited):
        if found := [s for s in call.sightings if s.found == "yes" and s.still.shows(span)]:
            return Citation(
                kind="frame",
                start=found[0].still.time,
                end=found[-1].still.time,
                quote=found[0].note,
                call=call.id,
                frames=tuple(seen.still.sha256 for seen in found),
                times=tuple(seen.still.time for seen in found),
                observer=", ".join(dict.fromkeys(seen.observer for seen in found)),
            )
    raise CitationError(f"no frame in {spans([span])} was observed with yes")


def _speech(trajectory: Trajectory, cited: ProposedCitation) -> Citation:
    span = Span(cited.start, cited.end)
    near = cues_in(trajectory.cues, span, _SPEECH_SLACK)
    quote = cited.quote or ""
    # Lines are shown to the planner after their speaker's name, which it may copy.
    speaker, _, spoken = quote.partition(": ")
    if speaker in {cue.speaker for cue in near}:
        quote = spoken
    cues = cues_saying(quote, cues_in(near, span)) or cues_saying(quote, near)
    if not cues:
        raise CitationError(f"its quote is not in the subtitles at {spans([span])}")
    return Citation(
        kind="speech",
        start=cues[0].start,
        end=cues[-1].end,
        # Whole lines, so that a reader sees any "not" that the quote left off.
        quote=" ".join(f"{c.speaker}: {c.text}" if c.speaker else c.text for c in cues),
        machine_transcribed=bool(trajectory.speech and trajectory.speech.origin == "transcribed"),
    )


def _sweep(trajectory: Trajectory, cited: ProposedCitation) -> Citation:
    if cited.occurs is None:
        raise CitationError(
            "a sweep citation must say whether it occurs never, sometimes or always"
        )
    for call in _candidates(trajectory, cited):
        swept = call.look if call.observation else call.evidence
        if call.tool != "sweep" or call.refusal or swept is None or swept.kind == "leads":
            continue
        if not swept.span.touches(cited.start, cited.end):
            continue
        if cited.occurs != "sometimes" and (gaps := unswept(swept.span, [call])):
            raise CitationError(f"sweep {call.id} left out {spans(gaps)}")
        if isinstance(swept, Transcript):
            finding = _speech_finding(swept, cited, bool(trajectory.transcription))
        elif cited.occurs == "never" and swept.detail == "low":
            raise CitationError(f"sweep {call.id} had low detail, which can miss small things")
        else:
            finding = _picture_finding(call, cited)
        if swept.span.length < trajectory.spec.video.duration:
            finding += f", in {format_span(*swept.span)} only"
        return Citation(
            kind="sweep",
            start=swept.span.start,
            end=swept.span.end,
            quote=f"\u201c{swept.query}\u201d: {finding}",
            call=call.id,
            observer=", ".join(dict.fromkeys(s.observer for s in call.sightings)) or None,
            machine_transcribed=isinstance(swept, Transcript) and bool(trajectory.transcription),
        )
    raise CitationError(f"no sweep covers {spans([Span(cited.start, cited.end)])}")


def _picture_finding(call: Call, cited: ProposedCitation) -> str:
    expected = {"never": "no", "always": "yes"}.get(cited.occurs or "")
    if odd := [seen for seen in call.sightings if expected and seen.found != expected]:
        raise CitationError(
            f"sweep {call.id} observed {odd[0].found} at {odd[0].still.time:.1f}, "
            f"so it does not show {cited.occurs}"
        )
    frames, found = len(call.sightings), sum(seen.found == "yes" for seen in call.sightings)
    if cited.occurs == "sometimes" and not found:
        raise CitationError(f"sweep {call.id} observed no frame with yes")
    extent = f"seen in {found} of {frames} frames" if found else f"not seen in {frames} frames"
    if unsure := sum(seen.found == "unsure" for seen in call.sightings):
        extent += f" and perhaps in {unsure} more"
    return f"{extent}, with the picture checked for change every second"


def _speech_finding(transcript: Transcript, cited: ProposedCitation, is_transcribed: bool) -> str:
    lines = (
        f"{len(transcript.cues)} {'machine-transcribed' if is_transcribed else 'subtitle'} lines"
    )
    if cited.occurs == "always":
        raise CitationError("speech cannot show that something always holds")
    if cited.occurs != "never":
        return f"all {lines} were read"
    if said := cues_saying(transcript.query, transcript.cues):
        raise CitationError(f"those words are said at {format_span(said[0].start, said[-1].end)}")
    return f"not found in {lines}"
