"""A sign of life that tells slow work, such as reading 50 GB, from a stall."""

import threading

alive = threading.Event()


def note() -> None:
    if not alive.is_set():  # Setting takes a lock, and this runs for every packet.
        alive.set()
