"""SmolVLM2, which answers questions about a picture. It invents what is not there."""

from typing import Any

from PIL import Image

from videoseek.models.local import tokens
from videoseek.models.local.weights import Shared, Weights, pixel_values
from videoseek.progress import Progress

_WEIGHTS = Weights(
    "HuggingFaceTB/SmolVLM2-500M-Video-Instruct", ("tokenizer.json", "generation_config.json")
)
_SIDE = 512
_BEFORE_PICTURE = "<|im_start|>User:<fake_token_around_image><global-img>"
_AFTER_PICTURE = "<fake_token_around_image>"
_AFTER_QUESTION = "<end_of_utterance>\nAssistant:"
_LONGEST_QUESTION = 400


class VisionLanguageModel:
    def __init__(self, progress: Progress) -> None:
        self._tokenizer, self._model = _WEIGHTS.load("AutoModelForImageTextToText", progress)

    def encode(self, image: Image.Image) -> Any:
        """Most of the cost lies here, so keep the result for every question about the picture."""
        parts = self._model.model
        patches = parts.vision_model(pixel_values=pixel_values(self._model, [image], _SIDE))
        return parts.connector(patches.last_hidden_state)

    def log_odds_of_yes(self, encoded: Any, question: str) -> float:
        logits = self._next_logits(encoded, f"{question} Answer yes or no.")
        yes, no = (
            logits[[self._tokens(f" {form}")[0] for form in (word, word.lower())]].logsumexp(0)
            for word in ("Yes", "No")
        )
        return float(yes - no)

    def answer(self, encoded: Any, question: str, most: int, stop_at: str = ".") -> str:
        """The reply up to the first of the marks in `stop_at`."""
        prompt = self._prompt(encoded, question)
        ends = [self._tokens(mark)[0] for mark in (*stop_at, "<end_of_utterance>")]
        reply = self._model.generate(
            inputs_embeds=prompt, max_new_tokens=most, do_sample=False, eos_token_id=ends
        )
        tokens.count(read=prompt.shape[1], written=reply.shape[1])
        text: str = self._tokenizer.decode(reply[0], skip_special_tokens=True)
        return text.strip().rstrip(stop_at)

    def _next_logits(self, encoded: Any, question: str) -> Any:
        prompt = self._prompt(encoded, question)
        tokens.count(read=prompt.shape[1], written=1)
        states = self._model.model.text_model(inputs_embeds=prompt, use_cache=False)
        return self._model.lm_head(states.last_hidden_state[0, -1]).float()

    def _prompt(self, encoded: Any, question: str) -> Any:
        import torch

        # Without angle brackets a question cannot spell one of the model's control tokens.
        question = question[:_LONGEST_QUESTION].replace("<", " ")
        before, after = (
            self._model.get_input_embeddings()(
                torch.tensor([self._tokens(text)], device=self._model.device)
            )
            for text in (_BEFORE_PICTURE, _AFTER_PICTURE + question + _AFTER_QUESTION)
        )
        return torch.cat([before, encoded, after], dim=1)

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer(text, add_special_tokens=False).input_ids)


vision_language_model = Shared(VisionLanguageModel)
