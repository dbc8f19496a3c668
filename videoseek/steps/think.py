"""One model call gives the turn's thought and its actions."""

from videoseek import budget
from videoseek.answers import Limit
from videoseek.conversation import conversation
from videoseek.errors import RunError
from videoseek.events import ModelFailed, ModelReplied, Step
from videoseek.journal import Journal
from videoseek.models.attempts import Job, complete
from videoseek.models.messages import ToolCall
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Request
from videoseek.models.usage import Charge
from videoseek.trajectory import Trajectory

_BUDGET_NOTE_BYTES = 200
_BYTES_PER_OUTPUT_TOKEN = 4


def limit_reached(trajectory: Trajectory) -> Limit | None:
    """The limit that leaves room for the final answer and no more."""
    if budget.left(trajectory).turns == 0:
        return "turns"
    reply_bytes = trajectory.spec.cast.planners()[0].max_output_tokens * _BYTES_PER_OUTPUT_TOKEN
    two_calls = [room_for_answer(trajectory, 0), room_for_answer(trajectory, reply_bytes)]
    return budget.limit_against(trajectory, two_calls, is_last=False)


def room_for_answer(trajectory: Trajectory, more_bytes: int) -> Charge:
    """What a last planner call would reserve, once the context has grown by so much."""
    planner = trajectory.spec.cast.planners()[0]
    request = _request(trajectory, planner)
    return budget.reservation(planner, request, more_bytes + _BUDGET_NOTE_BYTES)


def think(journal: Journal, forced_by: Limit | None) -> tuple[ToolCall, ...]:
    trajectory = journal.trajectory
    failure = None
    for part, profile in enumerate(trajectory.spec.cast.planners()):
        request = _request(trajectory, profile, "answer" if forced_by else None)
        job = Job(Step(trajectory.turn.number, part=part), "planner", profile, request)
        keep = None if forced_by else room_for_answer(trajectory, 0)
        [outcome] = complete(journal, [job], keep)
        if isinstance(outcome, ModelReplied):
            return outcome.reply.calls
        if isinstance(outcome, ModelFailed):
            failure = RunError(
                outcome.code, f"The planner {profile.name} failed: {outcome.message}"
            )
        elif not failure:
            break
    if failure:
        raise failure
    if forced_by:
        raise RunError(
            "budget_exhausted",
            "The ceilings leave no room even for a final answer; raise them or use another mode.",
        )
    return ()


def _request(trajectory: Trajectory, profile: Profile, must_call: str | None = None) -> Request:
    return Request(
        messages=conversation(trajectory),
        max_output_tokens=profile.max_output_tokens,
        subject=trajectory,
        tools=trajectory.spec.tools,
        must_call=must_call,
    )
