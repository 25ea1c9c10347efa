"""Choosing a placement, a few positions at a time."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from termtetris.bot.search.bitboard import Outline, easy_placements, without_rows
from termtetris.bot.search.evaluation import SURVIVAL, TETRISES, WARY_TETRISES, Evaluator, Taste
from termtetris.bot.search.motion import Motion, Step
from termtetris.bot.search.reach import Reach, landed
from termtetris.bot.skills import Skill
from termtetris.engine.cloning import clone
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.engine.piece_sets import PIECE_SETS
from termtetris.engine.pieces import STRIDE, Piece

_FRAME_COST = 0.02  # enough to pick the quicker of two equal placements
_TOPPED_OUT = -1000.0
_SCORE = attrgetter("score")


class Future(NamedTuple):
    """A stack that could come about, and the placement of the piece in play that leads to it."""

    score: float
    earned: float  # the part of the score that came from clears on the way
    bits: int
    jewels: int
    held: Piece | None
    first: Step | None


class Search:
    """The thinking for one piece. It can be stopped at any time: `best` is the best placement so far.

    `ready` is the first frame on which a button can go down, and `held` the buttons that are down now.
    With `slip`, it settles for the placement that many places down its ranking.
    """

    def __init__(self, game: Game, skill: Skill, ready: int, held: int = 0, *, hold: bool = True, slip: int = 0):
        self.best: Step | None = None
        self.done = False
        self._skill, self._ready, self._slip = skill, ready, slip
        self._motion = motion = Motion(game)
        seat, rules = game.seat, game.rules
        self._spawn_at, self._box = seat.spawn_at, seat.held if hold else None
        self._start = seat.falling and Step(clone(seat.falling), game.frame, held, None)
        self._pieces = ((seat.falling.piece,) if seat.falling else ()) + seat.queue[: rules.previews]
        self.blind = len(self._pieces) == 1  # no preview shows what follows this piece
        self._any_piece = (
            [game.dealer.piece(name, rules) for name in PIECE_SETS[rules.piece_set].names] if self.blind else []
        )
        self._hold = hold and rules.hold
        self._hold_now = self._hold and not (seat.falling and seat.hold_used)
        self._heavy = motion.physics.fall * skill.tap_frames >= motion.physics.row
        self._jewels = _jewels(motion.field)
        self._judge = Evaluator(rules.width, rules.height, self._taste())
        self._work = self._think()

    @property
    def positions(self) -> int:
        return self._motion.positions

    def run(self) -> None:
        """One frame's thinking. It stops at the first pause after the skill's number of positions."""
        enough = self.positions + self._skill.positions
        for _ in self._work:
            if self.positions >= enough:
                return
        self.done = True

    def _taste(self) -> Taste:
        field, rules = self._motion.field, self._motion.rules
        if not self._skill.tetrises or self._jewels or rules.width < 8 * self._pieces[0].scale:
            return SURVIVAL
        if any(len(piece.shapes[0].cells) > 4 * piece.scale**2 for piece in self._pieces):
            return SURVIVAL  # an odd piece needs the whole width
        # With no hold at high gravity, one unlucky piece can ruin a tall stack.
        tall = field.bits >> rules.height // 3 * STRIDE
        return WARY_TETRISES if tall and self._heavy and not rules.hold else TETRISES

    def _think(self) -> Iterator[None]:
        piece, *previews = self._pieces
        futures: list[Future] = []
        if self._hold_now and not self._box and previews:  # an empty box is a choice less for every later piece
            yield from self._place(previews[0], piece, futures, by_hold=True)
        if futures:
            del previews[0]
        else:
            yield from self._place(piece, self._box, futures, by_hold=False)
            if self._hold_now and self._box and self._box != piece:
                yield from self._place(self._box, piece, futures, by_hold=True)
        if self._slip and futures:
            self.best = nlargest(self._slip + 1, futures, key=_SCORE)[-1].first
        elif self._skill.look_ahead and not previews:
            yield from self._expect_anything(futures)
        else:
            for preview in previews[: self._skill.look_ahead]:
                yield from self._look_ahead(preview, futures)

    def _place(self, piece: Piece, box: Piece | None, futures: list[Future], *, by_hold: bool) -> Iterator[None]:
        """Add every placement of `piece` that is in reach to `futures`."""
        top = max(map(_SCORE, futures), default=None)
        for step in self._reach(piece, by_hold).placements():
            if step:
                now = Future(
                    0, (self._ready - step.frame) * _FRAME_COST, self._motion.field.bits, self._jewels, box, step
                )
                futures.append(future := self._lock(now, landed(step.falling), box))
                if top is None or future.score > top:
                    top, self.best = future.score, step
            yield

    def _reach(self, piece: Piece, by_hold: bool) -> Reach:
        motion, ready, start = self._motion, self._ready, self._start
        reach = Reach(motion, piece, self._skill)
        if start is None and ready <= self._spawn_at and (motion.ihs or not by_hold):
            reach.start_on_entry(self._spawn_at, ready, hold=by_hold)
        elif start := start or motion.enter(self._pieces[0], self._spawn_at, 0, None):
            start = motion.wait(start, ready - 1 - start.frame)
            if not by_hold:
                reach.start_in_play(start)
            elif not start.locked:
                reach.start_on_entry(start.frame + 1, start.frame + 1, hold=True, before=start)
        return reach

    def _look_ahead(self, piece: Piece, futures: list[Future]) -> Iterator[None]:
        """Replace `futures` by what the best few of them lead to with one more piece."""
        later: dict[tuple[int, str], Future] = {}
        top = None
        for future in nlargest(self._skill.breadth, futures, key=_SCORE):
            choices = [(piece, future.held)]
            if self._hold and future.held and future.held != piece:
                choices.append((future.held, piece))
            for played, box in choices:
                for after in self._follow(future, played, box):
                    later.setdefault((after.bits, box.name if box else ""), after)
                    if top is None or after.score > top:
                        top, self.best = after.score, after.first
                yield
        futures[:] = later.values()

    def _expect_anything(self, futures: list[Future]) -> Iterator[None]:
        """With no preview to go by, prefer the stack that suits the average piece."""
        top = None
        for future in nlargest(self._skill.breadth, futures, key=_SCORE):
            total = 0.0
            for piece in self._any_piece:
                total += max(map(_SCORE, self._follow(future, piece, future.held)), default=_TOPPED_OUT)
                yield
            if top is None or total > top:
                top, self.best = total, future.first

    def _follow(self, future: Future, piece: Piece, box: Piece | None) -> list[Future]:
        system, rules = self._motion.system, self._motion.rules
        places = easy_placements(Outline(future.bits, rules.width), piece, system, rules.height, heavy=self._heavy)
        return [self._lock(future, cells, box) for cells in places]

    def _lock(self, future: Future, cells: int, box: Piece | None) -> Future:
        self._motion.positions += 1
        judge = self._judge
        _, earned, bits, jewels, _, first = future
        bits |= cells
        if rows := judge.full_rows(bits):
            bits, jewels = without_rows(bits, rows), jewels and without_rows(jewels, rows)
            earned += judge.taste.clears[min(rows.bit_count(), len(judge.taste.clears) - 1)]
        score = earned + judge.score(bits)
        if jewels:
            score += judge.jewel_score(bits, jewels)
        if box and box.shapes[0].width >= 4 * box.scale:
            score += judge.taste.spare_i
        return Future(score, earned, bits, jewels, box, first)


def _jewels(field: Field) -> int:
    return sum(
        1 << y * STRIDE + x
        for y, row in enumerate(field.grid)
        if field.rows[y]
        for x, cell in enumerate(row)
        if cell and cell.mark == "jewel"
    )
