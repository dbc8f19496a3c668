"""The agent: think, act and observe, until an answer stands or a limit forces one."""

from videoseek import budget
from videoseek.answers import Answer
from videoseek.errors import RunError
from videoseek.events import RunFailed, RunFinished, Step, TurnBegan
from videoseek.journal import Journal
from videoseek.steps.act import act
from videoseek.steps.conclude import conclude, unanswered
from videoseek.steps.observe import observe
from videoseek.steps.prepare import prepare
from videoseek.steps.think import limit_reached, think


def run(journal: Journal) -> None:
    """Take the run from wherever its record stands to its end."""
    try:
        prepare(journal)
        answer = None
        while answer is None:
            answer = take_turn(journal)
    except RunError as error:
        journal.note(RunFailed(code=error.code, message=error.message))
    else:
        journal.note(RunFinished(answer=answer))


def take_turn(journal: Journal) -> Answer | None:
    trajectory = journal.trajectory
    forced_by = limit_reached(trajectory)
    step = Step(turn=trajectory.turn.number + 1)
    journal.note(TurnBegan(step=step, left=budget.left(trajectory), forced_by=forced_by))

    calls = think(journal, forced_by)
    if proposed := act(journal, calls, must_answer=bool(forced_by)):
        return conclude(journal, proposed, forced_by)
    if forced_by:
        return unanswered(trajectory, forced_by)
    observe(journal)
    return None
