"""Asking a question: the request is checked and pinned as the first event of a new run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from django.db import transaction

from audit.accounts.callers import Caller
from audit.identifiers import new_id
from audit.ledger import log, streams
from audit.ledger.format import Body, Head
from audit.runs import catalogue, leases, projection
from audit.runs.admission import admit
from audit.runs.doorbell import ring
from audit.runs.lookup import check_not_erased
from audit.runs.models import Run, Video
from videoseek import drafting
from videoseek.events import RunRequested
from videoseek.evidence import Look
from videoseek.models.cast import Cast
from videoseek.models.casting import ModelChoice, cast_for
from videoseek.modes import DEFAULT_MODE, Mode
from videoseek.prompts import current_prompts
from videoseek.spec import Purpose, RunSpec, VideoFacts
from videoseek.speech import Speech


@dataclass(frozen=True)
class Terms:
    """How a question is to be answered. Making them checks the names in them."""

    mode: Mode
    cast: Cast

    @classmethod
    def of(
        cls,
        mode: str = DEFAULT_MODE,
        models: ModelChoice | None = None,
        limits: Mapping[str, float] | None = None,
    ) -> Terms:
        cast = cast_for(models or ModelChoice(), catalogue.profiles())
        return cls(drafting.lowered(catalogue.mode_named(mode), cast, limits or {}), cast)


def ask(
    caller: Caller,
    video: Video,
    question: str,
    *,
    terms: Terms,
    speech: Speech | None = None,
    start: float | None = None,
    end: float | None = None,
    purpose: Purpose = "question",
    given: Look | None = None,
) -> Run:
    """Queue a run. `speech` replaces the video's own subtitles; `given` is observed first."""
    check_not_erased(video)
    facts = VideoFacts.model_validate(video.facts)
    span = drafting.span_within(facts.duration, start, end)
    spec = RunSpec(
        question=drafting.checked_question(question),
        video=facts,
        speech=speech or (Speech.model_validate(video.speech) if video.speech else None),
        span=span,
        mode=terms.mode.for_length(span.length),
        cast=terms.cast,
        prompts=current_prompts(),
        tools=drafting.tool_schemas(terms.mode),
        project=caller.project.id,
        actor=caller.actor,
        purpose=purpose,
        given=(given,) if given else None,
    )
    frames = [still.sha256 for still in given.stills] if given else []
    return open_run(caller, spec, source=video, content=frames)


@transaction.atomic
def open_run(
    caller: Caller,
    spec: RunSpec,
    *,
    source: Run | Video,
    content: Sequence[str] = (),
    given: Sequence[Body] = (),
) -> Run:
    """`given` follows the request, as a fork's inherited turns do."""
    log.lock()  # Erasure takes it too, so that no run is opened on what is being erased.
    check_not_erased(source)
    spec = admit(caller, spec)
    drafting.check_given_frames(spec)
    run_id = new_id()
    named = list(dict.fromkeys([*content, *([spec.speech.sha256] if spec.speech else [])]))
    head = Head(f"run/{run_id}")
    for body in [caller.body(RunRequested(spec=spec), named), *given]:
        head = streams.append(head, body).head
    run = projection.refresh_run(run_id)
    if caller.attends:
        # The lease keeps the sweeper from failing it before its terminal takes it up.
        Run.objects.filter(id=run_id).update(attended=True, lease_until=leases.lease_end())
    else:
        transaction.on_commit(partial(ring, run.lane), robust=True)
    return run
