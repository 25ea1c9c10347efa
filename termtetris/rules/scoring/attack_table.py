"""What a clear is worth against an opponent. The `[attack]` block says what that does to them."""

from __future__ import annotations

from termtetris.engine.block import Readout
from termtetris.engine.events import MINI_TWIST, Clear, Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, ListOf, Number, Record, optional, param
from termtetris.rules.counters import entry

_ROWS = ListOf(COUNT, 1)


class ClearAttack(Record):
    """The keys of `ClearScore` that say what a clear adds to the counter `attack`."""

    attack = param(_ROWS, [0], "Rows of garbage that 1, 2, 3 and more lines send.")
    twist_attack = optional(_ROWS, "The same for a twist with 0, 1, 2 and more lines.")
    mini_attack = optional(_ROWS, "The same for a mini.")
    back_to_back_attack = optional(
        COUNT, "Rows added for a back-to-back. When off, it is 1 if there is a `twist_attack` or back-to-back scores."
    )
    combo_attack = param(_ROWS, [0], "Rows added for a combo of 0, 1, 2 and more.")
    all_clear_attack = param(COUNT, 0, "What an all clear sends in place of all that, unless 0.")
    all_clear_attack_times = param(Number(1, 9), 1, "The multiplier for what an all clear sends.")

    def has_attack(self, *, with_combos: bool) -> bool:
        tables = (self.attack, self.twist_attack or (), self.mini_attack or (), self.combo_attack * with_combos)
        return bool(self.all_clear_attack or self.back_to_back_attack) or any(map(any, tables))

    def back_to_back_rows(self, *, scores: bool) -> int:
        """Return the rows that a back-to-back adds. `scores` is whether it earns points."""
        if self.back_to_back_attack is not None:
            return self.back_to_back_attack
        return 1 if self.twist_attack or scores else 0

    def attack_of(self, lock: Locked, clear: Clear, back_to_back_rows: int) -> int:
        """Return the rows that a lock with lines is worth."""
        twist_table = self.twist_attack
        if clear.twist == MINI_TWIST and self.mini_attack:
            twist_table = self.mini_attack
        rows = entry(twist_table, lock.lines) if clear.twist and twist_table else entry(self.attack, lock.lines - 1)
        rows += entry(self.combo_attack, clear.combo)
        if clear.is_back_to_back:
            rows += back_to_back_rows
        if lock.all_clear:
            return self.all_clear_attack or rows * self.all_clear_attack_times
        return rows


def sent_readout(game: Game) -> Readout:
    """Return the readout of the counter `attack`."""
    return Readout("Sent", str(game.counters["attack"]), order=57, aside=not game.over, key="sent")
