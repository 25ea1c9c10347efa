"""Telling a twist from an ordinary placement. The piece has locked, so it is in the field."""

from __future__ import annotations

from termtetris.engine.events import FULL_TWIST, MINI_TWIST, NO_TWIST
from termtetris.engine.falling import Falling
from termtetris.engine.field import Field

DETECTIONS = ("guideline", "immobile", "corners", "corners-no-kick", "off")

_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_CORNERS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
_LAST_KICK = 4  # of the five places that SRS tries


def twist(field: Field, falling: Falling, detection: str) -> int:
    """Under the Guideline a twist is a mini by its front corners; otherwise it is one if it kicked."""
    turn = falling.last_turn
    if turn is None or detection == "off":
        return NO_TWIST
    by_kick = MINI_TWIST if turn.dx or turn.dy else FULL_TWIST
    if detection == "immobile":
        return by_kick if _is_stuck(field, falling) else NO_TWIST
    if falling.piece.name != "T":
        return NO_TWIST
    corners, in_front = _corners(field, falling)
    if corners < 3 or (detection == "corners-no-kick" and by_kick == MINI_TWIST):
        return NO_TWIST
    if detection == "guideline":
        return FULL_TWIST if in_front == 2 or (turn.test == _LAST_KICK and turn.quarters != 2) else MINI_TWIST
    return by_kick


def _is_stuck(field: Field, falling: Falling) -> bool:
    cells = falling.cells
    return all(
        any((x + dx, y + dy) not in cells and field.filled(x + dx, y + dy) for x, y in cells) for dx, dy in _SIDES[:3]
    )


def _corners(field: Field, falling: Falling) -> tuple[int, int]:
    """How many corners around the T's centre are filled, and how many of those are on the side that it points to."""
    cells, size = falling.cells, falling.piece.scale

    def arms(cell: tuple[int, int]) -> list[tuple[int, int]]:
        return [(dx, dy) for dx, dy in _SIDES if (cell[0] + dx * size, cell[1] + dy * size) in cells]

    x, y = max(cells, key=lambda cell: len(arms(cell)))
    point_x, point_y = (sum(arm[axis] for arm in arms((x, y))) for axis in (0, 1))
    filled = [(dx, dy) for dx, dy in _CORNERS if field.filled(x + dx * size, y + dy * size)]
    return len(filled), sum(dx * point_x + dy * point_y > 0 for dx, dy in filled)
