"""Putting a set of questions through ordinary runs. What was answered before is not asked again."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from threading import Event
from typing import Any

from django.db import connection

from audit.accounts.callers import Caller
from audit.diagnosis.diagnosing import diagnose
from audit.errors import ConflictError
from audit.evaluation import baseline
from audit.evaluation.files.formats import QuestionSet
from audit.evaluation.files.library import Library
from audit.evaluation.files.subtitles import read_cues
from audit.evaluation.models import Evaluation, Trial
from audit.evaluation.question import Question
from audit.evaluation.scoring import Score, score
from audit.evaluation.variants import Variant
from audit.runs.asking import ask
from audit.runs.content import VideoContent
from audit.runs.ending import cancel
from audit.runs.events import Truth
from audit.runs.execution import execute
from audit.runs.models import Run, Video
from audit.runs.record import Record
from audit.runs.videos import add_video_file, store_subtitles
from audit.runs.writer import SupersededError
from videoseek.content import canonical, digest
from videoseek.errors import BadInputError
from videoseek.progress import Progress, silent
from videoseek.prompts import current_prompts
from videoseek.spec import VideoFacts
from videoseek.speech import Speech

MOST_FAILURES_IN_A_ROW = 10

Watch = Callable[[Trial, str], None]
"""Told of each new trial, and of the cause if it failed."""


def open_evaluation(caller: Caller, questions: QuestionSet, *, fresh: bool = False) -> Evaluation:
    """The latest evaluation of these very questions, unless there is none or it is to be new."""
    sha256 = digest(canonical([each.model_dump(mode="json") for each in questions.questions]))
    earlier = Evaluation.objects.filter(project=caller.project, sha256=sha256)
    return (None if fresh else earlier.order_by("created_at").last()) or Evaluation.objects.create(
        project=caller.project,
        name=questions.name,
        format=questions.format,
        questions=len(questions.questions),
        sha256=sha256,
    )


def evaluate(
    caller: Caller,
    evaluation: Evaluation,
    questions: Sequence[Question],
    *,
    library: Library,
    variants: Sequence[Variant],
    jobs: int = 1,
    progress: Progress = silent,
    watch: Watch = lambda trial, cause: None,
) -> bool:
    """False if it stopped early, because run after run failed."""
    trials = _Trials(caller, evaluation, library, progress, watch)
    running: dict[Future[None], _Begun] = {}
    stopped = Event()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for begun in trials.begin(questions, variants):
                running[pool.submit(_execute, begun.run, progress, stopped)] = begun
                while len(running) >= jobs:
                    trials.end_some(running)
                if trials.failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                    break
            while running:
                trials.end_some(running)
        finally:
            for begun in running.values():
                with suppress(ConflictError):
                    cancel(caller, begun.run)
            stopped.set()
    return trials.failures_in_a_row < MOST_FAILURES_IN_A_ROW


def _execute(run: Run, progress: Progress, stopped: Event) -> None:
    def unless_stopped(task: str, done: float, total: float) -> None:
        # A cancelled run notices at its next event, which indexing puts off for minutes.
        if stopped.is_set():
            raise SupersededError
        progress(task, done, total)

    try:
        execute(run, progress=unless_stopped)
    finally:
        connection.close()


@dataclass(frozen=True)
class _Begun:
    question: Question
    variant: Variant
    inputs: str
    run: Run


@dataclass
class _Trials:
    caller: Caller
    evaluation: Evaluation
    library: Library
    progress: Progress
    watch: Watch
    failures_in_a_row: int = 0

    def begin(self, questions: Sequence[Question], variants: Sequence[Variant]) -> Iterator[_Begun]:
        """A video at a time, and each run only when there is room to execute it."""
        in_order = sorted(questions, key=lambda question: question.video)
        for path, about_it in groupby(in_order, self.library.video):
            if path:
                yield from self._begin_on(path, [(q, v) for q in about_it for v in variants])

    def end_some(self, running: dict[Future[None], _Begun]) -> None:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            future.result()
            begun = running.pop(future)
            record = Record.of(begun.run)
            scored = score(begun.question, record)
            # A broken video says nothing about the questions on other videos.
            is_outage = scored.error_code not in ("", "video_unreadable")
            self.failures_in_a_row = self.failures_in_a_row + 1 if is_outage else 0
            cause = getattr(record.trajectory.ending, "message", "")
            self._keep(begun.question, begun.variant, scored, cause, begun.inputs, begun.run)
            if not (scored.right or scored.error_code):
                self._diagnose(begun.run, begun.question)

    def _diagnose(self, run: Run, question: Question) -> None:
        # A public set may give a span that lies outside its video.
        with suppress(BadInputError):
            truth = Truth(expected=question.answer, evidence=question.evidence)
            diagnose(self.caller, run, truth, is_wrong=True)

    def _begin_on(self, path: Path, pairs: list[tuple[Question, Variant]]) -> Iterator[_Begun]:
        added = cache(partial(add_video_file, self.caller, path, progress=self.progress))
        uniform_look = cache(baseline.uniform_look)
        for question, variant in pairs:
            try:
                video = added()
                speech = self._speech(question, variant, video)
                inputs = _inputs(variant, video, speech)
                done = Trial.objects.filter(**self._key(question, variant), error_code="")
                if done.filter(inputs=inputs).exists():
                    continue
                given = None
                if count := variant.uniform_frames:
                    given = baseline.asking(uniform_look(video, count), question.text)
                run = ask(
                    self.caller,
                    video,
                    question.text,
                    terms=variant.terms,
                    speech=speech,
                    purpose="eval",
                    given=given,
                )
            except BadInputError as error:
                self._keep(question, variant, Score(error_code="bad_input"), str(error))
            else:
                yield _Begun(question, variant, inputs, run)

    def _speech(self, question: Question, variant: Variant, video: Video) -> Speech | None:
        store = VideoContent(video.id)
        if not variant.has_subtitles:
            # An empty list, unlike none, keeps out the file's own track and transcription too.
            return Speech.store(store, [], "file")
        if path := self.library.subtitles(question):
            duration = VideoFacts.model_validate(video.facts).duration
            cues = read_cues(path, question.subtitles_offset, duration)
            return store_subtitles(store, path, cues)
        if question.subtitles:
            raise BadInputError(
                f"The subtitles {question.subtitles} were not found; name their folder with "
                "--subtitles, or use the variant no-subtitles."
            )
        return None

    def _keep(
        self,
        question: Question,
        variant: Variant,
        scored: Score,
        cause: str,
        inputs: str = "",
        run: Run | None = None,
    ) -> None:
        values = scored.model_dump() | {
            "inputs": inputs,
            "run": run,
            "types": question.types,
            "control": question.control or "",
            "was_right": question.was_right,
        }
        trial, _ = Trial.objects.update_or_create(**self._key(question, variant), defaults=values)
        self.watch(trial, cause)

    def _key(self, question: Question, variant: Variant) -> dict[str, Any]:
        return {
            "evaluation": self.evaluation,
            "question": question.id,
            "mode": variant.mode,
            "model": variant.model,
            "variant": variant.name,
        }


def _inputs(variant: Variant, video: Video, speech: Speech | None) -> str:
    mode, cast = variant.terms.mode, variant.terms.cast
    # Neither a price nor another profile's arrival changes an answer, and asking again costs.
    models = {name: [each.model, each.base_url] for name, each in cast.profiles.items()}
    shaping = [mode.model_dump(mode="json"), models, current_prompts(), video.sha256]
    return digest(canonical([*shaping, speech.sha256 if speech else None]))
