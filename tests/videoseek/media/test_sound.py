import numpy as np
import pytest

from fixtures.numbered import number_in, steady, write_numbered
from fixtures.remuxed import combine
from videoseek.errors import BadInputError
from videoseek.media import Video


def onsets(samples, start):
    loud = np.flatnonzero(np.abs(samples) > 0.2)
    return list(start + loud[np.diff(loud, prepend=-16_000) > 4000] / 16_000)


@pytest.mark.parametrize(
    ("suffix", "offset"),
    [("mp4", 0), ("mkv", 0), ("mkv", 30), ("webm", 0), ("avi", 0), ("flv", 0), ("ts", 5000)],
)
def test_a_beep_is_heard_when_its_frame_is_shown(tmp_path, suffix, offset):
    codec = "vp9" if suffix == "webm" else "h264"
    beeps = [offset + 1, offset + 7]
    path = write_numbered(tmp_path / f"v.{suffix}", steady(200, offset), codec, beeps=beeps)
    with Video.open(path) as video:
        assert video.has_audio
        late = video.audio(6.5, 7.5)
        assert (late.dtype, late.shape) == (np.float32, (16_000,))
        heard = onsets(video.audio(0, 99), 0) + onsets(late, 6.5)
        frames = video.frames_at([time + 0.02 for time in heard])
    assert [number_in(frame.jpeg) for frame in frames] == [25, 175, 175]
    assert heard == pytest.approx([frame.time for frame in frames], abs=0.01)


def test_sound_follows_the_pictures_across_joined_recordings(tmp_path):
    part = write_numbered(tmp_path / "part.ts", steady(150, 10), beeps=[11])
    (tmp_path / "v.ts").write_bytes(part.read_bytes() * 3)
    with Video.open(tmp_path / "v.ts") as video:
        heard = onsets(video.audio(0, 18), 0) + onsets(video.audio(12.5, 14), 12.5)
        frames = video.frames_at([time + 0.02 for time in heard])
    assert [number_in(frame.jpeg) for frame in frames] == [25] * 4


def test_a_track_that_starts_late_is_silent_until_then(tmp_path, clip):
    late = write_numbered(tmp_path / "late.mkv", steady(50, 2), beeps=[3])
    with Video.open(combine(tmp_path / "v.mkv", [clip, late])) as video:
        assert onsets(video.audio(0, 4), 0) == pytest.approx([3], abs=0.03)


def test_a_video_without_sound_says_so(clip):
    with Video.open(clip) as video:
        assert not video.has_audio
        with pytest.raises(BadInputError, match="no readable sound track"):
            video.audio(0, 1)
