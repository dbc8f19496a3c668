"""Which of a run's events a fork begins with."""

from collections.abc import Mapping
from itertools import takewhile

from videoseek import events as e
from videoseek.errors import BadInputError
from videoseek.trajectory import Trajectory


def inheritance(
    events: Mapping[int, e.Event], trajectory: Trajectory, after_turn: int | None
) -> dict[int, e.Event]:
    """By sequence number. With no turn named, all up to the last good step."""
    steps = [
        (sequence, event)
        for sequence, event in events.items()
        if not isinstance(event, e.RunRequested | e.RunStarted | e.Ending)
    ]
    last = trajectory.turn.number
    has_acted = _has_acted(trajectory)
    is_whole = has_acted and all(call.is_settled for call in trajectory.turn.calls)
    whole = last if is_whole else max(last - 1, 0)
    if after_turn is not None and not 0 <= after_turn <= whole:
        raise BadInputError(
            f"That run cannot go on after turn {after_turn}; choose a turn from 0 to {whole}."
        )
    if last == 0 and not is_whole:
        return {}
    if after_turn is None and has_acted and not is_whole:
        return dict(takewhile(lambda step: not _observes(step[1], last), steps))
    next_turn = (whole if after_turn is None else after_turn) + 1
    return dict(takewhile(lambda step: not _begins(step[1], next_turn), steps))


def _has_acted(trajectory: Trajectory) -> bool:
    """Whether each call of the last turn got its evidence or its refusal."""
    turn = trajectory.turn
    if turn.began is None:
        return len(turn.calls) == len(trajectory.spec.given or ()) and all(
            call.is_settled for call in turn.calls
        )
    if turn.reply is None or turn.began.forced_by or len(turn.calls) < len(turn.reply.calls):
        return False
    return all(call.evidence or call.refusal for call in turn.calls)


def _begins(event: e.Event, turn: int) -> bool:
    return isinstance(event, e.TurnBegan) and event.step.turn == turn


def _observes(event: e.Event, turn: int) -> bool:
    is_showing = isinstance(event, e.FramesStamped | e.ModelCalled)
    step = getattr(event, "step", e.Step(0))
    return is_showing and step.turn == turn and step.call > 0
