"""Runs wait in lanes with their own slots, so that long ones never hold up fast ones."""

from videoseek.spec import RunSpec

SUSPECT = "suspect"
"""For runs that were there when a worker died. One at a time shows which is to blame."""

# A hosted run mostly waits, while a local one keeps the processors busy.
SLOTS = {"fast": 32, "long": 128, "fast-local": 4, "long-local": 2, SUSPECT: 1}

_MOST_SECONDS_OF_A_FAST_RUN = 300


def lane_for(spec: RunSpec) -> str:
    speed = "fast" if spec.mode.ceilings.seconds <= _MOST_SECONDS_OF_A_FAST_RUN else "long"
    return f"{speed}-local" if spec.cast.looks_locally else speed
