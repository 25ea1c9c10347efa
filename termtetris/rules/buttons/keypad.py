"""Gives a mode the controls of a game made for a numeric keypad: diagonal steps, and rotation keys that repeat."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, CardNote
from termtetris.engine.buttons import ACTION, DIRECTIONS, LEFT, RIGHT, ROTATIONS, SOFT, Input
from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.params import DELAY, FLAG, Number, optional, param

_LONG_AGO = -9999  # This frame is before the start of any countdown.


class Keypad(Block):
    """A piece can step one cell diagonally down, even past a corner. To do that, press left or right while soft drop is
    held, or soon after pressing the action button.
    """

    reads = ()
    writes = ()

    turn_delay = optional(Number(1, 9999), "A rotation button repeats once it has been held for this many frames.")
    turn_repeat = param(Number(1, 9999), 6, "A held rotation button then repeats every this many frames.")
    limits_taps = param(
        FLAG, False, "Tapping a key is no faster than holding it. A tap that comes before the key would repeat waits."
    )
    armed_frames = param(
        DELAY, 120, "After the action button, left or right makes a diagonal step if it comes within this many frames."
    )

    def start(self, game: Game) -> None:
        self.armed_until = _LONG_AGO  # Before this frame, a direction makes a diagonal step without soft drop.
        self.spent_direction = 0  # This button has made its diagonal step, and is ignored until it is let go.
        self.rotation_held_frames = 0
        self.waiting_taps = 0  # These buttons were tapped too early.
        self.shifted_at = _LONG_AGO
        self.turned_at = _LONG_AGO

    def on_spawn(self, game: Game) -> None:
        self.waiting_taps = 0

    def on_input(self, game: Game, frame_input: Input) -> Input:
        held, pressed, shift, drop = frame_input
        still_held = held & ~pressed
        self.spent_direction &= still_held
        self.rotation_held_frames = self.rotation_held_frames + 1 if still_held & ROTATIONS else 0
        if pressed & ACTION:
            self.armed_until = game.frame + self.armed_frames
        falling = game.seat.falling
        if not falling:
            return Input(held & ~self.spent_direction, pressed, shift, drop)
        if still_held & ROTATIONS and self._rotation_repeats_now():
            pressed |= held & ROTATIONS
        if self.limits_taps:
            held, pressed = self._put_off_early_taps(game, held, pressed)
        wants_diagonal = held & SOFT or game.frame < self.armed_until
        if wants_diagonal and _step_diagonally(game, falling, _sideways_step(pressed, shift)):
            self.spent_direction = held & DIRECTIONS
            self.armed_until = _LONG_AGO
            used_up = DIRECTIONS | SOFT
            return Input(held & ~used_up, pressed & ~used_up)
        return Input(held & ~self.spent_direction, pressed, shift, drop)

    def _rotation_repeats_now(self) -> bool:
        if self.turn_delay is None:
            return False
        frames_past_delay = self.rotation_held_frames - self.turn_delay
        return frames_past_delay >= 0 and frames_past_delay % self.turn_repeat == 0

    def _put_off_early_taps(self, game: Game, held: int, pressed: int) -> tuple[int, int]:
        """Keep back taps that come too soon, and let through those that have waited. Return `held` and `pressed`."""
        too_soon = 0
        if game.frame < self.shifted_at + game.speed.arr:
            too_soon |= DIRECTIONS
        if game.frame < self.turned_at + self.turn_repeat:
            too_soon |= ROTATIONS
        taps = pressed | self.waiting_taps
        self.waiting_taps = taps & too_soon
        pressed = taps & ~too_soon
        if pressed & DIRECTIONS:
            self.shifted_at = game.frame
        if pressed & ROTATIONS:
            self.turned_at = game.frame
        return (held | pressed) & ~self.waiting_taps, pressed

    def uses_action_key(self) -> bool:
        return True

    def card_notes(self, game: Game) -> Iterator[CardNote]:
        yield CardNote("{action} makes your next move a diagonal step.")


def _sideways_step(pressed: int, shift: int) -> int:
    """Return 1 if the input asks for a step to the right, -1 for one to the left, and otherwise 0."""
    if pressed & RIGHT:
        return 1
    if pressed & LEFT:
        return -1
    return shift


def _step_diagonally(game: Game, falling: Falling, sideways: int) -> bool:
    """Move the piece one step sideways and one row down, if it fits there. Say whether it has moved."""
    x = falling.x + sideways * falling.piece.step
    y = falling.y - 1
    if not sideways or not game.field.fits(falling.shape, x, y):
        return False
    falling.x, falling.y = x, y
    falling.gravity_progress = 0
    falling.find_landing(game.field)
    return True
