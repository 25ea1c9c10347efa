"""The piece in play, and what one frame does to it."""

from __future__ import annotations

from termtetris.engine.buttons import CCW, CW, ROTATIONS
from termtetris.engine.field import Field
from termtetris.engine.pieces import Piece, Point
from termtetris.engine.released import ReleasedFalling
from termtetris.engine.rotation import RotationSystem, Turn, pushes, rotate

_PLAIN_TURNS = {CW: 1, CCW: 3}


class Falling(ReleasedFalling):
    """A piece at (x, y). `landing` is the y at which it would rest, so it rests when the two are equal."""

    def __init__(self, piece: Piece, x: int, y: int, frame: int, state: int = 0) -> None:
        self.piece, self.state, self.shape = piece, state, piece.shapes[state]
        self.x, self.y, self.landing = x, y, y
        self.entered = frame
        self.gravity_progress = 0  # gravity gathered towards the next row
        self.lock_timer = 0
        self.shifts = self.rotations = self.floor_kicks = 0
        self.resets: int | None = None  # since touching down on its lowest row so far
        self.lowest = y + self.shape.bottom
        self.sank = False  # whether its latest fall was to a new lowest row
        self.turns = 0  # every one, IRS included
        self.dropping = 0  # the drop buttons that acted on the last frame
        self.deep: Field | None = None  # under deep drop, the field that it falls through
        self.soft_frames = self.soft_rows = self.soft_run = self.drop_rows = self.longest_drop = 0
        self.retry = 0  # the button of a rotation that failed
        self.last_turn: Turn | None = None  # while the latest thing it did was to rotate

    @property
    def cells(self) -> tuple[Point, ...]:
        return self.shape.at(self.x, self.y)

    def find_landing(self, field: Field) -> None:
        self.landing = field.landing(self.shape, self.x, self.y)
        if self.deep:
            self.deep = field
            below = range(-self.shape.bottom, self.landing)
            self.landing = next((y for y in below if field.fits(self.shape, self.x, y)), self.landing)

    def turn_on_entry(self, field: Field, system: RotationSystem, quarters: int) -> None:
        """Initial rotation. Only the result has to fit, and it counts towards no limit."""
        if quarters == 2 and system.flip_is_two_turns:
            self.turn_on_entry(field, system, 3)
            quarters = 3
        turn = rotate(field, self.piece, self.state, self.x, self.y, quarters, floor=system.floor_kicks != 0)
        if turn and (system.irs_kicks or not (turn.dx or turn.dy)):
            self._take(turn)
            self.lowest = self.y + self.shape.bottom

    def turn(self, field: Field, system: RotationSystem, quarters: int, kicks_of: int = 0, held: int = 0) -> bool:
        """Rotate if possible, and say whether that restarts the lock delay."""
        if self.rotations == system.rotation_limit:
            return False
        floor = self.floor_kicks != system.floor_kicks
        if system.wall_push:
            turn = self._pushed_turn(field, quarters, floor, kicks_of, held)
        else:
            turn = rotate(field, self.piece, self.state, self.x, self.y, quarters, floor=floor, kicks_of=kicks_of)
        if turn is None:
            return False
        self._take(turn)
        self.last_turn = turn
        self.find_landing(field)
        self.floor_kicks += turn.floor_kick
        self.rotations += self.y == self.landing or (system.climbs_count and turn.dy > 0)
        return system.move_reset or system.rotation_reset or (turn.floor_kick and system.floor_kick_resets)

    def _pushed_turn(self, field: Field, quarters: int, floor: bool, kicks_of: int, held: int) -> Turn | None:
        for push in pushes(field, self.shape, self.x, self.y, held):
            x = self.x + push
            if turn := rotate(field, self.piece, self.state, x, self.y, quarters, floor=floor, kicks_of=kicks_of):
                turn.dx += push
                return turn
        return None

    def press_turn(self, field: Field, system: RotationSystem, held: int, pressed: int) -> bool:
        """Rotate as the buttons ask, and say whether that restarts the lock delay."""
        button = pressed & ROTATIONS or self.retry & held
        quarters, kicks_of, turns = _PLAIN_TURNS.get(button) or system.quarters(button), 0, self.turns
        if system.double_rotation and quarters in (1, 3) and system.quarters(held & ~button) == 4 - quarters:
            quarters, kicks_of = 4 - quarters, quarters
        if quarters == 2 and system.flip_is_two_turns:
            reset = self.turn(field, system, 3, 0, held) | self.turn(field, system, 3, 0, held)
        else:
            reset = quarters > 0 and self.turn(field, system, quarters, kicks_of, held)
        self.retry = button if system.retry_rotation and self.turns == turns else 0
        return reset

    def _take(self, turn: Turn) -> None:
        self.state, self.shape = turn.state, self.piece.shapes[turn.state]
        self.turns += 1
        self.x += turn.dx
        self.y += turn.dy

    def shift(self, field: Field, system: RotationSystem, steps: int) -> bool:
        """Move as many of `steps` (negative is left) as fit, and say whether that restarts the lock delay."""
        x, dx = self.x, self.piece.step
        if steps < 0:
            dx, steps = -dx, -steps
        while steps and field.fits(self.shape, x + dx, self.y):
            x, steps = x + dx, steps - 1
        if self.x == x:
            return False
        self.x, self.last_turn = x, None
        self.find_landing(field)
        self.shifts += self.y == self.landing
        return system.move_reset

    def descend(self, rows: int) -> int:
        """Fall up to `rows`, and return how many it fell."""
        if rows > self.y - self.landing:
            rows = self.y - self.landing
        if rows:
            while self.deep and not self.deep.fits(self.shape, self.x, self.y - rows):
                rows += 1
            self.y -= rows
            bottom = self.y + self.shape.bottom
            self.sank = bottom < self.lowest
            self.lowest = bottom if self.sank else self.lowest
            self.last_turn = None
        return rows

    def run_lock_timer(self, system: RotationSystem, rested: bool, reset: bool, fell: bool) -> None:
        """`rested` is whether it rested before this frame's moves."""
        rests, limit = self.y == self.landing, system.reset_limit
        if limit is None:
            self.lock_timer = 0 if reset or (fell and system.step_reset) else self.lock_timer + (rested and rests)
            return
        if (fell and self.sank) or self.y + self.shape.bottom < self.lowest:
            self.lowest, self.resets, self.lock_timer = self.y + self.shape.bottom, None, 0
        elif self.resets is not None or rested:
            self.resets = self.resets or 0
            if reset and self.resets < limit:
                self.resets, self.lock_timer = self.resets + 1, 0
            elif (rested and rests) or self.resets == limit:  # the last delay runs out in the air too
                self.lock_timer += 1

    def out_of_moves(self, system: RotationSystem) -> bool:
        shifts = system.shift_limit
        return self.rotations == system.rotation_limit or (shifts is not None and self.shifts >= shifts)
