"""What a question file holds, and which of its videos are at hand."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Self

from audit.evaluation.files.formats import QuestionSet
from audit.evaluation.files.library import Library
from audit.evaluation.question import Question
from videoseek.frozen import Frozen


class Census(Frozen):
    format: str
    questions: int
    videos: int
    missing_videos: tuple[str, ...]
    skipped: int
    """Questions about the missing videos."""
    with_options: int
    with_evidence: int
    with_subtitles: int
    """Questions for which a subtitle file was found."""
    types: dict[str, int]

    @classmethod
    def of(cls, read: QuestionSet, library: Library) -> Self:
        questions = read.questions
        missing = [question.video for question in questions if not library.video(question)]
        return cls(
            format=read.format,
            questions=len(questions),
            videos=len({question.video for question in questions}),
            missing_videos=tuple(sorted(set(missing))),
            skipped=len(missing),
            with_options=sum(bool(question.choices) for question in questions),
            with_evidence=sum(bool(question.evidence) for question in questions),
            with_subtitles=sum(bool(library.subtitles(question)) for question in questions),
            types=dict(sorted(Counter(name for q in questions for name in q.types).items())),
        )


def sample(questions: Sequence[Question], count: int) -> list[Question]:
    """The same ones each time, with their controls. A larger sample holds every smaller one."""
    drawn = Random(0).sample(questions, len(questions))[:count]
    ids = {name for question in drawn for name in (question.id, question.control)}
    return [question for question in questions if question.id in ids]
