"""termtetris check"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

import click

from termtetris.catalog.check import check_mode
from termtetris.catalog.files import parse_toml, read_text
from termtetris.catalog.finder import KEYMAPS, MODES, MODIFIERS, ROTATIONS, THEMES, FileFinder, name_of
from termtetris.catalog.keymaps import load_keymap
from termtetris.catalog.modes import About, block_kind, load_mode, read_mode
from termtetris.catalog.setup import load_rotation, make_game, make_setup
from termtetris.catalog.themes import Theme, load_theme
from termtetris.cli import warn
from termtetris.engine.rotation import COLORS, RotationSystem
from termtetris.params import Table
from termtetris.rules import BLOCKS
from termtetris.storage.home import check_settings
from termtetris.storage.settings import SECTIONS
from termtetris.text import UserError, printable

_FINDERS = (MODES, THEMES, ROTATIONS, KEYMAPS, MODIFIERS)


class _Report(NamedTuple):
    """What was found in one file. A file with only warnings can still be used."""

    noun: str
    faults: Sequence[str] = ()
    warnings: Sequence[str] = ()


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def check(files: tuple[str, ...]) -> None:
    """Check mode, rotation, modifier, theme, key preset or settings files."""
    failed = False
    for path in files:
        try:
            report = _check(path)
        except UserError as fault:
            report = _Report("file", faults=[str(fault)])
        for line in report.faults:
            warn(line)
        for line in report.warnings:
            warn(f"warning: {line}")
        if report.faults:
            failed = True
        elif not report.warnings:
            print(printable(f"{path}: a good {report.noun}"))
    sys.exit(failed)


def _check(path: str) -> _Report:
    finder = _finder_for(path)
    if finder is None:
        return _Report("settings file", faults=check_settings(path))
    explicit = path if os.sep in path else os.path.join(".", path)
    warnings = []
    if finder is MODES:
        warnings = check_mode(read_mode(path))
    elif finder is MODIFIERS:
        _check_modifier(explicit)
    else:
        {THEMES: load_theme, ROTATIONS: load_rotation, KEYMAPS: load_keymap}[finder](explicit)
    finder.refuse_if_hidden(path)
    if finder is MODES and not parse_toml(read_text(path), path):
        raise UserError(f'{path}: this file is empty; give it some keys, such as extends = "marathon"')
    return _Report(finder.noun, warnings=warnings)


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


def _finder_for(path: str) -> FileFinder | None:
    """Say what kind of file this is, by where it lies or else by what it holds. None stands for the settings."""
    if name_of(path) == "config":
        return None
    folder = os.path.basename(os.path.dirname(os.path.abspath(path)))
    for finder in _FINDERS:
        if finder.folder == folder:
            return finder
    table = parse_toml(read_text(path), path)
    keys = table.keys() - {"title", "summary", "aliases", "version", "extends"}
    if keys == {"keys"} and table.keys() & {"title", "summary", "extends"}:
        return KEYMAPS
    if keys & {*SECTIONS, "keys", "profile", "log", "modes"}:
        return None
    return _finder_by_keys(table, keys)


def _finder_by_keys(table: Table, keys: set[str]) -> FileFinder:
    """Tell a mode, a rotation system and a theme apart. All three can have [colors], so that key counts last."""
    telling = keys - {"colors"}
    if telling & {*About.params, "game", *BLOCKS}:
        return MODES
    base = str(table.get("extends", "")).strip().lower()
    if telling & RotationSystem.params.keys():
        return ROTATIONS
    if telling & Theme.params.keys():
        return THEMES
    colors = table.get("colors")
    block_keys = block_kind("colors", {}).params.keys() - set(COLORS)  # "gray" is also a colour of a theme
    if colors is True or (isinstance(colors, dict) and colors.keys() & block_keys):
        return MODES
    for finder in (ROTATIONS, THEMES, MODES):
        if base in finder.paths():
            return finder
    return THEMES if "colors" in keys else MODES
