"""Scoring by the formula of the TGM games."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, TIME, Number, param
from termtetris.text import FPS

_FACTOR = Number(0, 100)


class TgmScore(Block):
    """A clear pays ((level + lines) / 4 + drop points) × lines × combo × bravo, and then the bonuses."""

    reads = ("level",)
    writes = ("score",)
    steady = True

    soft_frames = param(_FACTOR, 1, "The weight of each active frame with soft drop held.")
    soft_rows = param(Number(0, 100, places=1), 0, "The weight of each row that the piece was soft dropped.")
    drop_rows = param(_FACTOR, 0, "The weight of each row that it fell by the drop key.")
    sonic = param(_FACTOR, 0, "The weight of each row of the piece's longest drop.")
    bravo = param(_FACTOR, 1, "The multiplier for an all clear.")
    bravo_bonuses = param(FLAG, False, "An all clear multiplies the two bonuses as well.")
    level_bonus = param(FLAG, False, "Add half of the level after the clear.")
    speed_bonus = param(_FACTOR, 0, "Points for each frame by which the piece's life was shorter than the lock delay.")
    rounds_down = param(FLAG, False, "The quarter and the half of the level are rounded down, not up.")
    times = param(_FACTOR, 1, "A multiplier for all that a clear pays.")
    par = param(TIME, 0, "A game that is cleared sooner than this earns `per_second`.")
    per_second = param(COUNT, 0, "Points for each second, or part of one, under `par`.")
    hidden = param(FLAG, False, "Show the score only when the game is over.", cosmetic=True)

    def start(self, game: Game) -> None:
        game.counters["score"] = 0
        self.combo = 1

    def on_lock(self, game: Game, lock: Locked) -> None:
        lines, falling = lock.lines, lock.falling
        if not lines:
            self.combo = 1
            return
        self.combo += 2 * lines - 2
        base = self._divide(lock.counters.get("level", 0) + lines, 4)
        base += self.soft_frames * falling.soft_frames + self.soft_rows * falling.soft_rows // 10
        base += self.drop_rows * falling.drop_rows + self.sonic * falling.longest_drop
        points = base * lines * self.combo
        bonus = self._divide(game.level, 2) if self.level_bonus else 0
        bonus += self.speed_bonus * max(lock.speed.lock - (game.frame - falling.entered), 0)
        if lock.all_clear:
            points, bonus = points * self.bravo, bonus * (self.bravo if self.bravo_bonuses else 1)
        game.counters["score"] += (points + bonus) * self.times

    def _divide(self, number: int, divisor: int) -> int:
        return number // divisor if self.rounds_down else -(-number // divisor)

    def _time_bonus(self, game: Game) -> int:
        return self.per_second * max(-((game.clock - self.par) // FPS), 0)

    def on_end(self, game: Game) -> None:
        if game.outcome == "cleared":
            game.counters["score"] += self._time_bonus(game)

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.over or not self.hidden:
            yield Readout("Score", f"{game.counters['score']:,}", order=40, key="score")
        if self.per_second and game.outcome in (None, "cleared"):
            yield Readout("Bonus", f"{self._time_bonus(game):,} for time", order=64, aside=True, key="bonus")
