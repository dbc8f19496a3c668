"""The program that the child process runs: it answers one request at a time."""

import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator
from queue import SimpleQueue
from typing import Any, NoReturn

from videoseek.errors import RunError
from videoseek.media import progress
from videoseek.media.isolation.wire import HEARTBEAT, Opened, receive, send
from videoseek.media.video import Video

_SECONDS_BETWEEN_HEARTBEATS = 0.1


class Requests:
    """Each public method is a request that the parent can make."""

    def __init__(self) -> None:
        self._videos: dict[int, Video] = {}
        self._streams: dict[int, Generator[Any]] = {}

    def describe(self, opened: Opened) -> tuple[float, int, int, bool, list[str]]:
        video = self._video(opened)
        return video.duration, video.width, video.height, video.has_audio, video.notes

    def call(self, opened: Opened, method: str, *args: Any) -> Any:
        return getattr(self._video(opened), method)(*args)

    def start(
        self,
        opened: Opened,
        handle: int,
        function: Callable[..., Generator[Any]],
        *args: Any,
    ) -> None:
        self._streams[handle] = function(self._video(opened), *args)

    def advance(self, handle: int) -> list[Any]:
        """The next item in a list, which is empty at the end."""
        if handle not in self._streams:
            raise RunError("decoder_crashed", "The decoder was restarted during a scan; try again.")
        for item in self._streams[handle]:
            return [item]
        return []

    def release(self, handles: list[int]) -> None:
        for handle in handles:
            if held := self._streams.pop(handle, None) or self._videos.pop(handle, None):
                held.close()

    def _video(self, opened: Opened) -> Video:
        if opened.handle not in self._videos:
            self._videos[opened.handle] = Video.open(opened.path, opened.cache_dir)
        return self._videos[opened.handle]


def serve() -> NoReturn:
    # Whatever a library prints must not land among the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    inbox: SimpleQueue[bytes] = SimpleQueue()
    sending = threading.Lock()

    def listen() -> None:
        try:
            while True:
                inbox.put(receive(sys.stdin.buffer))
        finally:
            os._exit(0)  # The parent is gone, and the main thread may be stuck in native code.

    def reply(message: bytes) -> None:
        with sending:
            try:
                send(replies, message)
            except BrokenPipeError:
                os._exit(0)

    def beat() -> None:
        while progress.alive.wait():
            progress.alive.clear()
            reply(HEARTBEAT)
            time.sleep(_SECONDS_BETWEEN_HEARTBEATS)

    threading.Thread(target=listen, daemon=True).start()
    threading.Thread(target=beat, daemon=True).start()
    requests = Requests()
    while True:
        reply(_answer(requests, inbox.get()))


def _answer(requests: Requests, message: bytes) -> bytes:
    try:
        name, args = pickle.loads(message)
        return pickle.dumps((getattr(requests, name)(*args), None))
    except Exception as error:
        error.add_note(f"In the decoder process:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


if __name__ == "__main__":
    serve()
