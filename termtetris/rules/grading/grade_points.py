"""Blocks for grade points, which clears earn and time takes away.

The grades that the points are worth go into the counter `boosts`, which a mode's `[grade]` table then adds up.
"""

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
from termtetris.rules.counters import TETRIS_LINES, Sum, divide_rounding_up, entry, gained, is_rising, total

POINTS_PER_GRADE = 100
_TIMES_ONE = 10  # The combo multipliers are kept in tenths.


class InternalGrade(Record):
    """One row of the table of internal grades."""

    from_ = required(COUNT, "The row applies from this internal grade up to the next row.")
    boosts = required(COUNT, "The internal grade is worth this many steps of the grade that the player sees.")
    decay = required(
        Number(1, 9999), "One point is lost every this many frames with a piece in play, except during a combo."
    )
    points = required(ListOf(COUNT, 1), "Clearing 1, 2, 3 and 4 lines earns this many grade points.")


class DecayingPoints(Block):
    """Clears earn grade points, and time takes them away. At 100 points, a hidden internal grade rises by one and the
    points start again from 0. The internal grade decides how many steps are added to the grade that the player sees.
    """

    reads = ("level", "regrets")
    writes = ("internal_grade", "grade_points", "boosts")
    steady = True

    grades = required(
        ListOf(Nested(InternalGrade), 1), "This is the table of internal grades. Its last row starts at the highest."
    )
    combo = param(
        ListOf(ListOf(Number(0, 100, places=1), 1), 1),
        [[1]],
        "Each row has the multipliers for clearing 1, 2, 3 and 4 lines. A combo starts on the first row, and moves on "
        "one after each clear of two or more lines.",
    )
    combo_shifted = param(
        FLAG, False, "This copies a slip in TGM2: each clear reads the next column of `combo`, and a tetris gets 1."
    )
    level_multiplier = param(
        Curve(Number(0, 100)), 1, "A clear's points are multiplied by this. It can depend on the level after the clear."
    )
    demotes_after = optional(
        Number(1, 99),
        "A REGRET, which is a slow section, takes back a grade if that section gained at least this many internal "
        "grades.",
    )

    def check(self) -> None:
        self.table: Steps[InternalGrade] = within("grades", Steps, [(row.from_, row) for row in self.grades])

    def start(self, game: Game) -> None:
        self.combo_size = 1  # This is 1 plus the combo's clears of two or more lines.
        self.sections_seen = 0
        self.grade_at_section_start = 0
        self._set_internal_grade(game, 0)

    def _set_internal_grade(self, game: Game, grade: int) -> None:
        """Go to this internal grade, with no grade points."""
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
        counters = game.counters
        counters["grade_points"] += self._points_for(lock.lines, game.level)
        if counters["grade_points"] >= POINTS_PER_GRADE:
            highest_grade = self.grades[-1].from_
            self._set_internal_grade(game, min(counters["internal_grade"] + 1, highest_grade))
        if lock.lines > 1:
            self.combo_size += 1
        section_has_ended = len(game.splits) > self.sections_seen
        if self.demotes_after and section_has_ended:
            grades_gained = counters["internal_grade"] - self.grade_at_section_start
            if gained(game, lock, "regrets") > 0 and grades_gained >= self.demotes_after:
                self._demote(game)
            self.sections_seen = len(game.splits)
            self.grade_at_section_start = counters["internal_grade"]

    def _points_for(self, lines: int, level: int) -> int:
        """Return the grade points for a clear, at the present internal grade and combo size."""
        multipliers = entry(self.combo, self.combo_size - 1)
        if self.combo_shifted:
            multipliers = (*multipliers[1:], _TIMES_ONE)
        tenths = entry(self.row.points, lines - 1) * entry(multipliers, lines - 1)
        return divide_rounding_up(tenths, _TIMES_ONE) * self.level_multiplier.at(level)

    def _demote(self, game: Game) -> None:
        """Go back to the highest internal grade that is worth fewer boosts than the present one."""
        lowest_of_same_worth = next(row.from_ for row in self.grades if row.boosts == self.row.boosts)
        self._set_internal_grade(game, max(lowest_of_same_worth - 1, 0))


class RisingPoints(Block):
    """Clears earn grade points, which pile up towards a higher threshold for each grade. Time takes points away, and
    does so faster at a higher grade, but a grade that has been reached is never lost.
    """

    reads = ("level", "boosts")
    writes = ("points", "grade_points", "boosts")

    thresholds = required(ListOf(COUNT, 1), "Grades 1, 2, 3 and so on are reached at these totals of points.")
    by = param(Sum(), "level", "The table in `points` is looked up by these counters, as they stand after the clear.")
    points = required(Curve(ListOf(COUNT, 1)), "Clearing 1, 2, 3 and 4 lines earns this many grade points.")
    tetris_per_grade = param(
        Curve(COUNT),
        0,
        "Unless this is 0, a tetris earns this many points times the grade, instead of `points`. It can depend on the "
        "level.",
    )
    decay = param(
        Number(1, 9999),
        240,
        "Each frame with a piece in play adds the grade plus 2 to a count. When the count reaches this, a point is "
        "lost and the count starts again.",
    )

    def check(self) -> None:
        if not is_rising(self.thresholds) or self.thresholds[0] == 0:
            raise Invalid("they have to rise from above 0; put them in order", "thresholds")

    def start(self, game: Game) -> None:
        game.counters.update(points=0, boosts=0, grade_points=0)
        self.decay_count = 0

    def on_active(self, game: Game) -> None:
        self.decay_count += game.counters["boosts"] + 2
        if self.decay_count >= self.decay:
            self.decay_count = 0
            self._add_points(game, -1)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.lines:
            return
        points_per_grade = self.tetris_per_grade.at(game.level)
        if lock.lines >= TETRIS_LINES and points_per_grade:
            self._add_points(game, points_per_grade * game.counters["boosts"])
        else:
            points_by_lines = self.points.at(total(self.by, game.counters))
            self._add_points(game, entry(points_by_lines, lock.lines - 1))

    def _add_points(self, game: Game, amount: int) -> None:
        counters = game.counters
        points = max(counters["points"] + amount, 0)
        grade = max(counters["boosts"], bisect_right(self.thresholds, points))
        counters["points"] = points
        counters["boosts"] = grade
        counters["grade_points"] = self._progress(grade, points)

    def _progress(self, grade: int, points: int) -> int:
        """Return how far these points are on the way from this grade to the next, out of 100."""
        if grade >= len(self.thresholds):  # Other blocks give boosts too, so the grade can be past the last threshold.
            return POINTS_PER_GRADE
        this_threshold = self.thresholds[grade - 1] if grade else 0
        next_threshold = self.thresholds[grade]
        return max(POINTS_PER_GRADE * (points - this_threshold) // (next_threshold - this_threshold), 0)
