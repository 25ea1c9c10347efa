"""A meter that singles fill, and that levels the stack."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import Number, param
from termtetris.rules.counters import gained
from termtetris.rules.versus.field_edits import levelled


class Rescue(Block):
    """Singles that send no piece back fill a meter. Once it is full, the next lock levels the stack.

    Every cell falls, the lowest column is emptied, and all above the meter's height goes.
    """

    reads = ("returned",)
    writes = ()

    height = param(Number(1, 40), 4, "The meter's first height: the singles that fill it, and the rows that stay.")
    grows = param(Number(0, 40), 2, "What each use adds to that, and what an all clear takes off again.")
    most = param(Number(1, 40), 12, "Where it stops growing.")

    def start(self, game: Game) -> None:
        self.size, self.filled, self.due = self.height, 0, False

    def on_lock(self, game: Game, lock: Locked) -> None:
        if self.filled >= self.size and not lock.chain:
            self.due = True
        elif lock.lines == 1 and not gained(game, lock, "returned"):
            self.filled += 1
        if lock.all_clear:
            self.size = max(self.size - self.grows, self.height)
        if self.due and not lock.rows:
            self._level(game)

    def on_spawn(self, game: Game) -> None:
        if self.due:  # the lock's own rows had to go first
            self._level(game)

    def _level(self, game: Game) -> None:
        game.set_field(levelled(game.field, self.size))
        game.say("RESCUE", "good")
        self.size, self.filled, self.due = max(min(self.size + self.grows, self.most), self.size), 0, False

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            left = self.size - self.filled
            value = f"{left} single{'s' * (left > 1)}" if left > 0 else "ready"
            yield Readout("Rescue", value, min(self.filled / self.size, 1), order=14, key="rescue")
