"""Grades: the one that is shown, and the secret one."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import ClassVar

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, NAME, Invalid, ListOf, Nested, Number, Record, optional, param, required
from termtetris.rules.counters import NEEDS, Sum, entry, reached, total
from termtetris.text import clock

_ENDLESS = 1000


class Award(Record):
    name = required(NAME, "The grade.")
    needs = required(NEEDS, "What the counters have to be.")


class Grade(Block):
    """The grade that the player is given: a sum of counters, looked up in a list of names."""

    reads = ("grade_points",)
    writes: ClassVar[tuple[str, ...]] = ("grade", "grade_time")
    in_roll = steady = True

    names = required(ListOf(NAME, 1), "The grades, lowest first. An empty name is no grade.")
    by = required(Sum(), "What is added up. Below 0 counts as 0.")
    thresholds = optional(ListOf(COUNT, 1), "The least sum for each name. When left out, each point is a grade.")
    beyond = optional(NAME, "Grades go on past the list, as this followed by 1, 2, 3 and so on.")
    awards = param(
        ListOf(Nested(Award)), [], "Grades above all those, each with its own conditions. The last one met counts."
    )
    top_needs = param(NEEDS, {}, "What else a game needs to be worth the last name.")
    mastering_time = param(FLAG, False, "Show with the results when the grade was reached.")
    hidden = param(FLAG, False, "Show the grade only when the game is over, as TGM3 does.", cosmetic=True)

    def check(self) -> None:
        limits = self.thresholds
        if limits and (len(limits) != len(self.names) or list(limits) != sorted(set(limits))):
            raise Invalid(f"give {len(self.names)} rising numbers, one for each name", "thresholds")
        self.conditional = bool(self.awards or self.top_needs)  # whether more than the sum can change the grade
        self.count = len(self.names) if self.beyond is None else _ENDLESS

    points: int | None = None  # when the grade was last worked out

    def earned(self, game: Game) -> int:
        points = total(self.by, game.counters)
        grade = min(max(bisect_right(self.thresholds, points) - 1 if self.thresholds else points, 0), self.count - 1)
        if grade and grade == self.count - 1 and not reached(self.top_needs, game.counters):
            grade -= 1
        for index, award in enumerate(self.awards):
            grade = self.count + index if reached(award.needs, game.counters) else grade
        return grade

    def _name(self, grade: int) -> str:
        if grade >= self.count:
            return self.awards[grade - self.count].name
        return self.names[grade] if grade < len(self.names) else f"{self.beyond}{grade - len(self.names) + 1}"

    def on_spawn(self, game: Game) -> None:
        points = total(self.by, game.counters)
        if points != self.points or self.conditional:
            self.points, grade = points, self.earned(game)
            if grade != game.counters.get("grade"):
                game.counters.update(grade=grade, grade_time=game.clock)
                game.labels["grade"] = self._name(grade)

    def start(self, game: Game) -> None:
        self.on_spawn(game)

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.on_spawn(game)

    def on_end(self, game: Game) -> None:
        self.on_spawn(game)

    def readouts(self, game: Game) -> Iterator[Readout]:
        counters = game.counters
        if game.over and self.mastering_time:
            yield Readout("Mastering time", clock(counters["grade_time"]), order=13, key="mastering_time")
        if self.hidden and not game.over:
            return
        meter = counters["grade_points"] / 100 if "grade_points" in counters else None
        if self.thresholds and counters["grade"] + 1 < len(self.thresholds) and game.outcome is None:
            low, high = self.thresholds[counters["grade"] : counters["grade"] + 2]
            meter = (total(self.by, counters) - low) / (high - low)
            yield Readout("Next", f"{self.names[counters['grade'] + 1]} at {high:,}", order=55, aside=True, key="next")
        yield Readout("Grade", game.labels["grade"] or "none", None if game.outcome else meter, order=10, key="grade")


class SecretGrade(Block):
    """Topping out over a `>` of holes earns a grade of its own, one step for each row of the pattern."""

    reads = ()
    writes = ()
    in_roll = steady = True

    names = required(ListOf(NAME, 1), "The grades for 1, 2, 3 ... rows.")
    shown_from = param(Number(1, 99), 5, "The fewest rows that earn one.")

    def on_end(self, game: Game) -> None:
        rows = zigzag_rows(game.field) if game.blocked_out else 0
        if rows >= self.shown_from:
            game.labels["secret_grade"] = entry(self.names, rows - 1)

    def readouts(self, game: Game) -> Iterator[Readout]:
        if "secret_grade" in game.labels:
            yield Readout("Secret grade", game.labels["secret_grade"], order=11, key="secret_grade")


def zigzag_rows(field: Field) -> int:
    """How many rows from the floor up have just one hole, covered, on a line to the right wall and back."""
    last, full = field.width - 1, (1 << field.width) - 1
    for y in range(2 * last + 1):
        hole = last - abs(last - y)
        if y >= len(field.rows) or field.rows[y] != full ^ 1 << hole or not field.filled(hole, y + 1):
            return y
    return 2 * last + 1
