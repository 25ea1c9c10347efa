"""The game's name, built of the cells that pieces are made of."""

from __future__ import annotations

from termtetris.engine.pieces import Point
from termtetris.terminal.canvas import PLAIN, Canvas
from termtetris.ui.views.cells import paint_cells
from termtetris.ui.views.layout import DOUBLE, HALF, MEDIUM, NORMAL, Box, Scale
from termtetris.ui.widgets.look import Look
from termtetris.ui.widgets.tiles import Tile

NAME = "TERMTETRIS"

# Each letter stands for the colour of a cell.
_PICTURE = (
    "rrr ooo yy  g   g ccc bbb mmm rr  o yyy",
    " r  o   y y gg gg  c  b    m  r r o y  ",
    " r  oo  yy  g g g  c  bb   m  rr  o yyy",
    " r  o   y y g   g  c  b    m  r r o   y",
    " r  ooo y y g   g  c  bbb  m  r r o yyy",
)
COLOR_OF_LETTER = {
    "r": "red",
    "o": "orange",
    "y": "yellow",
    "g": "green",
    "c": "cyan",
    "b": "blue",
    "m": "magenta",
    "a": "gray",
    "w": "white",
}
_COLUMNS = len(_PICTURE[0])
_ROWS = len(_PICTURE)
_LEAST_WINDOW_HEIGHT = {DOUBLE: 44, MEDIUM: 33, NORMAL: 21, HALF: 16}  # This leaves room for what is under the logo.
_NO_CELL = Tile("  ", PLAIN, None)


def can_draw_at(look: Look, scale: Scale) -> bool:
    """Say whether cells can have this size. Half a line needs half blocks."""
    return look.unicode or scale.half_lines % 2 == 0


class Logo:
    """The largest logo that suits a window. In a tiny one it is a line of text."""

    def __init__(self, look: Look, window_width: int, window_height: int) -> None:
        self._look = look
        self._scale: Scale | None = None
        self.width = len(NAME)
        self.height = 1
        for scale, least_height in _LEAST_WINDOW_HEIGHT.items():
            if can_draw_at(look, scale) and _COLUMNS * scale.columns <= window_width and least_height <= window_height:
                self._scale = scale
                self.width = _COLUMNS * scale.columns
                self.height = scale.lines_for(_ROWS)
                break

    def paint(self, canvas: Canvas, top: int) -> None:
        """Paint it in the middle of the canvas's width."""
        left = max((canvas.width - self.width) // 2, 0)
        if self._scale is None:
            canvas.put(left, top, NAME, self._look.accent)
            return
        tiles = self._tiles()
        paint_cells(canvas, Box(left, top, self.width, self.height), self._scale, tiles, _NO_CELL, tiles)

    def _tiles(self) -> dict[Point, Tile]:
        colors = self._look.colors
        may_be_on_white = colors.has_palette and not colors.is_painted and self._look.unicode
        role = "stack" if may_be_on_white else "piece"  # The stack's shades are darker.
        tiles = {}
        for rows_above, row in enumerate(_PICTURE):
            for x, letter in enumerate(row):
                if letter != " ":
                    tiles[x, _ROWS - 1 - rows_above] = self._look.tile(role, COLOR_OF_LETTER[letter], in_well=False)
        return tiles
