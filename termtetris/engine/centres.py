"""Tetrominoes as other programs describe them: by a centre and a number of turns.

The centres are the Tetris Bot Protocol's, and turning a piece about its centre gives its other orientations.
"""

from __future__ import annotations

from termtetris.engine.pieces import Point

# The cells of each piece, counted from its centre, as it enters under the Super Rotation System (SRS).
CENTRED = {
    "I": ((-1, 0), (0, 0), (1, 0), (2, 0)),
    "O": ((0, 0), (1, 0), (0, 1), (1, 1)),
    "T": ((-1, 0), (0, 0), (1, 0), (0, 1)),
    "L": ((-1, 0), (0, 0), (1, 0), (1, 1)),
    "J": ((-1, 0), (0, 0), (1, 0), (-1, 1)),
    "S": ((-1, 0), (0, 0), (0, 1), (1, 1)),
    "Z": ((1, 0), (0, 0), (0, 1), (-1, 1)),
}


def cells_around(name: str, turns: int, x: int, y: int) -> list[Point]:
    """Return the sorted cells of a piece whose centre is at (x, y), after this many clockwise quarter turns."""
    offsets = list(CENTRED[name])
    for _ in range(turns):
        offsets = [(dy, -dx) for dx, dy in offsets]
    return sorted((x + dx, y + dy) for dx, dy in offsets)
