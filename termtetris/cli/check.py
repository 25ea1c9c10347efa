"""termtetris check"""

from __future__ import annotations

import os
import sys

import click

from termtetris.catalog.check import check_mode
from termtetris.catalog.files import parse_toml, read_text
from termtetris.catalog.finder import KEYMAPS, MODES, MODIFIERS, ROTATIONS, THEMES, FileFinder, name_of
from termtetris.catalog.keymaps import load_keymap
from termtetris.catalog.modes import load_mode, read_mode
from termtetris.catalog.setup import load_rotation, make_game, make_setup
from termtetris.catalog.themes import Theme, load_theme
from termtetris.cli import warn
from termtetris.engine.rotation import RotationSystem
from termtetris.storage.home import check_settings
from termtetris.storage.settings import SECTIONS
from termtetris.text import UserError, printable

_SHELVES = (MODES, THEMES, ROTATIONS, KEYMAPS, MODIFIERS)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def check(files: tuple[str, ...]) -> None:
    """Check mode, rotation, modifier, theme, key preset or settings files."""
    failed = False
    for path in files:
        try:
            noun, faults = _check(path)
        except UserError as fault:
            noun, faults = "", [str(fault)]
        for line in faults:
            warn(line)
        if not faults:
            print(printable(f"{path}: a good {noun}"))
        failed |= bool(faults)
    sys.exit(failed)


def _check(path: str) -> tuple[str, list[str]]:
    finder = _shelf_of(path)
    if finder is None:
        return "settings file", check_settings(path)
    explicit = path if os.sep in path else os.path.join(".", path)
    if finder is MODES:
        check_mode(read_mode(path))
    elif finder is MODIFIERS:
        _check_modifier(explicit)
    else:
        {THEMES: load_theme, ROTATIONS: load_rotation, KEYMAPS: load_keymap}[finder](explicit)
    finder.refuse_if_hidden(path)
    return finder.noun, []


def _check_modifier(path: str) -> None:
    """A patch may be meant for a block that few modes have, so it is good if any mode takes it."""
    faults = []
    for name in MODES.names():
        try:
            make_game(make_setup(load_mode(name), modifiers=[path]))
        except UserError as fault:
            faults.append(str(fault))
        else:
            return
    raise UserError(max(faults, key=faults.count))


def _shelf_of(path: str) -> FileFinder | None:
    """What kind of file this is, by where it lies or else by what it holds. None is the settings."""
    if name_of(path) == "config":
        return None
    folder = os.path.basename(os.path.dirname(os.path.abspath(path)))
    if shelves := [finder for finder in _SHELVES if finder.folder == folder]:
        return shelves[0]
    table = parse_toml(read_text(path), path)
    keys = table.keys() - {"title", "summary", "aliases", "version", "extends"}
    if "keys" in keys and keys == {"keys"} and table.keys() & {"title", "summary", "extends"}:
        return KEYMAPS
    if keys & {*SECTIONS, "keys", "profile", "log", "modes"}:
        return None
    base = str(table.get("extends", "")).strip().lower()
    if keys & (RotationSystem.params.keys() - Theme.params.keys()) or base in ROTATIONS.names():
        return ROTATIONS
    return THEMES if keys & Theme.params.keys() or base in THEMES.names() else MODES
