from videoseek.evidence import Leads
from videoseek.tools.action import Query, Seeking
from videoseek.trajectory import Trajectory
from videoseek.world import World

_LEADS = 12


class Search(Seeking):
    """Rank moments by speech, on-screen text and appearance. Costs no frames."""

    name = "search"

    query: Query

    def prepare(self, trajectory: Trajectory, world: World) -> None:
        world.index(trajectory).prepare("search")

    def gather(self, trajectory: Trajectory, world: World) -> Leads:
        return world.index(trajectory).search(self.query, *trajectory.spec.span, _LEADS)
