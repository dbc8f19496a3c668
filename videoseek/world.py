"""All that is slow or not deterministic. The loop reaches it through the journal alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from videoseek.content import ContentStore
from videoseek.events import Event
from videoseek.evidence import Span, Still
from videoseek.media.frame import Frame
from videoseek.models.profiles import Profile
from videoseek.models.protocol import Model
from videoseek.progress import Progress
from videoseek.trajectory import Trajectory

if TYPE_CHECKING:
    from videoseek.index import VideoIndex
    from videoseek.media import IsolatedVideo


@dataclass
class World:
    commit: Callable[[Event], None]
    """Returns only when the event is stored."""
    content: ContentStore
    video: IsolatedVideo
    index_folder: Path
    connect: Callable[[Profile], Model]
    progress: Progress
    _index: VideoIndex | None = None

    def index(self, trajectory: Trajectory) -> VideoIndex:
        from videoseek.index import VideoIndex

        if self._index is None:
            self._index = VideoIndex(self.video, trajectory.cues, self.index_folder, self.progress)
        return self._index

    def keep(self, frame: Frame, stands_for: Span | None = None) -> Still:
        return Still(
            time=frame.time,
            sha256=self.content.put(frame.jpeg),
            width=frame.width,
            height=frame.height,
            size=len(frame.jpeg),
            stands_for=stands_for,
        )

    def keep_all(self, frames: Iterable[Frame]) -> tuple[Still, ...]:
        return tuple(map(self.keep, frames))
