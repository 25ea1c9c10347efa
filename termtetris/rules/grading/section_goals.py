"""Blocks that act when a section ends: they send the player back, count a standard as met, or shorten the delays."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Split
from termtetris.engine.game import Game
from termtetris.params import COUNT, TIME, Choice, Curve, ListOf, Nested, Record, Steps, param, required, within
from termtetris.rules.progress.levels import SECTION, section_floor


class SectionTetrises(Block):
    """The base of the blocks that count a section's tetrises. A tetris that ends a section counts for that section."""

    def start(self, game: Game) -> None:
        self.open_section(game)

    def open_section(self, game: Game) -> None:
        """Start counting for the section that the game is now in."""
        self.floor = section_floor(game.level)  # This is the section's first level.
        self.tetrises_before = game.counters["tetrises"]

    def tetrises_made(self, game: Game) -> int:
        """Return how many tetrises the section has had so far."""
        return game.counters["tetrises"] - self.tetrises_before


class TetrisGate(SectionTetrises):
    """A player who finishes a section without enough tetrises is sent back to its first level, to play it again."""

    reads = ("level", "tetrises", "sections")
    writes = ("level", "first_tries", "sections")

    tetrises = param(Curve(COUNT), 1, "A section needs this many tetrises. It can depend on the section's first level.")

    def required_counters(self) -> tuple[str, ...]:
        return ("level",)

    def start(self, game: Game) -> None:
        super().start(game)
        game.counters["first_tries"] = 0
        self.is_first_try = True

    def on_split(self, game: Game, split: Split) -> None:
        passed = self.tetrises_made(game) >= self.tetrises.at(self.floor)
        if not passed:
            self._send_back(game)
        elif self.is_first_try:
            game.counters["first_tries"] += 1
        self.is_first_try = passed
        self.open_section(game)

    def _send_back(self, game: Game) -> None:
        game.counters["level"] = self.floor
        if "sections" in game.counters:  # Stages and line goals end sections too, but do not keep this counter.
            game.counters["sections"] -= 1
        game.judge_section("AGAIN")
        game.say("No tetris: again", "bad")

    def readouts(self, game: Game) -> Iterator[Readout]:
        needed = self.tetrises.at(self.floor)
        if needed and game.outcome is None:
            progress = f"{self.tetrises_made(game)} of {needed} needed"
            yield Readout("Tetrises", progress, order=60, aside=True, key="tetrises")


class Standard(Record):
    """What a section has to achieve to be counted by `Standards`."""

    from_ = required(COUNT, "The row applies to the sections from this level up to the next row.")
    time = required(TIME, "The section may take at most this long, plus the time that `over` names.")
    over = param(
        Choice("nothing", "previous", "mean"),
        "nothing",
        "With `previous`, the limit is `time` plus the time of the section before. With `mean`, it is `time` plus the "
        "average time of all the earlier sections.",
    )
    tetrises = param(COUNT, 0, "The section has to have at least this many tetrises.")


class Standards(SectionTetrises):
    """Each section that is fast enough, and has enough tetrises, adds one to the counter `standards`."""

    reads = ("level", "tetrises")
    writes = ("standards",)

    rows = required(ListOf(Nested(Standard), 1), "These rows set the time and the tetrises that each section needs.")

    def check(self) -> None:
        self.table: Steps[Standard] = within("rows", Steps, [(row.from_, row) for row in self.rows])

    def start(self, game: Game) -> None:
        super().start(game)
        game.counters["standards"] = 0

    def on_split(self, game: Game, split: Split) -> None:
        standard = self.table.at(self.floor)
        in_time = split.frames <= _time_limit(standard, game, split)
        if in_time and self.tetrises_made(game) >= standard.tetrises:
            game.counters["standards"] += 1
        self.open_section(game)


def _time_limit(standard: Standard, game: Game, split: Split) -> int:
    """Return the most frames that the section which has just ended may have taken."""
    if standard.over == "nothing":
        return standard.time
    earlier_times = [earlier.frames for earlier in game.splits[:-1]]
    if not earlier_times:  # The first section is compared with itself.
        earlier_times = [split.frames]
    if standard.over == "previous":
        return standard.time + earlier_times[-1]
    return standard.time + sum(earlier_times) // len(earlier_times)


class DelayLevel(Block):
    """This keeps a second level, the counter `delay_level`, for the delays to follow. COOLs raise it, so a fast player
    meets the shorter delays sooner.
    """

    reads = ("level", "cools")
    writes = ("delay_level",)

    per_cool = param(COUNT, 100, "Each COOL, which is the reward for a fast section, adds this to the delay level.")
    per_section = param(
        Curve(COUNT), 0, "Each finished section adds this to the delay level. It can depend on the level reached."
    )
    most = param(COUNT, 99_999, "The delay level rises no higher than this.")

    def start(self, game: Game) -> None:
        # A game that starts at a later level is credited with the sections that it has left out.
        section_ends_passed = range(SECTION, game.level + 1, SECTION)
        self.from_sections = sum(self.per_section.at(level) for level in section_ends_passed)
        game.counters["delay_level"] = min(self.from_sections, self.most)

    def on_split(self, game: Game, split: Split) -> None:
        self.from_sections += self.per_section.at(game.level)
        from_cools = self.per_cool * game.counters.get("cools", 0)
        game.counters["delay_level"] = min(self.from_sections + from_cools, self.most)

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            yield Readout("Timing", f"as at level {game.counters['delay_level']}", order=66, aside=True, key="delays")
