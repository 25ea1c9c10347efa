"""Points for dropping a piece."""

from __future__ import annotations

from termtetris.engine.falling import Falling
from termtetris.params import COUNT, Choice, Gravity, Ratio, Record, optional, param
from termtetris.rules.progress.speed import at_least


class DropScore(Record):
    """The keys of `ClearScore` that say what dropping a piece earns."""

    drops = param(
        Choice("none", "continuous", "rows", "hard-double"),
        "none",
        "A point for each row dropped: only of the last soft drop, of all, or of all with hard drops counting double.",
    )
    hard_drop_percent = param(COUNT, 100, "The share of that which a hard or sonic drop earns, rounded down.")
    hard_drop_up_to = optional(Gravity(), "At a greater gravity it earns nothing.")
    drop_bonus = param(COUNT, 0, "Points added for a hard drop.")

    def earned(self, falling: Falling, gravity: Ratio) -> int:
        """Return the points for all the rows that this piece has been dropped so far."""
        if self.drops == "none":
            return 0
        soft = falling.soft_run if self.drops == "continuous" else falling.soft_rows
        hard = falling.drop_rows * (2 if self.drops == "hard-double" else 1) * self.hard_drop_percent // 100
        if hard and self.hard_drop_up_to and not at_least(self.hard_drop_up_to, gravity):
            hard = 0
        return soft + hard
