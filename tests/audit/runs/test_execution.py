from itertools import count

import pytest

from audit.runs import leases
from audit.runs.asking import Terms, ask
from audit.runs.ending import cancel
from audit.runs.execution import execute
from audit.runs.integrity import verify_store
from audit.runs.models import Run
from audit.runs.record import Record
from audit.runs.replaying import replay
from audit.runs.retention import set_retention
from audit.runs.videos import add_video_file
from tests.scripted.server import FOCUS, answer, call
from videoseek.events import ModelReplied
from videoseek.models.casting import ModelChoice


class Killed(BaseException):
    """Like SIGKILL, nothing in the product handles it."""


@pytest.fixture
def queue(caller, server, story):
    video = add_video_file(caller, story)
    terms = Terms.of("audit", ModelChoice(model="openai:scripted"))
    return lambda: ask(caller, video, "What is shown?", terms=terms)


def at_event(number, act):
    seen = count(1)
    return lambda event: act() if next(seen) == number else None


def kill():
    raise Killed


@pytest.mark.slow
def test_a_run_killed_after_each_event_in_turn_resumes_to_the_same_answer(queue, server):
    server.script = [[call("focus", start=1, end=2, query="a sign"), FOCUS], [answer()]]
    execute(whole := queue())
    expected, calls = Record.of(whole), len(server.received)

    for number in range(1, len(expected.steps) - 2):
        run, before = queue(), len(server.received)
        with pytest.raises(Killed):
            execute(run, watch=at_event(number, kill))
        Run.objects.filter(id=run.id).update(lease_until=None)

        execute(run)

        resumed = Record.of(run).trajectory
        ends = [attempt.ended for attempt in resumed.attempts.values()]
        assert resumed.answer == expected.trajectory.answer
        # Each step has one reply, and only attempts that the kill cut short were sent again.
        assert sum(isinstance(ended, ModelReplied) for ended in ends) == calls
        assert {getattr(ended, "code", "interrupted") for ended in ends} == {"interrupted"}
        assert len(server.received) - before <= len(ends)
        assert replay(run).identical
    assert verify_store().problems == []


def test_a_run_that_is_held_is_not_taken_twice(queue, server):
    run = queue()

    execute(run, watch=at_event(2, lambda: execute(Run.objects.get(id=run.id))))

    assert Run.objects.get(id=run.id).epoch == 1
    assert len(server.planner_requests) == 2


def test_a_process_that_lost_its_lease_writes_nothing_more(queue):
    run = queue()

    def lose_the_lease():
        Run.objects.filter(id=run.id).update(lease_until=None)
        leases.take(Run.objects.get(id=run.id))

    execute(run, watch=at_event(2, lose_the_lease))

    assert Record.of(run).entries[-1].type == "run.started"


@pytest.mark.parametrize("number", [1, 2, 4])
def test_a_cancelled_run_ends_once_and_replays_as_far_as_it_went(queue, caller, number):
    run = queue()

    execute(run, watch=at_event(number, lambda: cancel(caller, run)))

    assert Record.of(run).entries[-1].type == "run.cancelled"
    assert replay(run).identical


def test_a_hold_placed_on_a_running_run_does_not_stop_it(queue, caller):
    run = queue()

    execute(run, watch=at_event(2, lambda: set_retention(caller, run, held=True, reason="Case.")))

    assert Run.objects.filter(id=run.id, state="finished", held=True).exists()
    assert replay(run).identical
    assert verify_store().problems == []


def test_a_stored_video_that_went_bad_fails_the_run_with_its_cause(queue, home):
    run = queue()
    next(home.glob("files/*/video")).write_bytes(b"no video")

    execute(run)

    assert Run.objects.get(id=run.id).error_code == "video_unreadable"
    assert replay(run).identical
