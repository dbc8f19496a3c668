"""New runs from an old one, which never changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from audit.accounts.callers import Caller
from audit.accounts.models import Role
from audit.runs import catalogue
from audit.runs.asking import open_run
from audit.runs.models import Run, State
from audit.runs.record import Record
from videoseek import drafting
from videoseek.errors import BadInputError
from videoseek.events import Event, HintGiven, ObservationCorrected, RunRequested
from videoseek.evidence import Found, Leads, Look, Span
from videoseek.frozen import Frozen
from videoseek.inheritance import inheritance
from videoseek.models.casting import ModelChoice, cast_for
from videoseek.prompts import current_prompts
from videoseek.spec import LOOP_VERSION, Origin, Purpose, RunSpec
from videoseek.trajectory import Trajectory


@dataclass(frozen=True)
class Changes:
    """What is not named stays as the first run had it."""

    mode: str | None = None
    models: ModelChoice = field(default_factory=ModelChoice)
    limits: Mapping[str, float] = field(default_factory=dict)
    purpose: Purpose | None = None
    only_answer: bool = False
    """Takes every other tool away."""


class Correction(Frozen):
    call: str
    """The call whose observation is wrong, such as "2.1"."""
    note: str
    found: Found = "yes"
    span: Span | None = None
    """Which of its frames; all of them by default."""


def fork(
    caller: Caller,
    run: Run,
    *,
    after_turn: int | None = None,
    changes: Changes | None = None,
    hint: str | None = None,
    correction: Correction | None = None,
) -> Run:
    """Queue a run that inherits the first turns of another, at no cost, and goes on from there."""
    caller.require(Role.OPERATOR)
    record = Record.of(run)
    record.check_loop_version()
    inherited = inheritance(record.steps, record.trajectory, after_turn)
    events = [event.but(inherited=True) for event in inherited.values()]
    so_far = Trajectory.of([RunRequested(spec=record.trajectory.spec), *events], record.content)
    added: list[Event] = []
    if correction:
        added.append(_corrected(so_far, correction, caller.actor))
    if hint is not None:
        added.append(HintGiven(text=drafting.checked_note(hint, "hint"), actor=caller.actor))

    origin = Origin(
        kind="fork",
        run=run.id,
        after_turn=so_far.turn.number,
        continues=run.state == State.FAILED and after_turn is None and not added,
    )
    spec = respecified(caller, record, changes or Changes(), origin)
    given = [
        record.bodies[sequence - 1]._replace(event=event.model_dump(mode="json"))
        for sequence, event in zip(inherited, events, strict=True)
    ]
    return open_run(
        caller,
        spec,
        source=run,
        content=record.bodies[0].content,
        given=[*given, *map(caller.body, added)],
    )


def rerun(
    caller: Caller, run: Run, *, changes: Changes | None = None, same_evidence: bool = False
) -> Run:
    """Queue the same request anew; with `same_evidence`, over the frames that the first saw."""
    caller.require(Role.OPERATOR)
    record = Record.of(run)
    changes = replace(changes or Changes(), only_answer=same_evidence)
    spec = respecified(caller, record, changes, Origin(kind="rerun", run=run.id))
    spec = spec.but(prompts=current_prompts(), loop_version=LOOP_VERSION)
    if same_evidence:
        calls = [call for call in record.trajectory.calls.values() if not call.refusal]
        given = [c.evidence for c in calls if c.evidence and not isinstance(c.evidence, Leads)]
        spec = spec.but(
            given=tuple(given),
            speech=record.trajectory.speech,
        )
    looks = [evidence for evidence in spec.given or () if isinstance(evidence, Look)]
    frames = [still.sha256 for look in looks for still in look.stills]
    spec = spec.but(tools=drafting.tool_schemas(spec.mode))
    return open_run(caller, spec, source=run, content=list(dict.fromkeys(frames)))


def respecified(caller: Caller, record: Record, changes: Changes, origin: Origin) -> RunSpec:
    spec = record.trajectory.spec
    # Profiles are read anew, so that one mended since is used mended, and one removed is not used.
    cast = cast_for(changes.models.in_place_of(spec.cast), catalogue.profiles())
    if changes.mode:
        mode = catalogue.mode_named(changes.mode).for_length(spec.span.length)
        spec = spec.but(mode=mode, tools=drafting.tool_schemas(mode))
    if changes.only_answer:
        mode = spec.mode.but(tools=(), once=())
        spec = spec.but(mode=mode, tools=drafting.tool_schemas(mode))
    # A ceiling that the first run lowered may go up again, as far as its mode allows.
    offered = catalogue.modes().get(spec.mode.name, spec.mode).ceilings
    room = {n: max(getattr(offered, n), getattr(spec.mode.ceilings, n)) for n in changes.limits}
    mode = spec.mode.but(ceilings=spec.mode.ceilings.but(**room))
    return spec.but(
        mode=drafting.lowered(mode, cast, changes.limits),
        cast=cast,
        actor=caller.actor,
        purpose=changes.purpose or spec.purpose,
        origin=origin,
    )


def _corrected(so_far: Trajectory, correction: Correction, actor: str) -> ObservationCorrected:
    observed = {call.id: call for call in so_far.calls.values() if call.observation}
    call = observed.get(correction.call)
    if call is None or call.look is None:
        known = ", ".join(observed) or "a later turn's"
        raise BadInputError(
            f"The fork inherits no observation {correction.call!r}; correct one of {known}."
        )
    span = correction.span or call.look.span
    if not any(seen.still.shows(span) for seen in call.sightings):
        raise BadInputError(f"Observation {call.id} has no frame in that span; widen the span.")
    note = drafting.checked_note(correction.note, "correction")
    return ObservationCorrected(
        call=call.id, span=span, found=correction.found, note=note, actor=actor
    )
