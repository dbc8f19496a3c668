"""Writing to a terminal. Text from videos and models can neither style nor steer it."""

import re
from collections.abc import Iterable, Sequence
from typing import IO

from rich.console import Console
from rich.padding import Padding
from rich.progress import Progress, TaskID
from rich.table import Table
from rich.text import Text

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDTH_OF_A_PIPE = 200


class Screen:
    def __init__(self, file: IO[str]) -> None:
        width = None if file.isatty() else _WIDTH_OF_A_PIPE
        self._console = Console(file=file, width=width, highlight=False)
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID | None] = {}

    def say(self, text: str = "", style: str = "", indent: int = 0) -> None:
        line = _plain(text, style)
        if not indent:
            self._console.print(line, soft_wrap=True)
        elif self._console.is_terminal:
            self._console.print(Padding(line, (0, 0, 0, indent), expand=False))
        else:
            self._console.print(
                " " * indent + " ".join(line.plain.split()),
                markup=False,
                emoji=False,
                soft_wrap=True,
            )

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        table = Table(box=None, pad_edge=False, header_style="bold")
        for place, heading in enumerate(headings):
            table.add_column(_plain(heading), no_wrap=place == 0, overflow="fold")
        for row in rows:
            table.add_row(*(_plain(str(cell)) for cell in row))
        self._console.print(table)

    def progress(self, task: str, done: float, total: float) -> None:
        if task not in self._tasks and done < total:
            self._tasks[task] = self._begin(task)
        if self._bars and (bar := self._tasks.get(task)) is not None:
            self._bars.update(bar, completed=done, total=total)
        if done >= total:
            self._tasks.pop(task, None)
            if not self._tasks:
                self.end_progress()

    def end_progress(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars = None
        self._tasks.clear()

    def _begin(self, task: str) -> TaskID | None:
        if not self._console.is_terminal:
            self.say(f"{task}...")
            return None
        if self._bars is None:
            self._bars = Progress(console=self._console, transient=True, redirect_stdout=False)
            self._bars.start()
        return self._bars.add_task(task)


def _plain(text: str, style: str = "") -> Text:
    return Text(_CONTROLS.sub("\ufffd", text), style)
