"""Inside this package, time is whole microseconds from the container's start.

Integers compare exactly, so a frame's own time always leads back to that frame.
"""

import math

from videoseek.errors import BadInputError

SECOND = 1_000_000


def microseconds(seconds: float) -> int:
    if not math.isfinite(seconds):
        raise BadInputError(f"{seconds} is not a time; give a number of seconds.")
    return round(seconds * SECOND)
