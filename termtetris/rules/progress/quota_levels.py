"""Levels that rise at a quota: of pieces and lines, or of the score's units."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, TIME, Curve, ListOf, Number, optional, param, required
from termtetris.rules.counters import entry
from termtetris.rules.progress.goals import in_chain
from termtetris.rules.progress.levels import LEVEL
from termtetris.text import clock

_LEVEL = Number(1, 999)


class Meter(Block):
    """Pieces and clears fill a meter, and a full one raises the level."""

    reads = ("level",)
    writes = ("level",)

    start_at = param(LEVEL, 0, "The level at which the game starts.")
    last = param(LEVEL, 99_999, "Where it stops.")
    quota = required(Curve(Number(1, 99_999)), "What fills the meter, by the level.")
    per_piece = param(COUNT, 0, "What each piece adds.")
    per_clear = param(ListOf(COUNT, 1), [1, 2, 3, 4], "What 1, 2, 3 and more lines add.")
    least_lines = param(Curve(Number(1, 99)), 1, "A clear of fewer lines adds nothing, by the level.")
    carries = param(Curve(FLAG), False, "What is left over counts towards the next level, by that level.")
    timer = optional(Curve(TIME), "After this long at a level, a piece that clears nothing raises it too.")

    def start(self, game: Game) -> None:
        game.counters["level"] = min(self.start_at, self.last)
        self.filled = self.since = 0

    def on_lock(self, game: Game, lock: Locked) -> None:
        counts = lock.lines >= self.least_lines.at(game.level)
        self.filled += self.per_piece * (not lock.chain) + (entry(self.per_clear, lock.lines - 1) if counts else 0)
        quota = self.quota.at(game.level)
        overdue = self.timer and not lock.lines and game.clock - self.since >= self.timer.at(game.level)
        if game.level < self.last and (overdue or self.filled >= quota):
            self.filled, self.since = max(self.filled - quota, 0) * self.carries.at(game.level + 1), game.clock
            game.counters["level"] += 1
            game.say(f"LEVEL {game.level}", "good", "level")

    def readouts(self, game: Game) -> Iterator[Readout]:
        rising = not game.over and game.level < self.last
        quota = self.quota.at(game.level)
        yield Readout(
            "Level", str(game.level), self.filled / quota if rising and quota > 1 else None, order=19, key="level"
        )
        if rising and self.timer:
            left = self.timer.at(game.level) + self.since - game.clock
            yield Readout(
                "Level up", f"in {clock(left, 0)}" if left > 0 else "next piece", order=60, aside=True, key="level_up"
            )


class VariableGoal(Block):
    """Each level asks for more units than the last, and better clears earn more: see `units` under [score]."""

    reads = ("level", "units")
    writes = ("level",)

    per_level = param(_LEVEL, 5, "Level n takes n times this many units.")
    start_at = param(_LEVEL, 1, "The level at which the game starts.")
    last = param(_LEVEL, 15, "Finishing this level clears the game.")
    endless = param(FLAG, False, "The last level never ends.")
    carries = param(FLAG, False, "What is left over counts towards the next level.")

    def required_counters(self) -> tuple[str, ...]:
        return ("units",)

    def start(self, game: Game) -> None:
        game.counters["level"] = min(self.start_at, self.last)
        self.spent = 0  # units that went on earlier levels

    def _goal(self, game: Game) -> int:
        return self.per_level * max(game.level, 1)  # a stage may set the level to 0

    def _to_go(self, game: Game) -> int:
        return self.spent + self._goal(game) - game.counters.get("units", 0)

    def on_frame(self, game: Game) -> None:
        """Not on a lock, since the score has yet to count its units then."""
        while game.level < self.last and self._to_go(game) <= 0:
            self.spent = self.spent + self._goal(game) if self.carries else game.counters["units"]
            game.counters["level"] += 1
            if game.level == self.last or self._to_go(game) > 0:
                game.say(f"LEVEL {game.level}", "good", "level")
        if not self.endless and self._to_go(game) <= 0 and not in_chain(game):
            game.end("cleared")

    def on_spawn(self, game: Game) -> None:
        self.on_frame(game)  # with no entry delay, the piece comes first

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout(
            "Level", str(game.level) if self.endless else f"{game.level} / {self.last}", order=18, key="level"
        )
        if game.outcome is None and not (self.endless and game.level == self.last):
            to_go = max(self._to_go(game), 0)
            yield Readout("Goal", f"{to_go} to go", 1 - to_go / self._goal(game), order=19, key="goal")
