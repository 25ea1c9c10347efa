"""A lower field to dig out, whose floor rises."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.cloning import clone
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.engine.pieces import Piece
from termtetris.engine.seat import Phase
from termtetris.params import COUNT, Number, param


class Pit(Block):
    """The starting stack lies in a pit below the centre line. When one of its rows goes, those under it move up.

    Once the floor reaches the line the well is emptied, which wins a stage with `empty`. The queue goes on to the next.
    """

    reads = ("stage", "pit")
    writes = ("pit", "score")

    above = param(Number(4, 40), 14, "Rows above the centre line. The well's height has to allow for the pit too.")
    low_bonus = param(COUNT, 0, "Points for each of those rows that is empty when the pit is done.")

    # Rows that move up to a fixed line are, seen from the floor, a line and a ceiling that move down. So the engine
    # clears rows as usual, this block lowers the well's height, and the screen keeps the ceiling in place.

    def start(self, game: Game) -> None:
        self.tallest = game.rules.height
        self.carried: tuple[Piece, ...] = ()
        self._dig(game)

    def _dig(self, game: Game) -> None:
        self._set_depth(game, game.field.top)

    def _set_depth(self, game: Game, depth: int) -> None:
        self.depth = game.counters["pit"] = depth
        game.overlays = game.overlays._replace(pit_rows=depth)
        game.rules = clone(game.rules)  # `patch` would deal, and this can run in the middle of a deal
        game.rules.height = min(depth + self.above, self.tallest)

    def on_deal(self, game: Game, piece: Piece) -> Piece:
        """A stage's first deal comes as soon as its field is in place."""
        if game.dealer.dealt == 1 and game.seat.phase is Phase.COUNTDOWN:
            self._dig(game)
            if self.carried:
                *earlier, piece = self.carried
                self.carried = ()
                for carried in reversed(earlier):
                    game.insert_piece(carried)
        return piece

    def on_lock(self, game: Game, lock: Locked) -> None:
        had = self.depth
        if game.counters["pit"] != had:  # another block has taken rows out
            self._set_depth(game, game.counters["pit"])
        if had and self.depth == sum(y < self.depth for y in lock.rows):
            self._finish(game, lock.rows)

    def _finish(self, game: Game, rows: tuple[int, ...]) -> None:
        field, counters = game.field, game.counters
        if points := self.low_bonus * max(self.above - field.without_rows(rows).top, 0):
            counters["score"] = counters.get("score", 0) + points
            game.say(f"LOW STACK +{points:,}", "good")
        game.set_field(field.edited({point: None for point in field.cells() if point[1] not in rows}))
        self.carried = game.seat.queue
        if "stage" not in counters:
            game.end("cleared")

    def on_clear(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        self._set_depth(game, self.depth - sum(y < self.depth for y in rows))
        return rows

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            yield Readout("To clear", f"{self.depth} dotted row{'s' * (self.depth != 1)}", order=11, key="to_clear")
