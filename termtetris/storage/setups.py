"""A setup, and the lineup of a match, as JSON: for a replay, and for the other side of a network match."""

from __future__ import annotations

from termtetris.catalog.files import tidy
from termtetris.catalog.setup import Setup
from termtetris.params import (
    NAME,
    Anything,
    Invalid,
    ListOf,
    Nested,
    Number,
    Record,
    Table,
    TableOf,
    Text,
    param,
    required,
)
from termtetris.rules.versus.match import MOST_PLAYERS
from termtetris.storage.settings import Handling
from termtetris.versus.match import Lineup, Match

_HANDLING = (*Handling.params, "soft_drop_times")


def plain_setup(setup: Setup) -> Table:
    # The order of kick rules matters, and a tool that sorts JSON keys would lose it.
    return setup._asdict() | {"kick_order": list(setup.system["kicks"])}


def plain_lineup(lineup: Lineup) -> Table:
    return {"setups": [plain_setup(setup) for setup in lineup.setups], "names": lineup.names, "rank_by": lineup.rank_by}


class StoredSetup(Record):
    mode = required(Text(255), "The mode's name.")
    title = required(Text(255), "Its title.")
    rules = required(Anything(), "Its tables, with every patch applied.")
    rotation = required(Text(255), "The rotation system's name.")
    system = required(Anything(), "Its file.")
    kick_order = required(ListOf(Anything()), "The names of its kick rules, in order.")
    seed = required(Number(-(2**63), 2**64), "The seed.")
    countdown = required(Number(0, 120), "Frames before the first piece.")
    field = required(ListOf(Text(40)), "The starting stack.")
    pieces = required(Text(1_000_000), "A sequence in place of the randomizer.")
    profile = required(TableOf(Anything()), "What the rules were told of the player.")
    place = param(Number(0, MOST_PLAYERS - 1), 0, "The player's place in a match.")

    def setup(self) -> Setup:
        tidy([self.rules, self.system, self.profile], "setup")  # for its limit on nesting
        kicks = self.system.get("kicks") if isinstance(self.system, dict) else None
        if not (
            isinstance(self.rules, dict)
            and isinstance(kicks, dict)
            and sorted(kicks) == sorted(map(str, self.kick_order))
        ):
            raise Invalid("its rules are incomplete", "setup")
        system = self.system | {"kicks": {str(name): kicks[str(name)] for name in self.kick_order}}
        return Setup(**{name: getattr(self, name) for name in Setup._fields} | {"system": system})


def _for_everybody(setup: Setup) -> Setup:
    """Without what is a player's own."""
    speed = setup.rules.get("speed")
    if isinstance(speed, dict):
        speed = {key: value for key, value in speed.items() if key.replace("-", "_") not in _HANDLING}
    return setup._replace(rules=setup.rules | {"speed": speed}, place=0, profile={})


class StoredLineup(Record):
    setups = required(ListOf(Nested(StoredSetup), 2, MOST_PLAYERS), "Each player's setup.")
    names = required(ListOf(NAME, 2, MOST_PLAYERS), "Each player's name.")
    rank_by = required(ListOf(NAME, 1, 8), "As the mode had it.")

    def lineup(self) -> Lineup:
        setups = [stored.setup() for stored in self.setups]
        rules = [_for_everybody(setup) for setup in setups]
        if len(setups) != len(self.names) or rules.count(rules[0]) != len(rules):
            raise Invalid("the players do not have the same rules", "setups")
        lineup = Lineup.of(setups, self.names, self.rank_by)
        Match(lineup)
        return lineup
