"""Lines of styled text, and ways to wrap them and set them side by side."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.terminal.canvas import PLAIN, Span, Style, width_of

Line = list[Span]  # A span is a piece of text with its style.

_TWO_COLUMNS_WIDTH = 60  # the least width that has room for two columns


def line_width(line: Line) -> int:
    """Count the screen columns that a line takes."""
    return sum(width_of(text) for text, _ in line)


def wrap(text: str, width: int, style: Style = PLAIN) -> list[Line]:
    """Break text into lines of one style. Empty text gives no lines."""
    import textwrap

    return [[(line, style)] for line in textwrap.wrap(text, max(width, 1))]


def flow(spans: Line, width: int) -> list[Line]:
    """Return the spans on one line if they fit, or else each wrapped on its own."""
    if line_width(spans) <= width:
        return [spans]
    return [line for text, style in spans for line in wrap(text, width, style)]


def beside(left: Sequence[Line], right: Sequence[Line], left_width: int, width: int) -> list[Line]:
    """Set two columns side by side, or one above the other if the whole `width` is too narrow."""
    if width < _TWO_COLUMNS_WIDTH:
        return [*left, [], *right]
    lines = []
    for row in range(max(len(left), len(right))):
        left_line = left[row] if row < len(left) else []
        right_line = right[row] if row < len(right) else []
        gap = " " * (left_width - line_width(left_line))
        lines.append([*left_line, (gap, PLAIN), *right_line])
    return lines
