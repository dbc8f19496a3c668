from audit.runs.models import Run
from audit.runs.record import Record
from videoseek.frozen import Frozen
from videoseek.replay import Difference, first_difference


class Replay(Frozen):
    run: str
    identical: bool
    events: int
    difference: Difference | None


def replay(run: Run) -> Replay:
    """It changes nothing and costs nothing, so anyone who may read the run may do it."""
    record = Record.of(run)
    record.check_loop_version()
    difference = first_difference(record.steps, record.content)
    return Replay(
        run=run.id, identical=not difference, events=len(record.steps), difference=difference
    )
