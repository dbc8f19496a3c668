"""A run in a terminal: its steps as they happen, then its answer."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from audit.errors import ConflictError
from audit.runs import narration
from audit.runs.detail import detail_of
from audit.runs.ending import cancel
from audit.runs.leases import kept_waiting
from audit.runs.models import Run
from audit.runs.summary import AnswerSummary, CitedEvidence, RunSummary
from audit.terminal.command import Command, Result
from audit.terminal.screen import Screen
from videoseek import events as e
from videoseek.timecode import format_span

_STATUS_STYLES = {"supported": "green", "tentative": "yellow", "insufficient_evidence": "yellow"}


def attend(command: Command, run: Run) -> Result:
    """Execute the run here. Ctrl-C leaves it cancelled."""
    from audit.runs.execution import execute

    try:
        execute(run, progress=command.log.progress, watch=partial(say_step, command.log))
    except KeyboardInterrupt:
        with suppress(ConflictError):
            cancel(command.caller, run)
    command.log.end_progress()
    command.log.say()
    summary = detail_of(run)
    say_outcome(command.out, summary)
    return Result(summary, ok=summary.state == "finished")


def say_step(screen: Screen, event: e.Event) -> None:
    if isinstance(event, e.TurnBegan):
        forced = f" (must answer: the limit on {event.forced_by})" if event.forced_by else ""
        screen.say(f"Turn {event.step.turn}{forced}{' (inherited)' * event.inherited}", "bold")
    for line in narration.tell(event):
        if isinstance(event, e.ToolCalled) and line == narration.call_line(event):
            screen.say(f"[{event.step.call_id}] {line}", "cyan", indent=2)
        elif isinstance(event, e.ToolCalled | e.ModelReplied):
            screen.say(line, "italic", indent=2)
        else:
            is_trouble = isinstance(event, e.ToolRefused | e.ModelFailed)
            screen.say(line, "yellow" if is_trouble else "dim", indent=4)


def say_outcome(screen: Screen, run: RunSummary) -> None:
    if run.answer:
        _say_answer(screen, run.answer)
    elif run.error:
        screen.say(f"Failed ({run.error.code}): {run.error.message}", "bold red")
    else:
        screen.say(run.state.capitalize(), "bold")
    for each in run.interventions:
        screen.say(f"A person's {each.kind} shaped this run ({each.actor}): {each.text}", "magenta")
    if run.degraded:
        screen.say(f"Degraded: a fallback took part ({', '.join(run.models.took_part)}).", "yellow")
    for note in run.video.notes:
        screen.say(note, "yellow")
    screen.say()
    screen.say(f"Coverage  {narration.coverage_line(run.coverage)}")
    screen.say(f"Usage     {narration.usage_line(run.usage)}")
    origin = f", a {run.origin.kind} of {run.origin.run}" if run.origin else ""
    screen.say(f"Run       {run.id} ({run.mode} mode{origin})")


def _say_answer(screen: Screen, answer: AnswerSummary) -> None:
    screen.say(answer.lettered, "bold")
    screen.say(answer.standing, _STATUS_STYLES[answer.status])
    for citation in answer.citations:
        screen.say(_citation_line(citation), indent=2)
    for doubt in answer.doubts:
        screen.say(doubt, "yellow", indent=2)


def _citation_line(citation: CitedEvidence) -> str:
    source = citation.kind + " (machine-transcribed)" * citation.machine_transcribed
    if citation.kind == "frame":
        source = f"{narration.counted(len(citation.frames), 'frame')} seen by {citation.observer}"
    return f"{format_span(citation.start, citation.end)}, {source}: {citation.quote}"


def attend_all(command: Command, runs: Sequence[Run], task: str) -> None:
    """Execute the runs here, one after another. Ctrl-C cancels those that are left."""
    from audit.runs.execution import execute

    try:
        with kept_waiting(runs):
            for done, run in enumerate(runs):
                command.log.progress(task, done, len(runs))
                execute(run, progress=command.log.progress)
    except KeyboardInterrupt:
        for run in runs:
            with suppress(ConflictError):
                cancel(command.caller, run)
        raise
    finally:
        command.log.end_progress()
