"""A video's sound, transcribed once for each transcriber."""

from collections.abc import Iterator
from hashlib import sha256

from videoseek.evidence import Span
from videoseek.frozen import Frozen
from videoseek.index.once import make_once
from videoseek.media.cues import Cue
from videoseek.models.profiles import Profile
from videoseek.transcription.heard import Segment, Transcriber
from videoseek.transcription.utterances import utterances
from videoseek.world import World

_FORMAT = 1
_TASK = "Transcribing the speech"
_WORTH_A_SECOND_HEARING = 2.0


class Transcription(Frozen):
    cues: tuple[Cue, ...]
    unclear: tuple[Span, ...]
    """Where somebody may speak, and the words could not be made out."""


def transcribe(world: World, profile: Profile) -> Transcription:
    name = sha256(profile.origin.encode()).hexdigest()[:32]
    path = world.index_folder / f"speech-{_FORMAT}-{name}.json"
    make_once(path, lambda: _hear(world, profile).model_dump_json().encode(), world.progress)
    return Transcription.model_validate_json(path.read_bytes())


def _hear(world: World, profile: Profile) -> Transcription:
    world.progress("Finding the speech", 0, 1)
    spans = utterances(world.video.audio, world.video.duration)
    world.progress("Finding the speech", 1, 1)
    if not spans:
        return Transcription(cues=(), unclear=())
    transcriber = _transcriber(world, profile)
    cues, unclear = [], []
    for done, span in enumerate(spans):
        world.progress(_TASK, done, len(spans))
        for segment in _segments(world, transcriber, span):
            if segment.is_speech and segment.is_clear:
                cues.append(Cue(start=segment.start, end=segment.end, text=segment.text))
            elif segment.is_speech:
                unclear.append(Span(segment.start, span.end))
    world.progress(_TASK, len(spans), len(spans))
    gaps = Span(0, world.video.duration).gaps
    return Transcription(cues=tuple(cues), unclear=tuple(gaps(gaps(unclear))))


def _segments(world: World, transcriber: Transcriber, span: Span) -> Iterator[Segment]:
    """On the video's clock. A transcriber may stop early, and is then given the rest."""
    reached = span.start
    for segment in transcriber.hear(world.video.audio(*span)):
        start, end = sorted(round(min(span.start + max(t, 0), span.end), 2) for t in segment[:2])
        yield segment._replace(start=start, end=end)
        reached = max(reached, end)
    if reached > span.start + 1 and span.end - reached > _WORTH_A_SECOND_HEARING:
        yield from _segments(world, transcriber, Span(reached, span.end))


def _transcriber(world: World, profile: Profile) -> Transcriber:
    if profile.is_hosted:
        from videoseek.transcription.hosted import HostedTranscriber

        return HostedTranscriber(profile, world.content)
    from videoseek.models.local.whisper import whisper

    return whisper(world.progress)
