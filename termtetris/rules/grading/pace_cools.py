"""COOLs for pace and for tetrises, which together skip a section of the speed tables."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Readout
from termtetris.engine.events import Locked, Split
from termtetris.engine.game import Game
from termtetris.params import COUNT, Curve, ListOf, Number, param, required
from termtetris.rules.counters import entry
from termtetris.rules.grading.section_goals import SectionTetrises
from termtetris.rules.progress.levels import LEVEL, SECTION

_WITHIN = Number(1, SECTION)
_REPEAT, _PLAIN, _SKIP = -1, 0, 1
_TOP_RANK = 2


class PaceCools(SectionTetrises):
    """Pace is a section's frames with a piece in play, per level. A quick pace and enough tetrises are a COOL each,
    and both together are a skip. A slow pace is a REGRET and a repeat. A tetris COOL alone does what the last
    hundred did, and at first that is a repeat. Each COOL and each hundred adds a boost, but a REGRET takes one.
    """

    reads = ("level", "tetrises")
    writes = ("cools", "regrets", "boosts", "skips", "rushed")

    targets = required(
        ListOf(COUNT, 1),
        "The pace has to be under these. Each hundred moves on by the rank, 0 to 2: a pace COOL raises that, "
        "a REGRET makes it 0, and a section without a tetris COOL makes a 2 a 1.",
    )
    timed_from = param(_WITHIN, 81, "The level within a section from which the pace is taken, up to its last but one.")
    margin = param(Curve(COUNT), 6, "A REGRET is a pace over the target by more than this; by the level with skips.")
    tetrises = param(Curve(Number(1, 99)), 4, "How many earn a COOL, by the level.")
    tetrises_below = param(_WITHIN, 94, "They have to be made before this level within the section.")
    rush_at = param(
        ListOf(LEVEL, 1),
        [99_999],
        "The level that sets `rushed`. Until then, a pace COOL moves on in this list and a REGRET moves back.",
    )

    def required_counters(self) -> tuple[str, ...]:
        return ("level",)

    def start(self, game: Game) -> None:
        game.counters.update(cools=0, regrets=0, boosts=0, skips=0, rushed=0)
        self.rank = self.target_index = self.rush_index = 0
        self.change = _REPEAT
        self.open_section(game)
        self.first_level = game.level
        self._rush(game)

    def open_section(self, game: Game) -> None:
        super().open_section(game)
        self.first_level = self.floor
        self.frames = self.pace = 0
        self.quick = self.skilled = self.ended = False
        self.target = entry(self.targets, self.target_index)
        self.slow = self.target + self.margin.at(self.floor + SECTION * game.counters["skips"])

    def on_active(self, game: Game) -> None:
        self.frames += 1

    def on_split(self, game: Game, split: Split) -> None:
        self.ended = True  # judged once the clear that ended it has been looked at

    def on_spawn(self, game: Game) -> None:
        self._take_pace(game, game.level)
        self._move_on(game)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.lines:
            return
        level = lock.counters.get("level", 0)
        self._take_pace(game, level)
        in_time = level - self.floor < self.tetrises_below
        if in_time and not self.skilled and self.tetrises_made(game) >= self.tetrises.at(self.floor):
            self.skilled = True
            _cool(game, "TETRIS COOL!!")
        self._move_on(game)

    def _take_pace(self, game: Game, level: int) -> None:
        if self.quick or level <= self.first_level or not self.timed_from <= level - self.floor < SECTION - 1:
            return
        self.pace = self.frames // (level - self.first_level)
        if self.pace < self.target:
            self.quick, self.change, self.rank = True, _SKIP, min(self.rank + 1, _TOP_RANK)
            self.rush_index = min(self.rush_index + 1, len(self.rush_at) - 1)
            _cool(game, "PACE COOL!!")

    def _move_on(self, game: Game) -> None:
        if self.ended and not game.over:
            self._judge(game)
            self.target_index += self.rank
            game.counters["skips"] += self.change
            if self.change:
                game.say(*(("Speed skips 100", "good") if self.change == _SKIP else ("Speed goes back 100", "plain")))
            self.open_section(game)
        self._rush(game)

    def _judge(self, game: Game) -> None:
        counters = game.counters
        if self.pace > self.slow:
            counters.update(regrets=counters["regrets"] + 1, boosts=max(counters["boosts"] - 1, 0))
            self.rank, self.change, self.rush_index = 0, _REPEAT, max(self.rush_index - 1, 0)
            game.judge_section("REGRET")
            game.say("REGRET!", "bad")
            return
        counters["boosts"] += 1
        if not self.skilled:
            self.rank, self.change = min(self.rank, _TOP_RANK - 1), _PLAIN
        if self.quick or self.skilled:
            game.judge_section("COOL")

    def _rush(self, game: Game) -> None:
        game.counters["rushed"] |= game.level >= self.rush_at[self.rush_index]

    def help_terms(self) -> dict[str, str]:
        return {"COOL": "A fast section: a grade up, and more speed. REGRET is a slow one."}

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.outcome is not None:
            return
        pace = self.frames // max(game.level - self.first_level, 1)
        made, needed = self.tetrises_made(game), self.tetrises.at(self.floor)
        missed = game.level - self.floor >= self.tetrises_below
        tetrises = "missed" if missed else f"{made} of {needed} by {self.floor + self.tetrises_below - 1}"
        yield Readout("Tetrises", "COOL" if self.skilled else tetrises, order=59, aside=True, key="tetrises")
        yield Readout("Pace", "COOL" if self.quick else f"{pace} frames/level", order=60, aside=True, key="pace")
        if not self.quick:
            yield Readout(
                "COOL", f"under {self.target} at {self.floor + self.timed_from}", order=61, aside=True, key="cool"
            )
            yield Readout("REGRET", f"over {self.slow}", order=62, aside=True, key="regret")


def _cool(game: Game, words: str) -> None:
    game.counters["cools"] += 1
    game.counters["boosts"] += 1
    game.say(words, "good")
