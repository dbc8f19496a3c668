"""Each event in a line for people. Terminals, pages and the report all use these words."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from pydantic import ValidationError

from audit.runs.summary import RunSummary, UsageSummary
from videoseek import events as e
from videoseek.coverage import Coverage
from videoseek.evidence import Evidence, Leads, Look, Observation
from videoseek.timecode import format_span, format_time
from videoseek.tools import TOOLS

_LEADS_TOLD = 3


def tell(event: e.Event) -> Iterator[str]:
    """Nothing for the bookkeeping between steps."""
    match event:
        case e.SpeechTranscribed(failure=str()):
            yield f"What is said is unknown, since it was not transcribed. {event.failure}"
        case e.SpeechTranscribed():
            lines = event.speech.cues if event.speech else 0
            yield f"{event.transcriber} transcribed {counted(lines, 'line')} of speech."
            if event.unclear:
                where = ", ".join(format_span(*span) for span in event.unclear)
                yield f"What is said at {where}, if anything, could not be made out."
        case e.ModelReplied(reply=reply) if event.step.call == 0:
            if reply.reasoning_summary:
                yield f"Provider's reasoning summary: {reply.reasoning_summary}"
            if reply.text:
                yield reply.text
        case e.ModelFailed():
            yield f"A model call failed ({event.code}): {event.message}"
        case e.ToolCalled():
            if event.thought:
                yield event.thought
            yield call_line(event)
        case e.ToolRefused():
            yield f"Refused: {event.reason}"
        case e.EvidenceGathered():
            yield from evidence_lines(event.evidence)
        case e.Observed():
            yield from observation_lines(event.observation)
        case e.ClaimChecked():
            yield f"Verifier says {event.observation.found}: {event.claim}"
        case e.HintGiven():
            yield f"Hint from {event.actor}: {event.text}"
        case e.ObservationCorrected():
            span = format_span(*event.span)
            yield f"{event.actor} corrected {event.call} at {span}: {event.note}"


def tell_in_full(event: e.Event) -> Iterator[str]:
    """With the bookkeeping, and what was made of each frame."""
    if isinstance(event, e.ModelCalled):
        yield f"{event.profile} is called as {event.role}."
    if isinstance(event, e.FramesStamped):
        yield f"{counted(sum(len(sheet.labels) for sheet in event.sheets), 'frame')} labelled."
    if isinstance(event, e.Observed | e.ClaimChecked):
        sightings = groupby(event.observation.sightings, lambda seen: (seen.found, seen.note))
        for (found, note), alike in sightings:
            times = ", ".join(format_time(seen.still.time) for seen in alike)
            yield f"{times}: {found}. {note}"
        yield from filter(None, [event.observation.summary])
    if not isinstance(event, e.Observed):
        yield from tell(event)
    if isinstance(event, e.ModelReplied | e.ModelFailed):
        used = event.usage
        tokens = f"{used.input_tokens:,} tokens in, {used.output_tokens:,} out" if used else ""
        yield f"{tokens or 'No usage reported'}; {event.latency:.2f} s."


def call_line(called: e.ToolCalled) -> str:
    arguments = {}
    with suppress(KeyError, ValidationError):
        arguments = TOOLS[called.tool].model_validate_json(called.arguments).model_dump()
    words = [called.tool]
    if None not in (arguments.get("start"), arguments.get("end")):
        words.append(format_span(max(arguments["start"], 0), max(arguments["end"], 0)))
    if arguments.get("of") == "speech":
        words.append("speech")
    if "query" in arguments:
        words.append(f"\u201c{arguments['query']}\u201d")
    return " ".join(words)


def evidence_lines(evidence: Evidence) -> Iterator[str]:
    if isinstance(evidence, Leads):
        best = [f"{format_time(lead.time)} ({lead.source})" for lead in evidence.leads]
        yield ": ".join(filter(None, [counted(len(best), "lead"), ", ".join(best[:_LEADS_TOLD])]))
        yield from evidence.notes
        return
    if not isinstance(evidence, Look):
        yield f"Read {counted(len(evidence.cues), 'subtitle line')}."
    for span in evidence.left_out:
        yield f"No budget was left for {format_span(*span)}."


def observation_lines(observation: Observation) -> Iterator[str]:
    found = [seen for seen in observation.sightings if seen.found == "yes"]
    observers = ", ".join(dict.fromkeys(seen.observer for seen in observation.sightings))
    fallback = " (a fallback)" if observation.degraded else ""
    frames = counted(len(observation.sightings), "frame")
    yield f"{observers}{fallback} saw {frames}, and found it in {len(found)}."
    if found:
        yield f"{format_time(found[0].still.time)}: {found[0].note}"
    if observation.summary:
        yield observation.summary
    if observation.unseen:
        yield f"{counted(len(observation.unseen), 'frame')} reached no model."


def coverage_line(coverage: Coverage) -> str:
    parts = [
        f"{counted(coverage.frames, 'frame')} seen in {format_span(*coverage.span)}",
        f"longest stretch not looked at: {coverage.longest_gap:,.0f} s",
    ]
    if coverage.frames_indexed:
        parts.append(f"{counted(coverage.frames_indexed, 'frame')} indexed for search")
    if coverage.swept:
        parts.append("swept " + ", ".join(format_span(*span) for span in coverage.swept))
    return "; ".join(parts)


def usage_line(usage: UsageSummary) -> str:
    parts = [
        counted(usage.model_calls, "model call"),
        f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out",
        dollars(usage.cost_usd),
        f"{usage.seconds:.1f} s",
    ]
    if usage.calls_without_usage:
        parts.insert(2, f"no usage reported for {counted(usage.calls_without_usage, 'call')}")
    return "; ".join(parts)


def dollars(cost: float | None) -> str:
    if cost is None:
        return "cost unknown"
    return f"${cost:.4f}" if 0 < cost < 1 else f"${cost:,.2f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def outcome_facts(run: RunSummary) -> dict[str, str]:
    """What two runs are compared by."""
    answer, usage = run.answer, run.usage
    return {
        "Answer": answer.text if answer else run.error.message if run.error else "",
        "Status": answer.standing if answer else run.state.capitalize(),
        "A person's help": "; ".join(f"{i.kind}: {i.text}" for i in run.interventions) or "none",
        "Mode": run.mode,
        "Models": ", ".join(run.models.took_part) + " (degraded)" * run.degraded,
        "Turns": str(run.turns),
        "Frames": str(run.coverage.frames),
        "Tokens": f"{usage.input_tokens + usage.output_tokens:,}",
        "Cost": dollars(usage.cost_usd),
        "Time": f"{usage.seconds:.1f} s",
    }
