import pytest
from playwright.sync_api import expect

from audit.checklists.models import Checklist
from tests.scripted.server import FOCUS, answer

MARKUP = "Is <b>a dog</b> shown?"


def test_a_checklist_is_written_and_edited_into_its_next_version(member):
    reviewer = member("reviewer")
    typed = {"name": "Signs", "question": ["Is it red?", ""], "expected": ["Yes", ""]}

    first = reviewer.post("/checklists/save", typed).url
    reviewer.post("/checklists/save", typed | {"question": ["Is it red?", "Is it small?"]})
    assert Checklist.objects.count() == 1  # The second question has no expected answer.
    reviewer.post("/checklists/save", typed | {"expected": ["no", ""]})

    assert "Is it red?" in reviewer.get(f"{first}/edit").text
    assert [each.items[0].expected for each in Checklist.objects.order_by("version")] == [
        "yes",
        "no",
    ]
    assert member("admin", project="other").get(first).status_code == 404


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_a_reviewer_goes_from_import_to_sign_off(visitor, server, video, tmp_path, cli):
    def plan(request):
        if "dog" in request.text:
            return [answer("Unclear.", citations=[])]
        return [answer("Yes, a red sign.")] if request.turn else [FOCUS]

    server.plan = plan
    (tmp_path / "policy.csv").write_text(f"question,expected\nIs a sign shown?,no\n{MARKUP},no\n")
    page = visitor.sign_in("reviewer")

    page.get_by_role("link", name="Checklists").click()
    page.get_by_label("CSV or Excel file").set_input_files(tmp_path / "policy.csv")
    page.get_by_role("button", name="Import").click()
    page.get_by_label("Model").select_option("scripted")
    page.get_by_label("story.mp4").check()
    expect(page.get_by_text("2 questions to ask")).to_be_visible()
    page.get_by_role("button", name="Run the checklist").click()
    expect(page.get_by_role("link", name="Needs review: item 2")).to_be_visible()
    expect(page.get_by_role("link", name="Exception: item 1")).to_be_visible()
    assert visitor.barriers() == []

    page.get_by_role("link", name="Exception: item 1").click()
    expect(page.locator("#item-1 img").first).to_have_js_property("naturalWidth", 320)
    doubtful = page.locator("#item-2")
    expect(doubtful.get_by_role("heading")).to_have_text(f"2. {MARKUP}")
    assert visitor.barriers() == []
    doubtful.get_by_label("Outcome").select_option("pass")
    doubtful.get_by_label("Reason").fill("I watched it all.")
    doubtful.get_by_role("button", name="Record").click()
    page.get_by_role("button", name="Sign off", exact=True).click()
    expect(page.get_by_text("Signed off by reviewer")).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report and bundle").click()
    assert cli("verify", download.value.path(), "--key", cli("key").out).code == 0
