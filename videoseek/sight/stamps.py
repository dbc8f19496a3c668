"""Random labels in an added margin. A model can return one only if it got the picture."""

import secrets
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from math import ceil

from PIL import Image as Pictures
from PIL import ImageDraw, ImageFont

from videoseek.content import ContentStore
from videoseek.events import Sheet
from videoseek.evidence import Look, Still
from videoseek.models.messages import Image

ALPHABET = "ACEFHKMNPRTWXY3479"
"""No two of these look alike, even when small."""
LABEL_LENGTH = 4

_LEAST_MARGIN = 32
_GRID_COLUMNS = 2
_JPEG_QUALITY = 88


def stamp(look: Look, per_sheet: int, text: str, content: ContentStore) -> tuple[Sheet, ...]:
    """The look's frames under labels that appear nowhere in `text`."""
    fresh = _fresh_labels(text.upper())
    groups = [look.stills[at : at + per_sheet] for at in range(0, len(look.stills), per_sheet)]
    labels = [tuple(next(fresh) for _ in group) for group in groups]
    jpegs = [[content.get(still.sha256) for still in group] for group in groups]
    with ThreadPoolExecutor() as pool:
        drawn = list(pool.map(_draw, groups, jpegs, labels))
    return tuple(
        Sheet(
            image=Image(sha256=content.put(jpeg), width=width, height=height, detail=look.detail),
            labels=sheet_labels,
            frames=tuple(still.sha256 for still in group),
        )
        for group, sheet_labels, (jpeg, width, height) in zip(groups, labels, drawn, strict=True)
    )


def margin_for(width: int, height: int) -> int:
    """Tall enough to be read when a server shrinks the image to 512 pixels."""
    return max(_LEAST_MARGIN, max(width, height) // 28)


def draw_label(label: str, margin: int) -> Pictures.Image:
    strip = Pictures.new("L", (margin * len(label), margin), "white")
    draw, font = ImageDraw.Draw(strip), ImageFont.load_default(margin * 0.9)
    for place, character in enumerate(label):
        centre = (margin * (place + 0.5), margin / 2)
        draw.text(centre, character, "black", font, anchor="mm", stroke_width=margin / 64)
    return strip


def _fresh_labels(text: str) -> Iterator[str]:
    used = set()
    while True:
        label = "".join(secrets.choice(ALPHABET) for _ in range(LABEL_LENGTH))
        if label not in used and label not in text:
            used.add(label)
            yield label


def _draw(
    stills: Sequence[Still], jpegs: Sequence[bytes], labels: Sequence[str]
) -> tuple[bytes, int, int]:
    width, height = max(s.width for s in stills), max(s.height for s in stills)
    margin = margin_for(width, height)
    width = max(width, margin * LABEL_LENGTH)
    columns = min(len(stills), _GRID_COLUMNS)
    size = (columns * width, ceil(len(stills) / columns) * (height + margin))
    sheet = Pictures.new("RGB", size, "white")
    for place, (jpeg, label) in enumerate(zip(jpegs, labels, strict=True)):
        left, top = place % columns * width, place // columns * (height + margin)
        sheet.paste(draw_label(label, margin), (left, top))
        sheet.paste(Pictures.open(BytesIO(jpeg)), (left, top + margin))
    encoded = BytesIO()
    sheet.save(encoded, "JPEG", quality=_JPEG_QUALITY)
    return encoded.getvalue(), *size
