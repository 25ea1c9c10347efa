"""Finds the buttons that take a piece to the placement that an outside bot has chosen."""

from __future__ import annotations

from collections.abc import Iterable

from termtetris.bot.outside.protocol import SPINS, Move, piece_from_hold
from termtetris.bot.search.motion import Motion, Step
from termtetris.bot.search.reach import Reach, landed
from termtetris.bot.skills import SKILLS
from termtetris.engine.buttons import HARD, SOFT
from termtetris.engine.cloning import clone
from termtetris.engine.events import NO_TWIST
from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.engine.pieces import Piece
from termtetris.rules.buttons.controls import rewired
from termtetris.rules.scoring.twists import twist

_FASTEST_SKILL = SKILLS["perfect"]  # With this skill, no move is called impossible for want of speed.
_CLOCKWISE = 1  # in quarter turns
_ANTICLOCKWISE = 3


class _SpinReach(Reach):
    """A search for routes that tells apart those that end in the same cells with and without a spin."""

    def __init__(self, motion: Motion, piece: Piece) -> None:
        super().__init__(motion, piece, _FASTEST_SKILL)
        self._last_steps: dict[int, dict[int, Step]] = {}  # by the cells in which a route ends, and then by its spin
        self._search = self.placements()
        if piece.name == "T":  # A mini T-spin needs no hole, but the T still has to be brought down before it turns.
            self._tries_tucks = True

    def last_step_to(self, move: Move) -> Step | None:
        """Return the end of a route to the move's cells. It has the move's spin if any route does."""
        steps_by_spin = self._last_steps.setdefault(move.bits, {})
        spin = SPINS.index(move.spin)
        for _ in self._search:  # The search goes on from where it last stopped, and fills in `steps_by_spin`.
            if spin in steps_by_spin:
                break
        if spin in steps_by_spin:
            return steps_by_spin[spin]
        return next(iter(steps_by_spin.values()), None)

    def _spin(self, falling: Falling) -> int:
        """Return the kind of spin that the piece would score if it were dropped and locked now."""
        if falling.y != falling.landing:
            return NO_TWIST
        rule = "guideline" if falling.piece.name == "T" else "immobile"
        return twist(self._motion.field, falling, rule)

    def _worth_landing(self, falling: Falling) -> bool:
        """Say whether the piece would land beside a hole, or is a T that could make a spin once it has landed."""
        if super()._worth_landing(falling):
            return True
        if falling.piece.name != "T":
            return False
        for quarters in (_CLOCKWISE, _ANTICLOCKWISE):
            turned = clone(falling)
            turned.descend(falling.y - falling.landing)
            turned.turn(self._motion.field, self._motion.system, quarters)
            if self._spin(turned) != NO_TWIST:
                return True
        return False

    def _position(self, step: Step) -> tuple[int, ...]:
        return (*super()._position(step), self._spin(step.falling))

    def _add(self, step: Step) -> None:
        steps_by_spin = self._last_steps.setdefault(landed(step.falling), {})
        steps_by_spin.setdefault(self._spin(step.falling), step)
        super()._add(step)


class Route:
    """The steps that lead to one move, starting from the frame on which they were found."""

    def __init__(self, move: Move, last_step: Step) -> None:
        self.move = move
        self._last_step = last_step
        self._steps = last_step.route()

    def is_followed_by(self, falling: Falling, frame: int) -> bool:
        """Say whether the piece is where this route has it on this frame."""
        if frame > self._last_step.frame:
            return landed(falling) == landed(self._last_step.falling)
        step = self._steps.get(frame)
        return step is not None and step.falling.state == falling.state and step.falling.cells == falling.cells

    def buttons(self, game: Game) -> int:
        """Return the buttons to hold on the game's next frame. After the last step, they drop and lock the piece."""
        step = self._steps.get(game.frame + 1)
        if step:
            return step.held
        drop = HARD if game.drop_button == HARD else game.drop_button | SOFT
        if drop & game.seat.guarded:
            return 0  # A guarded button works again once it has been let go.
        return drop


def first_route(game: Game, moves: Iterable[Move], *, hold: bool) -> Route | None:
    """Return a route to the first of `moves` that is in reach. With `hold`, it may go through the hold box."""
    searches = _searches_by_piece(game, hold=hold)
    for move in moves:
        if move.piece in searches and move.rests_on(game.field.bits):
            last_step = searches[move.piece].last_step_to(move)
            if last_step:
                return Route(move, last_step)
    return None


def _searches_by_piece(game: Game, *, hold: bool) -> dict[str, _SpinReach]:
    """Set up a search for the piece in play and, with `hold`, one for the piece that it can be swapped for."""
    falling = game.seat.falling
    assert falling
    motion = Motion(game)
    start = Step(clone(falling), game.frame, rewired(game.input.held, game.wiring), None)
    if game.seat.guarded:  # A guarded button works again after a frame with no button held.
        start = motion.wait(start, 1)
    searches = {falling.piece.name: _SpinReach(motion, falling.piece)}
    searches[falling.piece.name].start_in_play(start)
    if hold and not start.locked:
        other = piece_from_hold(game)
        if other and other.name not in searches:
            searches[other.name] = _SpinReach(motion, other)
            searches[other.name].start_on_entry(start.frame + 1, start.frame + 1, hold=True, before=start)
    return searches
