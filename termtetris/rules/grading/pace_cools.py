"""Gives COOLs for pace and for tetrises. A section that earns both skips a hundred levels of the speed tables."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Readout
from termtetris.engine.events import Locked, Split
from termtetris.engine.game import Game
from termtetris.params import COUNT, Curve, ListOf, Number, param, required
from termtetris.rules.counters import entry
from termtetris.rules.grading.section_goals import SectionTetrises
from termtetris.rules.progress.levels import LEVEL, SECTION

_LEVEL_IN_SECTION = Number(1, SECTION)
_TOP_RANK = 2

# A finished section adds one of these to the counter `skips`.
_REPEAT = -1
_NO_CHANGE = 0
_SKIP = 1


class PaceCools(SectionTetrises):
    """Each section is judged on its tetrises and on its pace, which is the frames per level that had a piece in play.
    A quick pace earns a COOL, and so do enough tetrises. With both, the speed skips ahead by a hundred levels. A slow
    pace is a REGRET, and the speed repeats the last hundred levels. A tetris COOL alone has the same effect on the
    speed as the section before had; in the first section, that is a repeat. Each COOL adds a boost, which is a step
    up in grade. Each finished section adds one too, unless it is a REGRET, which takes one away.
    """

    reads = ("level", "tetrises")
    writes = ("cools", "regrets", "boosts", "skips", "rushed")

    targets = required(
        ListOf(COUNT, 1),
        "A pace under the target is a COOL. Each section moves along this list by the rank, 0 to 2. A pace COOL "
        "raises the rank, a REGRET resets it, and a section with no tetris COOL lowers a 2 to 1.",
    )
    timed_from = param(
        _LEVEL_IN_SECTION, 81, "Within each section, the pace is measured from this level up to level 98."
    )
    margin = param(
        Curve(COUNT),
        6,
        "A pace that is over the target by more than this is a REGRET. It can depend on the section's first level, "
        "plus 100 for each skip.",
    )
    tetrises = param(
        Curve(Number(1, 99)), 4, "This many tetrises in a section earn a COOL. It can depend on the section's level."
    )
    tetrises_below = param(
        _LEVEL_IN_SECTION, 94, "To earn that COOL, the tetrises have to be made before this level within the section."
    )
    rush_at = param(
        ListOf(LEVEL, 1),
        [99_999],
        "Reaching this level sets the counter `rushed` for good. The first entry applies at the start. A pace COOL "
        "moves on to the next entry, and a REGRET moves back one.",
    )

    def required_counters(self) -> tuple[str, ...]:
        return ("level",)

    def start(self, game: Game) -> None:
        game.counters.update(cools=0, regrets=0, boosts=0, skips=0, rushed=0)
        self.rank = 0  # The next section's target is this many places further along `targets`.
        self.target_index = 0
        self.rush_index = 0
        self.skips_change = _REPEAT  # It stays from section to section until something sets it.
        self.open_section(game)
        self.first_level = game.level  # The game may start in the middle of a section.
        self._check_rush(game)

    def open_section(self, game: Game) -> None:
        super().open_section(game)
        self.first_level = self.floor
        self.active_frames = 0
        self.pace = 0  # This is the pace as it was last measured.
        self.has_pace_cool = False
        self.has_tetris_cool = False
        self.section_ended = False
        self.target = entry(self.targets, self.target_index)
        level_with_skips = self.floor + SECTION * game.counters["skips"]
        self.regret_limit = self.target + self.margin.at(level_with_skips)

    def on_active(self, game: Game) -> None:
        self.active_frames += 1

    def on_split(self, game: Game, split: Split) -> None:
        self.section_ended = True  # The section is judged later, once the clear that ended it has been counted.

    def on_spawn(self, game: Game) -> None:
        self._measure_pace(game, game.level)
        self._follow_level(game)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.lines:
            return
        level_before = lock.counters.get("level", 0)
        self._measure_pace(game, level_before)
        in_time = level_before - self.floor < self.tetrises_below
        if in_time and not self.has_tetris_cool and self.tetrises_made(game) >= self.tetrises.at(self.floor):
            self.has_tetris_cool = True
            _give_cool(game, "TETRIS COOL!!")
        self._follow_level(game)

    def _measure_pace(self, game: Game, level: int) -> None:
        """Measure the pace if this level is in the timed part of the section, and give a COOL if it is quick enough."""
        is_timed = self.timed_from <= level - self.floor < SECTION - 1
        if self.has_pace_cool or not is_timed or level <= self.first_level:
            return
        self.pace = self.active_frames // (level - self.first_level)
        if self.pace < self.target:
            self.has_pace_cool = True
            self.skips_change = _SKIP
            self.rank = min(self.rank + 1, _TOP_RANK)
            self.rush_index = min(self.rush_index + 1, len(self.rush_at) - 1)
            _give_cool(game, "PACE COOL!!")

    def _follow_level(self, game: Game) -> None:
        """Act on a new level, which may have ended the section or set off the rush."""
        if self.section_ended and not game.over:
            self._judge_section(game)
            self._change_speed(game)
            self.target_index += self.rank
            self.open_section(game)
        self._check_rush(game)

    def _judge_section(self, game: Game) -> None:
        counters = game.counters
        if self.pace > self.regret_limit:
            counters["regrets"] += 1
            counters["boosts"] = max(counters["boosts"] - 1, 0)
            self.rank = 0
            self.skips_change = _REPEAT
            self.rush_index = max(self.rush_index - 1, 0)
            game.judge_section("REGRET")
            game.say("REGRET!", "bad", "regret")
            return
        counters["boosts"] += 1
        if not self.has_tetris_cool:
            self.rank = min(self.rank, _TOP_RANK - 1)
            self.skips_change = _NO_CHANGE
        if self.has_pace_cool or self.has_tetris_cool:
            game.judge_section("COOL")

    def _change_speed(self, game: Game) -> None:
        game.counters["skips"] += self.skips_change
        if self.skips_change == _SKIP:
            game.say("Speed skips 100", "good")
        elif self.skips_change == _REPEAT:
            game.say("Speed goes back 100", "plain")

    def _check_rush(self, game: Game) -> None:
        if game.level >= self.rush_at[self.rush_index]:
            game.counters["rushed"] = 1

    def help_terms(self) -> dict[str, str]:
        return {"COOL": "A fast section: a grade up, and more speed. REGRET is a slow one."}

    def _tetris_progress(self, game: Game) -> str:
        """Return the words that say how the section's tetris COOL stands."""
        if self.has_tetris_cool:
            return "COOL"
        last_level = self.floor + self.tetrises_below - 1
        if game.level > last_level:
            return "missed"
        return f"{self.tetrises_made(game)} of {self.tetrises.at(self.floor)} by {last_level}"

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.outcome is not None:
            return
        yield Readout("Tetrises", self._tetris_progress(game), order=59, aside=True, key="tetrises")
        if self.has_pace_cool:
            yield Readout("Pace", "COOL", order=60, aside=True, key="pace")
            return
        pace = self.active_frames // max(game.level - self.first_level, 1)
        timed_from = self.floor + self.timed_from
        yield Readout("Pace", f"{pace} frames/level", order=60, aside=True, key="pace")
        yield Readout("COOL", f"under {self.target} at {timed_from}", order=61, aside=True, key="cool")
        yield Readout("REGRET", f"over {self.regret_limit}", order=62, aside=True, key="regret")

    def rules_in_words(self, game: Game) -> dict[str, str]:
        return {"Pace": "This is the frames that you take for each level of a section, so lower is better."}


def _give_cool(game: Game, message: str) -> None:
    game.counters["cools"] += 1
    game.counters["boosts"] += 1
    game.say(message, "good", "cool")
