"""Tricks on the eye that take in the whole well, the piece in play included."""

from __future__ import annotations

from collections.abc import Callable

from termtetris.engine.game import Game
from termtetris.ui.views.stack import Tiles
from termtetris.ui.widgets.look import Look

_QUARTER_TURN_FRAMES = 40
_LAMP_REACH = 3


def _spun(tiles: Tiles, game: Game, look: Look) -> Tiles:
    """On its side, the well is squeezed and stretched to fit its own frame."""
    width, height = game.rules.width, game.rules.height
    quarters = 2 if look.reduced_motion else game.frame // _QUARTER_TURN_FRAMES % 4
    if quarters >= 2:
        tiles = {(width - 1 - x, height - 1 - y): tile for (x, y), tile in tiles.items() if y < height}
    if quarters % 2:
        tiles = {
            (y * width // height, row): tile
            for (x, y), tile in tiles.items()
            for row in range((width - 1 - x) * height // width, (width - x) * height // width)
            if y < height
        }
    return tiles


def _pressed(tiles: Tiles, game: Game, look: Look) -> Tiles:
    return {(game.rules.width // 4 + x // 2, y // 2): tile for (x, y), tile in tiles.items()}


def _darkened(tiles: Tiles, game: Game, look: Look) -> Tiles:
    lamps = game.seat.falling.cells if game.seat.falling else ()
    return {
        (x, y): tile
        for (x, y), tile in tiles.items()
        if any(abs(x - lamp_x) + abs(y - lamp_y) <= _LAMP_REACH for lamp_x, lamp_y in lamps)
    }


WARPS: dict[str, Callable[[Tiles, Game, Look], Tiles]] = {"spin": _spun, "press": _pressed, "dark": _darkened}
