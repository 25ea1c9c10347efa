"""Draws small charts in text."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.terminal.canvas import Style
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import Look

# These characters are indexed by how many eighths of their height a bar fills.
_BARS = " ▁▂▃▄▅▆▇█"
_ASCII_BARS = " ...::::#"
_EIGHTHS = 8


def bars(
    look: Look,
    values: Sequence[float],
    height: int,
    floor: float = 0.0,
    *,
    ceiling: float | None = None,
    style: Style | None = None,
) -> list[Line]:
    """Return a bar chart with one column for each value. Its scale runs from `floor` to `ceiling`, or the largest."""
    if ceiling is None:
        ceiling = max(values, default=floor)
    glyphs = _BARS if look.unicode else _ASCII_BARS
    extent = ceiling - floor
    if extent == 0:
        extent = 1
    # Each bar is measured in eighths of a line. Even the lowest gets one, so that it can be seen.
    bar_heights = [max(round((value - floor) / extent * height * _EIGHTHS), 1) for value in values]
    lines = []
    for lines_below in reversed(range(height)):
        text = ""
        for bar_height in bar_heights:
            in_this_line = min(max(bar_height - lines_below * _EIGHTHS, 0), _EIGHTHS)
            text += glyphs[in_this_line]
        lines.append([(text, style or look.accent)])
    return lines
