"""Finds the fewest keys that bring a piece to each column and orientation."""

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

# The keys that a route can use, with their names on the screen. Of equally short routes, the one whose keys stand
# earlier here is kept. Turns are first, because a first turn can be made as the piece enters. Taps are next, because a
# tap is quicker than waiting for a held key to repeat.
KEYS = {
    CW: "turn right",
    CCW: "turn left",
    FLIP: "half turn",
    LEFT: "tap left",
    RIGHT: "tap right",
    LEFT | CHARGED: "left to wall",
    RIGHT | CHARGED: "right to wall",
}
_STEPS_TO_WALL = STRIDE  # This is more than any well is wide.

Route = tuple[int, ...]  # keys, in the order in which they are pressed


class Place(NamedTuple):
    """The orientation and the column in which a piece is dropped."""

    state: int  # Of several rotation states with the same cells, this is the first.
    column: int  # of the leftmost cell


def place_of(falling: Falling) -> Place:
    """Return the place that a piece is in."""
    masks = [shape.mask for shape in falling.piece.shapes]
    return Place(masks.index(falling.shape.mask), falling.x + falling.shape.left)


def at_spawn(game: Game, piece: Piece, state: int) -> Falling:
    """Return a trial piece, at the position where it would enter this game's well."""
    x, y = game.system.spawn(piece, game.rules.width, game.rules.height)
    return Falling(piece, x, y, frame=0, state=state)


def press(falling: Falling, key: int, field: Field, system: RotationSystem) -> None:
    """Turn or move a trial piece as one of the `KEYS` does."""
    if key & ROTATIONS:
        falling.press_turn(field, system, held=key, pressed=key)
        return
    steps = _STEPS_TO_WALL if key & CHARGED else 1
    falling.shift(field, system, steps if key & RIGHT else -steps)


class Routes:
    """The shortest routes in one game.

    A piece's routes are searched for when they are first needed. They never change, so copies of a game can share this.
    """

    def __init__(self) -> None:
        self._cache: dict[tuple[object, ...], Mapping[Place, Route]] = {}

    def of(self, game: Game, piece: Piece, state: int = 0) -> Mapping[Place, Route]:
        """Return the shortest route to each place that a piece can reach, if it enters in this rotation state."""
        cache_key = (piece.name, piece.scale, piece.step, state, game.rules.rotates)
        if cache_key not in self._cache:
            self._cache[cache_key] = _search(game, piece, state)
        return self._cache[cache_key]


def _search(game: Game, piece: Piece, state: int) -> dict[Place, Route]:
    """Search an empty field, breadth first, for the shortest route to each place.

    Any ceiling is left out, because it only makes a piece wait a row or two before it can turn.
    """
    field = game.field.wiped()
    start = at_spawn(game, piece._replace(ceiling=None), state)
    keys = [key for key in KEYS if game.rules.rotates or not key & ROTATIONS]
    routes: dict[Place, Route] = {}
    queue: list[tuple[Falling, Route]] = [(start, ())]
    seen = {(start.x, start.state)}
    for falling, route in queue:  # The queue grows as this loop runs.
        routes.setdefault(place_of(falling), route)
        for key in keys:
            moved = clone(falling)
            press(moved, key, field, game.system)
            if (moved.x, moved.state) not in seen:
                seen.add((moved.x, moved.state))
                queue.append((moved, (*route, key)))
    return routes
