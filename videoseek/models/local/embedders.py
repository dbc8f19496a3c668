"""Models that turn pictures and sentences into vectors, so that they can be searched."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from videoseek.models.local.weights import Shared, Weights, pixel_values
from videoseek.progress import Progress

Vectors = NDArray[np.float32]
"""One row of length 1 for each input."""

_SIGLIP = Weights("google/siglip-base-patch16-224", ("tokenizer.json", "spiece.model"))
_SIGLIP_SIDE = 224
_SIGLIP_TOKENS = 64
_MINILM = Weights("sentence-transformers/all-MiniLM-L6-v2", ("tokenizer.json",))
_MINILM_TOKENS = 128
_SENTENCES_A_BATCH = 64
_SENTENCES_KEPT = 30_000


class PictureEmbedder:
    """SigLIP: a picture lies near the words that describe it."""

    def __init__(self, progress: Progress) -> None:
        self._tokenizer, self._model = _SIGLIP.load("AutoModel", progress)
        self._lock = Lock()

    def pictures(self, images: list[Image.Image]) -> Vectors:
        pixels = pixel_values(self._model, images, _SIGLIP_SIDE)
        with self._lock:
            return _unit(self._model.vision_model(pixel_values=pixels).pooler_output)

    def log_odds(self, pictures: Vectors, description: str) -> Vectors:
        """How well each picture fits. It ranks well, but does not tell absent from present."""
        with self._lock:
            tokens = self._tokenizer(
                [f"a photo of {description.lower()}."],
                padding="max_length",
                truncation=True,
                max_length=_SIGLIP_TOKENS,
                return_tensors="pt",
            ).input_ids.to(self._model.device)
            [words] = _unit(self._model.text_model(input_ids=tokens).pooler_output)
        scale, bias = float(self._model.logit_scale.float().exp()), float(self._model.logit_bias)
        return np.asarray(pictures @ words * scale + bias, np.float32)


class SentenceEmbedder:
    """MiniLM: sentences that mean the same lie close together."""

    def __init__(self, progress: Progress) -> None:
        self._tokenizer, self._model = _MINILM.load("AutoModel", progress)
        self._known: dict[str, Vectors] = {}
        self._lock = Lock()

    def sentences(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            if len(self._known) > _SENTENCES_KEPT:
                self._known.clear()
            new = sorted(set(texts) - self._known.keys(), key=lambda text: (len(text), text))
            for first in range(0, len(new), _SENTENCES_A_BATCH):
                batch = new[first : first + _SENTENCES_A_BATCH]
                self._known.update(zip(batch, self._embed(batch), strict=True))
            return np.array([self._known[text] for text in texts])

    def _embed(self, texts: list[str]) -> Vectors:
        tokens = self._tokenizer(
            texts, padding=True, truncation=True, max_length=_MINILM_TOKENS, return_tensors="pt"
        ).to(self._model.device)
        states = self._model(**tokens).last_hidden_state.float()
        return _unit((states * tokens.attention_mask[..., None]).sum(1))


def _unit(rows: Any) -> Vectors:
    rows = rows.float()
    return np.asarray((rows / rows.norm(dim=-1, keepdim=True)).cpu().numpy(), np.float32)


picture_embedder = Shared(PictureEmbedder)
sentence_embedder = Shared(SentenceEmbedder)
