"""Grade points: clears earn them, and time takes them away."""

from __future__ import annotations

from bisect import bisect_right

from termtetris.engine.block import Block
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import (
    COUNT,
    FLAG,
    Curve,
    Invalid,
    ListOf,
    Nested,
    Number,
    Record,
    Steps,
    optional,
    param,
    required,
    within,
)
from termtetris.rules.counters import Sum, entry, gained, total

POINTS_PER_GRADE = 100


class InternalGrade(Record):
    from_ = required(COUNT, "The row applies from this internal grade up to the next row.")
    boosts = required(COUNT, "The grades that it is worth.")
    decay = required(Number(1, 9999), "Active frames outside a combo that cost one point.")
    points = required(ListOf(COUNT, 1), "Points for clearing 1, 2, 3 and 4 lines.")


class DecayingPoints(Block):
    """Clears earn points and time takes them away. At 100 points the internal grade rises by one."""

    reads = ("level", "regrets")
    writes = ("internal_grade", "grade_points", "boosts")
    steady = True

    grades = required(ListOf(Nested(InternalGrade), 1), "The internal grades. The last row's is the highest.")
    combo = param(
        ListOf(ListOf(Number(0, 100, places=1), 1), 1),
        [[1]],
        "For each combo size from 1, the multipliers for 1, 2, 3 and 4 lines.",
    )
    combo_shifted = param(FLAG, False, "TGM2's slip: each clear reads the next column of `combo`, and a tetris gets 1.")
    level_multiplier = param(Curve(Number(0, 100)), 1, "A multiplier that follows the level after the clear.")
    demotes_after = optional(
        Number(1, 99), "A REGRET takes a grade back if its section gained this many internal grades."
    )

    def check(self) -> None:
        self.table: Steps[InternalGrade] = within("grades", Steps, [(row.from_, row) for row in self.grades])

    def start(self, game: Game) -> None:
        self.combo_size = 1
        self.splits = self.grade_at_split = 0
        self._promote(game, 0)

    def _promote(self, game: Game, grade: int) -> None:
        self.row = self.table.at(grade)
        self.decay_frames = 0
        game.counters.update(internal_grade=grade, grade_points=0, boosts=self.row.boosts)

    def on_active(self, game: Game) -> None:
        if self.combo_size == 1 and game.counters["grade_points"]:
            self.decay_frames += 1
            if self.decay_frames >= self.row.decay:
                self.decay_frames = 0
                game.counters["grade_points"] -= 1

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.lines:
            self.combo_size = 1
            return
        counters, column = game.counters, lock.lines - 1
        multipliers = entry(self.combo, self.combo_size - 1)
        tenths = entry(self.row.points, column) * entry(
            (*multipliers[1:], 10) if self.combo_shifted else multipliers, column
        )
        counters["grade_points"] += -(-tenths // 10) * self.level_multiplier.at(game.level)
        if counters["grade_points"] >= POINTS_PER_GRADE:
            self._promote(game, min(counters["internal_grade"] + 1, self.grades[-1].from_))
        self.combo_size += lock.lines > 1
        if self.demotes_after and len(game.splits) > self.splits:
            regretted = gained(game, lock, "regrets") > 0
            if regretted and counters["internal_grade"] - self.grade_at_split >= self.demotes_after:
                self._demote(game)
            self.splits, self.grade_at_split = len(game.splits), counters["internal_grade"]

    def _demote(self, game: Game) -> None:
        """To the highest internal grade that is worth less."""
        first = next(row.from_ for row in self.grades if row.boosts == self.row.boosts)
        self._promote(game, max(first - 1, 0))


class RisingPoints(Block):
    """Points pile up towards ever higher thresholds. They decay faster at a higher grade, but a grade is never lost."""

    reads = ("level", "boosts")
    writes = ("points", "grade_points", "boosts")

    thresholds = required(ListOf(COUNT, 1), "The points for grade 1, 2, 3 and so on.")
    by = param(Sum(), "level", "What `points` follows, after the clear.")
    points = required(Curve(ListOf(COUNT, 1)), "Points for clearing 1, 2, 3 and 4 lines.")
    tetris_per_grade = param(
        Curve(COUNT), 0, "Where it is not 0, by the level: a tetris earns this times the grade instead."
    )
    decay = param(Number(1, 9999), 240, "Each active frame adds the grade plus 2 to a count; at this, a point is lost.")

    def check(self) -> None:
        if list(self.thresholds) != sorted(set(self.thresholds)) or not self.thresholds[0]:
            raise Invalid("they have to rise from above 0; put them in order", "thresholds")

    def start(self, game: Game) -> None:
        game.counters.update(points=0, boosts=0, grade_points=0)
        self.decay_count = 0

    def on_active(self, game: Game) -> None:
        self.decay_count += game.counters["boosts"] + 2
        if self.decay_count >= self.decay:
            self.decay_count = 0
            self._add(game, -1)

    def on_lock(self, game: Game, lock: Locked) -> None:
        per_grade = self.tetris_per_grade.at(game.level)
        if lock.lines >= 4 and per_grade:
            self._add(game, per_grade * game.counters["boosts"])
        elif lock.lines:
            self._add(game, entry(self.points.at(total(self.by, game.counters)), lock.lines - 1))

    def _add(self, game: Game, amount: int) -> None:
        counters = game.counters
        counters["points"] = points = max(counters["points"] + amount, 0)
        counters["boosts"] = grade = max(counters["boosts"], bisect_right(self.thresholds, points))
        low, high = (0, *self.thresholds, 0)[min(grade, len(self.thresholds)) :][:2]  # others give boosts too
        counters["grade_points"] = (
            max(POINTS_PER_GRADE * (points - low) // (high - low), 0) if high else POINTS_PER_GRADE
        )
