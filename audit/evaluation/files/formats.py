"""Five public benchmarks and our own format, told apart by their fields."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from pydantic import ValidationError

from audit.evaluation.files.rows import Row, read_rows, structured
from audit.evaluation.question import Question
from videoseek.choices import split_choices
from videoseek.drafting import checked_question, checked_text
from videoseek.errors import BadInputError, first_problem
from videoseek.evidence import Span
from videoseek.grading import letter_of
from videoseek.timecode import parse_time

_CLOCK = re.compile(r"\d+(?::\d+)+")


@dataclass(frozen=True)
class QuestionSet:
    name: str
    format: str
    questions: tuple[Question, ...]


def read_questions(path: Path) -> QuestionSet:
    rows = [_respelled(each) for row in read_rows(path) for each in _unnested(row)]
    if not rows:
        raise BadInputError(f"{path.name} holds no questions; give a file with at least one.")
    name, read = _format_of(rows[0], path)
    questions = []
    for number, row in enumerate(rows, 1):
        try:
            questions.append(read({"id": number} | row))
        except (BadInputError, KeyError, SyntaxError, TypeError, ValueError) as error:
            raise BadInputError(f"Question {number} of {path.name}: {_fault(error)}") from None
    _check_ids(questions, path)
    return QuestionSet(checked_text(path.name), name, tuple(questions))


def _lvbench(row: Row) -> Question:
    stem, *options = re.split(r"\n\s*\([A-Z]\) ?", _cell(row, "question"))
    times = [parse_time(time) for time in _CLOCK.findall(str(row.get("time_reference")))]
    # Spans come reversed or without length, and each time names a whole second.
    evidence = [Span(min(times), max(times) + 1)] if len(times) > 1 else []
    return _question(
        row, ("uid", "key", "question_type"), stem, options, _cell(row, "answer"), evidence=evidence
    )


def _video_mme(row: Row) -> Question:
    # The JSON edition names a video's file only in its address.
    video = row.get("videoid") or str(row.get("url") or "").partition("v=")[2] or row["video_id"]
    types = [row.get("task_type"), row.get("duration")]
    return _question(
        row | {"videoid": video, "types": types},
        ("question_id", "videoid", "types"),
        _cell(row, "question"),
        row["options"],
        _cell(row, "answer"),
    )


def _longvideobench(row: Row) -> Question:
    columns = [row[name] for name in row if re.fullmatch(r"option\d", name)]
    options = row.get("candidates") or [text for text in columns if text not in (None, "N/A")]
    place = int(float(_cell(row, "correct_choice")))
    return _question(
        row,
        ("id", "video_path", "question_category"),
        _cell(row, "question"),
        options,
        dict(enumerate(ascii_uppercase)).get(place, f"number {place}"),
        subtitles=row.get("subtitle_path"),
        subtitles_offset=row.get("starting_timestamp_for_subtitles") or 0,
    )


def _video_holmes(row: Row) -> Question:
    names = ("question_id", "video_id", "question_type")
    return _question(row, names, _cell(row, "question"), row["options"], _cell(row, "answer"))


def _cg_bench(row: Row) -> Question:
    return _question(
        row,
        ("qid", "video_uid", "sub_category"),
        _cell(row, "question"),
        row["choices"],
        _cell(row, "right_answer"),
        evidence=[sorted(map(float, pair)) for pair in structured(row.get("clue_intervals")) or ()],
    )


def _own(row: Row) -> Question:
    answer = row["answer"]
    if isinstance(answer, bool):
        answer = "yes" if answer else "no"
    return _question(
        row,
        ("id", "video", "type"),
        _cell(row, "question"),
        row.get("options"),
        None if answer is None else _cell({"answer": answer}, "answer"),
        evidence=_spans(structured(row.get("evidence"))),
        subtitles=row.get("subtitles") or None,
        was_right=row.get("was_right"),
        control=None if row.get("control") is None else _cell(row, "control"),
    )


_FORMATS: dict[str, tuple[set[str], Callable[[Row], Question]]] = {
    "LVBench": ({"key", "uid"}, _lvbench),
    "Video-MME": ({"question_id", "task_type"}, _video_mme),
    "LongVideoBench": ({"video_path", "question_category"}, _longvideobench),
    "Video-Holmes": ({"video_id", "question_id", "question_type"}, _video_holmes),
    "CG-Bench": ({"video_uid"}, _cg_bench),
    "VideoSeek": ({"video", "question"}, _own),
}


def _format_of(row: Row, path: Path) -> tuple[str, Callable[[Row], Question]]:
    for name, (fields, read) in _FORMATS.items():
        if fields <= row.keys():
            return name, read
    raise BadInputError(
        f"{path.name} is in no known format; give each row the fields video, question and answer, "
        f"or use the file of {', '.join(list(_FORMATS)[:-1])} as it is published."
    )


def _respelled(row: Row) -> Row:
    """Spreadsheets and converters change the case and spacing of names."""
    return {"_".join(name.casefold().split()): value for name, value in row.items()}


def _unnested(row: Row) -> Iterator[Row]:
    """Some files have a row for each video, with its questions inside."""
    inner = row.get("qa", row.get("questions"))
    if isinstance(inner, list) and all(isinstance(each, dict) for each in inner):
        yield from (row | each for each in inner)
    else:
        yield row


def _question(
    row: Row, names: tuple[str, str, str], text: str, options: Any, answer: str | None, **more: Any
) -> Question:
    """`names` are the fields that hold the id, the video and the types."""
    text = checked_question(_with_options(text, structured(options)) if options else text)
    if answer is not None and (choices := split_choices(text)[1]):
        if (letter := letter_of(answer, choices)) is None:
            raise BadInputError(f"The answer {answer!r} is none of its options; give a letter.")
        answer = letter
    types = structured(row.get(names[2]))
    types = types if isinstance(types, list) else [types]
    return Question(
        id=_cell(row, names[0]),
        video=_cell(row, names[1]),
        text=text,
        answer=answer,
        types=tuple(checked_text(str(each)) for each in types if each),
        **more,
    )


def _with_options(stem: str, options: Any) -> str:
    if isinstance(options, dict):
        options = [options[letter] for letter in sorted(options) if options[letter] is not None]
    if not isinstance(options, list) or not 2 <= len(options) <= len(ascii_uppercase):
        raise BadInputError('Its options are no list of 2 to 26; write them as ["red", "blue"].')
    texts = dict(zip(ascii_uppercase, (" ".join(str(o).split()) for o in options), strict=False))
    labels = {letter: re.match(rf"\(?{letter}[).:]\s*", text) for letter, text in texts.items()}
    if all(labels.values()):
        texts = {letter: texts[letter][label.end() :] for letter, label in labels.items() if label}
    # On one line, a list inside the question cannot be taken for its options.
    lines = [f"({letter}) {text or '-'}" for letter, text in texts.items()]
    return "\n".join([" ".join(stem.split()), *lines])


def _spans(given: Any) -> list[Span]:
    if not given:
        return []
    if isinstance(given, str):
        given = given.split(";")
    elif isinstance(given[0], int | float):
        given = [given]
    spans = []
    for each in given:
        times = re.split("[-\u2013]", each) if isinstance(each, str) else each
        seconds = [parse_time(str(time)) for time in times]
        if len(seconds) not in (1, 2) or seconds[-1] < seconds[0]:
            raise BadInputError(f"The evidence {each!r} is no span; give its start, then its end.")
        spans.append(Span(seconds[0], seconds[-1]))
    return spans


def _cell(row: Row, name: str) -> str:
    value = row.get(name)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, str | int | float) or not checked_text(str(value)):
        raise KeyError(name)
    return checked_text(str(value))


def _fault(error: Exception) -> str:
    match error:
        case BadInputError():
            return str(error)
        case KeyError():
            return f"its field {error} is missing or empty; give it one text or number."
        case ValidationError():
            return f"{first_problem(error)}; correct it."
    return f"a field is malformed ({error}); correct it."


def _check_ids(questions: list[Question], path: Path) -> None:
    counts = Counter(question.id for question in questions)
    for question in questions:
        if counts[question.id] > 1:
            raise BadInputError(f"{path.name} has the id {question.id!r} twice; make ids unique.")
        if question.control is not None and question.control not in counts:
            raise BadInputError(
                f"{path.name} has no question {question.control!r}, which {question.id!r} names "
                "as its control; add it."
            )
