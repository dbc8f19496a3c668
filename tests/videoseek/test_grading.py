import pytest

from videoseek.answers import Answer, Citation
from videoseek.evidence import Span
from videoseek.grading import hits, is_right, says

CHOICES = {"A": "A red car.", "B": "A blue van."}


@pytest.mark.parametrize(
    ("text", "expected", "verdict"),
    [
        ("The screen reads “Gate 27” (at 2:11)", "27", True),
        ("The screen reads “Gate 12” (at 2:27)", "27", False),
        ("The fee is 2.5%.", "5", False),
        ("The fee is 2.5%.", "2.5 percent", True),
        ("It takes 1,200kg.", "1200", True),
        ("Three times.", "3", True),
        ("At least 4: 3 at 0:10, 1 at 0:50.", "3", False),
        ("Two umbrellas.", "the umbrella", True),
        ("It is Bored.", "red", False),
        ("Returns are not guaranteed.", "guaranteed", False),
        ("Returns are not guaranteed.", "not guaranteed", True),
        ("Yes. It reads “not for sale”.", "yes", True),
        ("It reads “not for sale”.", "No", False),
        ("It was not found.", "no", True),
        ("No, it was not found.", "yes", False),
        ("A padlock (at 2:13-2:18)", "2:11-2:20", True),
        ("A padlock (at 0:05, and 2:13)", "2:11-2:20", False),
        ("At 0:05, Ann says: “We close at 18:30.”", "18:30", True),
        ("Anything.", "?", False),
    ],
)
def test_a_text_is_matched_by_what_it_gives(text, expected, verdict):
    assert says(text, expected) is verdict


@pytest.mark.parametrize("expected", ["B", "(b)", "a blue van", "B. A blue van."])
def test_a_choice_is_named_by_its_letter_or_its_text(expected):
    answer = Answer(status="supported", text="A red car passes a blue van.", choice="B")

    assert is_right(answer, expected, CHOICES)
    assert not is_right(answer.but(choice="A"), expected, CHOICES)
    assert not is_right(answer.but(choice=None), expected, CHOICES)


def test_giving_up_is_right_only_where_there_is_no_answer():
    gave_up = Answer(status="insufficient_evidence", text="Not found in 12 frames.")

    assert is_right(gave_up, None, {})
    assert not is_right(gave_up, "no", {})
    assert not is_right(gave_up, "12", {})
    assert not is_right(Answer(status="supported", text="It is red."), None, {})


def test_only_a_cited_frame_or_line_inside_the_span_hits():
    spans = [Span(40, 44)]
    around = Citation(kind="frame", start=30, end=50, quote="", times=(30, 50))

    assert not hits([around], spans)
    assert hits([around.but(times=(30, 41, 50))], spans)
    assert hits([Citation(kind="speech", start=38, end=41, quote="")], spans)
    assert not hits([Citation(kind="sweep", start=0, end=60, quote="")], spans)
