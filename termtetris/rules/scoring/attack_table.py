"""What a clear is worth against an opponent. The `[attack]` block says what that does to them."""

from __future__ import annotations

from termtetris.engine.events import Locked
from termtetris.params import COUNT, ListOf, Number, Record, optional, param
from termtetris.rules.counters import entry
from termtetris.rules.scoring.twists import MINI

_ROWS = ListOf(COUNT, 1)


class ClearAttack(Record):
    """The part of `ClearScore` that keeps the counter `attack`."""

    attack = param(_ROWS, [0], "Rows of garbage that 1, 2, 3 and more lines send.")
    twist_attack = optional(_ROWS, "The same for a twist with 0, 1, 2 and more lines. Back-to-back sends one more.")
    mini_attack = optional(_ROWS, "The same for a mini.")
    combo_attack = param(_ROWS, [0], "Rows added for a combo of 0, 1, 2 and more.")
    all_clear_attack = param(COUNT, 0, "What an all clear sends in place of all that, unless 0.")
    all_clear_attack_times = param(Number(1, 9), 1, "The multiplier for what an all clear sends.")

    def has_attack(self, *, with_combos: bool) -> bool:
        tables = (self.attack, self.twist_attack or (), self.mini_attack or (), self.combo_attack * with_combos)
        return bool(self.all_clear_attack) or any(map(any, tables))

    def attack_of(self, lock: Locked, kind: int, again: bool, combo: int) -> int:
        twisted = (self.mini_attack if kind == MINI else None) or self.twist_attack
        rows = entry(twisted, lock.lines) if kind and twisted else entry(self.attack, lock.lines - 1)
        rows += again + entry(self.combo_attack, combo)
        return (self.all_clear_attack or rows * self.all_clear_attack_times) if lock.all_clear else rows
