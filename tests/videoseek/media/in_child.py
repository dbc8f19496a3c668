"""Generators for the decoder process, which finds them by the name of this module."""

import ctypes
import os
import signal
import time


def process_id(video):
    yield os.getpid()


def glimpses(video, every):
    for glimpse in video.scan(0, video.duration, every, 32):
        yield glimpse.frame()


def hang_in_native_code(video):
    yield os.getpid()
    ctypes.PyDLL(None).sleep(600)  # Holds the interpreter's lock, as a stuck decoder may.


def crash(video):
    yield os.getpid()
    os.kill(os.getpid(), signal.SIGKILL)


def read_slowly(video, steps):
    for _ in range(steps):
        video.frames_at([0])
        time.sleep(0.05)
    yield "done"
