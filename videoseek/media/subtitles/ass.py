"""Advanced SubStation Alpha, and SSA before it."""

from collections.abc import Iterator

from pysubs2 import SSAEvent, SSAFile
from pysubs2.formats.substation import parse_tags

from videoseek.errors import BadInputError
from videoseek.media.subtitles.caption import Caption, plain_lines


def parse_ass(text: str, name: str) -> Iterator[Caption]:
    try:
        events = SSAFile.from_string(text, "ass" if "[v4+" in text.lower() else "ssa")
    except ValueError as error:
        raise BadInputError(f"{name} is not valid ASS ({error}); export it again.") from error
    for event in events:
        if not event.is_comment:
            yield styled_caption(event.start / 1000, event.end / 1000, event.text, event.name)


def styled_caption(start: float, end: float, text: str, speaker: str) -> Caption:
    words = "".join(fragment for fragment, style in parse_tags(text) if not style.drawing)
    return Caption(start, end, plain_lines(SSAEvent(text=words).plaintext, speaker))
