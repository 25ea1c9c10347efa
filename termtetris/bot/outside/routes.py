"""The buttons for a placement that someone else has chosen."""

from __future__ import annotations

from collections.abc import Iterable

from termtetris.bot.outside.protocol import SPINS, Move, swap_for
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

_HANDS = SKILLS["perfect"]  # so that no move is called impossible for want of speed


class _SpinReach(Reach):
    """Keeps apart the routes that end in the same cells with and without a spin."""

    def __init__(self, motion: Motion, piece: Piece) -> None:
        super().__init__(motion, piece, _HANDS)
        self._ends: dict[int, dict[int, Step]] = {}  # by cells, then by spin
        self._search = self.placements()
        self._overhangs |= piece.name == "T"  # a mini needs none, but the T still has to be brought down

    def to(self, move: Move) -> Step | None:
        """The route with the spin that is asked for, or else any to those cells."""
        ends, spin = self._ends.setdefault(move.bits, {}), SPINS.index(move.spin)
        for _ in self._search:
            if spin in ends:
                break
        return ends.get(spin) or next(iter(ends.values()), None)

    def _spin(self, falling: Falling) -> int:
        if falling.y != falling.landing:
            return NO_TWIST
        return twist(self._motion.field, falling, "guideline" if falling.piece.name == "T" else "immobile")

    def _beside_overhang(self, falling: Falling) -> bool:
        """Or, for a T, over a place from which a turn could be a spin."""
        if super()._beside_overhang(falling):
            return True
        if falling.piece.name != "T":
            return False
        field, system = self._motion.field, self._motion.system
        for quarters in (1, 3):
            turned = clone(falling)
            turned.descend(falling.y - falling.landing)
            turned.turn(field, system, quarters)
            if self._spin(turned):
                return True
        return False

    def _key(self, step: Step) -> tuple[int, ...]:
        return (*super()._key(step), self._spin(step.falling))

    def _offer(self, step: Step) -> None:
        self._ends.setdefault(landed(step.falling), {}).setdefault(self._spin(step.falling), step)
        super()._offer(step)


class Route:
    """The way to one move, from the frame on which it was found."""

    def __init__(self, move: Move, last: Step) -> None:
        self.move, self._last, self._steps = move, last, last.route()

    def holds(self, falling: Falling, frame: int) -> bool:
        """Whether the piece is where it was foreseen to be."""
        if frame > self._last.frame:
            return landed(falling) == landed(self._last.falling)
        step = self._steps.get(frame)
        return step is not None and (step.falling.state, step.falling.cells) == (falling.state, falling.cells)

    def buttons(self, game: Game) -> int:
        if step := self._steps.get(game.frame + 1):
            return step.held
        drop = HARD if game.drop_button == HARD else game.drop_button | SOFT
        return 0 if drop & game.seat.guarded else drop


def first_route(game: Game, moves: Iterable[Move], *, hold: bool) -> Route | None:
    """For the first of `moves` that the piece in play can make, or with `hold` the one that it swaps for."""
    falling, motion = game.seat.falling, Motion(game)
    assert falling
    start = Step(clone(falling), game.frame, rewired(game.input.held, game.wiring), None)
    start = motion.wait(start, bool(game.seat.guarded))  # a frame with hands off lifts the guard
    reaches = {falling.piece.name: _SpinReach(motion, falling.piece)}
    reaches[falling.piece.name].start_in_play(start)
    other = swap_for(game) if hold and not start.locked else None
    if other and other.name not in reaches:
        reaches[other.name] = _SpinReach(motion, other)
        reaches[other.name].start_on_entry(start.frame + 1, start.frame + 1, hold=True, before=start)
    for move in moves:
        if move.piece in reaches and move.rests_on(game.field.bits) and (last := reaches[move.piece].to(move)):
            return Route(move, last)
    return None
