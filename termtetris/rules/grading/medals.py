"""Medals."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked, Split
from termtetris.engine.game import Game
from termtetris.params import COUNT, TIME, ListOf, optional, param

METALS = ("bronze", "silver", "gold")
_DANGER_CELLS, _RECOVERED_CELLS = 150, 70
_MOST_TURNS = 4  # that one piece counts for
_THREE = ListOf(COUNT, 3, 3)


class Medals(Block):
    """Awards for style, each with what it takes for bronze, silver and gold. A medal never drops."""

    reads = ("level", "tetrises")
    writes = ()
    steady = True

    ac = optional(_THREE, "All clears.")
    sk = optional(_THREE, "Tetrises.")
    co = optional(_THREE, "Clears of two or more lines in one unbroken run; singles keep the run alive.")
    big_sk = param(_THREE, [1, 2, 4], "`sk` with big pieces.")
    big_co = param(_THREE, [2, 3, 4], "`co` with big pieces.")
    re = optional(_THREE, "Recoveries: falls from 150 or more filled cells to 70 or fewer.")
    ro = optional(_THREE, "The levels at which 1.2 rotations a piece, since the last of them, earn each metal.")
    st = optional(ListOf(TIME, 3, 3), "A section has to take less than its record plus this.")
    st_record = param(TIME, "90s", "The record of a section that the player has never finished.")

    def start(self, game: Game) -> None:
        self.won: tuple[tuple[str, int], ...] = ()
        self.all_clears = self.run = self.recoveries = self.turns = self.pieces = 0
        self.in_danger = False

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.all_clears += lock.all_clear
        self.run = self.run + (lock.lines >= 2) if lock.lines else 0
        if self.re:
            cells = game.field.bits.bit_count() - len(lock.rows) * game.field.width
            self.recoveries += self.in_danger and cells <= _RECOVERED_CELLS
            self.in_danger = cells >= _DANGER_CELLS or (self.in_danger and cells > _RECOVERED_CELLS)
        if self.ro:
            self._watch_rotations(game, lock)
        if lock.lines:
            self._count_clears(game)

    def _count_clears(self, game: Game) -> None:
        big = game.rules.big
        for medal, steps, count in (
            ("AC", self.ac, self.all_clears),
            ("SK", self.sk and (self.big_sk if big else self.sk), game.counters["tetrises"]),
            ("CO", self.co and (self.big_co if big else self.co), self.run),
            ("RE", self.re, self.recoveries),
        ):
            if steps:
                self._award(game, medal, sum(count >= step for step in steps))

    def _watch_rotations(self, game: Game, lock: Locked) -> None:
        self.turns += min(lock.falling.turns, _MOST_TURNS)
        self.pieces += 1
        for rank, level in enumerate(self.ro or (), 1):
            if lock.counters.get("level", 0) < level <= game.level:
                self._award(game, "RO", rank if 5 * self.turns >= 6 * self.pieces else 0)
                self.turns = self.pieces = 0

    def on_split(self, game: Game, split: Split) -> None:
        record = min(game.profile.records.get(split.name, self.st_record), self.st_record)
        self._award(game, "ST", sum(split.frames < record + margin for margin in self.st or ()))

    def _award(self, game: Game, medal: str, rank: int) -> None:
        won = dict(self.won)
        if rank > won.get(medal, 0):
            won[medal] = rank
            self.won = tuple(won.items())
            game.labels["medals"] = ", ".join(f"{name} {METALS[rank - 1]}" for name, rank in self.won)
            game.say(f"{medal} {METALS[rank - 1]} medal")

    def readouts(self, game: Game) -> Iterator[Readout]:
        if self.won:
            yield Readout("Medals", " ".join(name + "*" * rank for name, rank in self.won), order=45, key="medals")
