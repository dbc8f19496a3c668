import av
import numpy as np
import pytest

from fixtures.numbered import number_in, picture_of, steady, write_numbered
from videoseek.errors import BadInputError
from videoseek.media import IsolatedVideo, Video

GRAIN = np.random.default_rng(0).integers(0, 24, (100, 96, 128, 1), np.uint8)


def grainy(number):
    """Packets as large as a camera's, so that damage can fall inside one."""
    return picture_of(number) ^ GRAIN[number]


def write(path, codec="h264"):
    return write_numbered(path, steady(100), codec, keyframe_every=25, draw=grainy)


def places(path):
    with av.open(path) as container:
        return [(packet.pos, packet.size) for packet in container.demux(video=0) if packet.size]


def blank(path, start, stop):
    data = bytearray(path.read_bytes())
    data[start:stop] = bytes(stop - start)
    path.write_bytes(data)


def refused_numbers(video, intact):
    """Each frame must be refused, or else be the very one that the intact file gives."""
    refused = []
    for number, time in enumerate(steady(100)):
        try:
            assert video.frames_at([time]) == [intact[number]]
        except BadInputError:
            refused.append(number)
    return refused


def all_frames(path):
    with Video.open(path) as video:
        return video.frames_at(steady(100))


@pytest.fixture
def smeared(tmp_path):
    """Its second keyframe is damaged, and so is all from 1 s to 2 s."""
    path = write(tmp_path / "v.mp4")
    position, size = places(path)[25]
    blank(path, position + size // 2, position + size)
    return path


@pytest.mark.parametrize(
    ("suffix", "codec"), [("mp4", "h264"), ("mkv", "h264"), ("avi", "mpeg4"), ("mov", "mpeg2")]
)
def test_frames_built_on_a_damaged_one_are_refused_also_if_shown_before_it(tmp_path, suffix, codec):
    path = write(tmp_path / f"v.{suffix}", codec)
    intact = all_frames(path)
    position, size = places(path)[32]  # Shown as frame 34, after two that rest on it.
    blank(path, position + size // 2, position + size)
    with Video.open(path) as video:
        refused = refused_numbers(video, intact)
    assert set(range(32, 50)) <= set(refused) <= set(range(25, 52))


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [("mp4", "h264"), ("mov", "hevc"), ("mkv", "h264"), ("flv", "h264"), ("ts", "mpeg2")],
)
def test_no_picture_stays_on_screen_over_frames_that_were_lost(tmp_path, suffix, codec):
    path = write(tmp_path / f"v.{suffix}", codec)
    intact, packets = all_frames(path), places(path)
    blank(path, packets[32][0], packets[45][0])
    with Video.open(path) as video:
        refused = refused_numbers(video, intact)
    assert set(range(35, 45)) <= set(refused) <= set(range(25, 76))


def test_a_refusal_names_the_time(smeared):
    with IsolatedVideo.open(smeared) as video, pytest.raises(BadInputError, match=r"near 0:01\.5"):
        video.frames_at([0.5, 1.5])


def test_a_sample_leaves_damage_out_and_is_refused_if_nothing_else_is_there(smeared):
    with Video.open(smeared) as video:
        frames = video.sample(0, 4, 16, exact=True)
        with pytest.raises(BadInputError, match="damaged near"):
            video.sample(1.2, 1.8, 4)
    assert len(frames) >= 12
    assert not any(1 <= frame.time < 2 for frame in frames)
    assert [number_in(f.jpeg) for f in frames] == [round(f.time * 25) for f in frames]


def test_a_scan_goes_on_and_shows_damage_as_grey(smeared):
    with Video.open(smeared) as video:
        glimpses = list(video.scan(0, 4, 0.4, 16))
    damaged = [glimpse for glimpse in glimpses if glimpse.is_damaged]
    assert (len(glimpses), [glimpse.time for glimpse in damaged]) == (10, [1.2, 1.6])
    assert damaged[0].pixels.shape == glimpses[0].pixels.shape
    assert np.ptp(damaged[0].pixels) == 0
