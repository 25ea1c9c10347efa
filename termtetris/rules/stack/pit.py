"""The pit: a lower part of the well that the player digs out, and whose floor rises as its rows are cleared.

The player sees the pit's rows move up to a fixed centre line. Seen from the floor, that is the same as a centre line
and a ceiling that move down. So the engine clears rows as usual, this block lowers the well's height, and the screen
keeps the ceiling in place.
"""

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
    """The starting stack lies in a pit below a centre line. When one of its rows is cleared, those under it move up.

    Once the floor reaches the line, the well is emptied. That clears a stage whose goal is `empty`, or else a game
    without stages. The pieces in the queue carry over to the next stage.
    """

    reads = ("stage", "pit")
    writes = ("pit", "score")

    above = param(
        Number(4, 40),
        14,
        "How many rows the well has above the centre line. `game.height` has to allow for these and for the pit.",
    )
    low_bonus = param(
        COUNT, 0, "When the pit is dug out, each empty row above the centre line scores this many points."
    )

    def start(self, game: Game) -> None:
        self.full_height = game.rules.height
        self.carried_queue: tuple[Piece, ...] = ()  # what the last stage has left for the next
        self._set_depth(game, game.field.top)

    def _set_depth(self, game: Game, depth: int) -> None:
        """Set how many rows lie below the centre line, and fit the well's height to that."""
        self.depth = depth
        game.counters["pit"] = depth
        game.overlays = game.overlays._replace(pit_rows=depth)
        # `game.patch` would deal pieces, and this method can run in the middle of a deal.
        game.rules = clone(game.rules)
        game.rules.height = min(depth + self.above, self.full_height)

    def _count_rows_in_pit(self, rows: tuple[int, ...]) -> int:
        return len([y for y in rows if y < self.depth])

    def on_deal(self, game: Game, piece: Piece) -> Piece:
        """Start a new pit at a stage's first deal, which comes as soon as the stage's field is in place."""
        is_first_deal = game.dealer.dealt == 1 and game.seat.phase is Phase.COUNTDOWN
        if not is_first_deal:
            return piece
        self._set_depth(game, game.field.top)
        if not self.carried_queue:
            return piece
        # The last of the carried pieces takes the place of the dealt one, and the others go in front of it.
        *earlier_pieces, last_piece = self.carried_queue
        self.carried_queue = ()
        for earlier_piece in reversed(earlier_pieces):
            game.insert_piece(earlier_piece)
        return last_piece

    def on_lock(self, game: Game, lock: Locked) -> None:
        had_rows = self.depth != 0
        if game.counters["pit"] != self.depth:  # Another block has taken rows out.
            self._set_depth(game, game.counters["pit"])
        if had_rows and self._count_rows_in_pit(lock.rows) == self.depth:
            self._finish_pit(game, lock.rows)

    def _finish_pit(self, game: Game, full_rows: tuple[int, ...]) -> None:
        """Pay the bonus for a low stack, and empty the well except for the rows that are about to clear."""
        field = game.field
        empty_rows = max(self.above - field.without_rows(full_rows).top, 0)
        points = self.low_bonus * empty_rows
        if points:
            game.counters["score"] = game.counters.get("score", 0) + points
            game.say(f"LOW STACK +{points:,}", "good")
        game.set_field(field.edited({(x, y): None for x, y in field.cells() if y not in full_rows}))
        self.carried_queue = game.seat.queue
        if "stage" not in game.counters:
            game.end("cleared")

    def on_clear(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        self._set_depth(game, self.depth - self._count_rows_in_pit(rows))
        return rows

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            text = "1 dotted row" if self.depth == 1 else f"{self.depth} dotted rows"
            yield Readout("To clear", text, order=11, key="to_clear")
