import pytest

from videoseek.choices import split_choices


@pytest.mark.parametrize(
    "question",
    [
        "Which?\n(A) red\n(B) plan B. or not",
        "Which?\r\nA. red\r\nB. plan B. or not",
        "Which?\na) red\nb) plan B. or not",
        "Which? (A) red, (B) plan B. or not",
        "Which? A) red B) plan B. or not",
    ],
)
def test_options_are_found_however_they_are_marked(question):
    assert split_choices(question) == ("Which?", {"A": "red", "B": "plan B. or not"})


@pytest.mark.parametrize("question", ["Is exhibit (A) shown?", "Who is J. B. Smith?", "A. B"])
def test_a_letter_in_a_question_is_no_option(question):
    assert split_choices(question) == (question, {})
