"""The policy in the real loop, with a scripted index and observer in place of the models."""

from types import SimpleNamespace

import pytest

from videoseek import loop
from videoseek.content import digest
from videoseek.drafting import tool_schemas
from videoseek.events import RunRequested
from videoseek.evidence import Lead, Leads, Moment, Span
from videoseek.journal import Journal
from videoseek.media import Cue, Frame
from videoseek.models import local
from videoseek.models.cast import Cast
from videoseek.models.in_process import InProcessModel
from videoseek.models.local.observer import LocalObserver
from videoseek.models.profiles import GUIDED, LOCAL
from videoseek.modes import MODES
from videoseek.progress import silent
from videoseek.prompts import current_prompts
from videoseek.spec import RunSpec, VideoFacts
from videoseek.speech import Speech
from videoseek.world import World


class Content(dict):
    def put(self, data):
        self[digest(data)] = data
        return digest(data)


def seen(*stretches, otherwise="no"):
    """An observer that gives the note of each (start, end, note)."""

    def examine(time, _):
        notes = [note for start, end, note in stretches if start <= time < end]
        return ("yes", notes[0]) if notes else (otherwise, "")

    return examine


def lead_at(time, score=1):
    return Lead(source="appearance", start=time - 1, end=time + 2, time=time, score=score)


@pytest.fixture
def ask(monkeypatch, tmp_path):
    def ask(question, examine=seen(), leads=(), lines=(), mode="standard", **ceilings):  # noqa: B008
        monkeypatch.setattr(LocalObserver, "prepare", lambda *_: None)
        monkeypatch.setattr(LocalObserver, "examine", lambda _, j, look: examine(float(j), look))
        monkeypatch.setattr(local, "is_installed", lambda: False)
        content = Content()
        cues = [Cue(start=5 * n, end=5 * n + 2, text=line) for n, line in enumerate(lines)]
        tier = MODES[mode].but(ceilings=MODES[mode].ceilings.but(**ceilings))
        profiles = {"guided": GUIDED, "local": LOCAL}
        spec = RunSpec(
            question=question,
            video=VideoFacts(
                id="v", sha256="0" * 64, name="v.mp4", duration=60, width=64, height=36
            ),
            speech=Speech.store(content, cues, "file") if cues else None,
            span=Span(0, 60),
            mode=tier,
            cast=Cast(planner="guided", observer="local", verifier="local", profiles=profiles),
            prompts=current_prompts(),
            tools=tool_schemas(tier),
            project="p",
            actor="a",
        )
        search = leads if callable(leads) else lambda _: [lead_at(time) for time in leads]
        index = SimpleNamespace(
            prepare=lambda _: None,
            search=lambda query, *_: Leads(leads=search(query)),
            moments=lambda *_: [Moment(t, t, t + 5) for t in range(0, 60, 5)],
        )
        video = SimpleNamespace(
            frames_at=lambda times, _: [Frame(t, str(t).encode(), 64, 36) for t in times]
        )
        model = InProcessModel(content, silent)
        world = World(lambda _: None, content, video, tmp_path, lambda _: model, silent)
        monkeypatch.setattr(World, "index", lambda *_: index)
        journal = Journal([RunRequested(spec=spec)], content, world)
        loop.run(journal)
        return journal.trajectory.answer

    return ask


def test_a_false_lead_is_passed_over_and_frames_outvote_a_misreading(ask):
    examine = seen((20, 21, "Red."), (19, 22, "White."))
    answer = ask("What colour is the car? (A) red (B) white", examine, leads=[5, 20])
    assert (answer.status, answer.choice) == ("supported", "B")
    assert {citation.start for citation in answer.citations} == {19, 21}


@pytest.mark.parametrize("mode", MODES)
def test_what_is_not_there_is_not_described(ask, mode):
    assert ask("What colour is the dog?", leads=[5, 20], mode=mode).status == (
        "insufficient_evidence"
    )


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("letter", "thing"), [("A", "mug"), ("C", "balloon"), ("D", "ladder")])
def test_the_option_that_is_shown_is_found_wherever_it_is_listed(ask, mode, letter, thing):
    def search(query):
        return [lead_at(20, 0.9) if thing in query else lead_at(5, 0.2)]

    question = "Which of these appears? (A) a mug (B) a piano (C) a balloon (D) a ladder"
    answer = ask(question, seen((19, 22, f"Visible: a {thing}.")), leads=search, mode=mode)
    assert (answer.status, answer.choice) == ("supported", letter)


def test_a_later_red_car_does_not_make_the_first_one_red(ask):
    answer = ask("Is the first car red?", seen((4, 7, "White."), (19, 22, "Red.")), leads=[5, 20])
    assert answer.text.startswith("No. The first car is white.")


def test_only_a_whole_and_sure_sweep_gives_a_no(ask):
    question = "Is there a dog?"
    assert ask(question, mode="audit").text.startswith("No")
    unsettled = [
        ask(question),
        ask(question, mode="audit", frames=5),
        ask(question, seen(otherwise="unsure"), mode="audit"),
    ]
    assert {answer.status for answer in unsettled} == {"insufficient_evidence"}


def test_a_sweep_finds_what_search_missed(ask):
    answer = ask("Is there a dog?", seen((30, 35, "A dog.")), leads=[5], mode="audit")
    assert (answer.verified, answer.citations[0].start) == (True, 30)


def test_a_total_is_a_lower_bound_without_a_sweep(ask):
    examine = seen((4, 7, "Count: 1."), (19, 22, "Count: 2."), (40, 45, "Count: 1."))
    assert ask("How many cars pass?", examine, leads=[5, 20]).text.startswith("At least 3")
    assert ask("How many cars pass?", examine, leads=[5, 20], mode="audit").text.startswith("4:")


def test_always_is_never_answered_from_one_frame(ask):
    question, examine = "Is the car always visible?", seen((0, 30, "A car."))
    assert ask(question, examine, leads=[5]).status == "insufficient_evidence"
    assert ask(question, examine, leads=[5], mode="audit").text.startswith("No, only at 0:00-0:30")


@pytest.mark.parametrize(
    ("shown", "mode", "opening"),
    [
        ((20, 35), "audit", "Yes, for about 15 s"),
        ((20, 25), "audit", "No, for about 5 s at most"),
        ((0, 0), "audit", "No, it was not found"),
        ((20, 25), "standard", "Not found in what was inspected"),
    ],
)
def test_only_a_sweep_shows_that_a_thing_never_stays_long_enough(ask, shown, mode, opening):
    question = "Is the dog shown for at least ten seconds?"
    assert ask(question, seen((*shown, "A dog.")), mode=mode).text.startswith(opening)


def test_after_a_rejection_the_next_lead_is_tried(ask):
    def examine(time, look):
        return ("no", "A shadow.") if look.tool == "verify" and time < 10 else ("yes", "A dog.")

    answer = ask("Is there a dog?", examine, leads=[5, 20], mode="audit")
    assert (answer.verified, answer.citations[0].start) == (True, 20)


def test_the_last_turn_answers_from_what_there_is(ask):
    answer = ask("What colour is the car?", seen((0, 60, "Red.")), leads=[5], turns=2)
    assert (answer.status, answer.forced_by) == ("tentative", "turns")


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Does the guest promise a return?", "Yes. At 0:05"),
        ("Does the host promise a return?", "No. At 0:00"),
        ("Who said that the doors close at six?", "Host."),
    ],
)
def test_speech_is_answered_by_speaker_and_with_its_negation(ask, question, opening):
    lines = [
        "Host: We cannot guarantee a return.",
        "Guest: I guarantee a return.",
        "Host: The doors close at six.",
    ]
    answer = ask(question, lines=lines, mode="audit")
    assert answer.text.startswith(opening)
    assert answer.verified


def test_a_paraphrase_keeps_a_sweep_from_saying_never(ask):
    lines = ["Your return is certain."]
    answer = ask("Does the speaker promise a return?", lines=lines, mode="audit")
    assert answer.status == "insufficient_evidence"
