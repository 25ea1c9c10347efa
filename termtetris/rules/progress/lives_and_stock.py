"""What a player can run out of: lives, pieces and a stock of tetrises."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, TIME, ListOf, Number, param, required
from termtetris.rules.counters import entry
from termtetris.rules.progress.levels import LEVEL


class Lives(Block):
    """A top-out costs a life and empties the well. The last one ends the game."""

    reads = ()
    writes = ("lives",)

    count = required(Number(1, 99), "How many there are.")
    pause = param(TIME, 60, "From a top-out to the next piece.")

    def start(self, game: Game) -> None:
        game.counters["lives"] = self.count

    def on_end(self, game: Game) -> None:
        if game.outcome == "topped_out":
            game.counters["lives"] -= 1
            if game.counters["lives"]:
                game.revive(game.field.wiped(), self.pause)
                game.say("LIFE LOST", "bad")

    def readouts(self, game: Game) -> Iterator[Readout]:
        lives = game.counters["lives"]
        perfect = game.outcome == "cleared" and lives == self.count
        yield Readout("Lives", "PERFECT!" if perfect else str(lives), order=21, key="lives")


class Stock(Block):
    """Each piece comes out of a stock, which clears refill. When it is empty the game is lost."""

    reads = ("pieces",)
    writes = ("stock",)

    pieces = required(Number(1, 9999), "The stock at the start.")
    per_clear = param(ListOf(COUNT, 1), [0], "Pieces won for 1, 2, 3 and more lines.")

    def start(self, game: Game) -> None:
        game.counters["stock"] = self.pieces

    def on_lock(self, game: Game, lock: Locked) -> None:
        spent = game.counters["pieces"] - lock.counters["pieces"]
        game.counters["stock"] += (entry(self.per_clear, lock.lines - 1) if lock.lines else 0) - spent

    def on_frame(self, game: Game) -> None:
        if game.counters["stock"] <= 0 and not game.seat.is_clearing:
            game.end("failed")

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Pieces left", str(game.counters["stock"]), order=14, key="pieces_left")


class Reserve(Block):
    """Tetrises build up a stock, which later pays for smaller clears."""

    reads = ("level",)
    writes = ("stock",)

    spent_from = required(LEVEL, "From this level a tetris adds nothing, and each smaller clear takes one.")
    needed_from = required(LEVEL, "From this level the game ends when none is left.")

    def required_counters(self) -> tuple[str, ...]:
        return ("level",)

    def start(self, game: Game) -> None:
        game.counters["stock"] = 0

    def on_lock(self, game: Game, lock: Locked) -> None:
        counters = game.counters
        if lock.counters.get("level", 0) < self.spent_from:
            counters["stock"] += lock.lines >= 4
            if game.level >= self.spent_from:
                game.say("TETRISES ONLY", "bad")
        elif 0 < lock.lines < 4 and counters["stock"]:
            counters["stock"] -= 1
            game.say("STOCK -1", "bad")
        if game.level >= self.needed_from and not counters["stock"]:
            game.end("failed")

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Stock", str(game.counters["stock"]), order=21, key="stock")
        if not game.over:
            label, effect = ("Tetris", "stock +1") if game.level < self.spent_from else ("1-3 rows", "stock -1")
            yield Readout(label, effect, order=60, aside=True, key="stock_change")
