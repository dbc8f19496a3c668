import pytest


def test_the_same_content_is_stored_once_in_a_project_and_apart_from_others(
    api, api_for, video, story, home
):
    assert api.upload("/videos", story).json()["id"] == video
    assert api_for("other").upload("/videos", story).json()["id"] != video
    assert len(list(home.glob("files/*/video"))) == 2
    assert list(home.glob("incoming/*")) == []


def test_a_file_that_is_no_video_is_refused_by_its_own_name(api, subtitles, home):
    detail = api.upload("/videos", subtitles).json()["detail"]

    assert detail.startswith("story.srt")
    assert str(home) not in detail


def test_later_runs_use_uploaded_subtitles(api, video, subtitles, work, server):
    assert api.upload(f"/videos/{video}/subtitles", subtitles).json()["subtitles"]["cues"] == 4

    api.ask(video)
    work()

    assert "quarterly briefing" in server.planner_requests[0].text


@pytest.mark.parametrize(
    ("header", "status", "part"),
    [
        ("", 200, slice(None)),
        ("bytes=10-19", 206, slice(10, 20)),
        ("bytes=100-", 206, slice(100, None)),
        ("bytes=100-99999999", 206, slice(100, None)),
        ("bytes=-7", 206, slice(-7, None)),
    ],
)
def test_a_range_of_the_video_is_those_bytes(api, video, story, header, status, part):
    response = api.get(f"/videos/{video}/file", headers={"Range": header})

    assert response.status_code == status
    assert b"".join(response.streaming_content) == story.read_bytes()[part]


def test_a_range_past_the_end_is_refused(api, video):
    assert api.get(f"/videos/{video}/file", headers={"Range": "bytes=99999999-"}).status_code == 416


def test_an_upload_over_the_cap_is_refused(api, story, settings):
    settings.MAX_UPLOAD_BYTES = 1000

    assert api.upload("/videos", story).json()["code"] == "too_large"
