import os
import random
import socket
import struct

import numpy as np
import pytest
from PIL import Image

from fixtures.numbered import steady, write_numbered
from videoseek.errors import BadInputError
from videoseek.media import IsolatedVideo, Video, limits


def refusal(path):
    with pytest.raises(BadInputError) as caught:
        Video.open(path)
    message = str(caught.value)
    assert path.name in message
    assert "; " in message
    return message


@pytest.mark.parametrize(
    "script",
    [
        "ffconcat version 1.0\nfile '{}'\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{}\n#EXT-X-ENDLIST\n",
        '<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><BaseURL>{}</BaseURL></MPD>',
    ],
)
@pytest.mark.parametrize("name", ["v.mp4", "v.m3u8"])
def test_a_playlist_is_refused_and_opens_neither_files_nor_addresses(tmp_path, script, name):
    write_numbered(tmp_path / "other.ts", steady(10))
    with socket.create_server(("127.0.0.1", 0)) as server:
        for target in ("other.ts", f"http://127.0.0.1:{server.getsockname()[1]}/other.ts"):
            (tmp_path / name).write_text(script.format(target))
            assert "is a playlist" in refusal(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["concat:a|b.mp4", "frame%03d.mp4", "-видео 1.mp4"])
def test_a_name_is_only_a_name(tmp_path, clip, monkeypatch, name):
    (tmp_path / name).write_bytes(clip.read_bytes())
    monkeypatch.chdir(tmp_path)
    with Video.open(name) as video:
        assert video.duration == 4


def test_tags_in_a_legacy_encoding_do_not_stop_a_video(tmp_path):
    def entitle(stream):
        stream.metadata["title"] = stream.container.metadata["title"] = "cafe!"

    path = write_numbered(tmp_path / "v.avi", steady(25), configure=entitle)
    path.write_bytes(path.read_bytes().replace(b"cafe!", b"caf\xe9!"))
    with Video.open(path) as video:
        assert video.duration == 1


def test_what_is_not_a_file_is_refused(tmp_path):
    assert "check the path" in refusal(tmp_path / "missing.mp4")
    assert "is a folder" in refusal(tmp_path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.mp4")
        assert "no video file" in refusal(tmp_path / "pipe.mp4")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html>Sign in to download</html>", "not a readable video"),
        (random.Random(0).randbytes(50_000), "not a readable video"),
    ],
    ids=["empty", "page", "noise"],
)
def test_a_file_that_is_no_video_is_refused(tmp_path, content, cause):
    (tmp_path / "v.mp4").write_bytes(content)
    assert cause in refusal(tmp_path / "v.mp4")


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif"])
def test_a_still_image_is_refused(tmp_path, suffix):
    Image.new("RGB", (64, 64)).save(tmp_path / f"v.{suffix}")
    assert "still image" in refusal(tmp_path / f"v.{suffix}")


def test_an_mp4_cut_off_before_its_index_is_refused(tmp_path, clip):
    (tmp_path / "v.mp4").write_bytes(clip.read_bytes()[:3000])
    assert "cut off before its index" in refusal(tmp_path / "v.mp4")


def test_a_video_of_undecodable_pictures_is_refused(tmp_path, clip):
    data = clip.read_bytes()
    start, stop = data.index(b"mdat") + 4, data.index(b"moov") - 4
    (tmp_path / "v.mp4").write_bytes(data[:start] + bytes(stop - start) + data[stop:])
    assert "damaged or encrypted" in refusal(tmp_path / "v.mp4")


def test_an_unknown_codec_is_refused(tmp_path):
    path = write_numbered(tmp_path / "v.mkv", steady(5), "vp9")
    path.write_bytes(path.read_bytes().replace(b"V_VP9", b"V_XYZ"))
    assert "unknown video codec" in refusal(path)


@pytest.mark.parametrize("suffix", ["mkv", "flv"])
def test_a_video_of_more_than_a_day_is_refused(tmp_path, suffix):
    hours = [hour * 3600 for hour in range(26)]
    assert "24 hours" in refusal(write_numbered(tmp_path / f"v.{suffix}", hours, b_frames=0))


def test_a_video_larger_than_8k_is_refused(tmp_path):
    path = write_numbered(tmp_path / "v.gif", steady(2), "gif")
    data = path.read_bytes()
    path.write_bytes(data[:6] + struct.pack("<2H", 9000, 5000) + data[10:])
    assert "9000x5000, over the limit of 8K" in refusal(path)


@pytest.mark.slow
def test_a_video_of_8k_is_read(tmp_path):
    grey = np.full((4320, 8192, 3), 128, np.uint8)
    path = write_numbered(tmp_path / "v.mov", steady(2), "mjpeg", draw=lambda _: grey)
    with Video.open(path) as video:
        assert [(f.width, f.height) for f in video.frames_at([0], 270)] == [(512, 270)]


def test_a_file_over_the_size_limit_is_refused(clip, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VIDEO_BYTES", 1000)
    assert "over the limit" in refusal(clip)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("suffix", "codec"),
    [
        ("mp4", "h264"),
        ("mov", "hevc"),
        ("mkv", "h264"),
        ("webm", "av1"),
        ("avi", "mpeg4"),
        ("flv", "h264"),
        ("ts", "mpeg2"),
        ("gif", "gif"),
    ],
)
def test_random_damage_gives_frames_or_a_refusal_and_nothing_else(tmp_path, suffix, codec):
    beeps = None if suffix == "gif" else [0.5]
    intact = write_numbered(tmp_path / f"v.{suffix}", steady(30), codec, beeps=beeps).read_bytes()
    outcomes = []
    for seed in range(40):
        dice, data = random.Random(seed), bytearray(intact)
        for _ in range(dice.choice([2, 10, 100])):
            # Headers and indexes are at the two ends.
            data[dice.randrange(-1500, 1500)] = dice.randrange(256)
        path = tmp_path / f"{seed}.{suffix}"
        path.write_bytes(data[: dice.choice([None, None, dice.randrange(len(data))])])
        try:
            with IsolatedVideo.open(path) as video:
                outcomes.append(len(video.sample(0, video.duration, 4, 64)))
                if video.has_audio:
                    video.audio(0, 1)
        except BadInputError:
            continue
    assert min(outcomes) >= 1
