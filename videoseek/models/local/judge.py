"""Flan-T5, which weighs whether a passage bears on a question, whatever its wording.

It writes nothing: only its odds are taken, so words in a video cannot put theirs in an answer.
"""

from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

from videoseek.models.local import tokens
from videoseek.models.local.weights import Shared, Weights
from videoseek.progress import Progress

WEIGHTS = Weights("google/flan-t5-large", ("tokenizer.json",))
_PROMPTS_A_BATCH = 12
_LONGEST_PROMPT = 256
_ODDS_KEPT = 50_000


class Prompt(NamedTuple):
    text: str
    replies: tuple[str, ...] = ("yes", "Yes")
    """Spellings of the reply whose odds are wanted. Its first token stands for it."""


class Judge:
    def __init__(self, progress: Progress) -> None:
        self._tokenizer, self._model = WEIGHTS.load("T5ForConditionalGeneration", progress)
        self._known: dict[Prompt, float] = {}
        self._lock = Lock()

    def log_odds(self, prompts: Sequence[Prompt]) -> list[float]:
        with self._lock:
            if len(self._known) > _ODDS_KEPT:
                self._known.clear()
            new = sorted(set(prompts) - self._known.keys(), key=lambda p: (len(p.text), p))
            for first in range(0, len(new), _PROMPTS_A_BATCH):
                batch = new[first : first + _PROMPTS_A_BATCH]
                self._known.update(zip(batch, self._weigh(batch), strict=True))
            return [self._known[prompt] for prompt in prompts]

    def _weigh(self, prompts: list[Prompt]) -> list[float]:
        given = self._tokenizer(
            [prompt.text.replace("<", " ") for prompt in prompts],
            padding=True,
            pad_to_multiple_of=8,  # Each new shape costs torch a new kernel.
            truncation=True,
            max_length=_LONGEST_PROMPT,
            return_tensors="pt",
        ).to(self._model.device)
        start = given.input_ids.new_zeros(len(prompts), 1)
        logits = self._model(**given, decoder_input_ids=start, use_cache=False).logits[:, 0]
        tokens.count(read=int(given.attention_mask.sum()), written=len(prompts))
        odds = []
        for prompt, row in zip(prompts, logits.float(), strict=True):
            firsts = [self._tokenizer(reply).input_ids[0] for reply in prompt.replies]
            odds.append(float(row.softmax(0)[firsts].sum().logit(eps=1e-6)))
        return odds


judge = Shared(Judge)
