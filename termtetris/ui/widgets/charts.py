"""Small charts in text."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import Look

_BARS, _ASCII_BARS = " ▁▂▃▄▅▆▇█", " ...::::#"


def bars(look: Look, values: Sequence[float], height: int, floor: float = 0.0) -> list[Line]:
    """One column for each value, from `floor` up to the largest."""
    glyphs = _BARS if look.unicode else _ASCII_BARS
    span = max(values, default=floor) - floor or 1
    eighths = [max(round((value - floor) / span * height * 8), 1) for value in values]
    return [
        [("".join(glyphs[min(max(level - 8 * row, 0), 8)] for level in eighths), look.accent)]
        for row in reversed(range(height))
    ]
