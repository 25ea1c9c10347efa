"""Checking a whole mode file, under every option and rotation system that it has a patch for."""

from __future__ import annotations

from termtetris.catalog.finder import ROTATIONS
from termtetris.catalog.modes import Mode
from termtetris.catalog.patches import blame, dotted_layer
from termtetris.catalog.setup import make_game, make_setup
from termtetris.params import Invalid
from termtetris.text import UserError


def check_mode(mode: Mode) -> None:
    make_game(make_setup(mode))
    for name, values in mode.about.option.items():
        for value in values:
            make_setup(mode, patches=[dotted_layer(f"option.{name}", value, "check")])
    for name in mode.about.rotation:
        try:
            ROTATIONS.find(name)
        except UserError as error:
            raise blame(mode.layers, Invalid(str(error), "rotation", name)) from None
        make_setup(mode, rotation=name)
