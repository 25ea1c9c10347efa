"""Counting the keys spent on a piece, and judging them. docs/finesse.md says what counts."""

from __future__ import annotations

from collections.abc import Mapping

from termtetris.engine.buttons import CHARGED, DIRECTIONS, IDLE, LEFT, RIGHT, ROTATIONS
from termtetris.engine.events import Locked
from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.engine.pieces import Piece
from termtetris.rules.finesse.routes import Place, Route, Routes, entering, place_of, press

_KEY_FRAMES = 6  # what a quick player takes from one key to the next


class FinesseJudge:
    """It reads nothing but the game, so a replay is judged as its game was. Its state is immutable values."""

    def __init__(self, game: Game) -> None:
        self._routes = Routes()
        self._entered: int | None = None  # the frame on which the piece in play did
        self._start = 0  # its state then
        self._presses = 0
        self._paid = 0  # the directions that have been counted for it
        self._taps = (0, 0)  # the latest direction, and how often it was tapped in a row
        self._pose = (0, 0)  # x and turns. Like the next two, as the last frame left them
        self._field, self._saved = game.field, game.seat.saved

    def routes(self, game: Game, piece: Piece) -> Mapping[Place, Route]:
        return self._routes.of(game, piece, self._start)

    def watch(self, game: Game) -> None:
        """At the end of every frame."""
        falling = game.seat.falling
        if falling is None:
            return
        if falling.entered == self._entered:
            if game.input is not IDLE or self._saved:
                self._count(game, falling)
        else:
            self._begin(game, falling)
        self._pose, self._field, self._saved = (falling.x, falling.turns), game.field, game.seat.saved

    def faults(self, game: Game, lock: Locked) -> int | None:
        """The keys that the piece wasted, or None if it is not judged. Ask before that frame's `watch`."""
        falling = lock.falling
        if falling.entered != self._entered or game.wiring:
            return None
        self._count(game, falling)
        self._entered = None
        route = self.routes(game, falling.piece).get(place_of(falling))
        twist = game.last_clear.twist
        if route is None or twist or self._is_covered(falling) or not self._is_open(game, lock, route):
            return None
        return max(self._presses - len(route), 0)

    def _begin(self, game: Game, falling: Falling) -> None:
        irs = bool(falling.turns) and not game.rules.random_turns
        self._entered, self._start = falling.entered, 0 if irs else falling.state
        self._presses, self._paid, self._taps = int(irs), 0, (0, 0)
        if game.rules.initial_shift and not irs:
            self._pay(falling.x - entering(game, falling.piece, 0).x)

    def _count(self, game: Game, falling: Falling) -> None:
        held, pressed, shift, _ = game.input
        pressed = self._saved[0] if self._saved else pressed  # a buffered press counts when it is played
        direction, taps = self._taps
        if pressed & ROTATIONS:
            self._presses += 1
            self._taps = (0, 0)
        if tapped := pressed & DIRECTIONS:
            self._presses += tapped.bit_count()
            self._paid |= tapped
            self._taps = (0, 0) if held & CHARGED else (tapped, taps + 1 if tapped == direction else 1)
        elif taps > 1 and (_direction(shift) == direction or (held & CHARGED and held & direction)):
            # The key is repeating on a terminal without releases, so its last tap was really its first repeat.
            self._presses -= 1
            self._taps = (0, 0)
        x, turns = self._pose
        if falling.turns == turns:  # or the move may be a kick
            self._pay(falling.x - x)

    def _pay(self, moved: int) -> None:
        """A direction held since before the piece entered is one press, once it moves the piece."""
        if _direction(moved) & ~self._paid:
            self._presses += 1
            self._paid |= _direction(moved)

    def _is_covered(self, falling: Falling) -> bool:
        return self._field.landing(falling.shape, falling.x, len(self._field.rows)) != falling.y

    def _is_open(self, game: Game, lock: Locked, route: Route) -> bool:
        """Whether the route ends in the same cells on the real stack, with the piece falling as it goes."""
        field, system, speed = self._field, game.system, lock.speed
        falling = entering(game, lock.falling.piece._replace(ceiling=None), self._start)
        if route and route[0] & ROTATIONS and system.irs and speed.are and not game.rules.buffered:
            falling.turn_on_entry(field, system, system.quarters(route[0]))
            route = route[1:]
        if not field.fits(falling.shape, falling.x, falling.y):
            return False
        falling.find_landing(field)
        falling.descend(system.spawn_step)
        rows, per = speed.gravity
        store = 0
        for key in route:
            waits = [_KEY_FRAMES]
            if key & CHARGED and speed.arr:  # a column at a time, since it may drop into a gap on the way
                key, waits = key & ~CHARGED, [_KEY_FRAMES, speed.das, *[speed.arr] * field.width]
            for frames in waits:
                fall, store = divmod(store + frames * rows, per)
                falling.descend(fall)
                x = falling.x
                press(falling, key, field, system)
                if falling.x == x:
                    break
        return set(falling.shape.at(falling.x, falling.landing)) == set(lock.falling.cells)


def _direction(columns: int) -> int:
    return RIGHT if columns > 0 else LEFT if columns else 0
