"""A stack shown only by its edges."""

from __future__ import annotations

from functools import lru_cache

from termtetris.engine.field import Field
from termtetris.terminal.canvas import Style
from termtetris.ui.widgets.look import Look, Tile

# By what is open: 1 above, 2 below, 4 to the left, 8 to the right. No one character has both sides.
_EDGES = {True: " ▀▄█▌▛▙█▐▜▟█", False: " -_=|+++|+++"}
_ABOVE, _BELOW, _LEFT, _RIGHT = 1, 2, 4, 8


def edge_tile(field: Field, x: int, y: int, look: Look, *, flipped: bool) -> Tile | None:
    """For a filled cell; None if it touches no empty one."""
    up = -1 if flipped else 1
    around = {_ABOVE: (x, y + up), _BELOW: (x, y - up), _LEFT: (x - 1, y), _RIGHT: (x + 1, y)}
    sides = sum(side for side, point in around.items() if not field.filled(*point))
    plain = look.tile("piece", "gray")
    return _tile(sides, Style(plain.style.fg, look.background), plain.ink, look.unicode) if sides else None


@lru_cache(maxsize=64)
def _tile(sides: int, style: Style, ink: int | None, unicode: bool) -> Tile:
    def line(ends: int, columns: int) -> str:
        across = (_LEFT, *[0] * (columns - 2), _RIGHT)
        return "".join(_EDGES[unicode][sides & (ends | side)] for side in across)

    return Tile(line(_ABOVE | _BELOW, 2), style, ink, (line(_ABOVE, 4), line(_BELOW, 4)))
