"""The parent's side of the child process: start it, ask it, and kill it when it stalls."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from videoseek.errors import RunError
from videoseek.media.isolation.wire import HEARTBEAT, receive, send

_SECONDS_TO_START = 60
_SECONDS_TO_RELEASE = 30


class _Child:
    def __init__(self) -> None:
        # Not multiprocessing: a daemonic worker may not use it, and it imports `__main__` again.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "videoseek.media.isolation.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent to act on.
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def exchange(self, request: bytes, deadline: float) -> bytes:
        # A pipe has no timeout, so another thread does the waiting.
        inbox: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._relay, args=(request, inbox), daemon=True).start()
        try:
            while (reply := inbox.get(timeout=deadline)) == HEARTBEAT:
                pass
        except Empty:
            raise RunError(
                "decoder_stalled",
                f"The decoder made no progress for {deadline:g} seconds and was stopped; "
                "try again, or convert the video if it happens again.",
            ) from None
        if reply is None:
            raise RunError(
                "decoder_crashed",
                "The decoder crashed; try again, or convert the video if it happens again.",
            )
        return reply

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self._replies.close()
        with suppress(BrokenPipeError):
            self._requests.close()

    def disown(self) -> None:
        """In a forked copy of the parent, let go of the pipes, which keep the child alive."""
        with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
            for pipe in (self._requests, self._replies):
                os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)

    def _relay(self, request: bytes, inbox: SimpleQueue[bytes | None]) -> None:
        try:
            send(self._requests, request)
            while (reply := receive(self._replies)) == HEARTBEAT:
                inbox.put(reply)
            inbox.put(reply)
        except OSError, EOFError, ValueError, pickle.UnpicklingError:
            inbox.put(None)


class DecoderProcess:
    """One child at a time, started on demand. Threads take turns."""

    def __init__(self) -> None:
        self._child: _Child | None = None
        self._turn = threading.Lock()
        self._released: deque[int] = deque()

    def request(self, name: str, *args: Any, deadline: float) -> Any:
        with self._turn:
            if not (self._child and self._child.is_alive()):
                self.stop()
                self._child = _Child()
                self._exchange("release", [], deadline=_SECONDS_TO_START)
            self._send_releases()
            return self._exchange(name, *args, deadline=deadline)

    def release(self, handle: int) -> None:
        """Close a video or a stream, now or else before the next request."""
        self._released.append(handle)
        # Never waits: the garbage collector can call this in the thread that has the turn.
        if not sys.is_finalizing() and self._turn.acquire(blocking=False):
            try:
                with suppress(RunError):  # A dead child holds nothing.
                    self._send_releases()
            finally:
                self._turn.release()

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()

    def forget(self) -> None:
        """After a fork, the child and the lock belong to the original process."""
        if self._child:
            self._child.disown()
        self._child, self._turn = None, threading.Lock()

    def _send_releases(self) -> None:
        if handles := [self._released.popleft() for _ in range(len(self._released))]:
            self._exchange("release", handles, deadline=_SECONDS_TO_RELEASE)

    def _exchange(self, name: str, *args: Any, deadline: float) -> Any:
        if self._child is None:
            return None
        request = pickle.dumps((name, args))
        try:
            reply = self._child.exchange(request, deadline)
        except BaseException:
            self.stop()  # Ctrl-C too: its late reply would answer the next request.
            raise
        result, error = pickle.loads(reply)
        if error:
            raise error
        return result


decoder_process = DecoderProcess()
atexit.register(decoder_process.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=decoder_process.forget)
