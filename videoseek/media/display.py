"""Turning a decoded picture into what a player shows."""

import struct
import threading
from io import BytesIO

import av
from av.filter import Graph
from av.video.reformatter import Interpolation, VideoReformatter
from PIL import Image

from videoseek.errors import BadInputError
from videoseek.media.clock import SECOND
from videoseek.media.frame import Frame
from videoseek.media.hdr import HDR_TRANSFERS, tone_map

_JPEG_QUALITY = 85
# A tone map magnifies rounding errors into bands of colour.
_PRECISE = Interpolation.AREA | Interpolation.FULL_CHR_H_INT | Interpolation.ACCURATE_RND
_WIDEST_PIXEL = 8  # A header that claims more is wrong, and would ask for a vast picture.
# By whether rows and columns swap, and then whether x and y run backwards.
_TURNS = {
    (False, True, False): Image.Transpose.FLIP_LEFT_RIGHT,
    (False, False, True): Image.Transpose.FLIP_TOP_BOTTOM,
    (False, True, True): Image.Transpose.ROTATE_180,
    (True, False, False): Image.Transpose.TRANSPOSE,
    (True, True, False): Image.Transpose.ROTATE_270,
    (True, False, True): Image.Transpose.ROTATE_90,
    (True, True, True): Image.Transpose.TRANSVERSE,
}


class Display:
    def __init__(self, stream: av.VideoStream) -> None:
        aspect = float(stream.sample_aspect_ratio or 1)
        self._pixel_aspect = aspect if 1 / _WIDEST_PIXEL <= aspect <= _WIDEST_PIXEL else 1
        matrix = stream.cctx.coded_side_data.get("display_matrix")
        # The matrix sends a stored (x, y) to (a x + c y, b x + d y).
        a, b, _, c, d = struct.unpack_from("5i", matrix) if matrix else (1, 0, 0, 0, 1)
        self._is_sideways = abs(b) > abs(a)
        x, y = (c, b) if self._is_sideways else (a, d)
        self._turn = _TURNS.get((self._is_sideways, x < 0, y < 0))
        self._per_thread = threading.local()

    def size(self, picture: av.VideoFrame) -> tuple[int, int]:
        width, height = self._size_before_turning(picture, None)
        return (height, width) if self._is_sideways else (width, height)

    def image(self, picture: av.VideoFrame, short_side: int | None) -> Image.Image:
        size = self._size_before_turning(picture, short_side)
        if picture.interlaced_frame:
            picture = _deinterlaced(picture)
        # A scaler is costly to set up and cannot be shared between threads.
        scaler = vars(self._per_thread).setdefault("scaler", VideoReformatter())
        is_hdr = picture.color_trc in HDR_TRANSFERS
        method = _PRECISE if is_hdr else Interpolation.AREA
        [rgb] = scaler.reformat(picture, *size, "rgb24", interpolation=method, threads=1).planes
        image = Image.frombytes("RGB", size, memoryview(rgb), "raw", "RGB", rgb.line_size)
        if is_hdr:
            image = image.filter(tone_map(picture.color_trc))
        return image if self._turn is None else image.transpose(self._turn)

    def frame(self, picture: av.VideoFrame, short_side: int | None) -> Frame:
        image = self.image(picture, short_side)
        jpeg = BytesIO()
        image.save(jpeg, "JPEG", quality=_JPEG_QUALITY)
        return Frame((picture.pts or 0) / SECOND, jpeg.getvalue(), image.width, image.height)

    def _size_before_turning(
        self, picture: av.VideoFrame, short_side: int | None
    ) -> tuple[int, int]:
        width, height = picture.width * self._pixel_aspect, picture.height
        if short_side is not None and short_side < 1:
            raise BadInputError(f"A frame cannot be {short_side} pixels; ask for 1 or more.")
        scale = min(short_side / min(width, height), 1) if short_side else 1
        return max(round(width * scale), 1), max(round(height * scale), 1)


def _deinterlaced(picture: av.VideoFrame) -> av.VideoFrame:
    """Its two fields are two moments, which show as a comb on whatever moves."""
    graph = Graph()
    graph.threads = 1
    source = graph.add(
        "buffer",
        video_size=f"{picture.width}x{picture.height}",
        pix_fmt=picture.format.name,
        colorspace=str(picture.colorspace),
        range=str(picture.color_range),
        time_base="1",
    )
    graph.link_nodes(source, graph.add("yadif"), graph.add("buffersink")).configure()
    graph.vpush(picture)
    graph.vpush(None)
    return graph.vpull()
