"""A mode's goal card: what to do, what its special cells are, and any unusual keys."""

from __future__ import annotations

from termtetris.catalog.modes import About
from termtetris.engine.game import Game
from termtetris.ui.keys.keymap import Keymap
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import STRONG, Look


def goal_card(look: Look, keymap: Keymap, about: About, game: Game, width: int) -> list[Line]:
    """Return the card as lines that are at most `width` columns wide."""
    return wrap(about.goal, width, STRONG)
