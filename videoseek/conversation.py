"""The planner's context. Each turn only adds to its end, so that prompt caches hit."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple
from weakref import WeakKeyDictionary

from videoseek import wording
from videoseek.events import TurnBegan
from videoseek.models.messages import Message
from videoseek.prompts import render
from videoseek.trajectory import Trajectory, Turn


class _Context(NamedTuple):
    messages: tuple[Message, ...]
    told: tuple[str, ...]
    """What the next message from the user begins with."""
    turns: int


# A turn never changes once the next has begun, so it is put into words once.
_past: WeakKeyDictionary[Trajectory, _Context] = WeakKeyDictionary()


def conversation(trajectory: Trajectory) -> tuple[Message, ...]:
    past = _past.get(trajectory) or _opening(trajectory)
    _past[trajectory] = past = reduce(_after, trajectory.turns[past.turns : -1], past)
    present = _after(past, trajectory.turn)
    return (*present.messages, _user(present.told))


def _opening(trajectory: Trajectory) -> _Context:
    system = Message(role="system", parts=(_instructions(trajectory),))
    return _Context((system,), tuple(_situation(trajectory)), turns=0)


def _after(context: _Context, turn: Turn) -> _Context:
    messages, told = context.messages, context.told
    if turn.began:
        told += (_budget(turn.began),)
    if turn.reply:
        messages += (_user(told), *_exchange(turn))
        told = () if turn.calls else ("Call a tool. Only `answer` ends the run.",)
    else:
        told += tuple(f"{c.called.arguments}\n{wording.result_of(c)}" for c in turn.calls)
    told += tuple(f"A hint from the operator: {hint.text}" for hint in turn.hints)
    return _Context(messages, told, context.turns + 1)


def _user(told: tuple[str, ...]) -> Message:
    # One message, since some chat templates insist that roles alternate.
    return Message(role="user", parts=("\n\n".join(told),))


def _instructions(trajectory: Trajectory) -> str:
    spec, mode = trajectory.spec, trajectory.spec.mode
    sizes = {"overview_frames": mode.overview_frames, "look_frames": mode.look_frames}
    toolkit = [render(spec, f"toolkit_{tool}", **sizes) for tool in mode.tools]
    toolkit += [f"You may {tool} only once." for tool in mode.once if tool != "overview"]
    return render(spec, "planner", toolkit="\n".join(toolkit) or "Answer from the results given.")


def _situation(trajectory: Trajectory) -> Iterator[str]:
    spec, cues = trajectory.spec, trajectory.cues
    yield f"The video lasts {wording.seconds(spec.video.duration)} s."
    if spec.span.length < spec.video.duration:
        yield f"The question is about {wording.spans([spec.span])} only."
    yield from spec.video.notes
    if not cues:
        yield "There are no subtitles."
    elif wording.cues_that_fit(cues, spec.mode.transcript_bytes) == cues:
        yield wording.subtitles(cues)
    else:
        yield f"The {len(cues)} subtitle lines are too long to show. Reach them through search."
    if cues and trajectory.transcription:
        yield "The subtitles are machine-transcribed, and may mishear."
    if trajectory.transcription and (unclear := trajectory.transcription.unclear):
        yield f"What is said at {wording.spans(unclear)} is unknown."
    yield f"Question: {spec.question}"


def _budget(began: TurnBegan) -> str:
    if began.forced_by:
        return f"The limit on {began.forced_by} is reached. Call `answer` now, from what you have."
    left = began.left
    return (
        f"Left: {left.turns} turns, {left.frames} frames, {left.tokens} tokens, "
        f"{int(left.seconds)} s."
    )


def _exchange(turn: Turn) -> Iterator[Message]:
    if reply := turn.reply:
        parts = (reply.text,) if reply.text else ()
        yield Message(role="assistant", parts=parts, calls=reply.calls, native=reply.native)
        for sent, call in zip(reply.calls, turn.calls, strict=False):
            yield Message(role="tool", parts=(wording.result_of(call),), answers_call=sent.id)
