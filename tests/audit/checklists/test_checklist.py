import re
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest

from audit.checklists.models import Checklist
from audit.runs.models import Run
from tests.scripted.footage import write_story
from tests.scripted.server import Raw, answer, call

pytestmark = pytest.mark.slow

SWEEP = call("sweep", start=0, end=60, query="a red sign")


def honest_planner(request):
    """Sweeps for the sign, and answers from what the sweep saw."""
    if request.turn == 0:
        return [SWEEP]
    if seen := re.search(r"^([\d.]+)-([\d.]+) yes", request.text, re.MULTILINE):
        cited = {"kind": "frame", "start": float(seen[1]), "end": float(seen[2])}
        return [answer("Yes, a red sign.", [cited])]
    never = {"kind": "sweep", "start": 0, "end": 60, "occurs": "never"}
    return [answer("No, none was seen.", [never], scope="whole")]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return write_story(tmp_path_factory.mktemp("footage") / "=clean.mp4", sign=(0, 0))


@pytest.fixture
def check(cli, server, tmp_path):
    server.plan = honest_planner

    def run(*arguments, rows=("Is a red sign shown?,no",), model="openai:scripted"):
        (tmp_path / "policy.csv").write_text("\n".join(["question,expected", *rows]))
        return cli("checklist", tmp_path / "policy.csv", *arguments, "--model", model, "--json")

    return run


def outcomes(outcome):
    return [(each["video"], each["outcome"]) for each in outcome.json["results"]]


def test_each_item_is_an_ordinary_run_and_exceptions_come_first(check, cli, story, clean):
    result = check(clean, story)

    assert outcomes(result) == [("story.mp4", "exception"), ("=clean.mp4", "pass")]
    assert cli("replay", result.json["results"][0]["run"]).code == 0
    assert "2 questions to ask" in result.err


@pytest.mark.parametrize(
    "doubt", ["no evidence", "one moment", "not plain", "tentative", "failed", "degraded"]
)
def test_nothing_doubtful_passes(check, server, new_server, profiles, story, clean, doubt):
    profiles(
        main=(server, {"fallbacks": ["spare"] * (doubt == "degraded")}), spare=(new_server(), {})
    )
    plans = {
        "no evidence": lambda request: [answer("No.", citations=[])],
        "one moment": lambda request: [answer("No, it is fine.") if request.turn else SWEEP],
        "not plain": lambda request: [answer("No sign is missing.") if request.turn else SWEEP],
    }
    server.plan = plans.get(doubt, honest_planner)
    if doubt in ("failed", "degraded"):
        server.intercept = lambda request: None if request.is_planning else Raw(400, {})
    limit = ("--max-turns", 1) if doubt == "tentative" else ()

    result = check(story if doubt in plans else clean, *limit, model="main")

    assert outcomes(result)[0][1] == "needs_review"
    assert result.code == (doubt == "failed")


def test_a_new_version_asks_only_what_changed(check, story):
    first = check(story, rows=["Is a sign shown?,no", "Is it red?,yes"]).json

    second = check(story, rows=["Is a sign shown?,yes", "Is it large?,yes"]).json

    assert (second["version"], Run.objects.count()) == (2, 3)
    assert second["results"][0]["run"] == first["results"][0]["run"]
    assert [each["results"][0]["outcome"] for each in (first, second)] == ["exception", "pass"]


def test_a_stopped_checklist_is_taken_up_where_it_stood(check, story, clean, monkeypatch):
    from audit.runs import execution

    def interrupted(run, execute=execution.execute, **options):
        if Run.objects.filter(state="finished").exists():
            raise KeyboardInterrupt
        execute(run, **options)

    with monkeypatch.context() as patch:
        patch.setattr(execution, "execute", interrupted)
        assert check(story, clean).code == 130

    assert check(story, clean, "--dry-run").json["questions"] == 1
    assert [outcome for _, outcome in outcomes(check(story, clean))] == ["exception", "pass"]
    assert Run.objects.filter(state="finished").count() == 2


def test_subtitles_beside_a_video_are_used_and_new_ones_ask_anew(
    check, server, tmp_path, subtitles
):
    video = write_story(tmp_path / "talk.mp4")
    check(video)
    (tmp_path / "talk.en.srt").write_bytes(subtitles.read_bytes())

    check(video)
    check(video)

    assert Run.objects.count() == 2
    assert "quarterly" in server.planner_requests[-1].text


def test_a_video_is_signed_off_once_when_every_item_is_decided(check, cli, server, story):
    server.plan = lambda request: [answer("Unclear.", citations=[])]
    check(story)
    assert "still need review: 1" in check(story, "--sign-off").err
    assert "reason is empty" in check(story, "--overrule", 1, "--outcome", "pass").err

    check(story, "--overrule", 1, "--outcome", "exception", "--reason", "Seen at 0:41.")
    signed = check(story, "--sign-off").json

    assert signed["results"][0]["outcome"] == "exception"
    assert signed["results"][0]["signed_off"]["actor"]
    assert check(story, "--sign-off").code == 2
    assert check(story, "--overrule", 1, "--outcome", "pass", "--reason", "No.").code == 2
    Checklist.objects.all().delete()
    cli("rebuild")
    assert check(story, model="openai:other").json == signed


def test_a_videos_bundle_verifies_with_the_runs_inside_it(check, cli, story, clean, tmp_path):
    check(story)
    check(story, "--sign-off")
    check(story, "--bundles", tmp_path / "out")
    [bundle] = (tmp_path / "out").iterdir()

    assert cli("verify", bundle, "--key", cli("key").out, "--video", story).code == 0
    assert cli("verify", bundle, "--video", clean).code == 1
    with ZipFile(bundle) as files:
        report, events = files.read("report.html").decode(), files.read("events.jsonl").decode()
        [inner] = [name for name in files.namelist() if name.startswith("runs/")]
        assert "receipt.json" in ZipFile(BytesIO(files.read(inner))).namelist()
    assert "1 exception" in report
    assert "data:image/jpeg" in report
    assert re.search(r'"type":"signed_off","version":1', events)


def test_a_formula_stays_text_in_the_spreadsheet(check, clean, tmp_path):
    check(clean, "--grid", tmp_path / "grid.xlsx")

    [name, _, outcome] = openpyxl.load_workbook(tmp_path / "grid.xlsx")["Grid"][2]

    assert (name.value, name.data_type, outcome.value) == ("=clean.mp4", "s", "Pass")


@pytest.mark.parametrize(
    ("row", "given"),
    [
        ("Is a dog shown? (A) yes (B) no,B", answer("No.", choice="B")),
        ("Is the sign there for the entire video?,yes", answer("Yes.")),
        ("What colour is the sign?,green", answer("The sign isn't green, it is red.")),
    ],
)
def test_no_wording_lets_one_moment_or_a_denial_pass(check, server, story, row, given):
    server.plan = lambda request: [given if request.turn else SWEEP]

    assert outcomes(check(story, rows=[row])) == [("story.mp4", "needs_review")]


def test_a_dry_run_saves_and_decides_nothing(check, story):
    assert check(story, "--dry-run").json["questions"] == 1
    assert not Checklist.objects.exists()
    check(story)
    assert check(story, "--sign-off", "--dry-run").code == 2
    assert check(story).json["results"][0]["signed_off"] is None


def test_an_item_is_asked_again_on_better_terms(check, story):
    assert outcomes(check(story, "--max-turns", 0)) == [("story.mp4", "needs_review")]
    assert outcomes(check(story)) == [("story.mp4", "exception")]
    check(story, "--verifier", "openai:other")
    assert Run.objects.count() == 3


def test_a_failed_item_takes_the_result_of_the_run_that_continued_it(check, cli, server, story):
    server.intercept = lambda request: Raw(402, {})
    failed = check(story).json["results"][0]["run"]
    server.intercept = lambda request: None
    successor = cli("fork", failed, "--json").json["id"]

    [result] = check(story).json["results"]

    assert (result["run"], result["outcome"], Run.objects.count()) == (successor, "exception", 2)


def test_an_overruling_lapses_with_the_erasure_of_its_run(check, cli, story):
    ruling = ("--overrule", 1, "--outcome", "pass", "--reason", "Allowed.")
    check(story)
    cli("erase", check(story, *ruling).json["results"][0]["run"])

    assert outcomes(check()) == [("story.mp4", "needs_review")]
