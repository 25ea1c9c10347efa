"""Makes the tiles for a stack that is shown only by its edges."""

from __future__ import annotations

from functools import lru_cache

from termtetris.engine.field import Field
from termtetris.terminal.canvas import Style
from termtetris.ui.widgets.look import Look
from termtetris.ui.widgets.tiles import Tile

# A side of a cell is open if the neighbour there is empty. Each side is one bit.
_ABOVE = 1
_BELOW = 2
_LEFT = 4
_RIGHT = 8

# These characters are indexed by the open sides. A cell is at least two characters wide, so none needs both the left
# side and the right.
_EDGES = " ▀▄█▌▛▙█▐▜▟█"
_ASCII_EDGES = " -_=|+++|+++"


def edge_tile(field: Field, x: int, y: int, look: Look, *, flipped: bool) -> Tile | None:
    """Return the tile for a filled cell, or None if it touches no empty one."""
    up = -1 if flipped else 1
    neighbours = {_ABOVE: (x, y + up), _BELOW: (x, y - up), _LEFT: (x - 1, y), _RIGHT: (x + 1, y)}
    open_sides = sum(side for side, point in neighbours.items() if not field.filled(*point))
    if not open_sides:
        return None
    gray = look.tile("piece", "gray")
    return _tile(open_sides, Style(gray.style.fg, look.background), gray.ink, look.unicode)


@lru_cache(maxsize=64)
def _tile(open_sides: int, style: Style, ink: int | None, unicode: bool) -> Tile:
    edges = _EDGES if unicode else _ASCII_EDGES

    def line(touches: int, width: int) -> str:
        """Return one line of the cell. `touches` says whether it lies along the top, the bottom or both."""
        first = edges[open_sides & (touches | _LEFT)]
        middle = edges[open_sides & touches]
        last = edges[open_sides & (touches | _RIGHT)]
        return first + middle * (width - 2) + last

    upper = ((line(_ABOVE, 4), style),)
    lower = ((line(_BELOW, 4), style),)
    return Tile(line(_ABOVE | _BELOW, 2), style, ink, large=(upper, lower))
