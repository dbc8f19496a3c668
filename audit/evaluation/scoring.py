"""A run that has ended, held against its question's truth."""

from audit.evaluation.baseline import readings_of_frames
from audit.evaluation.question import Question
from audit.runs.record import Record
from audit.runs.summary import summarise
from videoseek.answers import Answer
from videoseek.frozen import Frozen
from videoseek.grading import asserts_something, hits, is_right
from videoseek.trajectory import Trajectory


class Score(Frozen):
    """With an `error_code` there is no answer to grade."""

    error_code: str = ""
    status: str = ""
    right: bool = False
    hit: bool | None = None
    false_support: bool | None = None
    frames: int = 0
    tokens: int = 0
    cost_usd: float | None = None
    seconds: float = 0


def score(question: Question, record: Record) -> Score:
    run = summarise(record)
    spent = Score(
        frames=run.coverage.frames,
        tokens=run.usage.input_tokens + run.usage.output_tokens,
        cost_usd=run.usage.cost_usd,
        seconds=run.usage.seconds,
    )
    scores = [_graded(question, answer, spent) for answer in _answers(record.trajectory)]
    failure = spent.but(error_code=run.error.code if run.error else run.state)
    return max(scores, key=lambda each: (each.right, bool(each.hit)), default=failure)


def _answers(trajectory: Trajectory) -> list[Answer]:
    answer, spec = trajectory.answer, trajectory.spec
    if answer is None:
        return []
    if spec.given and not spec.cast.planners()[0].is_hosted:
        readings = readings_of_frames(trajectory)
        return [answer, *readings] if answer.claims or not readings else readings
    return [answer]


def _graded(question: Question, answer: Answer, spent: Score) -> Score:
    right = is_right(answer, question.answer, question.choices)
    is_false = answer.status == "supported" and asserts_something(answer) and not right
    return spent.but(
        status=answer.status,
        right=right,
        hit=hits(answer.citations, question.evidence) if question.evidence else None,
        false_support=is_false if question.is_about_nothing else None,
    )
