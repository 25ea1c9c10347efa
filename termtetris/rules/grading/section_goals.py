"""What else a finished section can lead to."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Split
from termtetris.engine.game import Game
from termtetris.params import COUNT, TIME, Choice, Curve, ListOf, Nested, Record, Steps, param, required, within
from termtetris.rules.progress.levels import SECTION


class SectionTetrises(Block):
    """Counts the tetrises of a section. The clear that leaves it counts for it."""

    def start(self, game: Game) -> None:
        self.open_section(game)

    def open_section(self, game: Game) -> None:
        self.floor = game.level // SECTION * SECTION
        self.tetrises_before = game.counters["tetrises"]

    def tetrises_made(self, game: Game) -> int:
        return game.counters["tetrises"] - self.tetrises_before


class TetrisGate(SectionTetrises):
    """A section without enough tetrises has to be played again."""

    reads = ("level", "tetrises", "sections")
    writes = ("level", "first_tries", "sections")

    tetrises = param(Curve(COUNT), 1, "How many a section needs, by its level.")

    def required_counters(self) -> tuple[str, ...]:
        return ("level",)

    def start(self, game: Game) -> None:
        super().start(game)
        game.counters["first_tries"] = 0
        self.first_try = True

    def on_split(self, game: Game, split: Split) -> None:
        passed = self.tetrises_made(game) >= self.tetrises.at(self.floor)
        game.counters["first_tries"] += passed and self.first_try
        self.first_try = passed
        if not passed:
            game.counters["level"] = self.floor
            if "sections" in game.counters:  # stages and lines have splits too
                game.counters["sections"] -= 1
            game.judge_section("AGAIN")
            game.say("No tetris: again", "bad")
        self.open_section(game)

    def readouts(self, game: Game) -> Iterator[Readout]:
        if (needed := self.tetrises.at(self.floor)) and game.outcome is None:
            yield Readout(
                "Tetrises", f"{self.tetrises_made(game)} of {needed} needed", order=60, aside=True, key="tetrises"
            )


class Standard(Record):
    from_ = required(COUNT, "The row applies to the sections from this level up to the next row.")
    time = required(TIME, "The most that the section may take, on top of `over`.")
    over = param(
        Choice("nothing", "previous", "mean"), "nothing", "The previous section's time, or the mean of all so far."
    )
    tetrises = param(COUNT, 0, "The fewest tetrises.")


class Standards(SectionTetrises):
    """Counts the sections that were fast enough and had enough tetrises."""

    reads = ("level", "tetrises")
    writes = ("standards",)

    rows = required(ListOf(Nested(Standard), 1), "The standards.")

    def check(self) -> None:
        self.table: Steps[Standard] = within("rows", Steps, [(row.from_, row) for row in self.rows])

    def start(self, game: Game) -> None:
        super().start(game)
        game.counters["standards"] = 0

    def on_split(self, game: Game, split: Split) -> None:
        row = self.table.at(self.floor)
        earlier = [other.frames for other in game.splits[:-1]] or [split.frames]
        base = {"nothing": 0, "previous": earlier[-1], "mean": sum(earlier) // len(earlier)}[row.over]
        game.counters["standards"] += split.frames <= base + row.time and self.tetrises_made(game) >= row.tetrises
        self.open_section(game)


class DelayLevel(Block):
    """A second level for the delays to follow, so that a fast player meets them sooner."""

    reads = ("level", "cools")
    writes = ("delay_level",)

    per_cool = param(COUNT, 100, "What a section COOL adds.")
    per_section = param(Curve(COUNT), 0, "What any finished section adds, by the level that it reaches.")
    most = param(COUNT, 99_999, "Where it stops.")

    def start(self, game: Game) -> None:
        self.earned = sum(map(self.per_section.at, range(SECTION, game.level + 1, SECTION)))
        game.counters["delay_level"] = min(self.earned, self.most)

    def on_split(self, game: Game, split: Split) -> None:
        self.earned += self.per_section.at(game.level)
        game.counters["delay_level"] = min(self.earned + self.per_cool * game.counters.get("cools", 0), self.most)

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            yield Readout("Delays", f"of level {game.counters['delay_level']}", order=66, aside=True, key="delays")
