"""The observer and verifier that need no key: small models in this process, a frame at a time."""

from functools import lru_cache
from io import BytesIO
from threading import Lock

from PIL import Image

from videoseek.evidence import Found, Look
from videoseek.models.local import judge, words
from videoseek.models.local.detector import detector
from videoseek.models.local.embedders import sentence_embedder
from videoseek.models.local.picture import Picture
from videoseek.models.local.query import Query, parse
from videoseek.models.local.reader import reader
from videoseek.models.local.reading import read, title
from videoseek.models.local.screen_text import quotations, quote
from videoseek.models.local.seeing import Verdict, describe, is_surely_absent, see
from videoseek.models.local.verifying import verify_in_frame, verify_in_speech
from videoseek.models.local.vision_language import vision_language_model
from videoseek.progress import Progress

_PICTURES_KEPT = 16
_TEXT_SHARE_OF_A_SLIDE = 0.03

# The models are shared by every observer of the process, and each uses all cores.
_examining = Lock()


class LocalObserver:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def prepare(self, look: Look | None = None) -> None:
        """Download and load the models, once in a process: all, or those that a look needs."""
        if look and look.tool == "verify" and not look.stills:
            return
        if look is None or look.tool in ("verify", "overview") or _reads(look):
            reader(self._progress)
        if look is None or (look.tool not in ("verify", "overview") and _reads(look)):
            sentence_embedder(self._progress)
            # Many frames hold no words worth judging, so it is loaded when one does.
            judge.WEIGHTS.download(self._progress)
        if look is None or not _is_only_reading(look):
            vision_language_model(self._progress)
            detector(self._progress)

    def examine(self, jpeg: bytes, look: Look) -> tuple[Found, str]:
        """What one frame shows of the look's query. Subtitles are no part of a frame."""
        self.prepare(look)
        with _examining:
            picture = _picture(jpeg)
            if look.tool == "verify":
                return verify_in_frame(picture, look.query)
            if look.tool == "overview" or parse(look.query).form == "summary":
                return _outline(picture)
            return _answer(picture, look.query, is_wary=look.tool == "sweep")

    def examine_speech(self, look: Look) -> tuple[Found, str]:
        """Whether the look's subtitles bear out its query, which is a claim."""
        return verify_in_speech(look.subtitles, look.query)


def _reads(look: Look) -> bool:
    return parse(look.query).sources != ("appearance",)


def _is_only_reading(look: Look) -> bool:
    if look.tool == "verify":
        return bool(quotations(look.query))
    query = parse(look.query)
    is_open = look.tool == "overview" or query.form == "summary" or query.wants_whatever_is_written
    return not is_open and "appearance" not in query.sources


@lru_cache(maxsize=_PICTURES_KEPT)
def _picture(jpeg: bytes) -> Picture:
    return Picture(Image.open(BytesIO(jpeg)).convert("RGB"))


def _outline(picture: Picture) -> Verdict:
    rows = [row for row in picture.rows if not words.gives_orders(row.text)]
    if sum(row.box.area for row in rows) >= _TEXT_SHARE_OF_A_SLIDE:
        return "yes", f"On screen: {quote([title(rows).text])}"
    return describe(picture)


def _answer(picture: Picture, text: str, is_wary: bool) -> Verdict:
    query = parse(text)
    if query.sources == ("appearance",):
        return _see(picture, query, is_wary)
    written = read(picture, query)
    if written[0] == "yes" or "appearance" not in query.sources:
        return written
    seen = _see(picture, query, is_wary)
    return written if seen[0] == "no" and written[0] == "unsure" else seen


def _see(picture: Picture, query: Query, is_wary: bool) -> Verdict:
    """A sweep is wary, since its "no" can end up in a "never". A count needs its gaps."""
    found, note = see(picture, query)
    if found == "no" and is_wary and query.form != "count" and not is_surely_absent(picture, query):
        return "unsure", "Not found, but these models could overlook it here."
    return found, note
