"""Saving a mode, with the player's choices, as a mode file that stands on its own."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from typing import Any

import tomlkit

from termtetris.catalog.choices import Choices, pick
from termtetris.catalog.finder import MODES, ROTATIONS
from termtetris.catalog.modes import FORMAT, Mode
from termtetris.catalog.patches import Layer, merge
from termtetris.params import NAME, Table
from termtetris.text import UserError, quoted

_LINE_WIDTH = 100


def save_mode(title: str, mode: Mode, choices: Choices, handling: Layer) -> str:
    """Returns the new file's path."""
    title = NAME.parse(title)
    picked = pick(mode, choices)
    summary = f"{mode.title}, with rules of your own."
    about = {"version": FORMAT, "title": title, "summary": summary, "rank_by": list(picked.rank_by)}
    return save_new(title, _toml(about | _rules(mode, choices, handling)))


def save_new(title: str, text: str) -> str:
    """Write a mode file under a name that no mode has. Returns its path."""
    path = os.path.join(MODES.own, f"{_free_name(title)}.toml")
    _write_new(path, text.encode())
    return path


def _free_name(title: str) -> str:
    name = "-".join(re.findall(r"[^\W_]+", title.lower()))
    if not name:
        raise UserError("A name needs a letter or a digit.")
    try:
        MODES.find(name)
    except UserError:
        return name
    raise UserError(f"There is already a mode called {quoted(name)}; choose another name.")


def _rules(mode: Mode, choices: Choices, handling: Layer) -> Table:
    setup, played = pick(mode, choices).setup, pick(mode, choices, handling).setup.rules
    by_name = choices._replace(rotation=setup.rotation)
    if setup.rotation not in ROTATIONS.paths() or pick(mode, by_name).setup.system != setup.system:
        raise UserError(f"Its rotation system cannot be found by name; put it in {ROTATIONS.own} first.")
    rules: Table = merge({"game": {}} | setup.rules, {"game": {"rotation": setup.rotation}})
    if played not in (setup.rules, merge(setup.rules, handling.table)):
        # A choice such as speed.das goes over the player's handling, which a mode file can do only by fixing it.
        rules = merge(rules, {"game": {"handling": "fixed"}, "speed": played["speed"]})
    return rules


def _toml(table: Table) -> str:
    """A header for each block, and all that is deeper inline, as a person would write it."""
    top, blocks = [], []
    for name, value in table.items():
        if isinstance(value, dict):
            blocks += ["", f"[{name}]", *map(_entry, value.items())]
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for block in value:
                blocks += ["", f"[[{name}]]", *map(_entry, block.items())]
        else:
            top.append(_entry((name, value)))
    return "\n".join([*top, *blocks, ""])


def _entry(item: tuple[str, Any]) -> str:
    key, value = tomlkit.key(item[0]).as_string(), item[1]
    line = f"{key} = {_inline(value)}"
    if len(line) <= _LINE_WIDTH or not isinstance(value, list):
        return line
    rows = [" "]
    for text in map(_inline, value):
        if rows[-1].strip() and len(rows[-1]) + len(text) > _LINE_WIDTH:
            rows.append(" ")
        rows[-1] += f" {text},"
    return "\n".join([f"{key} = [", *rows, "]"])


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(map(_entry, value.items())) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return str(tomlkit.item(value).as_string())


def _write_new(path: str, data: bytes) -> None:
    created = False
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "xb") as file:
            created = True
            file.write(data)
    except OSError as error:
        if created:  # half a file would keep the name taken
            with suppress(OSError):
                os.remove(path)
        raise UserError(f"Not saved ({error.strerror}); check {path}") from None
