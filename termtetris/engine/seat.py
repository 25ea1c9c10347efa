"""One player's side of a well: phase, piece, hold, queue and DAS."""

from __future__ import annotations

from enum import Enum

from termtetris.engine.buttons import CHARGED, DIRECTIONS, LEFT, RIGHT, Input
from termtetris.engine.clearing import Group
from termtetris.engine.cloning import clone
from termtetris.engine.events import Locked
from termtetris.engine.falling import Falling
from termtetris.engine.field import Row
from termtetris.engine.pieces import STRIDE, Piece
from termtetris.engine.ruleset import Speed

_MOST_SAVED = 8


class Phase(Enum):
    COUNTDOWN = "countdown"
    ACTIVE = "active"
    LINE_CLEAR = "line clear"
    SETTLING = "settling"
    ENTRY = "entry delay"


COUNTDOWN, ACTIVE, ENTRY = Phase.COUNTDOWN, Phase.ACTIVE, Phase.ENTRY
SETTLING = Phase.SETTLING  # looking up a member of an enum is slow


class Seat:
    def __init__(self) -> None:
        self.phase = Phase.COUNTDOWN
        self.falling: Falling | None = None
        self.queue: tuple[Piece, ...] = ()
        self.held: Piece | None = None
        self.hold_used = False
        self.guarded = 0  # buttons that do nothing until they have been let go
        self.direction = 0
        self.das_frames = 0
        self.clearing: tuple[int, ...] = ()  # full rows that have yet to vanish
        self.spawned_at = self.held_at = self.locked_at = -1000
        self.loose: tuple[Group, ...] = ()  # what is still falling after a clear
        self.last_lock: Locked | None = None
        self.rising: tuple[Row, ...] = ()  # garbage that enters before the next piece
        self.saved: tuple[int, ...] = ()  # presses that wait for a piece, in order
        self.clear_at = 0
        self.spawn_at = 0
        self.stopped_until = 0  # no input can cut this wait short

    def copy(self) -> Seat:
        twin = clone(self)
        twin.falling = self.falling and clone(self.falling)
        return twin

    @property
    def is_clearing(self) -> bool:
        return bool(self.clearing) or self.phase is Phase.SETTLING

    @property
    def is_full(self) -> bool:
        """Whether one more press would be lost instead of saved."""
        return len(self.saved) >= _MOST_SAVED

    def save(self, pressed: int) -> None:
        if pressed and not self.is_full:
            self.saved += (pressed,)

    def replay_saved(self, frame_input: Input, steps: int) -> tuple[Input, int]:
        """The oldest saved press takes this frame, and the frame's own presses wait their turn behind it."""
        held, fresh, _, rows = frame_input
        pressed, self.saved = self.saved[0], self.saved[1:]
        self.save(fresh)
        for waiting in self.saved:
            held &= ~waiting
        sign = 1 if pressed & RIGHT else -1 if pressed & LEFT else 0
        if fresh & DIRECTIONS or (sign and steps * sign <= 0):
            steps = sign
        return Input(held | pressed, pressed, 0, rows), steps

    def charge(self, frame_input: Input, speed: Speed, last_wins: bool = False) -> int:
        """Update DAS, and return the steps that it offers on this frame (negative is left).

        Of two directions the first rules, or with `last_wins` the last. When it is let go, the other is a fresh press.
        """
        held = frame_input.held
        if not held & DIRECTIONS:
            self.direction = 0
            return frame_input.shift
        if not self.direction and held in (LEFT, RIGHT) and speed.das:  # a plain tap
            self.direction, self.das_frames = held, 0
            return 1 if held == RIGHT else -1
        pressed, step = frame_input.pressed, frame_input.shift
        newest = pressed & held & DIRECTIONS if last_wins else 0
        if held & self.direction & ~pressed and not newest:
            self.das_frames += 1
        else:
            self.direction = RIGHT if (newest or held) & RIGHT else LEFT
            self.das_frames = speed.das if held & CHARGED else 0
        if held & CHARGED and self.das_frames < speed.das:
            self.das_frames = speed.das
        sign = 1 if self.direction == RIGHT else -1
        overdue = self.das_frames - speed.das
        if overdue < 0:
            return step if self.das_frames else sign
        if speed.arr == 0:
            return sign * STRIDE
        return step if overdue % speed.arr else sign
