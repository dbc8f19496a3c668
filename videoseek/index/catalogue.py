"""What a scan leaves behind for search."""

import json
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray


class Screen(NamedTuple):
    """The text that is on screen from `start` until the next screen's start."""

    start: float
    time: float
    rows: list[str]


@dataclass(frozen=True)
class Catalogue:
    times: NDArray[np.float64]
    """Of each vector. A picture and its close-ups share one."""
    is_close_up: NDArray[np.bool_]
    vectors: NDArray[np.float32]
    screens: list[Screen]

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            screens = [Screen(*screen) for screen in json.loads(stored["screens"].tobytes())]
            vectors = stored["vectors"].astype(np.float32)
            return cls(stored["times"], stored["is_close_up"], vectors, screens)

    def encoded(self) -> bytes:
        file = BytesIO()
        screens = np.frombuffer(json.dumps(self.screens).encode(), np.uint8)
        np.savez(
            file,
            times=self.times,
            is_close_up=self.is_close_up,
            vectors=self.vectors.astype(np.float16),
            screens=screens,
        )
        return file.getvalue()

    @property
    def frames(self) -> int:
        return len({*self.times.tolist(), *(screen.time for screen in self.screens)})
