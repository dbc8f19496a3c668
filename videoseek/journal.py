"""Record or recall: the one mechanism behind running, resuming, replaying and forking.

Given the same results, the loop makes the same events in the same order. So the journal is a
cursor over what is recorded, and work is done only past its end.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence
from itertools import takewhile

from videoseek.content import ContentStore
from videoseek.errors import RunError
from videoseek.events import Event, RunCancelled, RunFailed, RunStarted, Step
from videoseek.trajectory import Trajectory
from videoseek.world import World


class DivergenceError(Exception):
    """The loop did something other than what the record says that it did."""

    def __init__(self, position: int, recorded: Event, instead: Event | str) -> None:
        super().__init__(position, recorded, instead)
        self.position = position
        self.recorded = recorded
        self.instead = instead


class EndOfRecordError(Exception):
    """The record stops here, and the loop may not go past it."""


class Journal:
    """Without a world it can only recall, which is a replay."""

    def __init__(
        self, recorded: Sequence[Event], content: ContentStore, world: World | None = None
    ) -> None:
        # What precedes the first start was given to the run, as a fork's inherited turns are.
        given = list(takewhile(lambda event: not isinstance(event, RunStarted), recorded))
        self.trajectory = Trajectory.of(given, content)
        self._ahead = deque(
            (position, event)
            for position, event in enumerate(recorded)
            if position >= len(given) and not isinstance(event, RunStarted)
        )
        self._world = world

    @property
    def is_recalling(self) -> bool:
        return bool(self._ahead)

    @property
    def world(self) -> World:
        if self._world is None:
            raise EndOfRecordError
        return self._world

    def note(self, event: Event) -> None:
        """Commit what the loop has worked out, or check it against the record."""
        if not self._ahead:
            self.world.commit(event)
        elif self._ahead[0][1] == event:
            self._ahead.popleft()
        else:
            raise self._surprise(event)
        self.trajectory.apply(event)

    def perform[E: Event](
        self, kinds: tuple[type[E], ...], step: Step, work: Callable[[World], E]
    ) -> E:
        """The recorded result of this step, or else that of doing the work now."""
        event = self._recall(kinds, step) if self._ahead else work(self.world)
        self.note(event)
        return event

    def check_all_recalled(self) -> None:
        if self._ahead:
            raise DivergenceError(*self._ahead[0], "the end of the run")

    def _recall[E: Event](self, kinds: tuple[type[E], ...], step: Step) -> E:
        event = self._ahead[0][1]
        if isinstance(event, RunFailed) and not event.imposed:
            raise RunError(event.code, event.message)
        if not isinstance(event, kinds) or getattr(event, "step", None) != step:
            raise self._surprise(f"a result for step {tuple(step)}")
        return event

    def _surprise(self, instead: Event | str) -> Exception:
        position, recorded = self._ahead[0]
        if isinstance(recorded, RunCancelled) or getattr(recorded, "imposed", False):
            self._ahead.popleft()
            return EndOfRecordError()
        return DivergenceError(position, recorded, instead)


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    began = time.perf_counter()
    result = work()
    return result, round(time.perf_counter() - began, 6)
