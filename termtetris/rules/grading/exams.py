"""Keeps the grade that a player is qualified for from game to game, and sets the exams that change it."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Readout
from termtetris.engine.game import Game
from termtetris.engine.profile import Profile
from termtetris.engine.rng import Rng
from termtetris.params import COUNT, Invalid, Number, param
from termtetris.rules.grading.grades import Grade

# These are the kinds of exam, as the screen names them.
_NO_EXAM = ""
_PROMOTION = "Promotion"
_DEMOTION = "Demotion"


class ExaminedGrade(Grade):
    """Besides each game's grade, the player has a qualified grade that lasts from game to game. Good results lead to an
    exam that can raise it, and poor ones to an exam that can lower it. The top grade is given only in an exam for it,
    or to a player who has passed one.
    """

    reads = ("grade_points",)
    writes = ("grade", "grade_time", "exam")

    chance = param(Number(1, 100), 3, "When an exam is due, each game has a chance of one in this many to be the exam.")
    history = param(
        Number(1, 100), 7, "The results of this many games are kept. No promotion exam is due until there are so many."
    )
    target_place = param(
        Number(1, 100),
        4,
        "A promotion exam is for the grade in this place among the kept results, where 1 is the best. It is due if "
        "that is above the qualified grade.",
    )
    demotion_margin = param(
        COUNT, 7, "A game may fall this many grades short of the qualified grade. Each further one is a demotion point."
    )
    demotion_points = param(
        Number(1, 9999),
        30,
        "A demotion exam is due at this many demotion points. A player who does not reach the qualified grade in it "
        "loses one grade.",
    )

    def check(self) -> None:
        super().check()
        if self.target_place > self.history:
            raise Invalid(f"only {self.history} results are kept; use at most that", "target_place")
        if len(self.names) < 2 or self.awards or self.beyond is not None:
            raise Invalid("exams need a plain list of two or more names; take out awards and beyond", "names")

    def start(self, game: Game) -> None:
        self.top_grade = len(self.names) - 1
        self.qualified = min(game.profile.qualified, self.top_grade)
        self.exam = _NO_EXAM
        self.target = self.qualified  # This is the grade that passes the exam.
        self.passed = False
        if self._may_be_exam(game):
            self._choose_exam(game.profile)
        # `top_needs` matters only in a game that can be given the top grade.
        self.has_conditions = self.target == self.top_grade
        game.counters["exam"] = 1 if self.exam else 0
        game.labels["qualified"] = self.names[self.qualified]
        super().start(game)

    def _may_be_exam(self, game: Game) -> bool:
        """Say whether this game is the exam, if one is due. That is left to chance unless the player has asked."""
        if game.profile.exam:
            return True
        return game.profile.standard and Rng(game.seed, "exams").below(self.chance) == 0

    def _choose_exam(self, profile: Profile) -> None:
        """Set the exam that is due, if there is one. A promotion comes before a demotion."""
        promotion_grade = self._promotion_grade(profile)
        if promotion_grade > self.qualified:
            self.exam = _PROMOTION
            self.target = promotion_grade
        elif profile.demotion_points >= self.demotion_points and self.qualified > 0:
            self.exam = _DEMOTION

    def _promotion_grade(self, profile: Profile) -> int:
        """Return the grade for which the latest results would support a promotion exam."""
        best_first = sorted(profile.results[-self.history :], reverse=True)
        if len(best_first) < self.history:
            return 0
        # Only a player who is qualified for the grade just below the top can take the exam for the top.
        second_grade = self.top_grade - 1
        highest_offered = self.top_grade if self.qualified == second_grade else second_grade
        return min(best_first[self.target_place - 1], highest_offered)

    def earned_grade(self, game: Game) -> int:
        """Return the grade to show. It is the top one only in an exam for that, or after passing one."""
        highest_given = self.top_grade if self.target == self.top_grade else self.top_grade - 1
        return min(super().earned_grade(game), highest_given)

    def on_end(self, game: Game) -> None:
        """Mark the exam, and pass the player's standing on to the next game."""
        super().on_end(game)
        result = super().earned_grade(game)  # This can be the top grade, even where that may not be shown.
        self.passed = result >= self.target
        demotion_points = game.profile.demotion_points
        if self.exam == _DEMOTION:
            demotion_points = 0
            if not self.passed:
                self.qualified -= 1
        elif self.exam == _PROMOTION and self.passed:
            demotion_points = 0
            self.qualified = self.target
        else:
            demotion_points += max(self.qualified - result - self.demotion_margin, 0)
        results = [*game.profile.results, result][-self.history :]
        game.keeps = {"qualified": self.qualified, "results": results, "demotion_points": demotion_points}
        game.labels["qualified"] = self.names[self.qualified]

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield from super().readouts(game)
        if self.exam:
            text = self.names[self.target]
            if game.over:
                text += ", passed" if self.passed else ", failed"
            yield Readout(f"{self.exam} exam", text, order=5, key="exam")
        if game.over and game.profile.standard:
            yield Readout("Qualified", self.names[self.qualified], order=12, key="qualified")
