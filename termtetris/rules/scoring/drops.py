"""Points for dropping a piece."""

from __future__ import annotations

from termtetris.engine.block import Block
from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.params import COUNT, Choice, Curve, Gravity, Number, Ratio, optional, param
from termtetris.rules.progress.speed import at_least


class DropScore(Block):
    """The part of `ClearScore` that pays while a piece falls."""

    drops = param(
        Choice("none", "continuous", "rows", "hard-double"),
        "none",
        "A point for each row dropped: only of the last soft drop, of all, or of all with hard drops counting double.",
    )
    hard_drop_percent = param(COUNT, 100, "The share of that which a hard or sonic drop earns, rounded down.")
    hard_drop_up_to = optional(Gravity(), "At a greater gravity it earns nothing.")
    drop_bonus = param(COUNT, 0, "Points added for a hard drop.")
    most = optional(COUNT, "Where the score stops.")
    by_level = optional(Curve(Number(0, 9999)), "A multiplier by the level, for drops and in place of `times`.")

    paid = (-1, 0)  # the frame on which the piece entered, and what its drops have earned

    def on_active(self, game: Game) -> None:
        falling = game.seat.falling
        if falling and self.drops != "continuous":
            self.pay_drops(game, falling, game.speed.gravity, game.level)

    def pay_drops(self, game: Game, falling: Falling, gravity: Ratio, level: int) -> None:
        soft = falling.soft_run if self.drops == "continuous" else falling.soft_rows
        hard = falling.drop_rows * (2 if self.drops == "hard-double" else 1) * self.hard_drop_percent // 100
        if hard and self.hard_drop_up_to and not at_least(self.hard_drop_up_to, gravity):
            hard = 0
        if self.drops != "none" and (earned := soft + hard):
            due = earned - (self.paid[1] if self.paid[0] == falling.entered else 0)
            self.add(game, due * self.by_level.at(level) if self.by_level else due)
            self.paid = (falling.entered, earned)

    def add(self, game: Game, points: int) -> None:
        score = game.counters["score"] + points
        game.counters["score"] = min(score, self.most or score)
