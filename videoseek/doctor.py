"""Trying a profile on a sealed test picture, through the same steps that a run takes."""

import secrets
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from videoseek import budget, drafting
from videoseek.content import MemoryContent
from videoseek.errors import RunError
from videoseek.events import RunRequested, Step, TurnBegan
from videoseek.evidence import Span
from videoseek.frozen import Frozen
from videoseek.journal import Journal
from videoseek.media import IsolatedVideo
from videoseek.models.cast import Cast
from videoseek.models.connect import connect
from videoseek.models.messages import ToolCall
from videoseek.models.profiles import Profile
from videoseek.modes import DEFAULT_MODE, MODES
from videoseek.progress import Progress
from videoseek.prompts import current_prompts
from videoseek.sight.reports import NOT_SEEN
from videoseek.spec import RunSpec, VideoFacts
from videoseek.steps.act import act
from videoseek.steps.observe import observe
from videoseek.steps.think import think
from videoseek.tools import Focus
from videoseek.world import World

_FRAMES = 4
_SIZE = (640, 360)
_QUESTION = "Is there a red square?"


class Check(Frozen):
    name: str
    ok: bool
    says: str


def examine(profile: Profile, progress: Progress) -> list[Check]:
    sealed = secrets.randbelow(_FRAMES)
    with TemporaryDirectory() as folder:
        path = _write_test_video(Path(folder) / "test.gif", sealed)
        with IsolatedVideo.open(path) as video:
            content = MemoryContent()
            models = partial(connect, content=content, progress=progress)
            world = World(lambda _: None, content, video, Path(folder), models, progress)
            journal = Journal([RunRequested(spec=_spec(profile))], content, world)
            return list(_checks(journal, profile, sealed))


def _checks(journal: Journal, profile: Profile, sealed: int) -> Iterator[Check]:
    if not profile.plain_replies:
        yield _planning(journal)
    if profile.vision:
        yield _sight(journal, profile, sealed)
    else:
        yield Check(name="sight", ok=True, says="Not declared; set vision = true if it can see.")
    answered = [a.ended for a in journal.trajectory.own_attempts if a.ended and a.ended.reply]
    if any(ended.usage is None for ended in answered):
        says = "The server reports none, so each call counts as its whole reservation."
        yield Check(name="usage", ok=True, says=says)
    if not profile.prices:
        says = "Unknown, so no ceiling on cost applies; set prices in the profile."
        yield Check(name="price", ok=True, says=says)


def _planning(journal: Journal) -> Check:
    _begin_turn(journal)
    try:
        calls = think(journal, None)
    except RunError as error:
        return Check(name="planning", ok=False, says=f"{error.code}: {error}")
    if not calls:
        says = "It called no tool; turn on the server's tool calling, or use it as observer only."
        return Check(name="planning", ok=False, says=says)
    return Check(name="planning", ok=True, says="It calls tools.")


def _sight(journal: Journal, profile: Profile, sealed: int) -> Check:
    _begin_turn(journal)
    focus = Focus(start=0, end=_FRAMES - 1, query=_QUESTION)
    act(journal, [ToolCall(id="test", name=focus.name, arguments=focus.model_dump_json())], False)
    try:
        observe(journal)
    except RunError as error:
        says = f"{error.code}: {error}"
        if error.code == NOT_SEEN and profile.sight_check == "labels":
            says += ' Check what lies between; for a small model, set sight_check = "tokens".'
        return Check(name="sight", ok=False, says=says)
    [call] = journal.trajectory.turn.calls
    if len(call.sightings) < _FRAMES:
        says = f"Only {len(call.sightings)} of {_FRAMES} pictures arrived; lower max_images."
        return Check(name="sight", ok=False, says=says)
    if [round(seen.still.time) for seen in call.sightings if seen.found == "yes"] != [sealed]:
        says = "The pictures arrived, but it misread them; choose a stronger observer."
        return Check(name="sight", ok=False, says=says)
    return Check(name="sight", ok=True, says=f"It found the one marked picture of {_FRAMES}.")


def _begin_turn(journal: Journal) -> None:
    trajectory = journal.trajectory
    journal.note(TurnBegan(step=Step(trajectory.turn.number + 1), left=budget.left(trajectory)))


def _write_test_video(path: Path, sealed: int) -> Path:
    # Each differs a little, or the encoder would merge them.
    frames = [Image.new("RGB", _SIZE, (235, 235, 235 - 4 * place)) for place in range(_FRAMES)]
    frames[sealed].paste((220, 20, 20), (220, 80, 420, 280))
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000)
    return path


def _spec(profile: Profile) -> RunSpec:
    name, mode, (width, height) = profile.name, MODES[DEFAULT_MODE], _SIZE
    profiles = {name: profile.but(max_attempts=1)}
    return RunSpec(
        question=_QUESTION,
        video=VideoFacts(id="", sha256="", name="", duration=_FRAMES, width=width, height=height),
        span=Span(0, _FRAMES),
        mode=mode,
        cast=Cast(
            planner=name, observer=name, verifier=name, profiles=profiles, allows_fallback=False
        ),
        prompts=current_prompts(),
        tools=drafting.tool_schemas(mode),
        project="",
        actor="",
    )
