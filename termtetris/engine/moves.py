"""An active frame: what the buttons and gravity do to the piece in play, and whether it locks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from termtetris.engine.buttons import DROPS, HARD, IDLE, ROTATIONS, SOFT, Input
from termtetris.engine.falling import Falling
from termtetris.engine.physics import fall_and_lock

if TYPE_CHECKING:
    from termtetris.engine.game import Game

_GUARDABLE = {"both": SOFT | DROPS, "soft": SOFT, "drop": DROPS, "none": 0}
_DOWNWARD = SOFT | DROPS
_NO_ENTRY_DELAY = 2  # the frames that are left when LOCKJAW's is set to nothing


def guards(held: int) -> int:
    """The buttons that `held` keeps under guard. The two drop buttons share one guard."""
    return held & SOFT | (DROPS if held & DROPS else 0)


def guardable(game: Game) -> int:
    """The buttons that are put under guard if they are held while a piece enters."""
    which, speed = game.rules.guards.at(game.level), game.speed
    if which == "by-delay":
        return SOFT * (speed.are < speed.das) | DROPS * (speed.are <= _NO_ENTRY_DELAY)
    return _GUARDABLE[which if speed.are or which == "drop" else "both"]


def play(game: Game, falling: Falling, frame_input: Input, steps: int) -> bool:
    """Play one frame of the piece, with the `steps` that DAS offers, and say whether it locks."""
    seat = game.seat
    rules = game.rules
    system = game.system
    physics = game.physics
    if physics.speed is not game.speed or physics.rules is not rules:  # a block has assigned one of them
        game.update_physics()
        physics = game.physics
    if frame_input is IDLE and not (seat.guarded or falling.dropping or falling.retry or rules.total_delay):
        # On half of all frames nothing happens but that a count goes up. A test holds these two cases to the rest.
        if falling.y != falling.landing:
            if falling.gravity_progress + physics.fall < physics.row and falling.resets is None and not physics.hover:
                falling.gravity_progress += physics.fall
                falling.soft_run = 0
                return False
        elif not (system.reset_limit or physics.limits_moves):
            falling.gravity_progress = 0
            falling.lock_timer += 1
            return falling.lock_timer >= physics.lock_delay
    held = frame_input.held
    pressed = frame_input.pressed
    if seat.guarded or held & _DOWNWARD:
        if held & SOFT:
            falling.soft_frames += 1
        if seat.guarded:
            seat.guarded &= guards(held) & ~(guards(pressed) if rules.buffered else 0)
            held &= ~seat.guarded
        if rules.drop == "none":
            held &= ~DROPS
        if held & HARD & physics.locks_if_held and not rules.buffered:
            steps = 0
    rested = falling.y == falling.landing
    reset = False
    if steps and system.shift_first:  # nothing falls between a turn and a shift, which is what allows synchro moves
        reset = falling.shift(game.field, system, steps)
        steps = 0
    if (pressed & ROTATIONS or falling.retry) and rules.rotates:
        reset |= falling.press_turn(game.field, system, held, pressed)
    if steps:
        reset |= falling.shift(game.field, system, steps)
    locks = fall_and_lock(falling, physics, held, pressed, game.frame, rested, reset, frame_input.drop)
    if rules.total_delay and game.frame >= physics.forced_at(seat.spawned_at, game.level):
        falling.descend(falling.y - falling.landing)
        return True
    return locks
