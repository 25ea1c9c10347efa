"""What one placement cost, in the bot's opinion."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from termtetris.bot.search.bitboard import easy_placements
from termtetris.bot.search.placement import Future, Search
from termtetris.bot.skills import SKILLS
from termtetris.engine.falling import Falling
from termtetris.engine.field import cover
from termtetris.engine.game import Game
from termtetris.engine.pieces import STRIDE, Piece, Point

_HANDS = SKILLS["skilled"]  # so that it suggests only what a person could reach
_RIVALS = 6  # of its own placements, followed through the previews
_PREVIEWS, _BREADTH = 2, 5
_NO_ROOM = -100.0  # for a preview that could go nowhere
_SCORE = attrgetter("score")


class Placement(NamedTuple):
    piece: Piece
    cells: tuple[Point, ...]
    by_hold: bool

    @classmethod
    def of(cls, falling: Falling, y: int, by_hold: bool) -> Placement:
        return cls(falling.piece, falling.shape.at(falling.x, y), by_hold)


class _Option(NamedTuple):
    score: float
    future: Future
    placement: Placement


class Appraisal(Search):
    """The player's placement and the bot's own, scored alike from one position: `game`, as a piece is about to enter.

    How long a placement takes plays no part.
    """

    def __init__(self, game: Game, played: Placement) -> None:
        seat = game.seat
        super().__init__(game, _HANDS, min(seat.locked_at + _HANDS.reaction, seat.spawn_at))
        self._played = self._option(played)
        piece, *previews = self._pieces
        other = self._box or (previews[0] if previews else None)
        self._choices = [(piece, False)]
        if self._hold and not seat.hold_used and other and other != piece:
            self._choices.append((other, True))

    def better(self, margin: float) -> tuple[float, Placement] | None:
        """The bot's choice and its lead over the player's, if that is more than `margin`.

        A lead is the smaller of two: at once, and after the previews. So the previews can excuse a placement but
        not condemn one, or the pieces after a misdrop would be blamed for missing a clever rescue.
        """
        played = self._played
        if not self._could_beat(played.score + margin):
            return None
        options = (
            self._option(Placement.of(step.falling, step.falling.landing, by_hold))
            for piece, by_hold in self._choices
            for step in self._reach(piece, by_hold).placements()
            if step
        )
        rivals = [rival for rival in nlargest(_RIVALS, options, key=_SCORE) if rival.score - played.score > margin]
        if not rivals:
            return None
        # Every option is followed equally far, though a first hold uses up a preview.
        depth = min(_PREVIEWS, *(len(self._previews(option)) for option in (played, *rivals)))
        outlook, best = self._outlook(played, depth), None
        for rival in rivals:
            lead = rival.score - played.score
            if lead > margin and (lead := min(lead, self._outlook(rival, depth) - outlook)) > margin:
                margin, best = lead, (lead, rival.placement)
        return best

    def _could_beat(self, score: float) -> bool:
        """Spares most pieces the search for routes: on a low stack with no holes, straight drops get everywhere."""
        field, system, height = self._motion.field, self._motion.system, self._motion.rules.height
        if cover(field.bits) != field.bits or field.bits >> height * 2 // 3 * STRIDE:
            return True
        return any(
            self._after(cells, by_hold).score > score
            for piece, by_hold in self._choices
            for cells in easy_placements(field, piece, system, height, heavy=False)
        )

    def _after(self, cells: int, by_hold: bool) -> Future:
        box = self._pieces[0] if by_hold else self._box
        return self._lock(Future(0, 0, self._motion.field.bits, self._jewels, box, None), cells, box)

    def _option(self, placement: Placement) -> _Option:
        future = self._after(sum(1 << y * STRIDE + x for x, y in placement.cells), placement.by_hold)
        return _Option(future.score, future, placement)

    def _previews(self, option: _Option) -> tuple[Piece, ...]:
        return self._pieces[2 if option.placement.by_hold and not self._box else 1 :]

    def _outlook(self, option: _Option, depth: int) -> float:
        futures = [option.future]
        for piece in self._previews(option)[:depth]:
            later = {(after.bits, after.held and after.held.name): after for after in self._next(futures, piece)}
            if not later:
                return futures[0].score + _NO_ROOM
            futures = nlargest(_BREADTH, later.values(), key=_SCORE)
        return futures[0].score

    def _next(self, futures: list[Future], piece: Piece) -> Iterator[Future]:
        for future in reversed(futures):  # the best last, so that it is the one kept where two meet
            yield from self._follow(future, piece, future.held)
            if self._hold and future.held and future.held != piece:
                yield from self._follow(future, future.held, piece)
