"""Real footage, against a second reader: the `ffmpeg` program."""

import json
import shutil
import subprocess
from bisect import bisect_right
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from videoseek.media import Video, read_subtitles

SAMPLES = Path(__file__).parents[4] / "shared" / "samples"
SIDE = 48


def files_in(folder):
    """Real files are kept beside the checkout. With none, pytest skips the test."""
    return pytest.mark.parametrize(
        "path", sorted(SAMPLES.glob(f"{folder}/*")), ids=lambda p: p.name
    )


def output_of(program, path, options):
    return subprocess.check_output([program, "-v", "error", "-i", path, *options.split()])


def played(path):
    """The time and a thumbnail of each frame of the largest video track."""
    entries = "format=start_time:stream=index,width"
    header = json.loads(output_of("ffprobe", path, f"-of json -show_entries {entries}"))
    track = max(header["streams"], key=lambda stream: stream.get("width", 0))["index"]
    options = f"-of json -select_streams {track} -show_entries packet=pts_time,flags"
    packets = json.loads(output_of("ffprobe", path, options))["packets"]
    origin = float(header["format"]["start_time"])
    times = sorted(float(p["pts_time"]) - origin for p in packets if "D" not in p["flags"])
    options = f"-map 0:{track} -vsync 0 -s {SIDE}x{SIDE} -pix_fmt rgb24 -f rawvideo"
    options += " -sws_flags area+full_chroma_int+accurate_rnd -"
    pictures = np.frombuffer(output_of("ffmpeg", path, options), np.uint8)
    return times, pictures.reshape(len(times), -1).astype(float)


def thumbnail(frame):
    image = Image.open(BytesIO(frame.jpeg))
    return np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BOX), float).ravel()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")
@files_in("video")
def test_real_footage_gives_the_times_and_pictures_that_ffmpeg_gives(path):
    times, pictures = played(path)
    with Video.open(path) as video:
        asked = [video.duration * share for share in (0.011, 0.237, 0.519, 0.773, 0.991)]
        frames = video.frames_at(asked)
        assert video.notes == []
    for time, frame in zip(asked, frames, strict=True):
        number = max(bisect_right(times, time) - 1, 0)
        assert frame.time == pytest.approx(times[number], abs=1e-4)
        # The program does not map HDR to ordinary brightness, so shades are matched first.
        ours = thumbnail(frame)
        matched = np.interp(ours, np.sort(ours), np.sort(pictures[number]))
        distances = np.abs(pictures - matched).mean(axis=1)
        assert distances[number] < (12 if "hdr" in path.name else 6)
        assert distances[number] <= distances.min() * 1.1


@files_in("subtitles")
def test_real_subtitles_give_plain_text_in_order(path):
    cues = read_subtitles(path)
    assert [cue.start for cue in cues] == sorted(cue.start for cue in cues)
    for cue in cues:
        assert cue.text
        assert not any(mark in cue.text for mark in ("<", "{\\", "-->", "\ufffd", "\ufeff", "\n"))
