"""Finds and loads the blocks that installed packages add through the `termtetris.blocks` entry point."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from termtetris.engine.block import Block
from termtetris.params import Invalid
from termtetris.rules import BLOCKS
from termtetris.rules.counters import COUNTER_SOURCES
from termtetris.text import quoted, suggest

GROUP = "termtetris.blocks"


@cache
def _entry_points() -> dict[str, tuple[str, str]]:
    """Return the name and the value of each installed block's entry point, by the name of the block's table.

    Looking these up takes half as long as the rest of a launch, so it is put off until a mode has an unknown table.
    """
    from importlib.metadata import entry_points

    found = entry_points(group=GROUP)
    return {entry.name.lower().replace("-", "_"): (entry.name, entry.value) for entry in found}


def added_tables() -> list[str]:
    """Return the names of the tables that installed packages add."""
    return sorted(_entry_points())


@cache
def added_block(table: str) -> type[Block]:
    """Load the class of an installed block, and check what it declares."""
    from importlib.metadata import EntryPoint

    name, value = _entry_points()[table]
    try:
        block = EntryPoint(name, value, GROUP).load()
    except Exception as error:  # This is somebody else's code, so it may raise anything.
        raise Invalid(f"{value} cannot be loaded ({quoted(repr(error))}); mend or reinstall its package") from None
    if not (isinstance(block, type) and issubclass(block, Block)):
        raise Invalid(f"{value} is not a termtetris.Block; mend or uninstall its package")
    if isinstance(block.before, str) and block.before and block.before not in BLOCKS:
        hint = suggest(block.before, BLOCKS)
        raise Invalid(f"{value} is to act before {quoted(block.before)}, which is no built-in table; {hint}")
    if not isinstance(block.own_counters, Mapping) or not all(map(_is_counter_name, block.own_counters)):
        raise Invalid(
            f'the own_counters of {value} have to be like {{"my_count": "What it counts."}}; mend its package'
        )
    return block


def _is_counter_name(name: object) -> bool:
    return isinstance(name, str) and re.fullmatch("[a-z][a-z0-9_]{0,39}", name) is not None


def acts_before(table: str) -> str:
    """Return the built-in table that an installed block acts before, or "" if there is none.

    A block that is missing or broken has none. Its fault is reported when its table is parsed.
    """
    if table in _entry_points():
        with suppress(Invalid):
            return added_block(table).before
    return ""


def added_counters() -> list[str]:
    """Return the counters that the installed blocks declare. A broken block declares none."""
    names: list[str] = []
    for table in added_tables():
        with suppress(Invalid):
            names += added_block(table).own_counters
    return names


# This lets a mode name an installed block's counter wherever it can name a built-in one.
COUNTER_SOURCES.append(added_counters)
