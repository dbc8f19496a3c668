import pytest

from audit.ledger import streams
from tests.scripted.server import FOCUS, Raw, answer, call

pytestmark = pytest.mark.slow

MISS = [[call("focus", start=10, end=12, query="a sign")], [answer("None.", citations=[])]]


@pytest.fixture
def child(cli):
    def make(*arguments):
        run = cli(*arguments, "--json").json
        assert cli("replay", run["id"]).code == cli("verify").code == 0
        return run

    return make


def test_a_fork_inherits_turns_at_no_cost_and_leaves_its_parent_alone(
    ask, child, cli, events, server, new_server, profiles
):
    parent, other = ask(), new_server()
    profiles(other=(other, {"api": "responses"}))
    before = streams.read(f"run/{parent['id']}")

    fork = child("fork", parent["id"], "--after-turn", 1, "--model", "other")

    assert fork["answer"]["citations"][0]["frames"] == parent["answer"]["citations"][0]["frames"]
    assert (fork["usage"]["model_calls"], len(other.received)) == (1, 1)
    assert [began["inherited"] for began in events(fork, "turn.began")] == [True, False]
    assert fork["origin"] == {
        "kind": "fork",
        "run": parent["id"],
        "after_turn": 1,
        "continues": False,
    }
    assert cli("show", parent["id"], "--json").json["children"] == [
        {"id": fork["id"], "kind": "fork"}
    ]
    assert streams.read(f"run/{parent['id']}") == before


def test_a_hint_reaches_the_planner_and_marks_the_answer_and_its_forks(ask, child, cli, server):
    parent = ask(script=MISS)
    server.script = [MISS[0], [FOCUS], [answer()]]

    fork = child("fork", parent["id"], "--after-turn", 1, "--hint", "Look near 0:40.")

    assert "A hint from the operator: Look near 0:40." in server.planner_requests[-1].text
    assert [each["text"] for each in fork["interventions"]] == ["Look near 0:40."]
    assert "A person's hint" in cli("show", fork["id"]).out
    assert child("fork", fork["id"])["interventions"] == fork["interventions"]


def test_a_corrected_observation_can_be_cited_and_names_its_author(ask, child, events, server):
    parent = ask(script=MISS)
    server.script = [MISS[0], [answer(citations=[{"kind": "frame", "start": 10, "end": 12}])]]

    fork = child("fork", parent["id"], "--correct", "1.1", "A faint sign.", "--at", "0:11")

    [citation] = fork["answer"]["citations"]
    assert (citation["times"], citation["quote"]) == ([11], "A faint sign.")
    assert "a person's correction" in citation["observer"]
    assert events(fork)[citation["event"] - 1]["type"] == "observation.corrected"
    assert fork["interventions"][0]["kind"] == "correction"


@pytest.mark.parametrize(("failing_call", "calls_left"), [(1, 3), (2, 2), (3, 1)])
def test_a_failed_run_goes_on_from_its_last_good_step(ask, child, server, failing_call, calls_left):
    server.intercept = lambda _: Raw(402, {}) if len(server.received) == failing_call else None
    parent = ask()

    fork = child("fork", parent["id"])

    assert (parent["state"], fork["answer"]["status"]) == ("failed", "supported")
    assert fork["usage"]["model_calls"] == calls_left


def test_a_fork_may_change_the_mode(ask, child):
    fork = child("fork", ask()["id"], "--after-turn", 1, "--mode", "audit")

    assert fork["answer"]["verified"] is True


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--after-turn", 2], "from 0 to 1"),
        (["--after-turn", -1], "from 0 to 1"),
        (["--correct", "3.1", "x"], "one of 1.1"),
        (["--correct", "1.1", "x", "--at", "5-6"], "no frame"),
        (["--hint", " "], "hint is empty"),
    ],
)
def test_a_fork_that_cannot_be_is_refused(ask, cli, options, says):
    outcome = cli("fork", ask()["id"], *options)

    assert (outcome.code, says in outcome.err) == (2, True)


def test_a_rerun_on_the_same_evidence_sees_those_frames_and_can_seek_no_others(
    ask, child, cli, new_server, profiles
):
    parent, other = ask(script=[[call("overview")], [FOCUS], [answer()]]), new_server()
    profiles(other=(other, {}))
    other.script = [[call("focus", start=1, end=2, query="q")], [answer()]]

    rerun = child("rerun", parent["id"], "--model", "other", "--same-evidence")

    assert rerun["coverage"] == parent["coverage"]
    assert rerun["answer"]["citations"][0]["observer"] == "other"
    assert [tool["function"]["name"] for tool in other.planner_requests[0].body["tools"]] == [
        "answer"
    ]
    assert child("fork", rerun["id"], "--after-turn", 0)["answer"]["status"] == "supported"


def test_compare_tells_where_two_runs_part(ask, child, cli, server):
    parent = ask()
    same = child("rerun", parent["id"])
    server.note = lambda request, tile: "Something else."
    misread = child("rerun", parent["id"])
    server.script = MISS
    astray = child("rerun", parent["id"])

    def parting(other):
        return cli("compare", parent["id"], other["id"], "--json").json["parting"]

    assert parting(same) is None
    assert (parting(misread)["turn"], parting(misread)["over"]) == (1, "result")
    assert parting(astray)["second"].startswith("focus 0:10-0:12")
    assert "Insufficient evidence" in cli("compare", parent["id"], astray["id"]).out


def test_the_same_evidence_cannot_pass_the_ceiling_on_frames(ask, cli):
    outcome = cli("rerun", ask()["id"], "--same-evidence", "--max-frames", 2)

    assert (outcome.code, "has 6 frames" in outcome.err) == (2, True)


def test_a_starved_run_goes_on_under_a_higher_ceiling_up_to_its_modes(ask, cli):
    starved = ask("--max-tokens", 100)["id"]

    assert cli("fork", starved, "--max-tokens", 200_000).code == 0
    assert cli("fork", starved, "--max-tokens", 2_000_000).code == 2
