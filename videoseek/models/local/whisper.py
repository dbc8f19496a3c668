"""Whisper, which turns sound into words. Given noise it invents some, so its doubts are kept."""

from collections.abc import Iterator
from itertools import groupby
from statistics import fmean
from threading import Lock
from typing import Any

from videoseek.media.sound import SAMPLE_RATE, Samples
from videoseek.models.local.weights import Shared, Weights
from videoseek.progress import Progress
from videoseek.transcription.heard import Segment

_WEIGHTS = Weights("openai/whisper-base", ("tokenizer.json", "generation_config.json"))
_SECONDS_A_TICK = 0.02
_TOKENS_A_SECOND, _SPARE_TOKENS = 12, 20


class Whisper:
    def __init__(self, progress: Progress) -> None:
        self._tokenizer, self._model = _WEIGHTS.load("WhisperForConditionalGeneration", progress)
        self._settings = self._model.generation_config
        self._first_tick = self._settings.no_timestamps_token_id + 1
        self._lock = Lock()

    def hear(self, sound: Samples) -> list[Segment]:
        from transformers import WhisperFeatureExtractor

        seconds = len(sound) / SAMPLE_RATE
        features = WhisperFeatureExtractor()(sound, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        with self._lock:
            spectrum = features.input_features.to(self._model.device, self._model.dtype)
            encoded = self._model.model.encoder(spectrum)
            opening, _ = self._next(encoded, [self._settings.decoder_start_token_id], None)
            no_speech = float(opening.softmax(0)[self._settings.no_timestamps_token_id - 1])
            language = max(self._settings.lang_to_id.values(), key=lambda token: opening[token])
            most = int(_TOKENS_A_SECOND * seconds) + _SPARE_TOKENS
            written = list(self._write(encoded, language, most))
        # Words that never end are a loop.
        sureness = fmean(each for _, each in written) if len(written) < most else float("-inf")
        tokens = [token for token, _ in written if token != self._settings.eos_token_id]
        return [
            Segment(start, end, text, no_speech, sureness)
            for start, end, text in self._lines(tokens, seconds)
        ]

    def _write(self, encoded: Any, language: int, most: int) -> Iterator[tuple[int, float]]:
        """Tokens with their log-probabilities. The library's own loop keeps those to itself."""
        import torch
        from transformers import WhisperTimeStampLogitsProcessor

        settings = self._settings
        tokens = [settings.decoder_start_token_id, language, settings.task_to_id["transcribe"]]
        with_times = WhisperTimeStampLogitsProcessor(settings, begin_index=len(tokens))
        cache = None
        for _ in range(most):
            logits, cache = self._next(encoded, tokens if cache is None else tokens[-1:], cache)
            logits[settings.suppress_tokens] = float("-inf")
            odds = with_times(torch.tensor([tokens]), logits[None])[0].log_softmax(0)
            tokens.append(int(odds.argmax()))
            yield tokens[-1], float(odds.max())
            if tokens[-1] == settings.eos_token_id:
                return

    def _next(self, encoded: Any, tokens: list[int], cache: Any) -> tuple[Any, Any]:
        import torch

        given = torch.tensor([tokens], device=self._model.device)
        step = self._model(
            encoder_outputs=encoded, decoder_input_ids=given, cache=cache, use_cache=True
        )
        return step.logits[0, -1].float().cpu(), step.cache

    def _lines(self, tokens: list[int], seconds: float) -> Iterator[tuple[float, float, str]]:
        start, text = 0.0, ""
        for is_time, group in groupby(tokens, lambda token: token >= self._first_tick):
            if not is_time:
                text = self._tokenizer.decode(list(group), skip_special_tokens=True).strip()
                continue
            times = [(token - self._first_tick) * _SECONDS_A_TICK for token in group]
            if text:
                yield start, times[0], text
            start, text = times[-1], ""
        if text:
            yield start, seconds, text


whisper = Shared(Whisper)
