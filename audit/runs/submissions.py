"""Starting runs so that a request may be repeated safely."""

import hmac
from collections.abc import Callable, Sequence

from django.db import transaction

from audit.accounts.callers import Caller
from audit.errors import ConflictError
from audit.ledger import log
from audit.runs.admission import admitted_terms
from audit.runs.asking import Terms, ask
from audit.runs.models import Run, Submission, Video
from videoseek.content import digest
from videoseek.spec import Purpose


@transaction.atomic
def ask_all(
    caller: Caller,
    video: Video,
    questions: Sequence[str],
    *,
    terms: Terms,
    start: float | None = None,
    end: float | None = None,
    purpose: Purpose = "question",
) -> list[Run]:
    """All of them or none. They share what is left of a budget evenly."""
    log.lock()
    cast, mode = admitted_terms(caller, terms.cast, terms.mode, runs=len(questions))
    shared = Terms(mode, cast)
    return [
        ask(caller, video, question, terms=shared, start=start, end=end, purpose=purpose)
        for question in questions
    ]


@transaction.atomic
def once(
    caller: Caller, key: str | None, request: str, start: Callable[[], list[Run]]
) -> list[Run]:
    """The runs that an earlier request with this key started, or else those of `start`."""
    if not key:
        return start()
    log.lock()
    secret = f"{caller.project.id} {caller.actor} {key}".encode(errors="replace")
    # Keyed, so that the stored hash cannot confirm a guess at an erased question.
    signature = hmac.digest(secret, request.encode(errors="replace"), "sha256").hex()
    earlier = Submission.objects.filter(key=digest(secret)).first()
    if earlier is None:
        runs = start()
        Submission.objects.create(key=digest(secret), request=signature, runs=[r.id for r in runs])
        return runs
    if earlier.request != signature:
        raise ConflictError("That Idempotency-Key was used for another request; send a new one.")
    found = Run.objects.in_bulk(earlier.runs)
    return [found[run_id] for run_id in earlier.runs]
