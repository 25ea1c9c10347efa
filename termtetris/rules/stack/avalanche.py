"""A twist that brings the stack down."""

from __future__ import annotations

from termtetris.engine import clearing
from termtetris.engine.block import Block
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import Number, param


class Avalanche(Block):
    """A twist that clears lines breaks the stack below them into single cells, which fall and can clear more."""

    reads = ("last_clear",)
    writes = ()

    whole_from = param(Number(1, 9), 2, "With this many lines, it breaks the whole stack.")

    def required_counters(self) -> tuple[str, ...]:
        return ("twists",)

    def start(self, game: Game) -> None:
        self.below: int | None = None  # the row under which the present clear is to break the stack
        game.pause_on_frame(self)

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.below = None
        if lock.lines and game.last_clear.twist:
            self.below = len(game.field.rows) if lock.lines >= self.whole_from else min(lock.rows)
            game.say("AVALANCHE!", "good")

    def on_clear(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        if self.below is not None:
            game.stop(1)  # even with no entry delay, no piece comes before this frame's end
            game.pause_on_frame(self, False)
        return rows

    def on_frame(self, game: Game) -> None:
        game.pause_on_frame(self)
        if self.below is not None:
            field, groups = clearing.crumbled(game.field, self.below)
            game.set_field(field)
            game.start_settling(groups)
            self.below = None
