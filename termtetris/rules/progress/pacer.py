"""A beep test: so many lines in every segment, and the segments get shorter."""

from __future__ import annotations

from collections.abc import Iterator
from math import lcm

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import Invalid, ListOf, Number, param, required
from termtetris.text import clock


class Pacer(Block):
    """Each segment ends with a signal, and each level with another. Extra lines are not carried over."""

    reads = ("level",)
    writes = ("level", "segments")

    lines = param(Number(1, 99), 3, "Lines needed in each segment.")
    strikes = param(Number(1, 99), 2, "Segments failed in a row that end the game.")
    distance = required(Number(100, 99_999), "A segment lasts this many frames divided by its level's speed.")
    speeds = required(ListOf(Number(1, 100, places=1), 1, 100), "Each level's speed.")
    ends_at = required(ListOf(Number(1, 99_999), 1, 100), "For each level, the count of segments at which it ends.")

    def check(self) -> None:
        if len(self.speeds) != len(self.ends_at) or list(self.ends_at) != sorted(set(self.ends_at)):
            raise Invalid(f"give {len(self.speeds)} rising counts, one for each speed", "ends_at")
        self.unit = lcm(*self.speeds)  # parts of a frame, so that fractions carry over exactly

    def start(self, game: Game) -> None:
        game.counters.update(level=1, segments=0)
        game.section = "level 1"
        self.elapsed = self.failed = self.made = 0
        self.due = self._length(game)

    def _length(self, game: Game) -> int:
        return self.distance * 10 * self.unit // self.speeds[min(max(game.level, 1), len(self.speeds)) - 1]

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.made += lock.lines

    def on_frame(self, game: Game) -> None:
        if game.clock * self.unit < self.due:
            return
        passed = self.made >= self.lines
        game.counters["segments"] += passed
        self.elapsed, self.made, self.failed = self.elapsed + 1, 0, 0 if passed else self.failed + 1
        if self.failed >= self.strikes:
            game.end("failed")
            return
        game.say(*(("BEEP", "plain", "signal") if passed else ("STRIKE", "bad", "")))
        if self.elapsed in self.ends_at:
            game.end_section()
            if self.elapsed == self.ends_at[-1]:
                game.end("cleared")
                return
            game.counters["level"] += 1
            game.section = f"level {game.level}"
            game.say("BEEP BEEP BEEP: faster", "good", "level-signal")
        self.due += self._length(game)

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Level", str(game.level), order=20, key="level")
        yield Readout("Segments", str(game.counters["segments"]), order=21, key="segments")
        if game.outcome is None:
            left = self.due - game.clock * self.unit
            yield Readout("Lines", f"{self.made} / {self.lines}", self.made / self.lines, order=10, key="lines")
            yield Readout(
                "Next signal", clock(left // self.unit, 1), left / self._length(game), order=11, key="next_signal"
            )
            yield Readout("Strikes", f"{self.failed} of {self.strikes}", order=60, aside=True, key="strikes")
