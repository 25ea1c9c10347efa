"""Lays text over the finished picture for a while, and takes it off again."""

from __future__ import annotations

from itertools import groupby

from termtetris.terminal.canvas import Canvas, Style, width_of


class Overlay:
    """Writes on a canvas, and remembers what it has covered.

    Painters touch only what they have changed, so they must find the canvas as they left it. The overlay is
    therefore lifted before they paint, and written again afterwards.
    """

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._covered: list[tuple[int, int, str, Style]] = []  # the x, y, text and style of each stretch

    def write(self, x: int, y: int, text: str, style: Style) -> None:
        """Write text at a place, which may lie partly or wholly off the canvas."""
        canvas = self._canvas
        start = max(x, 0)
        end = min(x + width_of(text), canvas.width)
        if start >= end or not 0 <= y < canvas.height:
            return
        # The second column of a wide character holds "". Half of one cannot be shown, so the other half is blanked.
        chars = canvas.chars[y]
        splits_first_char = chars[start] == ""
        splits_last_char = end < canvas.width and chars[end] == ""
        first = start - 1 if splits_first_char else start
        column = first
        for covered_style, run in groupby(canvas.styles[y][first:end]):
            run_end = column + len(list(run))
            self._covered.append((column, y, "".join(chars[column:run_end]), covered_style))
            column = run_end
        if splits_first_char:
            canvas.put(first, y, " ")
        if splits_last_char:
            canvas.put(end, y, " ")
        canvas.put(x, y, text, style)

    def lift(self) -> None:
        """Put back all that was covered."""
        while self._covered:
            self._canvas.put(*self._covered.pop())
