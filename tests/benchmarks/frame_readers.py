"""One timed trajectory of one reader: `frame_readers.py READER WARM_UP_VIDEO VIDEO CACHE`.

Each peer runs this file with its own interpreter, so each reader imports what it needs.
"""

import json
import os
import sys
import time
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

SMALL = 256
CORES = os.cpu_count()


def trajectory(duration):
    """Start, end, count and short side of an overview, two skims and two focuses."""
    if duration < 2500:
        half = duration / 2
        skims, focuses = [(0, half), (half, duration)], [(0.3, int(duration))]
    else:
        skims, focuses = [(1203, 1503), (2411, 2471)], [(1333.3, 16), (2440.7, 16)]
    return [
        (0, duration, 64, SMALL),
        *[(start, end, 16, SMALL) for start, end in skims],
        *[(start - 0.5, start - 0.5 + count, count, None) for start, count in focuses],
    ]


def middles(start, end, count):
    return [start + (end - start) * (part + 0.5) / count for part in range(count)]


def ours(path, cache, exact=False):
    from videoseek.media import IsolatedVideo

    with IsolatedVideo.open(path, cache) as video:
        for start, end, count, side in trajectory(video.duration):
            if side:
                frames = video.sample(start, end, count, side, exact)
            else:
                frames = video.frames_at(middles(start, end, count))
            yield from (frame.jpeg for frame in frames)


def torchcodec(path, cache):
    from torchcodec.decoders import VideoDecoder

    # Its faster mode for each container: outside MP4, approximate seeking is far slower.
    mode = "approximate" if path.endswith(".mp4") else "exact"
    video = VideoDecoder(path, seek_mode=mode, num_ffmpeg_threads=CORES, dimension_order="NHWC")
    origin = video.metadata.begin_stream_seconds
    for start, end, count, side in trajectory(video.metadata.duration_seconds):
        batch = video.get_frames_played_at([origin + t for t in middles(start, end, count)])
        yield from (as_jpeg(pixels, side) for pixels in batch.data.numpy())


def decord(path, cache):
    from decord import VideoReader

    video = VideoReader(path, num_threads=CORES)
    rate = video.get_avg_fps()
    for start, end, count, side in trajectory(len(video) / rate):
        batch = video.get_batch([int(t * rate) for t in middles(start, end, count)])
        yield from (as_jpeg(pixels, side) for pixels in batch.asnumpy())


def as_jpeg(pixels, side):
    from PIL import Image

    image = Image.fromarray(pixels)
    if side:
        size = [round(length * side / min(image.size)) for length in image.size]
        image = image.resize(size, Image.Resampling.BOX)
    jpeg = BytesIO()
    image.save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()


def family(process=Path("/proc/self")):
    """This process and all that it started, as Linux lists them."""
    yield process
    for listing in process.glob("task/*/children"):
        with suppress(FileNotFoundError):  # The thread has ended.
            for child in listing.read_text().split():
                yield from family(Path("/proc", child))


def processor_seconds():
    fields = [(process / "stat").read_text().rpartition(")")[2].split() for process in family()]
    return sum(int(f[11]) + int(f[12]) for f in fields) / os.sysconf("SC_CLK_TCK")


def peak_megabytes():
    statuses = [(process / "status").read_text() for process in family()]
    return sum(int(s.partition("VmHWM:")[2].split()[0]) for s in statuses) * 1024 / 10**6


READERS = {
    "ours": ours,
    "ours, exact": partial(ours, exact=True),
    "torchcodec": torchcodec,
    "decord": decord,
}

if __name__ == "__main__":
    name, warm_up, path, cache = sys.argv[1:]
    list(READERS[name](warm_up, None))
    processor, start = processor_seconds(), time.perf_counter()
    frames = len(list(READERS[name](path, Path(cache))))
    seconds, processor = time.perf_counter() - start, processor_seconds() - processor
    print(json.dumps([frames, seconds, processor, peak_megabytes()]))
