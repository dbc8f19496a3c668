import numpy as np
import pytest

from audit.runs.content import cache_folder
from audit.runs.erasure import erase
from audit.runs.videos import add_video_file
from fixtures.numbered import RATE, number_in, steady, write_numbered
from videoseek.media import Video
from videoseek.media.sound import SAMPLE_RATE

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "codec", "start"), [("a.avi", "mpeg4", 0), ("a.ts", "h264", 7), ("a.mp4", "hevc", 0)]
)
def test_a_clip_keeps_picture_and_sound_on_time_and_is_erased_with_its_video(
    caller, member, tmp_path, name, codec, start
):
    times = steady(18 * RATE, start)
    video = add_video_file(
        caller, write_numbered(tmp_path / name, times, codec, beeps=[start + 17])
    )
    reviewer, clip = member("reviewer"), tmp_path / "clip.mp4"

    assert not reviewer.get(f"/videos/{video.id}/playback").json()["playsAsItIs"]
    clip.write_bytes(b"".join(reviewer.get(f"/videos/{video.id}/clips/1")))

    with Video.open(clip) as opened:
        assert number_in(opened.frames_at([2])[0].jpeg) == pytest.approx(17 * RATE, abs=4)
        assert np.argmax(opened.audio(0, 3) > 0.1) / SAMPLE_RATE == pytest.approx(2, abs=0.15)
    assert reviewer.get(f"/videos/{video.id}/clips/2").status_code == 404
    erase(caller, video, reason="Asked for")
    assert reviewer.get(f"/videos/{video.id}/clips/1").status_code == 409
    assert not cache_folder(video.id).exists()
