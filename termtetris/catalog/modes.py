"""Mode files: what one says about itself, and the blocks that it picks."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from termtetris.catalog.finder import MODES, name_of
from termtetris.catalog.patches import Layer, merged, parse_layers
from termtetris.catalog.plugins import acts_before, added_block, added_tables
from termtetris.engine.block import Block
from termtetris.engine.ruleset import Ruleset
from termtetris.params import (
    FLAG,
    NAME,
    Anything,
    Choice,
    Invalid,
    ListOf,
    Record,
    Table,
    TableOf,
    Text,
    Version,
    param,
    within,
)
from termtetris.rules import BLOCKS, block_class
from termtetris.rules.counters import CounterName
from termtetris.text import UserError, printable, quoted, suggest

if TYPE_CHECKING:
    from termtetris.rules.versus.match import MatchRules

FORMAT = 1
MAX_BLOCKS = 32  # of one table
MAX_OPTION_VALUES = 300  # of all options together; `check` builds a game with each

_ONLY_ONE = ("match", "levels", "stages", "items")  # two would each take the other's state for its own
_PATCH = TableOf(Anything())


class About(Record):
    """The keys at the top of a mode file."""

    version = param(Version(FORMAT), FORMAT, "The version of the mode file format.")
    title = param(NAME, "", "The name on screen; the file's name when left out.")
    summary = param(Text(400), "", "What the mode is, in two or three plain sentences.")
    aliases = param(ListOf(NAME), [], "Other names that `--mode` takes.")
    fidelity = param(
        Choice("traced", "sourced", "approximate"),
        "approximate",
        "`traced` matches reference traces frame for frame, `sourced` takes its numbers from a cited source, "
        "`approximate` has numbers that its author chose.",
    )
    approximate = param(ListOf(Text(300)), [], "What was chosen because no source gives it.")
    source = param(Text(300), "", "Whose game it is, and where the rules are described.")
    practice = param(FLAG, False, "It is always practice, and its speed, queue and board can be changed in play.")
    rank_by = param(
        ListOf(CounterName("time"), 1, 8),
        ["lines", "time"],
        "What decides the ranking, in order: counters (more is better) and `time` (less is better).",
    )
    rotation = param(TableOf(_PATCH), {}, "`[rotation.NAME]`: a patch for play under that rotation system.")
    option = param(
        TableOf(TableOf(_PATCH)), {}, "`[option.NAME.VALUE]`: a patch that the player picks; the first is the default."
    )

    def check(self) -> None:
        if sum(map(len, self.option.values())) > MAX_OPTION_VALUES:
            raise Invalid(f"the options have more than {MAX_OPTION_VALUES} values in all; take some out", "option")
        for name, values in self.option.items():
            if not values:
                raise Invalid(f"an option needs a value; add [option.{name}.VALUE]", "option", name)


class Mode(NamedTuple):
    name: str
    family: str
    about: About
    layers: tuple[Layer, ...]
    folder: str = ""

    @property
    def title(self) -> str:
        return self.about.title or printable(self.name)

    @property
    def players(self) -> int:
        """How many play, unless they choose otherwise."""
        return parse_layers(self.layers, players_of)


def players_of(tables: Table) -> int:
    return match_rules(tables).players if tables.get("match", False) is not False else 1


def match_rules(tables: Table) -> MatchRules:
    """A mode for one player has the defaults, which make it a race."""
    from termtetris.rules.versus.match import MatchRules

    block = _parse_block("match", tables.get("match", {}), "match")
    assert isinstance(block, MatchRules)
    return block


def load_mode(name: str) -> Mode:
    """Read a mode by its name, an alias or a path. Its blocks are checked when a setup is made from it."""
    if name.startswith("_") and "." not in name:
        raise UserError(f"{quoted(name)} is only a part of other modes; see `termtetris modes`")
    return read_mode(MODES.find(name))


def read_mode(path: str) -> Mode:
    layers = MODES.layers(path)
    folder = os.path.dirname(os.path.abspath(path))
    family = os.path.basename(folder) if os.path.dirname(folder) == MODES.shipped else "own"
    return Mode(name_of(path), family, parse_layers(layers, parse_about), tuple(layers), folder)


def all_modes() -> tuple[list[Mode], list[UserError]]:
    """Every mode that can be read, and the fault of each that cannot."""
    modes, faults = [], []
    for path in (*MODES.paths().values(), *(hidden := MODES.hidden())):
        try:
            if path in hidden:
                MODES.refuse_if_hidden(path)
            elif not name_of(path).startswith("_"):
                modes.append(read_mode(path))
        except UserError as fault:
            faults.append(fault)
    return modes, faults


def parse_about(table: Table) -> About:
    About.parse_some({"version": table.get("version", FORMAT)})
    known = [*About.params, "extends", "game", *BLOCKS]
    for key in table:
        if key not in known and key not in added_tables():
            package = " If a package adds this block, install it." * isinstance(table[key], dict)
            raise Invalid(f"unknown key; {suggest(key, [*known, *added_tables()])}{package}", key)
    return About.parse({key: value for key, value in table.items() if key in About.params})


def rule_tables(layers: list[Layer]) -> Table:
    """What is left of the merged layers for the engine and the blocks."""
    return {key: value for key, value in merged(layers).items() if key not in About.params and value is not False}


def block_tables(tables: Table) -> list[str]:
    """Return the names of the tables that are blocks, in the order in which they act.

    An installed block acts just before the built-in table that it names in `before`, or else after all of them.
    """
    added = sorted(tables.keys() - BLOCKS.keys() - {"game"})
    order = []
    for built_in in BLOCKS:
        order += [name for name in added if acts_before(name) == built_in]
        if built_in in tables:
            order.append(built_in)
    return order + [name for name in added if name not in order]


def parse_rules(tables: Table) -> tuple[Ruleset, list[Block]]:
    rules = within("game", Ruleset.parse, tables.get("game", {}))
    blocks = []
    for name in block_tables(tables):
        given = tables[name]
        if not isinstance(given, list):
            blocks.append(_parse_block(name, given, name))
        elif name in _ONLY_ONE:
            raise Invalid(f"a mode has only one of these; write it as [{name}]", name)
        elif len(given) > MAX_BLOCKS:
            raise Invalid(f"there are more than {MAX_BLOCKS} of these; take some out", name)
        else:
            blocks += [_parse_block(name, table, name, index) for index, table in enumerate(given)]
    return rules, blocks


def block_kind(name: str, table: Table) -> type[Block]:
    if name not in BLOCKS:
        if name not in added_tables():
            raise Invalid("no such block is installed; install the package that adds it, or upgrade")
        return added_block(name)
    return block_class(name, within("kind", Choice(*BLOCKS[name]).parse, table.get("kind", next(iter(BLOCKS[name])))))


def _parse_block(name: str, table: object, *place: str | int) -> Block:
    try:
        if table is True:
            table = {}
        if not isinstance(table, dict):
            raise Invalid(f"{quoted(table)} is not allowed; use a table, or false to leave the block out")
        return block_kind(name, table).parse({key: value for key, value in table.items() if key != "kind"})
    except Invalid as fault:
        raise Invalid(fault.problem, *place, *fault.place) from None
