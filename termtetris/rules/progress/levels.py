"""The level counter, its sections, and the checkpoints on the way."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked, Split
from termtetris.engine.game import Game
from termtetris.engine.seat import COUNTDOWN
from termtetris.params import FLAG, TIME, Invalid, ListOf, Number, OrOff, optional, param, required
from termtetris.rules.counters import NEEDS, entry, reached
from termtetris.text import clock

SECTION = 100
LEVEL = Number(0, 99_999)
_ENDLESS = 1 << 40
_PACE_STEP = 10  # levels


class Sections(Block):
    """Each piece and each line raises the level. Only a clear gets past a section's last level, or to the goal."""

    reads = ("level", "goal")
    writes = ("level", "sections", "goal", "stopped")
    steady = True

    goal = param(OrOff(Number(1, 99_999)), 999, "The level that clears the game; false for no end.")
    start_at = param(LEVEL, 0, "The level at which the game starts.")
    start_at_goal = param(FLAG, False, "The game starts with its goal reached, for a roll that is played `at_once`.")
    per_clear = param(
        ListOf(Number(0, SECTION), 1),
        [1, 2, 3, 4, 5, 6, 7, 8],
        "Levels for clearing 1, 2, 3, 4 and more lines. Big pieces that shift by one column clear up to 8.",
    )
    no_stop_at = param(ListOf(LEVEL), [], "Hundreds that a piece can reach without a clear.")
    piece_reaches_goal = param(FLAG, False, "A piece can reach the goal too, but it still takes a clear to finish.")
    long_finish = param(FLAG, False, "The last section takes in what is left over after the last hundred.")
    timed = param(FLAG, True, "Sections are timed and shown. Without that, nothing that judges sections acts.")

    def check(self) -> None:
        if self.goal and self.start_at >= self.goal:
            raise Invalid(f"the game has to start below its goal; use at most {self.goal - 1}", "start_at")

    def start(self, game: Game) -> None:
        level = self.goal if self.goal and self.start_at_goal else self.start_at
        game.counters.update(level=level, sections=0, goal=self.goal or 0)
        self._name_section(game)

    def _bounds(self, game: Game, level: int) -> tuple[int, int]:
        """The section that `level` is in: its first level, and the one that ends it."""
        goal = game.counters["goal"] or _ENDLESS
        floor = (level if level < goal else goal - 1) // SECTION * SECTION
        if self.long_finish and goal == self.goal and goal - floor < 2 * SECTION:
            return max(goal // SECTION - 1, 0) * SECTION, goal
        return floor, floor + SECTION if floor + SECTION < goal else goal

    def _name_section(self, game: Game) -> None:
        if self.timed:
            floor, ceiling = self._bounds(game, game.level)
            game.section = f"{floor}-{ceiling if ceiling == game.counters['goal'] else ceiling - 1}"

    def on_spawn(self, game: Game) -> None:
        if game.seat.phase is not COUNTDOWN:
            level = game.counters["level"]
            ceiling = self._bounds(game, level)[1]
            if level < ceiling - 1:
                game.counters["level"] = level + 1
            elif ceiling in self.no_stop_at and ceiling != game.counters["goal"]:
                self._rise(game, 1)
            elif self.piece_reaches_goal and ceiling == game.counters["goal"]:
                game.counters["level"] = ceiling

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.lines:
            self._rise(game, entry(self.per_clear, lock.lines - 1))

    def _rise(self, game: Game, levels: int) -> None:
        counters = game.counters
        floor, ceiling = self._bounds(game, game.level)
        counters["level"] = min(game.level + levels, counters["goal"] or _ENDLESS)
        if game.level < ceiling:
            return
        if self.timed:
            counters["sections"] += ceiling - floor >= SECTION
            game.end_section()
        if game.over:
            return
        if not 0 < counters["goal"] <= game.level:
            self._name_section(game)
        elif counters["goal"] == self.goal:
            game.end("cleared")
        else:
            counters["stopped"] = 1
            game.end("torikan")

    def help_terms(self) -> dict[str, str]:
        return {"Stop": "At level 99, 199 and so on, only a line clear raises the level."}

    def progress_steps(self, game: Game) -> int:
        return game.level // _PACE_STEP

    def readouts(self, game: Game) -> Iterator[Readout]:
        floor, ceiling = self._bounds(game, game.level - (game.outcome == "torikan"))
        yield Readout(
            "Level", f"{game.level} / {ceiling}", (game.level - floor) / (ceiling - floor), order=20, key="level"
        )


class LineLevels(Block):
    """The level rises with every so many lines."""

    reads = ("lines", "level")
    writes = ("level",)
    steady = True

    per = param(Number(1, 999), 10, "Lines for each level.")
    first = param(LEVEL, 1, "The level that no lines give.")
    start_at = param(
        LEVEL, 0, "The game starts at this level if it is higher, and stays there until the lines catch up."
    )
    last = param(LEVEL, 99_999, "Where it stops.")

    def start(self, game: Game) -> None:
        game.counters["level"] = min(max(self.first + game.counters["lines"] // self.per, self.start_at), self.last)

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.start(game)
        if game.level > lock.counters["level"]:
            game.say(f"LEVEL {game.level}", "good", "level")

    def readouts(self, game: Game) -> Iterator[Readout]:
        to_go = (game.level + 1 - self.first) * self.per - game.counters["lines"]
        meter = None if game.over or game.level == self.last else max(1 - to_go / self.per, 0)
        yield Readout("Level", str(game.level), meter, order=19, key="level")


class Torikan(Block):
    """A checkpoint against the clock: a player who reaches it too late is stopped. An exam has none."""

    reads = ("level", "goal", "exam")
    writes = ("level", "goal", "skipped", "stopped")
    steady = True

    level = required(LEVEL, "The level, a multiple of 100.")
    time = required(TIME, "The time limit.")
    strict = param(FLAG, False, "Exactly on the limit is too late.")
    goal = optional(LEVEL, "A late player goes on, but only to this level.")
    skip_to = optional(LEVEL, "A player who is in time jumps to this level.")

    def check(self) -> None:
        if self.level % SECTION or not self.level:
            raise Invalid("a torikan stands at the end of a section; use 100, 200, 300 and so on", "level")
        for key in ("goal", "skip_to"):
            if (getattr(self, key) or _ENDLESS) <= self.level:
                raise Invalid(f"this has to lie ahead; use more than {self.level}", key)

    def required_counters(self) -> tuple[str, ...]:
        return ("level",)

    def start(self, game: Game) -> None:
        self.ahead = game.level < self.level

    def on_split(self, game: Game, split: Split) -> None:
        counters = game.counters
        if not self.ahead or game.level // SECTION * SECTION != self.level or counters.get("exam"):
            return
        self.ahead = False
        if game.clock + self.strict <= self.time:
            if self.skip_to:
                counters["skipped"] = counters.get("skipped", 0) + (self.skip_to - self.level) // SECTION
                counters["level"] = min(self.skip_to, counters["goal"] or _ENDLESS)
                game.say(f"On to level {game.level}", "good")
        elif self.goal:
            counters["goal"] = min(self.goal, counters["goal"] or _ENDLESS)
            game.say(f"Ends at level {self.goal}", "bad")
        else:
            counters.update(level=self.level, stopped=1)
            game.end("torikan")

    def help_terms(self) -> dict[str, str]:
        return {"Torikan": "Get there late and the game ends."}

    def readouts(self, game: Game) -> Iterator[Readout]:
        reachable = game.level < self.level <= (game.counters.get("goal") or _ENDLESS)
        if self.ahead and reachable and game.outcome is None and not game.counters.get("exam"):
            yield Readout("Torikan", f"{clock(self.time, 0)} at {self.level}", order=70, aside=True, key="torikan")


class Checkpoint(Block):
    """A test on the lock that reaches a level, after it is scored. Passing is counted; failing stops nothing."""

    reads = ("level",)
    writes = ("checkpoints",)

    level = required(LEVEL, "The level.")
    under = required(TIME, "The clock has to be under this.")
    needs = param(NEEDS, {}, "What the counters have to be.")

    def required_counters(self) -> tuple[str, ...]:
        return ("level",)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.counters.get("level", 0) < self.level <= game.level:
            passed = game.clock < self.under and reached(self.needs, game.counters)
            game.counters["checkpoints"] = game.counters.get("checkpoints", 0) + passed
