"""RapidOCR, which reads the text in a picture. Its weights come with the package."""

from threading import Lock
from typing import NamedTuple

import numpy as np
from PIL import Image

from videoseek.errors import RunError
from videoseek.models.local.box import Box
from videoseek.models.local.weights import Shared
from videoseek.progress import Progress

_SETTINGS = {
    "Global.log_level": "critical",
    "Global.use_cls": False,
    # Lower scores are stray characters on pictures without text.
    "Global.text_score": 0.8,
    # Enlarging a small picture costs time and adds no detail.
    "Det.limit_side_len": 320,
    # A batch is padded to its longest line.
    "Rec.rec_batch_num": 1,
}
_FEWEST_CHARACTERS = 2
_STROKE_CONTRAST, _FEWEST_STROKES = 40, 10
_LOWEST_LINE, _TALLEST_LINE, _MARGIN = 6, 40, 100
_MOST_CUTTINGS = 3

_Pixels = tuple[int, int, int, int]


class Row(NamedTuple):
    """Words that stand side by side, such as a label and its figure."""

    text: str
    box: Box


class Reader:
    def __init__(self, progress: Progress) -> None:
        try:
            from rapidocr import RapidOCR
        except ImportError as error:
            raise RunError(
                "model_unavailable",
                f"The text reader cannot start ({error}); install what is missing and ask again.",
            ) from error
        self._engine = RapidOCR(params=_SETTINGS)
        self._lock = Lock()

    def read(self, image: Image.Image) -> list[Row]:
        """From top to bottom."""
        pieces = self._pieces(image, (0, 0, *image.size))
        # The model overlooks a short line alone on a plain ground, and finds it in a cutting.
        for cutting in _unread_lines(image, pieces)[:_MOST_CUTTINGS]:
            pieces += [
                piece
                for piece in self._pieces(image, cutting)
                if all(piece.box.overlap(known.box) < 0.5 for known in pieces)
            ]
        return [row for row in _rows(pieces) if len(row.text) >= _FEWEST_CHARACTERS]

    def _pieces(self, image: Image.Image, part: _Pixels) -> list[Row]:
        with self._lock:
            result = self._engine(image.crop(part))
        if not getattr(result, "txts", None):
            return []
        outlines = (result.boxes + part[:2]) / image.size
        return [
            Row(text.strip(), Box(*corners.min(0).tolist(), *corners.max(0).tolist()))
            for text, corners in zip(result.txts, outlines, strict=True)
            if any(map(str.isalnum, text))
        ]


def _unread_lines(image: Image.Image, pieces: list[Row]) -> list[_Pixels]:
    """The surroundings of each low band that is dense with upright strokes and was not read."""
    width, height = image.size
    strokes = np.abs(np.diff(np.asarray(image.convert("L"), np.int16), axis=1)) > _STROKE_CONTRAST
    for _, (left, top, right, bottom) in pieces:
        rows = slice(max(int(top * height), 0), int(bottom * height) + 1)
        strokes[rows, max(int(left * width), 0) : int(right * width) + 1] = False
    is_inked = np.pad(strokes.sum(1) >= _FEWEST_STROKES, 1)
    lines = []
    for top, bottom in np.flatnonzero(np.diff(is_inked)).reshape(-1, 2).tolist():
        columns = np.flatnonzero(strokes[top:bottom].any(0)).tolist()
        if _LOWEST_LINE <= bottom - top <= _TALLEST_LINE and len(columns) > bottom - top:
            left, right = max(columns[0] - _MARGIN, 0), min(columns[-1] + _MARGIN, width)
            lines.append((left, max(top - _MARGIN, 0), right, min(bottom + _MARGIN, height)))
    return lines


def _rows(pieces: list[Row]) -> list[Row]:
    groups: list[list[Row]] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.top + piece.box.bottom):
        if groups and groups[-1][0].box.bottom > (piece.box.top + piece.box.bottom) / 2:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return [_joined(sorted(group, key=lambda piece: piece.box.left)) for group in groups]


def _joined(pieces: list[Row]) -> Row:
    lefts, tops, rights, bottoms = zip(*(piece.box for piece in pieces), strict=True)
    box = Box(min(lefts), min(tops), max(rights), max(bottoms))
    return Row(" ".join(piece.text for piece in pieces), box)


reader = Shared(Reader)
