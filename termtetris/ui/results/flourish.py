"""The flourish for a new best: a glint crosses the big figure while sparks twinkle around it."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.terminal.canvas import PLAIN, Canvas, Style
from termtetris.ui.pages.boards import lines_of
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import Look

STEP_S = 0.05
STEPS = 30

_GLINT_WIDTH = 5  # columns
_GLINT_SLANT = 2  # columns to the left for each line down
_SPARK_COUNT = 40
# Steps of these fractions of the width and the height spread the sparks evenly, in no pattern that the eye can see.
_SCATTER_ACROSS = 0.7549
_SCATTER_DOWN = 0.5698
_SPARK_LIFE = "..++**++.."  # a spark's character at each step of its life
_SPARK_COLORS = ("yellow", "orange", "cyan")


def with_flourish(look: Look, lines: Sequence[Line], width: int, step: int) -> list[Line]:
    """Return the lines as they look at a step of the flourish. A spark shows only where they are blank."""
    canvas = Canvas(width, len(lines))
    for y, line in enumerate(lines):
        canvas.line(0, y, width, line)
    _paint_glint(canvas, step)
    for spark in range(_SPARK_COUNT):
        age = step - spark * (STEPS - len(_SPARK_LIFE)) // _SPARK_COUNT
        x = int(spark * _SCATTER_ACROSS % 1 * width)
        y = int(spark * _SCATTER_DOWN % 1 * canvas.height)
        is_clear = set(canvas.chars[y][max(x - 1, 0) : x + 2]) == {" "}
        if is_clear and 0 <= age < len(_SPARK_LIFE):
            canvas.put(x, y, _SPARK_LIFE[age], look.ink(_SPARK_COLORS[spark % len(_SPARK_COLORS)]))
    return lines_of(canvas)


def _paint_glint(canvas: Canvas, step: int) -> None:
    """Give a slanted band of the large letters the colour of plain text."""
    journey = canvas.width + canvas.height * _GLINT_SLANT
    for y in range(canvas.height):
        start = journey * step // STEPS - y * _GLINT_SLANT
        for x in range(max(start, 0), min(start + _GLINT_WIDTH, canvas.width)):
            char = canvas.chars[y][x]
            if char in ("█", "▀", "▄", "#"):
                has_two_colors = canvas.styles[y][x].bg != PLAIN.bg
                canvas.put(x, y, "█" if has_two_colors else char, Style())
