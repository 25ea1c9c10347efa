"""The rescue meter, which the player fills by clearing singles, and which then levels the stack."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, CardNote, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import Number, param
from termtetris.rules.counters import gained
from termtetris.rules.versus.field_edits import levelled


class Rescue(Block):
    """Each single fills a meter, unless it sends a piece back. Once the meter is full, the next lock levels the stack.

    Every cell falls, the lowest column is emptied, and all rows above the meter's height are removed.
    """

    reads = ("returned",)
    writes = ()

    height = param(
        Number(1, 40),
        4,
        "The meter's height at the start. It is both the number of singles that fill the meter, "
        "and the number of rows that a rescue leaves.",
    )
    grows = param(
        Number(0, 40),
        2,
        "Each rescue makes the meter this much higher. An all clear makes it this much lower, down to `height`.",
    )
    most = param(Number(1, 40), 12, "The meter stops growing at this height.")

    def start(self, game: Game) -> None:
        self.meter_height = self.height
        self.singles = 0  # how many are in the meter
        self.rescue_is_due = False

    def on_lock(self, game: Game, lock: Locked) -> None:
        if self.singles >= self.meter_height and not lock.chain:
            self.rescue_is_due = True
        elif lock.lines == 1 and not gained(game, lock, "returned"):
            self.singles += 1
        if lock.all_clear:
            self.meter_height = max(self.meter_height - self.grows, self.height)
        if self.rescue_is_due and not lock.rows:
            self._rescue(game)

    def on_spawn(self, game: Game) -> None:
        if self.rescue_is_due:  # It had to wait for the lock's own full rows to go.
            self._rescue(game)

    def _rescue(self, game: Game) -> None:
        game.set_field(levelled(game.field, self.meter_height))
        game.say("STACK FLATTENED", "good")
        if self.meter_height < self.most:
            self.meter_height = min(self.meter_height + self.grows, self.most)
        self.singles = 0
        self.rescue_is_due = False

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.over:
            return
        singles_left = self.meter_height - self.singles
        if singles_left <= 0:
            text = "with this piece"
        elif singles_left == 1:
            text = "in 1 single"
        else:
            text = f"in {singles_left} singles"
        yield Readout("Flatten", text, min(self.singles / self.meter_height, 1), order=14, key="rescue")

    def card_notes(self, game: Game) -> Iterator[CardNote]:
        yield CardNote("Single lines fill a meter that flattens your stack.")
