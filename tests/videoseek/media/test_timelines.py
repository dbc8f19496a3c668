"""Files whose headers and clocks mislead."""

import gc
from collections import Counter

import av
import numpy as np
import pytest

from fixtures.numbered import number_in, steady, write_numbered
from fixtures.remuxed import combine, trim
from videoseek.media import Video

pytestmark = pytest.mark.slow

TS_PACKET = 188


def numbers(frames):
    return [number_in(frame.jpeg) for frame in frames]


def everything(video):
    return video.sample(0, video.duration, 1000)


def test_a_frame_far_from_its_keyframe_comes_with_its_own_time(tmp_path):
    with Video.open(write_numbered(tmp_path / "v.mp4", steady(500), keyframe_every=500)) as video:
        [frame] = video.frames_at([19.01])
    assert (number_in(frame.jpeg), frame.time) == (475, 19.0)


@pytest.mark.parametrize("open_gop", [False, True])
@pytest.mark.parametrize("first", [13, 17, 23])
def test_frames_hidden_by_an_edit_list_are_in_neither_duration_nor_samples(
    tmp_path, first, open_gop
):
    whole = write_numbered(tmp_path / "whole.mp4", steady(60), open_gop=open_gop)
    with Video.open(trim(whole, tmp_path / "v.mp4", first / 25)) as video:
        assert video.duration == pytest.approx((60 - first) / 25)
        assert numbers(video.frames_at([0])) == [first]
        assert numbers(everything(video)) == list(range(first, 60))
        assert video.notes == []


@pytest.mark.parametrize("share", [0.5, 0.61, 0.7])
@pytest.mark.parametrize(
    ("suffix", "muxer"),
    [("mp4", {"movflags": "faststart"}), ("mkv", {}), ("avi", {}), ("flv", {})],
)
def test_a_cut_off_download_gives_the_readable_part_and_a_note(tmp_path, suffix, muxer, share):
    # In an AVI, nothing tells that the frames before the last one were lost with the cut.
    b_frames = 0 if suffix == "avi" else 2
    path = write_numbered(tmp_path / f"v.{suffix}", steady(300), b_frames=b_frames, muxer=muxer)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with Video.open(path) as video:
        frames = everything(video)
        [note] = video.notes
        assert "promises 0:12" in note
        assert 2 < frames[-1].time < video.duration < 11
        assert video.frames_at([11.9]) == frames[-1:]
    assert numbers(frames) == [round(frame.time * 25) for frame in frames]


def test_a_fragmented_mp4_reads_like_any_other(tmp_path):
    muxer = {"movflags": "frag_keyframe+empty_moov"}
    with Video.open(write_numbered(tmp_path / "v.mp4", steady(60), muxer=muxer)) as video:
        assert video.duration == pytest.approx(2.4)
        assert numbers(video.frames_at([0, 1, 2.39])) == [0, 25, 59]


@pytest.mark.parametrize("codec", ["h264", "hevc", "mpeg2"])
def test_a_transport_stream_that_starts_between_keyframes_keeps_its_own_zero(tmp_path, codec):
    path = write_numbered(tmp_path / "v.ts", steady(100, 5000), codec, keyframe_every=25)
    data = path.read_bytes()
    path.write_bytes(data[len(data) // TS_PACKET // 8 * TS_PACKET :])
    with Video.open(path) as video:
        frames = everything(video)
        lost = 100 - round(video.duration * 25)
        assert video.frames_at([0]) == frames[:1]
    assert 0 < lost <= 25
    assert numbers(frames)[-75:] == list(range(25, 100))
    assert numbers(frames) == [lost + round(frame.time * 25) for frame in frames]


def test_a_transport_stream_whose_clock_wraps_has_one_timeline(tmp_path):
    wrap = 2**33 // 90_000
    with Video.open(write_numbered(tmp_path / "v.ts", steady(100, wrap - 1))) as video:
        assert video.duration == pytest.approx(4)
        assert numbers(video.frames_at([0, 1, 3.9])) == [0, 25, 97]


@pytest.mark.parametrize("second_start", [10, 3, 9000])
def test_joined_recordings_play_one_after_the_other(tmp_path, second_start):
    parts = [
        write_numbered(tmp_path / f"{n}.ts", steady(50, start)).read_bytes()
        for n, start in enumerate([10, second_start])
    ]
    (tmp_path / "v.ts").write_bytes(b"".join(parts))
    with Video.open(tmp_path / "v.ts") as video:
        assert video.duration == pytest.approx(4)
        assert numbers(everything(video)) == 2 * list(range(50))


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "flv", "gif"])
def test_a_frame_held_for_a_minute_is_the_frame_for_all_of_it(tmp_path, suffix):
    times = steady(5) + steady(5, 60)
    path = write_numbered(tmp_path / f"v.{suffix}", times, "gif" if suffix == "gif" else "h264")
    with Video.open(path) as video:
        frames = video.frames_at([0.16, 30, 59.99, 60])
    assert [(number_in(f.jpeg), f.time) for f in frames] == [(4, 0.16)] * 3 + [(5, 60)]


def test_a_browser_recording_without_a_duration_is_measured_from_its_packets(tmp_path):
    path = write_numbered(tmp_path / "v.webm", steady(75), "vp9", muxer={"live": "1"})
    with Video.open(path) as video:
        assert (video.duration, video.notes) == (3, [])
        assert numbers(video.frames_at([2.5, 0.5])) == [62, 12]


@pytest.mark.parametrize("keyframe_every", [50, 8000])
def test_memory_does_not_grow_with_the_length_of_a_scan(tmp_path, keyframe_every):
    path = write_numbered(tmp_path / "v.mkv", steady(8000), keyframe_every=keyframe_every)
    with Video.open(path) as video:
        for glimpse in video.scan(0, video.duration, 0.04, 8):
            if glimpse.time == 160:
                held = Counter(map(type, gc.get_objects()))
    assert 0 < held[av.VideoFrame] < 1500
    assert held[av.Packet] < 1500


def test_a_file_without_an_index_is_read_through_only_once(tmp_path):
    path = write_numbered(tmp_path / "v.ts", steady(50))
    Video.open(path, tmp_path / "cache").close()
    # A second pass would find these frames.
    more = write_numbered(tmp_path / "more.ts", steady(50, 2))
    path.write_bytes(path.read_bytes() + more.read_bytes())
    with Video.open(path, tmp_path / "cache") as video:
        assert video.duration == 2
        assert numbers(video.frames_at([1.5])) == [37]


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 broken", b"text"])
def test_a_damaged_cache_is_made_again(tmp_path, content):
    path = write_numbered(tmp_path / "v.ts", steady(50))
    Video.open(path, tmp_path / "cache").close()
    [stored] = (tmp_path / "cache").iterdir()
    stored.write_bytes(content)
    with Video.open(path, tmp_path / "cache") as video:
        assert numbers(video.frames_at([1.5])) == [37]


def test_the_main_video_is_chosen_over_cover_art_and_a_smaller_track(tmp_path, clip):
    black = np.zeros((48, 64, 3), np.uint8)
    small = write_numbered(tmp_path / "small.mp4", steady(100), draw=lambda _: black)
    with Video.open(combine(tmp_path / "v.mkv", [small, clip])) as video:
        assert numbers(video.frames_at([1])) == [25]
    with Video.open(combine(tmp_path / "v.mp4", [clip, small], cover=True)) as video:
        assert numbers(video.frames_at([1])) == [25]


def test_a_timecode_track_is_ignored(tmp_path):
    def add_timecode(stream):
        stream.metadata["timecode"] = "01:00:00:00"

    path = write_numbered(tmp_path / "v.mov", steady(30), configure=add_timecode)
    assert b"tmcd" in path.read_bytes()
    with Video.open(path) as video:
        assert numbers(video.frames_at([1])) == [25]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts", "avi", "flv"])
def test_damage_in_the_middle_leaves_the_rest_at_its_right_times(tmp_path, suffix):
    path = write_numbered(tmp_path / f"v.{suffix}", steady(600), keyframe_every=10, b_frames=0)
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 1500] = bytes(1500)
    path.write_bytes(data)
    with Video.open(path) as video:
        assert numbers(video.frames_at([1, 8.1, 19.1, 23])) == [25, 202, 477, 575]
        assert sum(1 for _ in video.scan(0, 24, 0.2, 8)) > 90
