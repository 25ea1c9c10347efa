"""Goals, and limits on time and keys."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.buttons import CHARGED
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import FLAG, TIME, Choice, Curve, ListOf, Number, OrOff, optional, param, required
from termtetris.rules.counters import NEEDS, entry, reached
from termtetris.text import FPS, clock

_LINES = Number(1, 99_999)


def in_chain(game: Game) -> bool:
    """A chain is scored to its end before a goal or a limit stops the game."""
    return game.seat.is_clearing and game.rules.clear_gravity != "naive"


def towards(label: str, count: int, goal: int | None, *, order: int, key: str) -> Readout:
    """Return a readout of a count, with a meter if it has a goal."""
    if goal:
        return Readout(label, f"{count} / {goal}", count / goal, order, key=key)
    return Readout(label, str(count), None, order, key=key)


class Lines(Block):
    """Clearing a number of lines wins the game."""

    reads = ("lines", "roll")
    writes = ("lines",)
    in_roll = steady = True

    goal = param(OrOff(_LINES), 40, "How many; false for no end.")
    section = param(_LINES, 10, "Lines in each timed section.")
    breather = param(FLAG, False, "The clock stands still from a section's last clear until the next piece.")

    def start(self, game: Game) -> None:
        self.reached = False
        self._open_section(game)

    def _open_section(self, game: Game) -> None:
        floor = game.counters["lines"] // self.section * self.section
        self.ceiling = min(floor + self.section, self.goal or floor + self.section)
        game.section = f"{floor}-{self.ceiling}"

    def on_lock(self, game: Game, lock: Locked) -> None:
        if game.counters.get("roll"):  # the result stands
            game.counters["lines"] = lock.counters["lines"]
            return
        if self.reached or game.counters["lines"] < self.ceiling:
            return
        game.end_section()
        if self.goal and game.counters["lines"] >= self.goal:
            self.reached = True
            self._finish(game)
            return
        self._open_section(game)
        if self.breather:
            game.hold_clock()

    def _finish(self, game: Game) -> None:
        if self.reached and self.goal and game.outcome is None and not in_chain(game):
            game.counters["lines"] = self.goal  # so that time alone ranks those who finish
            game.end("cleared")

    def on_frame(self, game: Game) -> None:
        self._finish(game)

    def readouts(self, game: Game) -> Iterator[Readout]:
        lines = game.counters["lines"]
        yield towards("Lines", lines, self.goal, order=20, key="lines")


class Finish(Block):
    """The game is cleared when its counters reach a mark."""

    reads = ()
    writes = ()

    needs = required(NEEDS, "What the counters have to be.")

    def required_counters(self) -> Iterable[str]:
        return [name for name, bounds in self.needs.items() if 0 not in bounds]

    def on_frame(self, game: Game) -> None:
        if game.frame >= 0 and reached(self.needs, game.counters) and not in_chain(game):
            game.end("cleared")

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.outcome is None:
            marks = (f"{name.replace('_', ' ')} {bounds.start}" for name, bounds in self.needs.items())
            yield Readout("Ends at", ", ".join(marks), order=70, aside=True, key="ends_at")


class TimeLimit(Block):
    """The game ends when the time runs out."""

    reads = ("level",)
    writes = ()

    time = required(Curve(TIME), "How long, by the level.")
    per = param(
        Choice("game", "section"), "game", "With `section`, each starts the time afresh and none is carried over."
    )
    per_clear = param(ListOf(TIME, 1), [0], "Time added for 1, 2, 3 and more lines.")
    per_level = param(TIME, 0, "Time added for each level that a lock gains.")
    most = optional(TIME, "Those fill the clock up to this; when off, up to `time`.")

    added = 0

    def on_lock(self, game: Game, lock: Locked) -> None:
        gain = self.per_level * (game.level - lock.counters.get("level", 0))
        gain += entry(self.per_clear, lock.lines - 1) if lock.lines else 0
        self.added += max(min(gain, self._full(game) - self._left(game)), 0)

    def _full(self, game: Game) -> int:
        return self.most or self.time.at(game.level)

    def _left(self, game: Game) -> int:
        return self.time.at(game.level) + self.added - game.clock + (game.section_start if self.per == "section" else 0)

    def on_frame(self, game: Game) -> None:
        if game.frame >= 0 and self._left(game) <= 0 and not in_chain(game):
            game.end("time_up")

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.outcome is None:
            left = self._left(game)
            yield Readout("Time left", clock(left, 1), left / max(self._full(game), 1), order=25, key="time_left")


class KeyLimit(Block):
    """The game ends with so many presses. The last one also drops and locks the piece."""

    reads = ()
    writes = ("presses",)

    presses = param(Number(1, 9999), 300, "How many.")

    def start(self, game: Game) -> None:
        game.counters["presses"] = 0

    def on_frame(self, game: Game) -> None:
        counters = game.counters
        if game.frame >= 0 and counters["presses"] < self.presses:
            counters["presses"] = min(counters["presses"] + (game.input.pressed & ~CHARGED).bit_count(), self.presses)
            if counters["presses"] == self.presses and game.seat.locked_at != game.frame:
                game.drop_and_lock()
        if counters["presses"] == self.presses and not game.seat.is_clearing:
            game.end("cleared")

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield towards("Keys", game.counters["presses"], self.presses, order=19, key="keys")


class Rates(Block):
    """Shows pieces per second, keys per piece and lines per minute."""

    reads = ("pieces", "lines")
    writes = ()
    steady = True

    def start(self, game: Game) -> None:
        self.keys = self.spent = 0  # all, and those up to the last lock

    def on_frame(self, game: Game) -> None:
        self.keys += game.input.pressed.bit_count()
        if game.seat.locked_at == game.frame:
            self.spent = self.keys

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            # As of the last lock or whole second, so that the figures stand still long enough to read.
            pieces, lines, frames = game.counters["pieces"], game.counters["lines"], max(game.clock // FPS * FPS, FPS)
            frames = max(frames, min(game.seat.locked_at, game.clock))
            yield Readout("Pieces", f"{pieces}, {pieces * FPS / frames:.2f}/s", order=54, aside=True, key="pieces")
            yield Readout("Keys", f"{self.spent / max(pieces, 1):.2f} a piece", order=55, aside=True, key="keys")
            yield Readout("Lines", f"{lines * 60 * FPS / frames:.1f}/min", order=56, aside=True, key="lines")
