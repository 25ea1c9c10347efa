"""The qualified grade, and the exams that change it."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Readout
from termtetris.engine.game import Game
from termtetris.engine.rng import Rng
from termtetris.params import COUNT, Invalid, Number, param
from termtetris.rules.grading.grades import Grade


class ExaminedGrade(Grade):
    """A grade that the profile qualifies for in exams. The last of its names is given only by one, or after one."""

    reads = ("grade_points",)
    writes = ("grade", "grade_time", "exam")

    chance = param(Number(1, 100), 3, "One game in this many is an exam, when one is due.")
    history = param(Number(1, 100), 7, "The results that are kept. No promotion is due before there are so many.")
    target_place = param(
        Number(1, 100), 4, "A promotion exam is for the result that is this far from the best of them."
    )
    demotion_margin = param(COUNT, 7, "Each grade by which a game falls more than this short is a demotion point.")
    demotion_points = param(Number(1, 9999), 30, "The points at which a demotion exam is due.")

    def check(self) -> None:
        super().check()
        if self.target_place > self.history:
            raise Invalid(f"only {self.history} results are kept; use at most that", "target_place")
        if len(self.names) < 2 or self.awards or self.beyond is not None:
            raise Invalid("exams need a plain list of two or more names; take out awards and beyond", "names")

    def start(self, game: Game) -> None:
        profile, self.top = game.profile, len(self.names) - 1
        self.qualified = qualified = min(profile.qualified, self.top)
        self.exam, self.target, self.passed = "", qualified, False
        if profile.exam or (profile.standard and Rng(game.seed, "exams").below(self.chance) == 0):
            results = sorted(profile.results[-self.history :], reverse=True)
            aim = results[self.target_place - 1] if len(results) == self.history else 0
            aim = min(aim, self.top if qualified == self.top - 1 else self.top - 1)
            if aim > qualified:
                self.exam, self.target = "Promotion", aim
            elif profile.demotion_points >= self.demotion_points and qualified:
                self.exam = "Demotion"
        self.conditional = self.target == self.top
        game.counters["exam"] = int(bool(self.exam))
        game.labels["qualified"] = self.names[qualified]
        super().start(game)

    def earned(self, game: Game) -> int:
        return min(super().earned(game), self.top if self.target == self.top else self.top - 1)

    def on_end(self, game: Game) -> None:
        super().on_end(game)
        result, points = super().earned(game), game.profile.demotion_points
        self.passed = result >= self.target
        if self.exam == "Demotion":
            self.qualified, points = self.qualified - (not self.passed), 0
        elif self.exam and self.passed:
            self.qualified, points = self.target, 0
        else:
            points += max(self.qualified - result - self.demotion_margin, 0)
        results = [*game.profile.results, result][-self.history :]
        game.keeps = {"qualified": self.qualified, "results": results, "demotion_points": points}
        game.labels["qualified"] = self.names[self.qualified]

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield from super().readouts(game)
        if self.exam:
            verdict = f", {'passed' if self.passed else 'failed'}" if game.over else ""
            yield Readout(f"{self.exam} exam", self.names[self.target] + verdict, order=5, key="exam")
        if game.over and game.profile.standard:
            yield Readout("Qualified", self.names[self.qualified], order=12, key="qualified")
