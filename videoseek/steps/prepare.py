"""What comes before the first turn."""

from videoseek.errors import RunError
from videoseek.events import EvidenceGathered, SpeechTranscribed, Step, ToolCalled
from videoseek.evidence import Look, Span
from videoseek.journal import Journal
from videoseek.models.profiles import Profile
from videoseek.speech import Speech
from videoseek.steps.observe import observe
from videoseek.tools import TOOLS
from videoseek.world import World


def prepare(journal: Journal) -> None:
    trajectory = journal.trajectory
    spec = trajectory.spec
    # A fork goes on with the words that its inherited steps had.
    is_new = not (trajectory.transcription or trajectory.calls or trajectory.turn.number)
    if is_new and spec.video.has_audio and not spec.speech and spec.cast.transcriber:
        profile = spec.cast.profiles[spec.cast.transcriber]
        journal.perform((SpeechTranscribed,), Step(0), lambda world: _transcribe(world, profile))
    if spec.given and not trajectory.calls:
        _take_given_evidence(journal)
    # A fork of a failed run inherits the frames that its parent gathered and never observed.
    observe(journal)


def _transcribe(world: World, profile: Profile) -> SpeechTranscribed:
    from videoseek.transcription.transcribing import transcribe

    nothing = SpeechTranscribed(step=Step(0), speech=None, transcriber=profile.name)
    try:
        heard = transcribe(world, profile)
    except RunError as error:
        # Nobody asked for the local transcriber, and the question may be about the picture.
        if profile.is_hosted or error.code != "model_unavailable":
            raise
        return nothing.but(failure=error.message, unclear=(Span(0, world.video.duration),))
    speech = Speech.store(world.content, heard.cues, "transcribed") if heard.cues else None
    return nothing.but(speech=speech, unclear=heard.unclear)


def _take_given_evidence(journal: Journal) -> None:
    for number, evidence in enumerate(journal.trajectory.spec.given or (), 1):
        step = Step(turn=0, call=number)
        tool = evidence.tool if isinstance(evidence, Look) else "sweep"
        start, end = evidence.span
        action = TOOLS[tool].model_validate({"start": start, "end": end, "query": evidence.query})
        thought = "The first run gathered this."
        arguments = action.model_dump_json(exclude_defaults=True)
        journal.note(ToolCalled(step=step, tool=tool, thought=thought, arguments=arguments))
        journal.note(EvidenceGathered(step=step, began=0, latency=0, evidence=evidence))
