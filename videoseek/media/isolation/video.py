"""A video file, decoded in a process that can be killed."""

from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from videoseek.media.cues import Cue
from videoseek.media.frame import Frame
from videoseek.media.isolation.process import decoder_process
from videoseek.media.isolation.wire import Opened

if TYPE_CHECKING:
    from videoseek.media.sound import Samples


_handles = count()


class IsolatedVideo:
    """Reads like `Video`, from any thread. A stall or a crash raises `RunError`."""

    duration: float
    width: int
    height: int
    has_audio: bool
    notes: list[str]

    def __init__(self, opened: Opened, deadline: float) -> None:
        self._opened = opened
        self._deadline = deadline
        description = self._request("describe", opened)
        self.duration, self.width, self.height, self.has_audio, self.notes = description

    @classmethod
    def open(cls, path: Path | str, cache_dir: Path | None = None, deadline: float = 60) -> Self:
        """`deadline` is how many seconds may pass without a packet read or decoded."""
        # The child keeps the working folder that it was started in.
        opened = Opened(next(_handles), Path(path).absolute(), cache_dir and cache_dir.absolute())
        return cls(opened, deadline)

    def close(self) -> None:
        decoder_process.release(self._opened.handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def frames_at(self, times: Iterable[float], short_side: int | None = None) -> list[Frame]:
        return self._call("frames_at", list(times), short_side)

    def sample(
        self,
        start: float,
        end: float,
        count: int,
        short_side: int | None = None,
        exact: bool = False,
    ) -> list[Frame]:
        return self._call("sample", start, end, count, short_side, exact)

    def audio(self, start: float, end: float) -> Samples:
        samples: Samples = self._request("call", self._opened, "audio", start, end)
        return samples

    def cues(self) -> list[Cue]:
        return self._call("cues")

    def stream[T](self, function: Callable[..., Iterator[T]], *args: Any) -> Generator[T]:
        """The items of the module-level generator `function(video, *args)`, run in the child.

        It advances only when an item is asked for, and other calls may come in between.
        """
        handle = next(_handles)
        try:
            self._request("start", self._opened, handle, function, *args)
            while items := self._request("advance", handle):
                yield items[0]
        finally:
            decoder_process.release(handle)

    def _call(self, method: str, *args: Any) -> list[Any]:
        results: list[Any] = self._request("call", self._opened, method, *args)
        return results

    def _request(self, name: str, *args: Any) -> Any:
        return decoder_process.request(name, *args, deadline=self._deadline)
