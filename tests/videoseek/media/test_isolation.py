import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from fixtures.numbered import number_in, steady, write_numbered
from tests.videoseek.media import in_child
from videoseek.errors import BadInputError, RunError
from videoseek.media import IsolatedVideo, Video


def test_an_isolated_video_reads_like_one_in_process(tmp_path):
    path = write_numbered(tmp_path / "v.mkv", steady(50), beeps=[1])

    def everything(video):
        facts = video.duration, video.width, video.height, video.has_audio, video.notes
        frames = video.frames_at([1.5, 0.2], 48), video.sample(0, 2, 5, exact=True)
        return facts, frames, video.cues(), video.audio(0.9, 1.2).tolist()

    with Video.open(path) as here, IsolatedVideo.open(path) as isolated:
        assert everything(isolated) == everything(here)


def test_one_other_process_serves_video_after_video(clip):
    ids = set()
    for _ in range(3):
        with IsolatedVideo.open(clip) as video:
            ids.update(video.stream(in_child.process_id))
    assert len(ids) == 1
    assert os.getpid() not in ids


def test_bad_input_arrives_as_bad_input(tmp_path):
    with pytest.raises(BadInputError, match="no video file"):
        IsolatedVideo.open(tmp_path / "missing.mp4")


def test_other_calls_may_come_between_the_items_of_a_stream(clip):
    with IsolatedVideo.open(clip) as video:
        pairs = [(f, *video.frames_at([3.5 - f.time])) for f in video.stream(in_child.glimpses, 1)]
    numbers = [(number_in(a.jpeg), number_in(b.jpeg)) for a, b in pairs]
    assert numbers == [(0, 87), (25, 62), (50, 37), (75, 12)]


def test_threads_each_get_their_own_frames(clip):
    with IsolatedVideo.open(clip) as video, ThreadPoolExecutor(4) as threads:
        answers = threads.map(lambda n: video.frames_at([n / 25]), range(40))
        assert [number_in(frame.jpeg) for [frame] in answers] == list(range(40))


@pytest.mark.parametrize(
    ("function", "code"),
    [
        pytest.param(in_child.hang_in_native_code, "decoder_stalled", marks=pytest.mark.slow),
        (in_child.crash, "decoder_crashed"),
    ],
)
def test_a_stall_or_crash_ends_the_process_and_the_video_still_works(clip, function, code):
    with IsolatedVideo.open(clip, deadline=2) as video:
        stream = video.stream(function)
        child = next(stream)
        with pytest.raises(RunError) as caught:
            next(stream)
        assert caught.value.code == code
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
        assert number_in(video.frames_at([1])[0].jpeg) == 25


def test_a_stream_that_lost_its_process_fails_instead_of_ending_early(clip):
    with IsolatedVideo.open(clip) as video:
        stream = video.stream(in_child.glimpses, 1)
        next(stream)
        with pytest.raises(RunError):
            list(video.stream(in_child.crash))
        with pytest.raises(RunError, match="restarted"):
            next(stream)


@pytest.mark.slow
def test_slow_work_that_keeps_reading_outlasts_the_deadline(clip):
    with IsolatedVideo.open(clip, deadline=2) as video:
        assert list(video.stream(in_child.read_slowly, 50)) == ["done"]


def test_the_calling_process_loads_no_decoder(clip):
    program = (
        "import sys; from videoseek.media import Cue, Frame, IsolatedVideo;"
        "IsolatedVideo.open(sys.argv[1]).frames_at([0]);"
        "print({'av', 'numpy', 'PIL', 'chardet', 'pysubs2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, clip], text=True) == "set()\n"
