"""A game as the pages of a fumen."""

from __future__ import annotations

from collections.abc import Iterable

from termtetris.catalog.setup import Setup, make_game
from termtetris.engine.buttons import Input
from termtetris.engine.events import Locked
from termtetris.engine.falling import Falling
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.storage.fumen.page import HEIGHT, WIDTH, FumenPage, painted, placed, trimmed
from termtetris.text import UserError

_INSTEAD = "export this game as a replay instead"


def has_guideline_colors(game: Game) -> bool:
    return game.system.palette["I"] != "red"


def game_pages(setup: Setup, inputs: Iterable[Input]) -> list[FumenPage]:
    """Each page holds the game's own field, so garbage and whatever else changes it need no special care."""
    game = make_game(setup)
    if game.rules.width != WIDTH:
        raise UserError(f"a fumen is {WIDTH} columns wide, and this well is {game.rules.width}; {_INSTEAD}")
    pages = []
    for frame_input in inputs:
        field = game.field
        pages += [_page(game, field, event.falling) for event in game.step(frame_input) if isinstance(event, Locked)]
        if game.over:
            break
    return [*pages, _page(game, game.field, None)]


def _page(game: Game, field: Field, falling: Falling | None) -> FumenPage:
    rows = tuple(field.text())
    piece = placed(falling.piece.name, falling.cells, falling.state) if falling else None
    if falling and not piece:  # big, small, or above fumen's field
        rows = painted(rows, falling.cells, falling.piece.name[0])
    cut = len(rows) > HEIGHT
    if cut and game.rules.height > HEIGHT:
        raise UserError(f"a fumen is {HEIGHT} rows high, and this stack reaches {len(rows)}; {_INSTEAD}")
    comment = f"Hidden rows above row {HEIGHT} are left out." if cut else ""
    return FumenPage(trimmed(rows[-HEIGHT:]), piece, comment, guideline=has_guideline_colors(game))
