"""A beep test, as in athletics. The player has to clear some lines before each beep, and the beeps get closer."""

from __future__ import annotations

from collections.abc import Iterator
from math import lcm

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import Invalid, ListOf, Number, param, required
from termtetris.rules.counters import entry, is_rising
from termtetris.text import clock


class Pacer(Block):
    """The game is divided into timed segments, and each one asks for some lines. A beep ends each segment, and a
    different signal ends each level. Extra lines do not count towards the next segment.
    """

    reads = ("level",)
    writes = ("level", "segments")

    lines = param(Number(1, 99), 3, "The player has to clear this many lines in each segment.")
    strikes = param(Number(1, 99), 2, "The game is lost when this many segments in a row have been failed.")
    distance = required(Number(100, 99_999), "A segment lasts this many frames divided by the speed of its level.")
    speeds = required(
        ListOf(Number(1, 100, places=1), 1, 100), "These are the levels' speeds. A higher one makes segments shorter."
    )
    ends_at = required(
        ListOf(Number(1, 99_999), 1, 100),
        "Each level ends when this many segments have gone by since the start of the game, passed or not.",
    )

    def check(self) -> None:
        if len(self.speeds) != len(self.ends_at) or not is_rising(self.ends_at):
            raise Invalid(f"give {len(self.speeds)} rising counts, one for each speed", "ends_at")
        # Time is counted in ticks. They are so small that every segment lasts a whole number of them, and so
        # fractions of a frame carry over exactly.
        self.ticks_per_frame = lcm(*self.speeds)

    def start(self, game: Game) -> None:
        game.counters.update(level=1, segments=0)
        game.section = "level 1"
        self.segments_played = 0
        self.failures_in_a_row = 0
        self.lines_in_segment = 0
        self.next_signal_tick = self._segment_ticks(game)

    def _segment_ticks(self, game: Game) -> int:
        """Return the length of a segment at the present level."""
        level = max(game.level, 1)
        speed_tenths = entry(self.speeds, level - 1)
        return self.distance * 10 * self.ticks_per_frame // speed_tenths

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.lines_in_segment += lock.lines

    def on_frame(self, game: Game) -> None:
        if game.clock * self.ticks_per_frame >= self.next_signal_tick:
            self._end_segment(game)

    def _end_segment(self, game: Game) -> None:
        """Judge the segment that has just run out, and start the next unless the game is over."""
        passed = self.lines_in_segment >= self.lines
        self.segments_played += 1
        self.lines_in_segment = 0
        if passed:
            game.counters["segments"] += 1
            self.failures_in_a_row = 0
            game.say("BEEP", "plain", "signal")
        else:
            self.failures_in_a_row += 1
            if self.failures_in_a_row >= self.strikes:
                game.end("failed")
                return
            game.say("MISSED", "bad")
        if self.segments_played in self.ends_at:
            game.end_section()
            if self.segments_played == self.ends_at[-1]:
                game.end("cleared")
                return
            game.counters["level"] += 1
            game.section = f"level {game.level}"
            game.say("BEEP BEEP BEEP: faster", "good", "level-signal")
        self.next_signal_tick += self._segment_ticks(game)

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Level", str(game.level), order=20, key="level")
        yield Readout("Beeps passed", str(game.counters["segments"]), order=21, key="segments")
        if game.outcome is not None:
            return
        lines = self.lines_in_segment
        yield Readout("Lines", f"{lines} / {self.lines}", lines / self.lines, order=10, key="lines")
        ticks_left = self.next_signal_tick - game.clock * self.ticks_per_frame
        time_left = clock(ticks_left // self.ticks_per_frame, 1)
        yield Readout("Next beep", time_left, ticks_left / self._segment_ticks(game), order=11, key="next_signal")
        yield Readout("Misses", f"{self.failures_in_a_row} of {self.strikes}", order=60, aside=True, key="strikes")
