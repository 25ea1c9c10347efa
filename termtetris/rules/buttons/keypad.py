"""The controls of a game made for a numeric keypad."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.buttons import ACTION, DIRECTIONS, LEFT, RIGHT, ROTATIONS, SOFT, Input
from termtetris.engine.game import Game
from termtetris.params import DELAY, FLAG, Number, optional, param


class Keypad(Block):
    """A piece can drop one cell diagonally, even past a corner: press a direction with soft drop held, or after the
    action button.
    """

    reads = ()
    writes = ()

    turn_delay = optional(Number(1, 9999), "Frames that a rotation button is held before it repeats.")
    turn_repeat = param(Number(1, 9999), 6, "Frames between those repeats.")
    limits_taps = param(FLAG, False, "A tap that comes sooner than the key would repeat waits until then.")
    armed_frames = param(DELAY, 120, "How long the action button waits for a direction.")

    def start(self, game: Game) -> None:
        self.armed_until = -9999
        self.spent = 0  # a direction that has made its diagonal step, until it is let go
        self.turning = 0  # frames for which a rotation button has been held
        self.waiting = 0  # early taps
        self.shifted_at = self.turned_at = -9999

    def on_spawn(self, game: Game) -> None:
        self.waiting = 0

    def on_input(self, game: Game, frame_input: Input) -> Input:
        held, pressed, shift, drop = frame_input
        self.spent &= held & ~pressed
        self.turning = self.turning + 1 if held & ROTATIONS & ~pressed else 0
        if pressed & ACTION:
            self.armed_until = game.frame + self.armed_frames
        if not game.seat.falling:
            return Input(held & ~self.spent, pressed, shift, drop)
        if self.turn_delay and (overdue := self.turning - self.turn_delay) >= 0 and overdue % self.turn_repeat == 0:
            pressed |= held & ROTATIONS
        if self.limits_taps:
            held, pressed = self._limited(game, held, pressed)
        way = 1 if pressed & RIGHT else -1 if pressed & LEFT else shift
        if way and (held & SOFT or game.frame < self.armed_until) and self._step(game, way):
            self.spent, self.armed_until = held & DIRECTIONS, -9999
            return Input(held & ~DIRECTIONS & ~SOFT, pressed & ~DIRECTIONS & ~SOFT)
        return Input(held & ~self.spent, pressed, shift, drop)

    def _limited(self, game: Game, held: int, pressed: int) -> tuple[int, int]:
        pressed |= self.waiting
        early = DIRECTIONS * (game.frame < self.shifted_at + game.speed.arr)
        early |= ROTATIONS * (game.frame < self.turned_at + self.turn_repeat)
        self.waiting, pressed = pressed & early, pressed & ~early
        if pressed & DIRECTIONS:
            self.shifted_at = game.frame
        if pressed & ROTATIONS:
            self.turned_at = game.frame
        return (held | pressed) & ~self.waiting, pressed

    def _step(self, game: Game, way: int) -> bool:
        falling = game.seat.falling
        if not falling or not game.field.fits(falling.shape, falling.x + way * falling.piece.step, falling.y - 1):
            return False
        falling.x += way * falling.piece.step
        falling.y -= 1
        falling.gravity_progress = 0
        falling.find_landing(game.field)
        return True

    def uses_action_key(self) -> bool:
        return True

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Diagonal", "{action}, then move", order=60, aside=True, key="diagonal")
