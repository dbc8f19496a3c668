import json
import time

import pytest

from audit.diagnosis.reviewing import review_queue
from audit.runs.models import Run
from tests.scripted.faulty import SECONDS, Fault, FaultyModels
from tests.scripted.footage import write_story
from tests.scripted.server import FOCUS, Raw, answer, call

pytestmark = pytest.mark.slow

TRUTH = ("--expected", "red", "--evidence", "0:40-0:44")


@pytest.fixture(scope="module")
def longer_story(tmp_path_factory):
    return write_story(tmp_path_factory.mktemp("footage") / "longer.mp4", SECONDS)


@pytest.fixture
def models(profiles):
    models = FaultyModels()
    profiles(faulty=(models, {}), second=(models, {}))
    yield models
    models.close()


@pytest.fixture
def failing(models, cli, longer_story):
    def run(*fault, **settings):
        models.fault = Fault(*fault, **settings)
        arguments = (longer_story, models.question(), "--model", "faulty", "--max-turns", 8)
        return cli("ask", *arguments, "--json").json["id"]

    return run


@pytest.fixture
def diagnose(cli):
    return lambda run, *options: cli("diagnose", run, *options, "--json").json


@pytest.mark.parametrize(
    ("cause", "kind"),
    [
        ("localization", "looks elsewhere and gives up"),
        ("premature_stopping", "guesses"),
        ("observation", "misstates"),
        ("reasoning", "contradicts"),
    ],
)
def test_the_record_suspects_a_planted_fault_and_its_own_change_confirms_it(
    failing, diagnose, models, events, cause, kind
):
    run = failing(cause, kind, uses_overview=cause != "localization", is_multiple_choice=True)
    calls = len(models.received)

    [suspected] = diagnose(run, *TRUTH)["causes"]
    assert (suspected["cause"], suspected["confirmed"]) == (cause, False)
    assert (suspected["turn"], len(models.received)) == (models.fault.turn, calls)

    [tested] = diagnose(run, "--confirm", "--planner", "second")["causes"]
    assert (tested["cause"], tested["confirmed"]) == (cause, True)
    assert (tested["trial"]["forks_right"], tested["trial"]["controls_right"]) == (3, 0)
    hints = [h["text"] for fork in Run.objects.all() for h in events({"id": fork.id}, "hint.given")]
    assert not any("red" in hint for hint in hints)


def test_the_reason_names_the_open_lead_and_the_turns_left(failing, cli):
    said = cli("diagnose", failing("premature_stopping", "gives up"), *TRUTH).out

    assert (
        "The overview at 0:40 mentioned “Some sign”, and the run answered with 6 turns left" in said
    )


def test_forks_correct_a_suspicion_that_the_record_got_wrong(failing, diagnose):
    run = failing("reasoning", "disregards", wording="A crimson sign.")

    assert diagnose(run, *TRUTH)["causes"][0]["cause"] == "observation"
    first = diagnose(run, "--confirm", "--planner", "second")["causes"][0]
    assert (first["cause"], first["confirmed"]) == ("reasoning", True)


def test_a_control_that_succeeds_confirms_nothing(failing, diagnose, models):
    run = failing("reasoning", "contradicts")
    models.fault.cause = None

    diagnosis = diagnose(run, *TRUTH, "--confirm", "--planner", "second")

    assert not diagnosis["causes"][0]["confirmed"]
    assert "may be chance" in diagnosis["undecided"][0]


def test_reasoning_stays_suspected_without_a_second_planner(failing, diagnose):
    diagnosis = diagnose(failing("reasoning", "disregards"), *TRUTH, "--confirm")

    assert not diagnosis["causes"][0]["confirmed"]
    assert "second planner" in diagnosis["undecided"][0]


def test_experiments_keep_to_their_budget_and_out_of_the_queue_and_the_totals(
    failing, diagnose, cli, caller
):
    run = failing("observation", "misses")

    diagnose(run, *TRUTH, "--confirm", "--max-tokens", 600_000)

    forks = [cli("show", fork.id, "--json").json for fork in Run.objects.filter(parent=run)]
    assert sum(fork["ceilings"]["tokens"] for fork in forks) == 600_000
    assert [each.id for each in review_queue(caller)] == [run]
    assert cli("causes", "--by", "question_type", "--json").json["causes"] == [
        {"group": "what", "name": "observation", "runs": 1}
    ]


def test_a_model_judges_a_note_in_other_words_and_that_is_recorded(failing, diagnose, server, cli):
    run = failing("reasoning", "contradicts", wording="A crimson sign.")
    assert len(diagnose(run, *TRUTH)["causes"]) == 2
    server.script = [[answer("It does.", citations=[], choice="A")]]

    diagnosis = diagnose(run, "--judge", "openai:judge")

    assert [each["cause"] for each in diagnosis["causes"]] == ["reasoning"]
    assert "crimson" in cli("show", diagnosis["judge"], "--json").json["question"]


def test_without_a_span_it_says_what_it_cannot_decide(failing, diagnose):
    diagnosis = diagnose(failing("observation", "misses"), "--expected", "red")

    assert (diagnosis["outcome"], diagnosis["causes"]) == ("wrong", [])
    assert "Without the span" in diagnosis["undecided"][0]


@pytest.mark.parametrize("outage", ["quota", "blind gateway", "lost frames", "stall"])
def test_an_outage_is_never_given_one_of_the_four_causes(ask, diagnose, server, outage):
    refusal = {"quota": Raw(402, {}), "stall": Raw(200, iter(lambda: time.sleep(30) or b" ", None))}
    server.intercept = lambda request: None if request.is_planning else refusal.get(outage)
    server.gateway = {"blind gateway": lambda _: [], "lost frames": lambda p: p[:4]}.get(
        outage, list
    )
    script = [[call("focus", start=36, end=43, query="q")], [answer("No.", citations=[])]]

    diagnosis = diagnose(ask("--max-seconds", 2, script=script)["id"], *TRUTH, "--confirm")

    assert (diagnosis["outcome"], diagnosis["causes"]) == ("operational_error", [])
    assert Run.objects.get().cause == ""


def test_warning_signs_need_no_review(ask, diagnose):
    invented = answer(citations=[{"kind": "frame", "start": 1, "end": 2}])

    run = ask("--max-turns", 2, script=[[call("overview")], [invented], [answer()]])

    warnings = " ".join(diagnose(run["id"])["warnings"])
    for sign in ("overview alone", "was rejected", "forced by the limit on turns"):
        assert sign in warnings
    gave_up = ask(script=[[call("overview")], [answer("No.", citations=[])]])
    assert "leads open: 0:4" in diagnose(gave_up["id"])["warnings"][0]


def test_a_right_answer_whose_citations_miss_the_span_is_flagged(ask, diagnose):
    diagnosis = diagnose(ask()["id"], "--expected", "red", "--evidence", "0:10-0:12")

    assert (diagnosis["outcome"], diagnosis["warnings"]) == (
        "right",
        ["No citation falls in 0:10-0:12."],
    )


def test_a_rejection_is_diagnosed_at_once_and_an_operator_can_overrule_it(failing, cli):
    run = failing("observation", "misstates")

    reviewed = cli("review", run, "reject", *TRUTH, "--fails", 1, "--json").json
    assert reviewed["diagnosis"]["causes"][0]["cause"] == Run.objects.get().cause == "observation"
    cli("diagnose", run, "--overrule", "reasoning", "--reason", "The planner should have doubted.")

    assert Run.objects.get().cause == "reasoning"
    assert cli("verify").code == cli("replay", run).code == 0


def test_a_second_reviewer_does_not_overwrite_the_first(ask, cli, monkeypatch):
    run = ask()["id"]
    for name, verdict in [("first", "approve"), ("second", "more-evidence")]:
        monkeypatch.setenv("LOGNAME", name)
        cli("review", run, verdict)

    shown = cli("show", run, "--json").json

    assert shown["review"] == "disputed"
    assert [review["actor"] for review in shown["reviews"]] == ["first", "second"]


def test_past_cases_show_what_a_new_model_fixes_and_breaks(ask, cli, server, subtitles, tmp_path):
    def colour(name):
        return [[FOCUS], [answer(f"It is {name}.")]]

    wrong, right = (
        ask("--subtitles", subtitles, script=colour("blue")),
        ask(script=colour("square")),
    )
    cli("review", wrong["id"], "reject", *TRUTH)
    cli("review", right["id"], "approve", "--expected", "square")
    written = cli("reviewed", "--out", tmp_path / "set", "--json").json
    server.script, asked_before = colour("red"), len(server.received)

    report = cli(
        "eval", written["file"], "--videos", tmp_path / "set", "--model", "openai:new", "--json"
    )

    assert f'"fixed": ["{wrong["id"]}"], "broke": ["{right["id"]}"]' in json.dumps(report.json)
    assert any("quarterly" in request.text for request in server.received[asked_before:])


def test_a_wrong_answer_in_an_evaluation_is_diagnosed_at_once(cli, server, story, tmp_path):
    row = {
        "id": 1,
        "video": story.name,
        "question": "Colour?",
        "answer": "blue",
        "evidence": [[5, 8]],
    }
    (tmp_path / "set.jsonl").write_text(json.dumps(row))

    cli("eval", tmp_path / "set.jsonl", "--videos", story.parent, "--model", "openai:scripted")

    assert Run.objects.get().cause == "localization"


@pytest.mark.parametrize("options", ["", " (A) 1 (B) 2"])
def test_a_count_that_missed_an_occurrence_blames_the_seeking(ask, diagnose, options):
    script = [[FOCUS], [answer("Once.", choice="A" if options else None)]]
    run = ask(question=f"How many times is a sign shown?{options}", script=script)["id"]

    [cause] = diagnose(run, "--expected", "2", "--evidence", "0:10-0:12", *TRUTH[2:])["causes"]

    assert cause["cause"] == "localization"
    assert cause["why"].startswith("The run never inspected 0:10-0:12. It looked closely at 0:39")


def test_a_span_that_is_itself_the_answer_is_not_handed_over(ask, diagnose, events):
    run = ask(question="When is the dog seen?")["id"]

    diagnosis = diagnose(run, "--expected", "0:10", "--evidence", "0:10-0:12", "--confirm")

    assert "would give the answer away" in " ".join(diagnosis["undecided"])
    assert not any("0:10" in str(events({"id": r.id}, "hint.given")) for r in Run.objects.all())
