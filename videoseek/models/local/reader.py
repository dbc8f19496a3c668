"""RapidOCR, which reads the text in a picture. Its weights come with the package."""

from threading import Lock
from typing import NamedTuple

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
        with self._lock:
            result = self._engine(image)
        if not getattr(result, "txts", None):
            return []
        pieces = [
            Row(
                text.strip(),
                Box(
                    *(corners.min(0) / image.size).tolist(), *(corners.max(0) / image.size).tolist()
                ),
            )
            for text, corners in zip(result.txts, result.boxes, strict=True)
            if any(map(str.isalnum, text))
        ]
        return [row for row in _rows(pieces) if len(row.text) >= _FEWEST_CHARACTERS]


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
