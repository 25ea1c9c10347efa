"""Dealing pieces: the randomizer's names, made into the pieces that the rules ask for."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.engine.cloning import clone
from termtetris.engine.dealing.randomizers import Cycle, Randomizer
from termtetris.engine.pieces import Piece
from termtetris.engine.rng import Rng
from termtetris.engine.rotation import RotationSystem
from termtetris.engine.ruleset import Ruleset


class Dealer:
    def __init__(self, system: RotationSystem, randomizer: Randomizer, seed: int) -> None:
        self._system, self._fresh, self._rng = system, randomizer, Rng(seed)
        self._made: dict[tuple[object, ...], Piece] = {}  # shared by copies: the same key always gives the same piece
        self.start_over()

    def copy(self) -> Dealer:
        twin = clone(self)
        twin._randomizer, twin._rng = clone(self._randomizer), clone(self._rng)
        return twin

    def start_over(self, names: Sequence[str] = ()) -> None:
        """With `names`, it deals those from now on."""
        self._randomizer, self.dealt = Cycle(names) if names else clone(self._fresh), 0

    def deal(self, rules: Ruleset, level: int) -> Piece:
        self.dealt += 1
        return self.piece(self._randomizer.deal(self._rng), rules, bone=rules.bones.at(level))

    def piece(self, name: str, rules: Ruleset, *, bone: bool = False) -> Piece:
        key = (name, bone, rules.mono, rules.big, rules.big_step)
        if (made := self._made.get(key)) is None:
            system = self._system
            piece = system.pieces[name]
            color = system.bone_color if bone else "white" if rules.mono else piece.color
            piece = piece._replace(color=color, mark="bone" * bone, ceiling=rules.height if system.ceiling else None)
            made = self._made[key] = piece.resized(2, rules.big_step) if rules.big else piece
        return made
