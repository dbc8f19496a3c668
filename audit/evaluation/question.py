"""A question with its truth, whichever format it came in."""

from videoseek.choices import split_choices
from videoseek.evidence import Span
from videoseek.frozen import Frozen


class Question(Frozen):
    id: str
    video: str
    """A file's name, with or without its folder and suffix."""
    text: str
    """As it is asked, options included."""
    answer: str | None
    """A letter, if there are options. None where the video holds no answer."""
    evidence: tuple[Span, ...] = ()
    types: tuple[str, ...] = ()
    subtitles: str | None = None
    subtitles_offset: float = 0
    """The time, in the subtitles, at which the video begins."""
    was_right: bool | None = None
    """How an earlier run did."""
    control: str | None = None
    """The same question about the same video without its planted instructions."""

    @property
    def choices(self) -> dict[str, str]:
        return split_choices(self.text)[1]

    @property
    def is_about_nothing(self) -> bool:
        """What it asks about is not in the video."""
        return self.answer is None or (self.answer.casefold() == "no" and not self.evidence)
