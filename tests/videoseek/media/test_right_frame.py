"""The picture returned belongs to the time returned, and is the one on screen when asked."""

import shutil
import subprocess
from bisect import bisect_right
from itertools import accumulate

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from fixtures.numbered import RATE, number_in, steady, write_numbered
from videoseek.media import Video

CODECS = {
    "mp4": ["h264", "hevc", "vp9", "av1", "mpeg2", "mpeg4", "mjpeg"],
    "mov": ["h264", "hevc", "mpeg2", "mpeg4", "mjpeg"],
    "mkv": ["h264", "hevc", "vp9", "av1", "mpeg2", "mpeg4", "mjpeg"],
    "webm": ["vp9", "av1"],
    "avi": ["h264", "mpeg2", "mpeg4", "mjpeg"],
    "flv": ["h264", "hevc", "flv"],
    "ts": ["h264", "hevc", "mpeg2", "mpeg4"],
    "m2ts": ["h264"],
    "gif": ["gif"],
}
KINDS = [(suffix, codec) for suffix, codecs in CODECS.items() for codec in codecs]


def check_frames(video, shown, asked):
    """`shown[n]` is when frame n appears."""
    frames = video.frames_at(asked)
    expected = [max(bisect_right(shown, time + 1e-7) - 1, 0) for time in asked]
    assert [number_in(frame.jpeg) for frame in frames] == expected
    assert [frame.time for frame in frames] == pytest.approx([shown[n] for n in expected], abs=1e-5)


@pytest.mark.parametrize(("suffix", "codec"), KINDS)
def test_every_frame_is_found_by_its_time_alone_or_with_the_others(tmp_path, suffix, codec):
    shown = steady(40)
    with Video.open(write_numbered(tmp_path / f"v.{suffix}", shown, codec, open_gop=True)) as video:
        assert video.duration == pytest.approx(1.6)
        check_frames(video, shown, shown)
        for time in reversed(shown):
            check_frames(video, shown, [time + 0.039])


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("packed.avi", "-c:v libxvid -bf 2 -q:v 3 -g 30"),
        ("refreshed.ts", "-c:v libx264 -x264-params intra-refresh=1:keyint=25"),
        ("deep.mkv", "-c:v libx264 -x264-params bframes=16:b-adapt=0:keyint=40:open-gop=1"),
        ("program.mpg", "-bf 2 -q:v 3"),
        ("windows.wmv", "-q:v 3"),
        ("prores.mov", "-c:v prores_ks"),
    ],
)
def test_other_encoders_give_every_frame_in_order_however_it_is_reached(
    tmp_path, clip, name, options
):
    command = ["ffmpeg", "-v", "error", "-nostdin", "-i", clip, *options.split(), tmp_path / name]
    if subprocess.run(command).returncode:
        pytest.skip("this ffmpeg lacks the encoder")
    with Video.open(tmp_path / name) as video:
        frames = video.sample(0, video.duration, 100)
        assert [video.frames_at([frame.time])[0] for frame in frames] == frames
    # Xvid never writes its last two frames.
    assert [number_in(frame.jpeg) for frame in frames][:98] == list(range(98))


@pytest.mark.slow
@pytest.mark.parametrize(("suffix", "codec"), KINDS)
@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=12,
    phases=[Phase.generate],  # Shrinking would encode hundreds of videos.
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    steps=st.lists(st.sampled_from([1, 1, 1, 2, 3, 75]), min_size=20, max_size=70),
    start=st.sampled_from([0, 1, 10, 40_000]),
    keyframe_every=st.sampled_from([8, 1, 25, 250]),
    b_frames=st.integers(0, 3),
    open_gop=st.booleans(),
    shares=st.lists(st.integers(-20, 1020), min_size=1, max_size=12),
    count=st.integers(1, 80),
)
def test_any_timing_and_structure_gives_the_frame_on_screen(
    tmp_path, suffix, codec, steps, start, keyframe_every, b_frames, open_gop, shares, count
):
    if suffix in ("avi", "gif"):
        start = 0  # These have no clock to offset.
    if suffix in ("avi", "mov", "mp4"):
        steps = [*steps, 1, 1]  # Their writers lose a pause among the last reordered frames.
    shown = [ticks / RATE for ticks in accumulate(steps, initial=0)]
    path = write_numbered(
        tmp_path / f"v.{suffix}",
        [start + time for time in shown],
        codec,
        keyframe_every=keyframe_every,
        b_frames=b_frames,
        open_gop=open_gop,
    )
    with Video.open(path) as video:
        assert video.duration > shown[-1]
        check_frames(video, shown, [round(share / 1000 * shown[-1], 4) for share in shares])
        sample = video.sample(0, video.duration, count)
    numbers = [number_in(frame.jpeg) for frame in sample]
    assert len(set(numbers)) == len(numbers) == min(count, len(shown))
    assert [frame.time for frame in sample] == pytest.approx([shown[n] for n in numbers], abs=1e-5)
