"""Scores a game by the formula of the TGM games."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, TIME, Number, param
from termtetris.rules.counters import divide_rounding_up
from termtetris.text import FPS

_FACTOR = Number(0, 100)


class TgmScore(Block):
    """A clear earns ((level + lines) / 4 + drop points) × lines × combo × bravo, and then the bonuses are added. The
    combo starts at 1, each clear adds 2 × (lines - 1) to it, and a piece that clears nothing resets it. A bravo is a
    clear that empties the well.
    """

    reads = ("level",)
    writes = ("score",)
    steady = True

    soft_frames = param(_FACTOR, 1, "Each frame of the piece with soft drop held gives this many drop points.")
    soft_rows = param(
        Number(0, 100, places=1), 0, "Each row that the piece was soft dropped gives this many drop points."
    )
    drop_rows = param(_FACTOR, 0, "Each row that the piece fell by a hard or sonic drop gives this many drop points.")
    sonic = param(_FACTOR, 0, "Each row of the piece's longest hard or sonic drop gives this many drop points.")
    bravo = param(_FACTOR, 1, "The points of a bravo, which is a clear that empties the well, are multiplied by this.")
    bravo_bonuses = param(FLAG, False, "`bravo` multiplies `level_bonus` and `speed_bonus` as well.")
    level_bonus = param(FLAG, False, "Each clear earns a bonus of half the level that it reaches.")
    speed_bonus = param(
        _FACTOR,
        0,
        "A clear earns this bonus for each frame by which its piece's time in play was shorter than the lock delay.",
    )
    rounds_down = param(FLAG, False, "The division by 4 and the half in `level_bonus` are rounded down instead of up.")
    times = param(_FACTOR, 1, "All that a clear earns, including its bonuses, is multiplied by this.")
    par = param(TIME, 0, "A game that is cleared in less time than this earns the bonus in `per_second`.")
    per_second = param(COUNT, 0, "A cleared game earns this many points for each second, or part of one, under `par`.")
    hidden = param(FLAG, False, "The score is shown only when the game is over.", cosmetic=True)

    def start(self, game: Game) -> None:
        game.counters["score"] = 0
        self.combo = 1

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.lines:
            self.combo = 1
            return
        self.combo += 2 * (lock.lines - 1)
        level_before = lock.counters.get("level", 0)
        base = self._divide(level_before + lock.lines, 4) + self._drop_points(lock.falling)
        points = base * lock.lines * self.combo
        bonuses = self._bonuses(game, lock)
        if lock.all_clear:
            points *= self.bravo
            if self.bravo_bonuses:
                bonuses *= self.bravo
        game.counters["score"] += (points + bonuses) * self.times

    def _drop_points(self, falling: Falling) -> int:
        points = self.soft_frames * falling.soft_frames
        points += self.soft_rows * falling.soft_rows // 10  # This key is kept in tenths.
        points += self.drop_rows * falling.drop_rows
        points += self.sonic * falling.longest_drop
        return points

    def _bonuses(self, game: Game, lock: Locked) -> int:
        """Return the sum of a clear's speed bonus and level bonus."""
        frames_in_play = game.frame - lock.falling.entered
        bonuses = self.speed_bonus * max(lock.speed.lock - frames_in_play, 0)
        if self.level_bonus:
            bonuses += self._divide(game.level, 2)
        return bonuses

    def _divide(self, number: int, divisor: int) -> int:
        """Divide, and round the way that the mode asks for."""
        if self.rounds_down:
            return number // divisor
        return divide_rounding_up(number, divisor)

    def _time_bonus(self, game: Game) -> int:
        """Return the bonus that the game would earn if it were cleared now."""
        frames_under_par = max(self.par - game.clock, 0)
        return self.per_second * divide_rounding_up(frames_under_par, FPS)

    def on_end(self, game: Game) -> None:
        if game.outcome == "cleared":
            game.counters["score"] += self._time_bonus(game)

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.over or not self.hidden:
            yield Readout("Score", f"{game.counters['score']:,}", order=40, key="score")
        if self.per_second and game.outcome in (None, "cleared"):
            yield Readout("Time bonus", f"{self._time_bonus(game):,}", order=64, aside=True, key="bonus")
