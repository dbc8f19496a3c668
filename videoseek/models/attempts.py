"""Model calls on the record: each attempt is reserved, noted, sent and settled.

Attempts go out in waves and are settled in the order they were noted, so that the record does
not depend on which reply came first.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial

from videoseek import budget
from videoseek.events import ModelCalled, ModelFailed, ModelReplied, Role, Step
from videoseek.journal import Journal
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Completion, Model, ModelError, Request
from videoseek.models.usage import Charge
from videoseek.world import World

Outcome = ModelReplied | ModelFailed

_FIRST_BACKOFF = 0.5
_LONGEST_BACKOFF = 30.0
_OUT_OF_TIME = "out_of_time"
_FAILS_EVERY_CALL = ("bad_key", "quota_spent", "model_not_found", "no_vision")


@dataclass(frozen=True)
class Job:
    step: Step
    role: Role
    profile: Profile
    request: Request
    accept: Callable[[Completion], object] | None = None
    """Raises `ModelError` for a reply that must not be used."""
    delay: float = 0
    failures: int = 0

    @property
    def key(self) -> Step:
        return self.step._replace(attempt=0)


@dataclass
class _Queue:
    waiting: deque[Job]
    outcomes: dict[Step, Outcome] = field(default_factory=dict)


def complete(journal: Journal, jobs: Sequence[Job], keep: Charge | None) -> list[Outcome | None]:
    """Each job's last attempt, or None where the budget had no room for it.

    `keep` is the room to leave for the final answer, and None for that answer itself.
    """
    queue = _Queue(deque(jobs))
    while wave := _admit(journal, queue, keep):
        for job, outcome in zip(wave, _settle(journal, wave, keep is None), strict=True):
            _follow_up(queue, job, outcome)
    return [queue.outcomes.get(job.key) for job in jobs]


def _admit(journal: Journal, queue: _Queue, keep: Charge | None) -> list[Job]:
    wave: list[Job] = []
    held = [keep] if keep else []
    while queue.waiting and len(wave) < queue.waiting[0].profile.max_parallel:
        job = queue.waiting[0]
        wanted = [*held, budget.reservation(job.profile, job.request)]
        if budget.limit_against(journal.trajectory, wanted, keep is None, job.delay) is None:
            wave.append(job)
            held = wanted
        elif wave:
            break  # Settling this wave may free enough.
        queue.waiting.popleft()
    return wave


def _settle(journal: Journal, wave: list[Job], is_last: bool) -> list[Outcome]:
    began = journal.trajectory.clock
    allowed = budget.seconds_allowed(journal.trajectory, is_last)
    unsent = [job for job in wave if _announce(journal, job)]
    results = {job.step: _send(journal.world, job, began, allowed) for job in unsent}

    def result(job: Job, _: World) -> Outcome:
        if job.step in results:
            return results[job.step].result()
        message = "The process stopped before the reply was recorded."
        return ModelFailed(
            step=job.step, began=began, latency=0, code="interrupted", message=message, passes=True
        )

    kinds: tuple[type[Outcome], ...] = (ModelReplied, ModelFailed)
    return [journal.perform(kinds, job.step, partial(result, job)) for job in wave]


def _announce(journal: Journal, job: Job) -> bool:
    """Note the attempt, and tell whether it is new."""
    is_new = not journal.is_recalling
    if is_new:
        for message in job.request.messages:
            journal.world.content.put(message.stored)
    journal.note(
        ModelCalled(
            step=job.step,
            role=job.role,
            profile=job.profile.name,
            messages=tuple(message.sha256 for message in job.request.messages),
            max_output_tokens=job.request.max_output_tokens,
            must_call=job.request.must_call,
            reserved=budget.reservation(job.profile, job.request),
        )
    )
    return is_new


def _send(world: World, job: Job, began: float, allowed: float) -> Future[Outcome]:
    future: Future[Outcome] = Future()
    model = world.connect(job.profile)

    def attempt() -> None:
        try:
            future.set_result(_attempt(model, job, began, allowed))
        except Exception as error:
            future.set_exception(error)

    if job.profile.is_hosted:
        # Not an executor, whose threads would keep a cancelled run's process waiting.
        threading.Thread(target=attempt, daemon=True).start()
    else:
        attempt()
    return future


def _attempt(model: Model, job: Job, clock: float, allowed: float) -> Outcome:
    time.sleep(job.delay)
    timeout = min(job.profile.timeout, allowed - job.delay)
    completion, started = None, time.perf_counter()
    try:
        model.prepare(job.request)
        started = time.perf_counter()
        completion = model.complete(job.request, timeout)
        if job.accept:
            job.accept(completion)
    except ModelError as error:
        reply, usage = completion or (error.reply, error.usage)
        hit_the_ceiling = error.code == "timeout" and timeout < job.profile.timeout
        return ModelFailed(
            step=job.step,
            began=clock + job.delay,
            latency=round(time.perf_counter() - started, 6),
            code=_OUT_OF_TIME if hit_the_ceiling else error.code,
            message=error.message,
            passes=error.passes,
            retry_after=error.retry_after,
            reply=reply,
            usage=usage,
            cost_usd=job.profile.cost(usage) if usage else None,
        )
    return ModelReplied(
        step=job.step,
        began=clock + job.delay,
        latency=round(time.perf_counter() - started, 6),
        reply=completion.reply,
        usage=completion.usage,
        cost_usd=job.profile.cost(completion.usage) if completion.usage else None,
    )


def _follow_up(queue: _Queue, job: Job, outcome: Outcome) -> None:
    if isinstance(outcome, ModelFailed) and outcome.code == _OUT_OF_TIME:
        queue.outcomes.pop(job.key, None)
        return
    queue.outcomes[job.key] = outcome
    if isinstance(outcome, ModelReplied):
        return
    # A crash is not the model's fault, so it uses up none of its tries.
    failures = job.failures + (outcome.code != "interrupted")
    if outcome.passes and failures < job.profile.max_attempts:
        backoff = min(_FIRST_BACKOFF * 4 ** (failures - 1), _LONGEST_BACKOFF) if failures else 0
        queue.waiting.appendleft(
            replace(
                job,
                step=job.step._replace(attempt=job.step.attempt + 1),
                delay=backoff if outcome.retry_after is None else outcome.retry_after,
                failures=failures,
            )
        )
    elif outcome.code in _FAILS_EVERY_CALL:
        for doomed in [other for other in queue.waiting if other.profile == job.profile]:
            queue.waiting.remove(doomed)
            queue.outcomes[doomed.key] = outcome
