"""The local planner and observer, behind the same seam as a hosted model."""

import time

from videoseek.content import ContentStore
from videoseek.errors import RunError
from videoseek.evidence import Found, Look
from videoseek.models.local.tokens import counted
from videoseek.models.messages import Reply, ToolCall
from videoseek.models.protocol import Completion, ModelError, Request
from videoseek.models.usage import Usage
from videoseek.progress import Progress
from videoseek.sight.reports import FrameReport, Report
from videoseek.trajectory import Trajectory


class InProcessModel:
    def __init__(self, content: ContentStore, progress: Progress) -> None:
        from videoseek.models.local.observer import LocalObserver

        self._content = content
        self._progress = progress
        self._observer = LocalObserver(progress)

    def prepare(self, request: Request) -> None:
        from videoseek.models.guided import prepare

        try:
            if isinstance(request.subject, Look):
                self._observer.prepare(request.subject)
            else:
                prepare(request.subject, self._progress)
        except RunError as error:
            raise ModelError(error.code, error.message, usage=Usage()) from error

    def complete(self, request: Request, timeout: float) -> Completion:
        subject = request.subject
        if isinstance(subject, Look):
            return Completion(*counted(lambda: self._observe(subject, timeout)))
        return Completion(*counted(lambda: _plan(subject)))

    def _observe(self, look: Look, timeout: float) -> Reply:
        if look.tool == "verify" and not look.stills:
            found, why = self._observer.examine_speech(look)
            return Reply(text=Report(found=found, summary=why).model_dump_json())
        deadline = time.monotonic() + timeout
        frames = []
        for number, still in enumerate(look.stills, 1):
            if time.monotonic() > deadline:
                raise ModelError("timeout", "The frames were not read in time.", usage=Usage())
            found, note = self._observer.examine(self._content.get(still.sha256), look)
            frames.append(FrameReport(label=str(number), found=found, note=note))
        verdicts = {frame.found for frame in frames}
        overall: Found = "yes" if "yes" in verdicts else "no" if verdicts == {"no"} else "unsure"
        return Reply(text=Report(frames=frames, found=overall).model_dump_json())


def _plan(trajectory: Trajectory) -> Reply:
    from videoseek.models.guided import plan

    calls = (
        ToolCall(
            id=f"call_{trajectory.turn.number}_{place}",
            name=action.name,
            arguments=action.model_dump_json(exclude_defaults=True),
        )
        for place, action in enumerate(plan(trajectory))
    )
    return Reply(calls=tuple(calls))
