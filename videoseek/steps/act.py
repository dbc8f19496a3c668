"""Tool calls are read and checked; those that pass gather their evidence."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from pydantic import ValidationError

from videoseek.errors import BadInputError, first_problem
from videoseek.events import EvidenceGathered, Step, ToolCalled, ToolRefused
from videoseek.journal import Journal, timed
from videoseek.models.messages import ToolCall
from videoseek.tools import TOOLS, Action, ProposedAnswer
from videoseek.tools.action import RefusalError, Seeking
from videoseek.trajectory import Call, Trajectory
from videoseek.world import World

_MOST_CALLS_A_TURN = 16


def act(journal: Journal, sent: Sequence[ToolCall], must_answer: bool) -> ProposedAnswer | None:
    """Carry out the calls, unless they come to one answer, which is returned."""
    trajectory = journal.trajectory
    # In the last call the other tools are refused anyway, so an answer among them stands alone.
    rivals = [call for call in sent if call.name == "answer" or not must_answer]
    proposed = None
    for number, tool_call in enumerate(sent, 1):
        step = Step(trajectory.turn.number, number)
        journal.note(_called(step, tool_call))
        with refusals_noted(journal, step):
            action = _read(trajectory, tool_call.name, tool_call.arguments)
            if isinstance(action, Seeking):
                _check(trajectory, step, action, must_answer)
                _gather(journal, step, action)
            elif len(rivals) > 1:
                raise RefusalError("An answer must stand alone. Read the results, then answer.")
            elif isinstance(action, ProposedAnswer):
                proposed = action
    return proposed


@contextmanager
def refusals_noted(journal: Journal, step: Step) -> Iterator[None]:
    try:
        yield
    except RefusalError as refusal:
        journal.note(ToolRefused(step=step, cause=refusal.cause, reason=str(refusal)))


def action_of(call: Call) -> Action:
    """The arguments of a call that was not refused for them."""
    return TOOLS[call.tool].model_validate_json(call.called.arguments.strip() or "{}")


def _called(step: Step, call: ToolCall) -> ToolCalled:
    thought = ""
    with suppress(ValidationError):
        thought = Action.model_validate_json(call.arguments).thought
    return ToolCalled(step=step, tool=call.name, thought=thought, arguments=call.arguments)


def _read(trajectory: Trajectory, name: str, arguments: str) -> Action:
    offered = [tool.name for tool in trajectory.spec.tools]
    if name not in offered:
        raise RefusalError(f"There is no tool {json.dumps(name)}. Use {', '.join(offered)}.")
    try:
        return TOOLS[name].model_validate_json(arguments.strip() or "{}")
    except ValidationError as error:
        raise RefusalError(f"The arguments do not fit {name}: {first_problem(error)}.") from None


def _check(trajectory: Trajectory, step: Step, action: Seeking, must_answer: bool) -> None:
    if must_answer:
        raise RefusalError("The limit is reached, and only an answer is allowed.", "budget")
    if step.call > _MOST_CALLS_A_TURN:
        raise RefusalError(f"A turn has at most {_MOST_CALLS_A_TURN} calls.")
    earlier = [call for call in trajectory.uses_of(action.name) if call.id != step.call_id]
    if earlier and action.name in trajectory.spec.mode.once:
        raise RefusalError(f"This mode allows one {action.name}, and that was {earlier[0].id}.")
    for call in earlier:
        was_seen = not (call.observation and call.observation.unseen)
        if was_seen and action_of(call).but(thought="") == action.but(thought=""):
            raise RefusalError(f"This repeats {call.id}. Change the span or the query.")
    action.check(trajectory)


def _gather(journal: Journal, step: Step, action: Seeking) -> None:
    trajectory = journal.trajectory

    def gather(world: World) -> EvidenceGathered | ToolRefused:
        action.prepare(trajectory, world)
        try:
            evidence, latency = timed(lambda: action.gather(trajectory, world))
        except BadInputError as damage:
            return ToolRefused(step=step, cause="video", reason=str(damage))
        return EvidenceGathered(
            step=step, began=trajectory.clock, latency=latency, evidence=evidence
        )

    kinds: tuple[type[EvidenceGathered | ToolRefused], ...] = (EvidenceGathered, ToolRefused)
    journal.perform(kinds, step, gather)
