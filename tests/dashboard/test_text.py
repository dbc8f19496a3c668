import csv
import shutil

from audit.runs.content import VideoContent
from audit.runs.videos import add_video_file
from tests.dashboard.scene import MARKUP, Scene
from tests.scripted.server import answer, call
from videoseek.media.cues import Cue
from videoseek.speech import Speech


def test_markup_stays_text_in_every_page_and_the_report(
    caller, make_run, server, story, member, tmp_path
):
    named = shutil.copy(story, tmp_path / f"{MARKUP}.mp4")
    with named.open("ab") as file:
        file.write(bytes(8))  # Other content, or else it would keep the name it has.
    video = add_video_file(caller, named)
    speech = Speech.store(VideoContent(video.id), [Cue(start=40, end=43, text=MARKUP)], "file")
    cited = [
        {"kind": kind, "start": 40, "end": 43, "quote": MARKUP} for kind in ("frame", "speech")
    ]
    server.note = lambda request, tile: MARKUP
    server.script = [[call("focus", start=39, end=44, query=MARKUP)], [answer(MARKUP, cited)]]
    run, admin = make_run(f"Why {MARKUP}?", on=video, speech=speech), member("admin")
    verdict = {"verdict": "rejected", "note": MARKUP, "expected": f"Not {MARKUP}"}
    admin.post(f"/runs/{run.id}/review", verdict)
    run.error_code = "none"
    paths = Scene(run, run, run, "key", "evaluation").paths()

    names = ("videos", "video", "runs", "run", "progress", "turn", "sightings", "exchange")
    pages = [admin.get(paths[name]) for name in (*names, "diagnosis", "compare", "retention")]
    pages += [admin.post(paths["report"]), admin.get("/runs", {"search": MARKUP, "mode": MARKUP})]
    for page in pages:
        assert "&lt;img src=x" in page.text, page.request
        assert "<img src=x" not in page.text, page.request
        assert "unsafe" not in page["Content-Security-Policy"]
    assert run.status == "supported"


def test_a_formula_stays_text_in_a_spreadsheet(make_run, server, member):
    server.script = [[answer("@SUM(1)", citations=[])]]
    make_run("=cmd|calc;+1\n-2")

    exported = b"".join(member("reviewer").get("/runs.csv")).decode("utf-8-sig")

    [row] = csv.DictReader(exported.splitlines(keepends=True))
    assert row["question"] == "'=cmd|calc;'+1\n'-2"


def test_a_bad_filter_is_refused_in_words(member):
    reviewer = member("reviewer")

    for query in ("since=0001-01-01", "state=lost", "cursor=x", "search=%00"):
        assert reviewer.get(f"/runs?{query}").status_code == 400
