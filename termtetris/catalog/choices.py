"""What a player chooses for a game, and which ranking that puts it in."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from termtetris.catalog.finder import MODIFIERS, name_of
from termtetris.catalog.modes import About, Mode, block_kind, block_tables, players_of
from termtetris.catalog.patches import Layer, flatten, merged
from termtetris.catalog.setup import Setup, chosen_options, make_setup
from termtetris.engine.ruleset import Ruleset
from termtetris.params import Param, Record


class Choices(NamedTuple):
    rotation: str | None = None
    modifiers: tuple[str, ...] = ()
    patches: tuple[Layer, ...] = ()
    seed: int | None = None

    def over(self, base: Choices) -> Choices:
        return Choices(
            self.rotation or base.rotation,
            tuple(dict.fromkeys((*base.modifiers, *self.modifiers))),
            (*base.patches, *self.patches),
            self.seed,
        )


class Pick(NamedTuple):
    """A game that is ready to be dealt. `board` is empty for the standard game."""

    setup: Setup
    board: str
    rank_by: tuple[str, ...]
    fixed_seed: bool = False
    practice: bool = False  # the mode is always practice

    @property
    def players(self) -> int:
        return players_of(self.setup.rules)

    def deal(self) -> Setup:
        return self.setup if self.fixed_seed else self.setup._replace(seed=int.from_bytes(os.urandom(6), "big"))


class Knob(NamedTuple):
    """A key that `--set` takes, with its declaration and its present value."""

    key: str
    declared: Param
    value: Any


def knobs(setup: Setup) -> Iterator[Knob]:
    for table in ("game", *block_tables(setup.rules)):
        given = setup.rules.get(table, {})
        if given == []:
            continue
        given = given[0] if isinstance(given, list) else given
        given = {key.replace("-", "_"): value for key, value in given.items()} if isinstance(given, dict) else {}
        record: type[Record] = Ruleset if table == "game" else block_kind(table, given)
        for key, declared in record.params.items():
            yield Knob(f"{table}.{key}", declared, given.get(key, declared.default))


def pick(mode: Mode, choices: Choices, handling: Layer | None = None) -> Pick:
    rotation, modifiers, patches, seed = choices
    setup = make_setup(mode, rotation=rotation, seed=seed or 0, modifiers=modifiers, patches=patches, handling=handling)
    options = chosen_options(mode, patches)
    apart = [f"{name} {value}" for name, value in options.items() if value != next(iter(mode.about.option[name]))]
    apart += sorted({name_of(MODIFIERS.find(name)) for name in modifiers})
    if patches:
        chosen = [Layer("", {"option": options})]
        standard = make_setup(mode, rotation=rotation, modifiers=modifiers, patches=chosen, handling=handling)
        apart += _changed_rules(patches, standard, setup)
    if mode.family == "own":  # its file may change under the same name
        import zlib

        apart.append(f"rules {zlib.crc32(repr(sorted(flatten(make_setup(mode).rules))).encode()):08x}")
    if seed is not None:
        apart.append(f"seed {seed}")
    rank_by = mode.about.rank_by
    for name, value in options.items():  # each has a ranking of its own, so it may have its own order
        if own := mode.about.option[name][value].get("rank_by"):
            rank_by = About.parse_some({"rank_by": own})["rank_by"]
    return Pick(setup, ", ".join(apart), rank_by, seed is not None, mode.about.practice)


def _changed_rules(patches: tuple[Layer, ...], standard: Setup, setup: Setup) -> list[str]:
    before = {knob.key: knob for knob in knobs(standard)}
    changes = []
    for place, value in flatten(merged(patches)):
        key = ".".join(place).replace("-", "_")
        knob = before.get(key)
        alone = isinstance(standard.rules.get(place[0], {}), dict)  # of several blocks, a knob shows only the first
        harmless = knob and (knob.declared.cosmetic or (alone and _meaning(knob, knob.value) == _meaning(knob, value)))
        if not (harmless or place[0] == "option" or key == "game.rotation" or setup.rules == standard.rules):
            changes.append(f"{key}={str(value).lower() if isinstance(value, bool) else value}")
    return sorted(changes)


def _meaning(knob: Knob, value: object) -> object:
    unset = value is None or (value is False and knob.declared.default is None)
    return None if unset else knob.declared.kind.parse(value)
