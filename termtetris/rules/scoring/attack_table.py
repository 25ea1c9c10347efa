"""Works out what a clear is worth against an opponent. The `[attack]` block decides what that does to them."""

from __future__ import annotations

from termtetris.engine.block import Readout
from termtetris.engine.events import MINI_TWIST, Clear, Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, ListOf, Number, Record, optional, param
from termtetris.rules.counters import entry

_ROWS = ListOf(COUNT, 1)


class ClearAttack(Record):
    """The keys of `ClearScore` that say what a clear adds to the counter `attack`."""

    attack = param(_ROWS, [0], "Clearing 1, 2, 3 and more lines sends this many rows of garbage to an opponent.")
    twist_attack = optional(
        _ROWS, "A twist that clears 0, 1, 2 and more lines sends this many rows instead. The entry for 0 is never sent."
    )
    mini_attack = optional(_ROWS, "This takes the place of `twist_attack` for a mini, which is a lesser twist.")
    back_to_back_attack = optional(
        COUNT,
        "A back-to-back clear sends this many more rows. When this is off, it sends one more if the mode gives "
        "points for a back-to-back.",
    )
    combo_attack = param(
        _ROWS, [0], "A clear sends this many more rows when 0, 1, 2 and more clears came before it in a combo."
    )
    all_clear_attack = param(
        COUNT, 0, "Unless this is 0, a clear that empties the well sends exactly this many rows, and nothing else."
    )
    all_clear_attack_times = param(
        Number(1, 9), 1, "If `all_clear_attack` is 0, a clear that empties the well sends this many times its rows."
    )

    def has_attack(self, *, with_combos: bool) -> bool:
        """Say whether any clear can send rows. `combo_attack` is looked at only `with_combos`."""
        amounts = [self.all_clear_attack, self.back_to_back_attack or 0, *self.attack]
        amounts += self.twist_attack or ()
        amounts += self.mini_attack or ()
        if with_combos:
            amounts += self.combo_attack
        return any(amounts)

    def back_to_back_rows(self, *, scores: bool) -> int:
        """Return the rows that a back-to-back adds. `scores` says whether a back-to-back earns points."""
        if self.back_to_back_attack is not None:
            return self.back_to_back_attack
        return 1 if scores else 0

    def attack_of(self, lock: Locked, clear: Clear, back_to_back_rows: int) -> int:
        """Return how many rows a lock is worth. The lock has to have cleared lines."""
        if clear.twist == MINI_TWIST and self.mini_attack:
            rows = entry(self.mini_attack, lock.lines)
        elif clear.twist and self.twist_attack:
            rows = entry(self.twist_attack, lock.lines)
        else:
            rows = entry(self.attack, lock.lines - 1)
        rows += entry(self.combo_attack, clear.combo)
        if clear.is_back_to_back:
            rows += back_to_back_rows
        if not lock.all_clear:
            return rows
        if self.all_clear_attack:
            return self.all_clear_attack
        return rows * self.all_clear_attack_times


def sent_readout(game: Game) -> Readout:
    """Return the readout of the counter `attack`."""
    return Readout("Sent", str(game.counters["attack"]), order=57, aside=not game.over, key="sent")
