"""A minute of video with one event in it: a red sign from 40 to 44 seconds."""

import av
import numpy as np

SIGN = (40, 44)
SUBTITLES = """1
00:00:05,000 --> 00:00:08,000
Welcome to the quarterly briefing.

2
00:00:20,000 --> 00:00:23,000
Returns are not guaranteed,

3
00:00:23,000 --> 00:00:26,000
and you can lose money.

4
00:00:41,000 --> 00:00:43,000
Please read the sign.
"""


def write_story(path, seconds=60, sign=SIGN, rate=2):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(
            "libx264", rate=rate, options={"g": "4", "preset": "veryfast"}
        )
        stream.codec_context.width, stream.codec_context.height = 320, 180
        for number in range(seconds * rate):
            pixels = np.full((180, 320, 3), (40, 70, 110), np.uint8)
            pixels[150:170, 10 : 10 + 30 * (1 + number // rate // 10 % 9)] = 200
            if sign[0] <= number / rate < sign[1]:
                pixels[40:120, 100:220] = (230, 20, 20)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        container.mux(stream.encode())
    return path
