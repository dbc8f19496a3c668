"""OWL-ViT, which finds where in a picture a named thing is."""

from functools import lru_cache
from typing import Any, NamedTuple

from PIL import Image

from videoseek.models.local.box import Box
from videoseek.models.local.weights import Shared, Weights, pixel_values
from videoseek.progress import Progress

_WEIGHTS = Weights("google/owlvit-base-patch32", ("vocab.json", "merges.txt"))
_SIDE = 768
_MEAN, _SPREAD = (0.481, 0.458, 0.408), (0.269, 0.261, 0.276)
_TOKENS = 16
_CANDIDATES = 60
_SAME_THING = 0.6


class Detection(NamedTuple):
    log_odds: float
    box: Box


class Detector:
    def __init__(self, progress: Progress) -> None:
        self._tokenizer, self._model = _WEIGHTS.load("OwlViTForObjectDetection", progress)
        self._named = lru_cache(maxsize=256)(self._encode_name)

    def encode(self, image: Image.Image) -> Any:
        pixels = pixel_values(self._model, [image], _SIDE, _MEAN, _SPREAD)
        grid, _ = self._model.image_embedder(pixels)
        patches = grid.flatten(1, 2)
        return patches, self._model.box_predictor(patches, grid)[0].float().tolist()

    def detect(self, encoded: Any, thing: str) -> list[Detection]:
        """Separate places, likeliest first. There is always one, however unlikely."""
        patches, boxes = encoded
        best = self._model.class_predictor(patches, self._named(thing))[0][0, :, 0].topk(
            _CANDIDATES
        )
        kept: list[Detection] = []
        for log_odds, patch in zip(best.values.tolist(), best.indices.tolist(), strict=True):
            x, y, width, height = boxes[patch]
            box = Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
            if all(box.overlap(other.box) < _SAME_THING for other in kept):
                kept.append(Detection(log_odds, box))
        return kept

    def _encode_name(self, thing: str) -> Any:
        tokens = self._tokenizer(
            [f"a photo of {thing}".replace("<", " ")],
            padding="max_length",
            truncation=True,
            max_length=_TOKENS,
            return_tensors="pt",
        ).to(self._model.device)
        return self._model.owlvit.get_text_features(**tokens).pooler_output[None]


detector = Shared(Detector)
