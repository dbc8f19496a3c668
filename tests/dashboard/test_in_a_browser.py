import re
import threading
from base64 import b64decode
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from audit.accounts.members import set_up_link
from audit.accounts.models import ApiKey
from audit.runs.detail import detail_of
from audit.runs.models import Run
from audit.runs.videos import add_video_file
from fixtures.numbered import RATE, number_in, steady, write_numbered
from tests.dashboard.browsing import PASSWORD
from tests.dashboard.scene import MARKUP
from tests.scripted.server import answer, call
from tests.servers import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]

REMEMBER_PROGRESS = """addEventListener("pagehide", () => {
  sessionStorage.progress = document.querySelector("[data-upload]:not([hidden]) progress").value;
})"""
PAUSE_ONCE_PLAYING = """video => { window.started = new Promise(resolve =>
  video.addEventListener("playing", () => resolve(video.pause()), {once: true}));
}"""
PICTURE = """video => {
  const canvas = Object.assign(document.createElement("canvas"), {width: 128, height: 96});
  canvas.getContext("2d").drawImage(video, 0, 0, 128, 96);
  return canvas.toDataURL("image/jpeg").split(",")[1];
}"""


def press(page, name, role="button"):
    """By keyboard."""
    page.wait_for_load_state()
    page.get_by_role(role, name=name, exact=True).first.press("Enter")


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
    page.wait_for_load_state()


def test_a_reviewer_uploads_asks_follows_cancels_and_signs_off(visitor, server, story, subtitles):
    page, may_reply = visitor.sign_in("reviewer"), threading.Event()
    server.intercept = lambda request: (
        request.is_planning and request.turn and not may_reply.wait(60)
    )

    def ask(question):
        sees(page, "Ask about this video")
        page.get_by_label("Question").fill(question)
        page.get_by_label("Model", exact=True).select_option("scripted")
        sees(page, "will be sent to scripted")
        expect(page.get_by_text("Never more than")).to_have_count(3)
        press(page, "Ask")

    press(page, "Videos", "link")
    page.get_by_label("Video file").set_input_files(story)
    page.get_by_label("Subtitles").set_input_files(subtitles)
    page.get_by_label("Recording began").fill("2026-03-02T14:00")
    page.evaluate(REMEMBER_PROGRESS)
    press(page, "Upload")
    ask("Is this a mistake?")
    sees(page, "found it in 4")
    assert page.evaluate("sessionStorage.progress") == "1"
    assert visitor.barriers() == []
    press(page, "Cancel the run")
    sees(page, "the run was cancelled")
    may_reply.set()
    for question in ("What is the sign like?", f"What is {MARKUP}?"):
        press(page, "story.mp4", "link")
        ask(question)
        sees(page, "Cited, not verified")

    sees(page, "at 14:00:40")
    sees(page, "The record is intact")
    press(page, "The frame at 0:40", "link")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("dialog")).to_contain_text("0:41")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        press(page, "Download bundle")
    assert "report.html" in ZipFile(download.value.path()).namelist()

    press(page, "Queue", "link")
    for shown, key in [("2 answers", "n"), ("sign like?", "n"), (MARKUP, "a")]:
        sees(page, shown)
        page.keyboard.press(key)
    sees(page, "Approved: run")
    page.get_by_label("The right answer").fill("Green")
    page.keyboard.press("Enter")
    page.get_by_label("Time in the video").focus()
    for key in ("[", "ArrowRight", "ArrowRight", "]", "r"):
        page.keyboard.press(key)
    sees(page, "Nothing to review")
    [review] = detail_of(Run.objects.get(review="rejected")).reviews
    assert (review.expected, review.evidence) == ("Green", ((40, 42),))


def test_a_citation_plays_at_its_time_in_any_file(visitor, caller, make_run, server, tmp_path):
    page = visitor.sign_in("reviewer")
    said = [{"kind": "frame", "start": second, "end": second} for second in (3, 17)]
    looks = [call("focus", start=second, end=second + 1, query="What?") for second in (3, 17)]
    server.script = [looks, [answer(citations=said)]]
    # The scripted eyes know only red signs, and these pictures are numbers.
    server.rewrite = lambda request, reply: _finding_everything(reply)
    files = [("zero.mp4", 0), ("late.mp4", 9), ("late.mkv", 11), ("late.ts", 5)]
    video = page.locator("video")

    for name, start in files:
        path = write_numbered(tmp_path / name, steady(20 * RATE, start))
        page.goto(f"/runs/{make_run(on=add_video_file(caller, path)).id}")
        video.evaluate(PAUSE_ONCE_PLAYING)
        page.get_by_role("button", name="Play 0:17", exact=True).click()
        page.evaluate("window.started")

        # The picture is painted some time after the event that says it plays.
        wait_until(lambda: abs(number_in(b64decode(video.evaluate(PICTURE))) / RATE - 17) <= 1, 10)
        assert ("/clips/" in video.get_attribute("src")) == bool(start), name


def _finding_everything(reply):
    message = reply["choices"][0]["message"]
    message["content"] = message["content"] and message["content"].replace('"no"', '"yes"')
    return reply


def test_an_operator_finds_the_bad_turn_forks_compares_and_continues(scene, visitor):
    page = visitor.sign_in("operator")

    for link in ("Failures", "Localization", scene.wrong.question):
        page.get_by_role("link", name=link, exact=True).click()
    sees(page, "Suspected cause: localization")
    press(page, "Request and reply", "link")
    sees(page, f"Question: {scene.wrong.question}")
    press(page, "Back to turn 1", "link")
    page.get_by_label("Hint to the planner").fill("Look at 0:40.")
    press(page, "Fork")
    sees(page, "Cited, not verified")
    press(page, "Compare", "link")
    sees(page, "They part at turn")

    page.goto(f"/runs/{scene.wrong.id}/diagnosis")
    press(page, "Confirm by forking")
    sees(page, "3 of 3 right")

    press(page, "Failures", "link")
    press(page, scene.failed.error_code, "link")
    press(page, "Get a quote")
    sees(page, "never more than $10.00")
    press(page, "Continue 1 run")
    sees(page, "Started 1 run")
    page.get_by_label("State").select_option("failed")
    press(page, "Filter")
    expect(page).to_have_url(re.compile("state=failed"))
    with page.expect_download() as download:
        press(page, "Export CSV", "link")
    assert len(download.value.path().read_text().splitlines()) == 2


def test_an_administrator_sets_up_invites_budgets_holds_and_erases(make_run, visitor):
    run, page = make_run(), visitor.page
    page.goto(set_up_link())
    page.get_by_label("Username").fill("first")
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    press(page, "Continue")

    press(page, "Members", "link")
    page.get_by_label("User name").fill("second")
    press(page, "Add")
    sees(page, "/password/")
    press(page, "Keys and budgets", "link")
    page.get_by_label("Name").fill("Archive")
    press(page, "Make the key")
    sees(page, "vsk_")
    page.get_by_text("Change the budget").press("Enter")
    page.get_by_label("Dollars a month").first.fill("25")
    press(page, "Save the budget")
    sees(page, "of $25.00")
    press(page, "Revoke")
    sees(page, "is revoked")
    assert ApiKey.objects.get().revoked_at
    press(page, "Profiles", "link")
    press(page, "Forbid hosted models")
    sees(page, "Hosted models are forbidden")

    page.goto(f"/videos/{run.video_id}")
    press(page, "Hold or erase", "link")
    for is_held, shown in [(True, "must be released first"), (False, "Not held")]:
        page.get_by_label("Under a legal hold").set_checked(is_held)
        page.get_by_label("Reason for the change").fill("An inquiry")
        press(page, "Save")
        sees(page, shown)
    page.get_by_label("Reason for erasing").fill("Asked for")
    page.get_by_label("I understand").press("Space")
    press(page, "Erase for good")
    sees(page, "This video was erased")
    page.goto(f"/runs/{run.id}")
    sees(page, "The record is intact")
    press(page, "Ledger", "link")
    with page.expect_download() as download:
        press(page, "Download the checkpoint", "link")
    assert download.value.path().read_text().startswith("videoseek-audit/")


def test_no_page_has_a_serious_barrier_in_light_at_a_desk_or_in_dark_on_a_phone(scene, visitor):
    page, paths = visitor.sign_in("admin"), scene.paths()
    names = "sign-in videos video runs run exchange compare failures failures-alike costs"
    names += " evaluation profiles members keys holds retention ledger"
    wrong = scene.paths(scene.wrong)
    found = []

    for path in [*map(paths.get, names.split()), wrong["replay"], wrong["diagnosis"]]:
        page.goto(path)
        for scheme, width in [("light", 1440), ("dark", 390)]:
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 900})
            found += [(path, scheme, *barrier) for barrier in visitor.barriers()]
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path

    assert found == []
