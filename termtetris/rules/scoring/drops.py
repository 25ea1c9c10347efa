"""Works out the points for dropping a piece."""

from __future__ import annotations

from termtetris.engine.falling import Falling
from termtetris.params import COUNT, Choice, Gravity, Ratio, Record, optional, param
from termtetris.rules.progress.speed import at_least


class DropScore(Record):
    """The keys of `ClearScore` that say what dropping a piece earns."""

    drops = param(
        Choice("none", "continuous", "rows", "hard-double"),
        "none",
        "Each row that a piece is dropped earns a point. `rows` counts them all, `continuous` leaves out soft drops "
        "that were let go before the end, and `hard-double` counts a hard drop's rows twice.",
    )
    hard_drop_percent = param(
        COUNT, 100, "A hard or sonic drop earns this percentage of its points from `drops`, rounded down."
    )
    hard_drop_up_to = optional(
        Gravity(), "When gravity is faster than this, the rows of a hard or sonic drop earn nothing."
    )
    drop_bonus = param(COUNT, 0, "A piece that has fallen by a hard or sonic drop earns this many extra points.")

    def earned(self, falling: Falling, gravity: Ratio) -> int:
        """Return the points for all the rows that this piece has been dropped so far."""
        if self.drops == "none":
            return 0
        soft_points = falling.soft_run if self.drops == "continuous" else falling.soft_rows
        points_per_hard_row = 2 if self.drops == "hard-double" else 1
        hard_points = falling.drop_rows * points_per_hard_row * self.hard_drop_percent // 100
        if hard_points and self.hard_drop_up_to and not at_least(self.hard_drop_up_to, gravity):
            hard_points = 0
        return soft_points + hard_points
