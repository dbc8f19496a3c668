"""Each cause, said in a way that an operator can act on."""

from audit.diagnosis.case import Case, Pointer, Seen
from audit.runs.events import Finding
from audit.runs.narration import counted
from videoseek.media.cues import Cue
from videoseek.timecode import format_span, format_time


def reasoning(case: Case, held: Seen | Cue) -> Finding:
    if isinstance(held, Seen):
        source = f"The {held.call.tool} at {format_time(held.sighting.still.time)}"
        said, events = held.sighting.note or held.sighting.found, case.events_of(held.call)
    else:
        source = f"The speech at {format_time(held.start)}"
        said, events = held.text, (case.record.outcome_events[None],)
    return Finding(
        cause="reasoning",
        turn=case.answer_turn,
        events=events + case.events_of(*case.trajectory.turn.calls),
        why=f"{source} gave {_in_quotes(said)}, and the answer is still wrong.",
        remedy=f"Fork after turn {case.answer_turn - 1} with a stronger planner.",
    )


def observation(case: Case, seen: Seen) -> Finding:
    call, sighting = seen
    fault = "misstated" if sighting.found == "yes" else "missed"
    small = "" if call.tool in ("focus", "sweep") else " in a small frame"
    return Finding(
        cause="observation",
        turn=call.called.step.turn,
        events=case.events_of(call),
        call=call.id,
        why=(
            f"{sighting.observer} had the frame at {format_time(sighting.still.time)} and {fault} "
            f"the fact{small}: {_in_quotes(sighting.note or sighting.found)}."
        ),
        remedy=f"Rerun on the same evidence with a stronger observer for {call.tool}.",
    )


def premature_stopping(case: Case, lead: Pointer | None) -> Finding:
    answered = f"the run answered with {counted(case.turns_left, 'turn')} left"
    if lead:
        why = (
            f"The {lead.call.tool} at {format_span(*lead.span)} mentioned "
            f"{_in_quotes(lead.words)}, and {answered} without looking."
        )
    else:
        extent = f"never having looked at {case.place}" if case.close_looks else "and no close look"
        why = f"{answered.capitalize()}, {extent}."
    return Finding(
        cause="premature_stopping",
        turn=case.answer_turn,
        events=case.events_of(*([lead.call] if lead else []), *case.trajectory.turn.calls),
        why=why,
        remedy=f"Fork after turn {case.answer_turn - 1}, with a hint to keep looking.",
    )


def localization(case: Case) -> Finding:
    astray = next(iter(case.stray_looks() + case.close_looks), None)
    places = [format_span(*call.look.span) for call in case.close_looks if call.look]
    elsewhere = f"It looked closely at {', '.join(places[:4])}" if places else "It looked widely"
    more = f" and {len(places) - 4} more places" if len(places) > 4 else ""
    ran_out = ", until a limit forced the answer" if case.was_forced else ""
    missed = ", ".join(format_span(*span) for span in case.uninspected)
    turn = astray.called.step.turn if astray else case.answer_turn
    return Finding(
        cause="localization",
        turn=turn,
        events=case.events_of(*(case.close_looks or case.trajectory.turn.calls)),
        why=f"The run never inspected {missed}. {elsewhere}{more}{ran_out}.",
        remedy=f"Fork after turn {max(turn - 1, 0)} with a hint at {missed}.",
    )


def _in_quotes(words: str) -> str:
    return f"\u201c{words.removesuffix('.')}\u201d"
