"""One picture of a video, as it is shown to a model and cited."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Frame:
    time: float
    """Seconds from the container's start to this frame. Asking for it gives this frame again."""
    jpeg: bytes = field(repr=False)
    width: int
    height: int
