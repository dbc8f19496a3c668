"""The frames that a turn gathered become observations."""

from videoseek.events import Observed, ToolRefused
from videoseek.journal import Journal
from videoseek.sight.inspection import inspect
from videoseek.steps.think import room_for_answer

_NOTE_BYTES = 400
_MOST_GROWTH_BYTES = 100_000


def observe(journal: Journal) -> None:
    trajectory = journal.trajectory
    calls = [call for call in trajectory.turn.calls if not call.is_settled]
    looks = [(call.called.step, call.look) for call in calls if call.look]
    if not looks:
        return
    growth = min(_NOTE_BYTES * sum(len(look.stills) for _, look in looks), _MOST_GROWTH_BYTES)
    observations = inspect(journal, looks, keep=room_for_answer(trajectory, growth))
    for (step, _), observation in zip(looks, observations, strict=True):
        if observation:
            journal.note(Observed(step=step, observation=observation))
        else:
            reason = "The tokens, money or time left do not cover this look. Look less, or answer."
            journal.note(ToolRefused(step=step, cause="budget", reason=reason))
