import pytest

from videoseek.models.local.query import parse


@pytest.mark.parametrize(
    ("question", "form", "source"),
    [
        ("What colour is the first car?", "what", "appearance"),
        ("How many people are visible?", "count", "appearance"),
        ("When does the truck arrive?", "when", "appearance"),
        ("Who said that the meeting is over?", "who", "speech"),
        ("Does the presenter promise a return?", "whether", "speech"),
        ("What does the sign say?", "what", "text"),
        ("Does a notice about a fee ever appear?", "whether", "text"),
        ("Does the speaker say the word refund?", "whether", "speech"),
        ("Is a risk warning shown?", "whether", "text"),
        ("How long is the risk warning shown?", "when", "text"),
        ("How long is the truck visible?", "when", "appearance"),
        ("How long does the offer on the screen last?", "what", "text"),
        ("a red car", "whether", "appearance"),
    ],
)
def test_a_question_tells_its_form_and_its_one_source(question, form, source):
    assert (parse(question).form, parse(question).sources) == (form, (source,))


@pytest.mark.parametrize(
    ("question", "plain"),
    [
        ("On how many occasions is the van shown?", "How many times is the van shown?"),
        ("Count the occurrences of the van.", "How many times does the van appear?"),
        ("Count how many vans pass.", "How many vans pass."),
        ("Which presenter brings up the delay?", "Who brings up the delay?"),
        ("The van at the gate is what colour?", "What colour is the van at the gate?"),
    ],
)
def test_other_wordings_ask_what_the_plain_one_does(question, plain):
    assert parse(question).text.casefold() == plain.casefold()
    assert parse(question).subject == parse(plain).subject


@pytest.mark.parametrize(
    "question", ["What brand is the car?", "How old is the man?", "How long is the ladder?"]
)
def test_the_picture_is_not_asked_what_it_cannot_tell(question):
    assert "appearance" not in parse(question).sources


@pytest.mark.parametrize(
    ("question", "thing", "item", "lacks_item"),
    [
        ("Is there a dog in the video?", "dog", "", False),
        ("How many buses pass?", "bus", "", False),
        ("Is the car red?", "red car", "", False),
        ("Does anyone wear a helmet?", "person", "helmet", False),
        ("Is a worker not wearing a vest?", "worker", "vest", True),
        ("What colour is the man's shirt?", "man", "shirt", False),
    ],
)
def test_the_thing_to_find_is_taken_from_the_question(question, thing, item, lacks_item):
    subject = parse(question).subject
    assert (subject.thing, subject.item, subject.lacks_item) == (thing, item, lacks_item)


@pytest.mark.parametrize(
    ("question", "topic"),
    [
        ("Who said something about the delay?", "the delay"),
        ("Are fees ever mentioned in the video?", "fees"),
        ("Is the warning never shown?", "the warning"),
        ("Is a return promised?", ""),
        ("What fee is mentioned?", ""),
    ],
)
def test_a_topic_is_taken_only_where_any_words_about_it_will_do(question, topic):
    assert parse(question).topic == topic


@pytest.mark.parametrize("question", ["What are they talking about?", "What does she discuss?"])
def test_asking_what_the_talk_is_about_asks_for_a_summary(question):
    assert parse(question).form == "summary"


@pytest.mark.parametrize("question", ["Does anyone apologise?", "Does anyone suggest a loan?"])
def test_what_people_may_do_with_words_is_sought_in_speech(question):
    assert "speech" in parse(question).sources


def test_an_option_is_chosen_only_where_it_alone_fits():
    query = parse("Which car? (A) a red car (B) a grey car")
    assert [query.option_in(note) for note in ("Gray.", "A car.", "Red, grey.")] == [
        "B",
        None,
        None,
    ]
