"""Foreseeing a piece frame by frame, with the engine's own moves and without touching the game."""

from __future__ import annotations

from functools import lru_cache

from termtetris.bot.wiring import buttons_for
from termtetris.engine.buttons import CCW, CW, FLIP, RIGHT, ROTATIONS, SOFT, Input, quarter_turns
from termtetris.engine.cloning import clone
from termtetris.engine.falling import Falling
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.engine.physics import fall, fall_and_lock
from termtetris.engine.pieces import STRIDE, Piece
from termtetris.engine.ruleset import Speed
from termtetris.engine.seat import Phase, Seat


class Step:
    """One frame of a route: the buttons held on it, and the piece as it ends."""

    __slots__ = ("before", "falling", "frame", "held", "locked")

    def __init__(self, falling: Falling, frame: int, held: int, before: Step | None, locked: bool = False) -> None:
        self.falling, self.frame, self.held, self.before, self.locked = falling, frame, held, before, locked

    def route(self) -> dict[int, Step]:
        """This step and all that led to it, by frame."""
        steps: dict[int, Step] = {}
        step: Step | None = self
        while step:
            steps[step.frame], step = step, step.before
        return steps


def settled(game: Game) -> Field:
    """The field that the next piece will meet."""
    return game.field.without_rows(game.seat.clearing) if game.seat.clearing else game.field


def forced_at(game: Game) -> int:
    """The frame on which a total delay drops and locks the piece; far off if there is none."""
    seat = game.seat
    return game.physics.forced_at(seat.spawned_at if seat.falling else seat.spawn_at, game.level)


@lru_cache(maxsize=32)
def das_steps(speed: Speed) -> tuple[int, ...]:
    """The steps that a held direction offers on each frame from its press, for long enough to cross any well."""
    seat = Seat()
    frames = range(speed.das + STRIDE * max(speed.arr, 1))
    return tuple([seat.charge(Input(RIGHT, 0 if frame else RIGHT), speed) for frame in frames])


class Motion:
    """What frames do to a piece under the rules of the moment. `positions` counts the frames foreseen."""

    def __init__(self, game: Game) -> None:
        self.field, self.system, self.rules, self.speed = settled(game), game.system, game.rules, game.speed
        self.physics = game.physics
        self.drop_button = game.drop_button
        self.forced_at = forced_at(game)
        counting_down = game.seat.phase is Phase.COUNTDOWN
        self.irs = game.system.irs and game.rules.rotates and game.has_initial_actions
        self.ihs = game.has_initial_actions and not (counting_down and game.rules.ready_hold)
        self.turns = tuple([turn for turn in (CCW, CW, FLIP) if buttons_for(turn, game.wiring)])
        self.soft = SOFT if buttons_for(SOFT, game.wiring) else 0
        self.early_das = game.early_das
        self.positions = 0

    def enter(self, piece: Piece, frame: int, held: int, before: Step | None) -> Step | None:
        """The frame on which a piece enters, or None if it has no room."""
        self.positions += 1
        falling = Falling(piece, *self.system.spawn(piece, self.rules.width, self.rules.height), frame)
        if held & ROTATIONS:
            falling.turn_on_entry(self.field, self.system, quarter_turns(held))
        if not self.field.fits(falling.shape, falling.x, falling.y):
            return None
        falling.find_landing(self.field)
        falling.descend(self.system.spawn_step)
        fall(falling, self.physics, 0, frame)
        return Step(falling, frame, held, before)

    def after(self, step: Step, held: int = 0, shift: int = 0) -> Step:
        """The next active frame. `shift` is what DAS offers on it."""
        self.positions += 1
        falling, field, system = clone(step.falling), self.field, self.system
        frame = step.frame + 1
        pressed = held & ~step.held
        rested = falling.y == falling.landing
        reset = False
        if shift and system.shift_first:
            reset = falling.shift(field, system, shift)
        if (held & ROTATIONS or falling.retry) and self.rules.rotates:
            reset |= falling.press_turn(field, system, held, pressed)
        if shift and not system.shift_first:
            reset |= falling.shift(field, system, shift)
        locks = fall_and_lock(falling, self.physics, held, pressed, frame, rested, reset)
        return Step(falling, frame, held, step, locks or frame >= self.forced_at)

    def wait(self, step: Step, frames: int) -> Step:
        """With no button held; cut short if the piece locks."""
        while frames > 0 and not step.locked:
            step, frames = self.after(step), frames - 1
        return step
