"""Text that lies over the finished picture for a while."""

from __future__ import annotations

from termtetris.terminal.canvas import Canvas, Style, width_of


class Overlay:
    """Writes on a canvas, and remembers what it has covered.

    Painters touch only what they have changed, so they must find the canvas as they left it. The overlay is
    therefore lifted before they paint, and written again afterwards.
    """

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._covered: list[tuple[int, int, str, Style]] = []

    def write(self, x: int, y: int, text: str, style: Style) -> None:
        canvas = self._canvas
        start = max(x, 0)
        end = min(x + width_of(text), canvas.width)
        if start >= end or not 0 <= y < canvas.height:
            return
        # The second column of a wide character holds "". Half of one cannot be shown, so the other half is blanked.
        chars = canvas.chars[y]
        first = start if chars[start] else start - 1
        last = end if end < canvas.width and not chars[end] else end - 1
        for column in range(first, last + 1):
            if chars[column]:
                self._covered.append((column, y, chars[column], canvas.styles[y][column]))
        if first < start:
            canvas.put(first, y, " ")
        if last == end:
            canvas.put(last, y, " ")
        canvas.put(x, y, text, style)

    def lift(self) -> None:
        """Put back all that was covered."""
        while self._covered:
            self._canvas.put(*self._covered.pop())
