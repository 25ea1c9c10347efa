"""The fewest keys that bring a piece to each column and orientation."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from termtetris.engine.buttons import CCW, CHARGED, CW, FLIP, LEFT, RIGHT, ROTATIONS
from termtetris.engine.cloning import clone
from termtetris.engine.falling import Falling
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.engine.pieces import STRIDE, Piece
from termtetris.engine.rotation import RotationSystem

# Of equally short routes the one with the earlier keys is kept: a first turn can be IRS, and a tap beats a wait.
KEYS = {
    CW: "turn right",
    CCW: "turn left",
    FLIP: "half turn",
    LEFT: "tap left",
    RIGHT: "tap right",
    LEFT | CHARGED: "left to wall",
    RIGHT | CHARGED: "right to wall",
}

Route = tuple[int, ...]


class Place(NamedTuple):
    state: int  # the first of those that have the same cells
    column: int  # of the leftmost cell


def place_of(falling: Falling) -> Place:
    masks = [shape.mask for shape in falling.piece.shapes]
    return Place(masks.index(falling.shape.mask), falling.x + falling.shape.left)


def entering(game: Game, piece: Piece, state: int) -> Falling:
    return Falling(piece, *game.system.spawn(piece, game.rules.width, game.rules.height), 0, state)


def press(falling: Falling, key: int, field: Field, system: RotationSystem) -> None:
    if key & ROTATIONS:
        falling.press_turn(field, system, key, key)
    else:
        falling.shift(field, system, (1 if key & RIGHT else -1) * (STRIDE if key & CHARGED else 1))


class Routes:
    """For one game. A piece is searched when first asked for; the answer never changes, so copies share this."""

    def __init__(self) -> None:
        self._found: dict[tuple[object, ...], Mapping[Place, Route]] = {}

    def of(self, game: Game, piece: Piece, state: int = 0) -> Mapping[Place, Route]:
        key = (piece.name, piece.scale, piece.step, state, game.rules.rotates)
        if key not in self._found:
            self._found[key] = _search(game, piece, state)
        return self._found[key]


def _search(game: Game, piece: Piece, state: int) -> dict[Place, Route]:
    """Breadth first, in open air: a ceiling only makes a piece wait a row or two before it turns."""
    field, start = game.field.wiped(), entering(game, piece._replace(ceiling=None), state)
    keys = [key for key in KEYS if game.rules.rotates or not key & ROTATIONS]
    routes: dict[Place, Route] = {}
    queue: list[tuple[Falling, Route]] = [(start, ())]
    seen = {(start.x, start.state)}
    for falling, route in queue:
        routes.setdefault(place_of(falling), route)
        for key in keys:
            moved = clone(falling)
            press(moved, key, field, game.system)
            if (moved.x, moved.state) not in seen:
                seen.add((moved.x, moved.state))
                queue.append((moved, (*route, key)))
    return routes
