"""Rounds, until somebody has won enough of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from termtetris.catalog.modes import match_rules
from termtetris.catalog.setup import Setup
from termtetris.engine.cloning import clone
from termtetris.engine.rng import Rng
from termtetris.versus.round import Round, sole_best

COUNTDOWN = 100
_TOTALS = ("lines", "pieces", "tetrises", "score", "attack")


class Lineup(NamedTuple):
    """All that a match is built from. The setups differ only in their place and the player's handling."""

    setups: tuple[Setup, ...]
    names: tuple[str, ...]
    rank_by: tuple[str, ...]

    @classmethod
    def of(cls, setups: Sequence[Setup], names: Sequence[str], rank_by: Sequence[str]) -> Lineup:
        seed = setups[0].seed
        placed = (setup._replace(place=player, seed=seed, countdown=COUNTDOWN) for player, setup in enumerate(setups))
        return cls(tuple(placed), tuple(names), tuple(rank_by))

    def reseeded(self, stream: str) -> Lineup:
        """With another seed, which follows from this one."""
        seed = Rng(self.setups[0].seed, stream).next()
        return self._replace(setups=tuple(setup._replace(seed=seed) for setup in self.setups))


class Match:
    def __init__(self, lineup: Lineup) -> None:
        self.lineup = self._dealt = lineup
        self.rules = match_rules(lineup.setups[0].rules)
        self.past: tuple[Round, ...] = ()
        self.round = self._new_round()

    def _new_round(self) -> Round:
        by = self.lineup.rank_by[0] if self.rules.at_time_up == "rank" else self.rules.at_time_up
        return Round(self._dealt.setups, self.rules.shares, by)

    def copy(self) -> Match:
        twin = clone(self)
        twin.round = self.round.copy()
        return twin

    def next_round(self) -> None:
        self.past += (self.round,)
        self._dealt = self._dealt.reseeded("pieces")
        self.round = self._new_round()

    def wins(self) -> list[int]:
        verdicts = [played.winners() or () for played in (*self.past, self.round)]
        return [sum(player in verdict for verdict in verdicts) for player in range(len(self.lineup.names))]

    def winners(self) -> tuple[int, ...] | None:
        """None while it goes on. A drawn round counts as played, so that a match has an end."""
        verdict, wins = self.round.winners(), self.wins()
        most_rounds = len(wins) * (self.rules.wins - 1) + 1
        if verdict is None or (max(wins) < self.rules.wins and len(self.past) + 1 < most_rounds):
            return None
        if self.rules.shares == "well":
            return verdict if max(wins) >= self.rules.wins else ()
        return sole_best(dict(enumerate(wins)))

    def verdict(self, player: int) -> str | None:
        """How it ended for this player."""
        if (winners := self.winners()) is None:
            return None
        return "won" if player in winners else "lost" if winners or self.rules.shares == "well" else "drawn"

    def counters(self, player: int) -> dict[str, int]:
        """This player's counters, with those that add up taken over all the rounds."""
        games = [played.games[player] for played in (*self.past, self.round)]
        totals = {name: sum(game.counters[name] for game in games) for name in _TOTALS if name in games[-1].counters}
        return games[-1].counters | totals | {"won": int(self.verdict(player) == "won"), "rounds": self.wins()[player]}
