from videoseek.evidence import Leads, Span
from videoseek.tools.action import Query, Seconds, Seeking, SpanSeeking
from videoseek.trajectory import Trajectory
from videoseek.world import World

_LEADS = 12


class Search(Seeking):
    """Rank moments by speech, on-screen text and appearance. Costs no frames."""

    name = "search"

    query: Query
    start: Seconds | None = None
    end: Seconds | None = None

    def check(self, trajectory: Trajectory) -> None:
        self._span(trajectory)

    def prepare(self, trajectory: Trajectory, world: World) -> None:
        world.index(trajectory).prepare("search")

    def gather(self, trajectory: Trajectory, world: World) -> Leads:
        return world.index(trajectory).search(self.query, *self._span(trajectory), _LEADS)

    def _span(self, trajectory: Trajectory) -> Span:
        whole = trajectory.spec.span
        start = whole.start if self.start is None else self.start
        end = whole.end if self.end is None else self.end
        return SpanSeeking(start=start, end=end, query=self.query).span(trajectory)
