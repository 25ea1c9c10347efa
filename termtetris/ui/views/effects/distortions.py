"""Tricks on the eye: veils that hide some of the stack, and distortions of the whole well."""

from __future__ import annotations

from collections.abc import Callable

from termtetris.engine.game import Game
from termtetris.ui.views.effects.effect import NEVER, Effect, Picture, Tiles
from termtetris.ui.widgets.look import Look

_X_RAY_PERIOD = 60
_WAVE_PERIOD = 40
_WAVE_STEP_FRAMES = 2
_QUARTER_TURN_FRAMES = 40
_LAMP_REACH = 3


class Veils(Effect):
    """Whichever trick the game has asked for. It ends with the game."""

    watches = ("veil",)

    def draw(self, picture: Picture, frame: int) -> int:
        veil = picture.game.veil
        if not veil or picture.game.over:
            return NEVER
        if veil == "x-ray":
            return _x_ray(picture, frame)
        if veil == "wave":
            return _wave(picture, frame)
        if veil.startswith("curtain:"):
            _curtain(picture, int(veil.partition(":")[2]))
        picture.distortion = _DISTORTIONS.get(veil)
        return NEVER


def _x_ray(picture: Picture, frame: int) -> int:
    """Show only one column, which sweeps across."""
    _hide_cells(picture, lambda x, _y: x != frame % _X_RAY_PERIOD)
    return frame + 1


def _wave(picture: Picture, frame: int) -> int:
    """Hide a band that travels up and outward from the middle of the floor."""
    width = picture.game.field.width
    step_began = frame - frame % _WAVE_STEP_FRAMES

    def is_hidden(x: int, y: int) -> bool:
        distance = abs(2 * x + 1 - width) + y
        return (step_began - distance) % _WAVE_PERIOD >= _WAVE_PERIOD // 2

    _hide_cells(picture, is_hidden)
    return step_began + _WAVE_STEP_FRAMES


def _hide_cells(picture: Picture, is_hidden: Callable[[int, int], bool]) -> None:
    """Take some of the stack out of the picture. Jewels always show."""
    for (x, y), cell in picture.game.field.cells().items():
        if cell.mark != "jewel" and is_hidden(x, y):
            picture.tiles.pop((x, y), None)


def _curtain(picture: Picture, rows: int) -> None:
    """Cover the lowest rows."""
    rules = picture.game.rules
    tile = picture.look.tile("ghost", "red")
    for y in range(min(rows, rules.height)):
        for x in range(rules.width):
            picture.tiles[x, y] = tile


def _spun(tiles: Tiles, game: Game, look: Look) -> Tiles:
    """Turn the well. On its side, it is squeezed and stretched to fit its own frame."""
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
    """Shrink the well to half its size, in the middle of the floor."""
    return {(game.rules.width // 4 + x // 2, y // 2): tile for (x, y), tile in tiles.items()}


def _darkened(tiles: Tiles, game: Game, look: Look) -> Tiles:
    """Show only what is near the piece in play."""
    lamps = game.seat.falling.cells if game.seat.falling else ()
    return {
        (x, y): tile
        for (x, y), tile in tiles.items()
        if any(abs(x - lamp_x) + abs(y - lamp_y) <= _LAMP_REACH for lamp_x, lamp_y in lamps)
    }


_DISTORTIONS = {"spin": _spun, "press": _pressed, "dark": _darkened}
