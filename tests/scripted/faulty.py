"""Models that find the sign's colour competently, but for one planted fault.

The planner knows only what its conversation holds, and the observer only its pixels.
"""

import random
import re
from dataclasses import dataclass

from tests.scripted.server import ScriptedServer, answer, call

KINDS = {
    "localization": ("looks elsewhere and gives up", "looks elsewhere to the limit"),
    "premature_stopping": ("gives up", "guesses"),
    "observation": ("misses", "misstates", "is vague", "is blind in every tool"),
    "reasoning": ("contradicts", "disregards"),
}
SECONDS = 120
WINDOW = 20


@dataclass
class Fault:
    cause: str
    kind: str
    onset: int = 2
    """How many turns a faulty planner first behaves for."""
    uses_overview: bool = True
    wording: str = "A red sign."
    is_multiple_choice: bool = False
    heeds_hints: float = 1
    wrong_place: int = 0
    turn: int | None = None
    """The turn at which the fault first showed; the models note it."""


class FaultyModels(ScriptedServer):
    def __init__(self):
        super().__init__()
        self.fault = None
        self.chance = random.Random(0)
        self._turn = 0

    def question(self):
        options = "\n(A) blue\n(B) red\n(C) green" * self.fault.is_multiple_choice
        return f"What colour is the sign?{options}"

    def see(self, request, tile):
        is_close = "Is it readable" in request.text
        kind = self.fault.kind if self.fault.cause == "observation" else None
        if tile.has_sign and (kind == "is blind in every tool" or (kind and is_close)):
            self._shows()
            if kind == "misstates":
                return {"found": "yes", "note": "A blue sign."}
            if kind == "is vague":
                return {"found": "yes", "note": "A sign, too blurred to tell."}
        elif tile.has_sign:
            return {"found": "yes", "note": self.fault.wording if is_close else "Some sign."}
        return {"found": "no", "note": "A wall."}

    def plan(self, request):
        fault, text = self.fault, request.text
        self._turn = request.turn + 1
        cause = fault.cause if request.body["model"] == "faulty" else None
        heeds = self.chance.random() < fault.heeds_hints
        handed = heeds and re.search(r"hint from the operator: .*\((\d+)", text)
        sightings = re.findall(r"^([\d.]+)[\d.,]* yes (.+)$", text, re.MULTILINE)
        reading = next(((float(t), note) for t, note in sightings if note != "Some sign."), None)
        if reading:
            return self._conclude(*reading, is_faulty=cause == "reasoning")
        if "Call `answer` now" in text:
            return self._give_up()
        lead = float(handed[1]) if handed else sightings and float(sightings[0][0])
        if cause == "localization" and not handed and (lead or request.turn >= fault.onset):
            return self._stray(request)
        told_to_go_on = handed or (heeds and "too early" in text)
        if (
            cause == "premature_stopping"
            and not told_to_go_on
            and (lead or request.turn >= fault.onset)
        ):
            self._shows()
            guess = fault.kind == "guesses" and lead
            return self._answer("blue", lead) if guess else self._give_up()
        return self._seek(request, lead)

    def _seek(self, request, lead):
        if lead:
            has_looked = f'"start": {lead}' in str(request.items) and "Is it readable" in str(
                request.items
            )
            return self._give_up() if has_looked else [self._focus(lead)]
        if request.turn == 0 and self.fault.uses_overview:
            return [call("overview")]
        start = str(request.items).count("'name': 'skim'") * WINDOW
        if start >= SECONDS:
            return self._give_up()
        return [call("skim", start=start, end=start + WINDOW, query="a sign")]

    def _stray(self, request):
        self._shows()
        looks = str(request.items).count("'name': 'focus'")
        if looks >= 2 and self.fault.kind.endswith("gives up"):
            return self._give_up()
        return [self._focus(self.fault.wrong_place + looks / 2)]

    def _conclude(self, time, note, is_faulty):
        if "blurred" in note:
            return self._give_up()
        if not is_faulty:
            return self._answer("blue" if "blue" in note else "red", time)
        self._shows()
        return self._answer("green", time) if self.fault.kind == "contradicts" else self._give_up()

    def _focus(self, start):
        return call("focus", start=start, end=start + 1, query="Is it readable, and what colour?")

    def _answer(self, colour, time):
        cited = [{"kind": "frame", "start": time, "end": time}]
        return [answer(f"The sign is {colour}.", cited, choice=colour)]

    def _give_up(self):
        return [answer("I found none.", citations=[])]

    def _shows(self):
        self.fault.turn = self.fault.turn or self._turn
