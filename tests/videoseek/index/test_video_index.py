from concurrent.futures import ThreadPoolExecutor

import av
import pytest
from PIL import Image, ImageDraw

from videoseek.index import VideoIndex
from videoseek.index.scan import scan
from videoseek.media import Cue, IsolatedVideo, Video
from videoseek.models import local
from videoseek.progress import silent

CUES = [Cue(start=1, end=3, text="Good morning."), Cue(start=9, end=11, text="Fees are low.")]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """Small print from 4 s, one digit of it changed at 8 s, and a small thing from 14 to 16 s."""
    path = tmp_path_factory.mktemp("index") / "small_changes.mp4"
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate=1, options={"preset": "ultrafast"})
        stream.cctx.width, stream.cctx.height = 1280, 720
        for second in range(20):
            image = Image.new("RGB", (1280, 720), "white")
            pen = ImageDraw.Draw(image)
            if second >= 4:
                pen.text((60, 690), f"Fee {1 if second < 8 else 8}%", "black", font_size=17)
            if 14 <= second < 16:
                pen.rectangle((600, 300, 690, 390), "orange")
            container.mux(stream.encode(av.VideoFrame.from_image(image)))
        container.mux(stream.encode(None))
    return path


@pytest.fixture
def video(path):
    with IsolatedVideo.open(path) as video:
        yield video


def test_small_print_one_digit_and_a_small_thing_each_begin_a_moment(video, tmp_path):
    moments = VideoIndex(video, [], tmp_path, silent).moments(0, 20)
    assert [moment[1:] for moment in moments] == [(0, 4), (4, 8), (8, 14), (14, 16), (16, 20)]


def test_moments_cover_a_narrower_span_and_lie_inside_it(video, tmp_path):
    assert VideoIndex(video, [], tmp_path, silent).moments(5, 14) == [(5, 5, 8), (8, 8, 14)]


def test_new_writing_is_read_and_a_small_thing_gets_a_close_up(path):
    with Video.open(path) as video:
        samples = list(scan(video, for_search=True))
    assert {4, 8} <= {sample.text_since for sample in samples}
    assert 15 in [sample.time for sample in samples if sample.close_ups]


def test_runs_that_start_together_scan_the_video_once(video, tmp_path):
    begun = []

    def note(task, done, total):
        if task == "Finding the distinct moments" and done == total:
            begun.append(task)

    with ThreadPoolExecutor(3) as pool:
        found = list(
            pool.map(lambda _: VideoIndex(video, [], tmp_path, note).moments(0, 20), "abc")
        )
    assert len(begun) == 1
    assert found[0] == found[1] == found[2]


def test_without_the_extra_search_covers_subtitles_and_says_so(video, tmp_path, monkeypatch):
    monkeypatch.setattr(local, "is_installed", lambda: False)
    found = VideoIndex(video, CUES, tmp_path, silent).search("What is the charge?", 0, 20, 5)
    assert [(lead.source, lead.start) for lead in found.leads] == [("speech", 9)]
    assert "Only the subtitles" in found.notes[0]
    assert found.frames_indexed == 0


@pytest.mark.slow
@pytest.mark.local_models
def test_search_finds_text_speech_and_appearance_within_its_span(video, tmp_path):
    pytest.importorskip("torch")
    index = VideoIndex(video, CUES, tmp_path, silent)
    found = {(lead.source, lead.text) for lead in index.search("the fee", 8.5, 13, 12).leads}
    assert {("text", "Fee 8%"), ("speech", "Fees are low.")} <= found
    assert ("text", "Fee 1%") not in found
    assert 14 <= index.search("an orange square", 0, 20, 3).leads[0].time < 16
