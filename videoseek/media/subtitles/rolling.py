"""Automatic captions roll: each repeats the lines before it. This keeps each line once."""

from itertools import pairwise

from videoseek.media.subtitles.caption import Caption

_INSTANT = 0.05


def unroll(captions: list[Caption]) -> list[Caption]:
    carried = [_carried_lines(before, after) for before, after in pairwise(captions)]
    # In ordinary subtitles a repeat is rare, and was really said.
    repeats = sum(map(bool, carried))
    is_marked = any(c.has_word_times or c.end - c.start <= _INSTANT for c in captions)
    if repeats < (1 if is_marked else 2) or repeats * 3 < len(carried):
        return captions
    return captions[:1] + [
        caption._replace(lines=caption.lines[count:])
        for caption, count in zip(captions[1:], carried, strict=True)
    ]


def _carried_lines(before: Caption, after: Caption) -> int:
    """How many of the first lines of `after` are still on screen from `before`."""
    if after.start - before.end > _INSTANT:
        return 0
    is_only_a_redraw = not after.has_word_times and (
        after.end - after.start <= _INSTANT or before.has_word_times
    )
    most = min(len(before.lines), len(after.lines) - (0 if is_only_a_redraw else 1))
    return next((n for n in range(most, 0, -1) if before.lines[-n:] == after.lines[:n]), 0)
