"""One frame before the models, each of which encodes it at most once."""

from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from PIL import Image

from videoseek.evidence import Found
from videoseek.models.local.box import Box
from videoseek.models.local.detector import Detection, detector
from videoseek.models.local.reader import Row, reader
from videoseek.models.local.subject import names_a_common_thing, with_article
from videoseek.models.local.vision_language import vision_language_model
from videoseek.progress import silent

# A logistic fit on frames and things of known presence; docs/local-models.md has the figures.
_ANSWER_WEIGHT, _DETECTION_WEIGHT, _BIAS = 3.0, 1.65, -1.46
_SURE, _POSSIBLE = 1.0, -0.5
_HOPELESS_DETECTION = -5.0
_WORTH_ASKING_CLOSE_UP = -2.5
_SMALL = 0.04
_PRICE_OF_A_CLOSE_UP = 2.0
_COUNTED = -2.2
_COUNTED_BELOW_BEST = 1.3
_SUSPECTED, _UNSUSPECTED, _NOT_DENIED = -2.6, -4.0, -0.3
_ONE_SHADE = 0.4
_READINGS_KEPT = 4096

_read: dict[bytes, list[Row]] = {}


class Presence(NamedTuple):
    log_odds: float
    box: Box
    seen_in: Picture
    """The frame, or the close-up in which the thing was clearer."""

    @property
    def found(self) -> Found:
        return "yes" if self.log_odds >= _SURE else "unsure" if self.log_odds > _POSSIBLE else "no"


class Picture:
    def __init__(self, image: Image.Image) -> None:
        self._image = image
        self._close_ups: dict[Box, Picture] = {}

    @cached_property
    def rows(self) -> list[Row]:
        # Sweeps for several questions come back to the same frames.
        key = sha256(self._image.tobytes()).digest()
        if key not in _read:
            if len(_read) >= _READINGS_KEPT:
                del _read[next(iter(_read))]
            _read[key] = reader(silent).read(self._image)
        return _read[key]

    def presence(self, thing: str) -> Presence:
        """The vision model and the detector err on different things, so both have a say."""
        detected, box = self._detect(thing)[0]
        if detected < _HOPELESS_DETECTION:
            return Presence(detected, box, self)
        whole = self._weigh(thing, detected, box)
        if whole.found == "yes" or box.area > _SMALL:
            return whole
        # The detector points at a small thing long before it believes in it.
        close_up = self.close_up(box)
        detected = close_up._detect(thing)[0].log_odds
        if detected < _WORTH_ASKING_CLOSE_UP:
            return whole
        closer = close_up._weigh(thing, detected, box)
        # A second look is a second chance to be wrong.
        closer = closer._replace(log_odds=closer.log_odds - _PRICE_OF_A_CLOSE_UP)
        return max(whole, closer, key=lambda presence: presence.log_odds)

    def rules_out(self, thing: str) -> bool:
        """Whether not finding it shows that it is not there."""
        detected = self._detect(thing)[0].log_odds
        question = f"Is there {with_article(thing)} in this image?"
        if names_a_common_thing(thing.split()[-1]):
            return detected < _SUSPECTED or self.log_odds_of_yes(question) < _NOT_DENIED
        # Both models overlook what they do not know, such as a bolt, so only a bare scene will do.
        is_bare = self._is_drawn and detected < _UNSUSPECTED
        return is_bare and self.log_odds_of_yes(question) < _NOT_DENIED

    def count(self, thing: str) -> int:
        """Of a thing that is known to be present."""
        detections = self._detect(thing)
        least = max(_COUNTED, detections[0].log_odds - _COUNTED_BELOW_BEST)
        return max(sum(detection.log_odds >= least for detection in detections), 1)

    def close_up(self, box: Box) -> Picture:
        if box not in self._close_ups:
            self._close_ups = {box: Picture(box.close_up(self._image))}
        return self._close_ups[box]

    def log_odds_of_yes(self, question: str) -> float:
        return vision_language_model(silent).log_odds_of_yes(self._for_questions, question)

    def answer(self, question: str, tokens: int = 12, stop_at: str = ".") -> str:
        return vision_language_model(silent).answer(self._for_questions, question, tokens, stop_at)

    def _weigh(self, thing: str, detected: float, box: Box) -> Presence:
        answered = self.log_odds_of_yes(f"Is there {with_article(thing)} in this image?")
        return Presence(_ANSWER_WEIGHT * answered + _DETECTION_WEIGHT * detected + _BIAS, box, self)

    def _detect(self, thing: str) -> list[Detection]:
        return detector(silent).detect(self._for_detection, with_article(thing))

    @cached_property
    def _is_drawn(self) -> bool:
        """As a slide is: much of it has exactly one shade, which a camera does not give."""
        shades = self._image.convert("L").histogram()
        return max(shades) > _ONE_SHADE * sum(shades)

    @cached_property
    def _for_questions(self) -> Any:
        return vision_language_model(silent).encode(self._image)

    @cached_property
    def _for_detection(self) -> Any:
        return detector(silent).encode(self._image)
