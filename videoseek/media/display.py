"""Turning a decoded picture into what a player shows."""

import struct
import threading
from io import BytesIO

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc, VideoReformatter
from numpy.typing import NDArray
from PIL import Image

from videoseek.errors import BadInputError
from videoseek.media.clock import SECOND
from videoseek.media.frame import Frame

Pixels = NDArray[np.uint8]

_JPEG_QUALITY = 85
_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


class Display:
    def __init__(self, stream: av.VideoStream) -> None:
        self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
        matrix = stream.cctx.coded_side_data.get("display_matrix")
        # The matrix sends a stored (x, y) to (a x + c y, b x + d y).
        a, b, _, c, d = struct.unpack_from("5i", matrix) if matrix else (1, 0, 0, 0, 1)
        self._transposed = abs(b) > abs(a)
        self._mirrored = (c if self._transposed else a) < 0
        self._flipped = (b if self._transposed else d) < 0
        self._per_thread = threading.local()

    def size(self, picture: av.VideoFrame, short_side: int | None = None) -> tuple[int, int]:
        width, height = picture.width * self._pixel_aspect, picture.height
        if short_side is not None and short_side < 1:
            raise BadInputError(f"A frame cannot be {short_side} pixels; ask for 1 or more.")
        scale = min(short_side / min(width, height), 1) if short_side else 1
        width, height = max(round(width * scale), 1), max(round(height * scale), 1)
        return (height, width) if self._transposed else (width, height)

    def pixels(self, picture: av.VideoFrame, short_side: int | None) -> Pixels:
        width, height = self.size(picture, short_side)
        if self._transposed:
            pixels = self._rgb(picture, height, width).swapaxes(0, 1)
        else:
            pixels = self._rgb(picture, width, height)
        return np.ascontiguousarray(
            pixels[:: -1 if self._flipped else 1, :: -1 if self._mirrored else 1]
        )

    def frame(self, picture: av.VideoFrame, short_side: int | None) -> Frame:
        image = Image.fromarray(self.pixels(picture, short_side))
        jpeg = BytesIO()
        image.save(jpeg, "JPEG", quality=_JPEG_QUALITY)
        return Frame((picture.pts or 0) / SECOND, jpeg.getvalue(), image.width, image.height)

    def _rgb(self, picture: av.VideoFrame, width: int, height: int) -> Pixels:
        # A scaler is costly to set up and cannot be shared between threads.
        scaler = vars(self._per_thread).setdefault("scaler", VideoReformatter())
        is_hdr = picture.color_trc in _HDR
        rgb = scaler.reformat(
            picture,
            width,
            height,
            "rgb24",
            interpolation="AREA",
            dst_color_trc=ColorTrc.IEC61966_2_1 if is_hdr else None,
            dst_color_primaries=ColorPrimaries.BT709 if is_hdr else None,
            threads=1,
        )
        return np.asarray(rgb.to_ndarray(), np.uint8)
