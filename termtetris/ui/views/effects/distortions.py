"""Plays tricks on the eye: veils and a curtain hide some of the stack, and distortions change the whole well."""

from __future__ import annotations

from collections.abc import Callable

from termtetris.engine.game import Game
from termtetris.ui.views.effects.effect import NEVER, Effect, Picture, Tiles
from termtetris.ui.widgets.look import Look

_X_RAY_PERIOD = 60  # frames
_WAVE_PERIOD = 40  # frames
_WAVE_STEP_FRAMES = 2
_QUARTER_TURN_FRAMES = 40
_LAMP_REACH = 3  # In the dark, the piece lights up cells that are this many steps away.


class Veils(Effect):
    """Plays the trick that `game.overlays.veil` names. It stops when the game is over."""

    def draw(self, picture: Picture, frame: int) -> int:
        veil = picture.game.overlays.veil
        if not veil or picture.game.over:
            return NEVER
        if veil == "x-ray":
            return _x_ray(picture, frame)
        if veil == "wave":
            return _wave(picture, frame)
        picture.distortion = _DISTORTIONS.get(veil)
        return NEVER


class RisingCurtain(Effect):
    """Covers the lowest rows of the well, until the game is over."""

    def draw(self, picture: Picture, frame: int) -> int:
        game = picture.game
        if not game.overlays.curtain_rows or game.over:
            return NEVER
        tile = picture.look.tile("ghost", "red")
        for y in range(min(game.overlays.curtain_rows, game.rules.height)):
            for x in range(game.rules.width):
                picture.tiles[x, y] = tile
        return NEVER


def _x_ray(picture: Picture, frame: int) -> int:
    """Show only one column, which sweeps across. Return the frame of the next change."""
    lit_column = frame % _X_RAY_PERIOD
    _hide_cells(picture, lambda x, _y: x != lit_column)
    return frame + 1


def _wave(picture: Picture, frame: int) -> int:
    """Hide a band that travels up and outward from the middle of the floor. Return the frame of its next step."""
    width = picture.game.field.width
    step_began = frame - frame % _WAVE_STEP_FRAMES

    def is_hidden(x: int, y: int) -> bool:
        half_cells_from_middle = abs(2 * x + 1 - width)
        distance = half_cells_from_middle + y
        return (step_began - distance) % _WAVE_PERIOD >= _WAVE_PERIOD // 2

    _hide_cells(picture, is_hidden)
    return step_began + _WAVE_STEP_FRAMES


def _hide_cells(picture: Picture, is_hidden: Callable[[int, int], bool]) -> None:
    """Take some of the stack out of the picture. Jewels always show."""
    for (x, y), cell in picture.game.field.cells().items():
        if cell.mark != "jewel" and is_hidden(x, y):
            picture.tiles.pop((x, y), None)


def _spun(tiles: Tiles, game: Game, look: Look) -> Tiles:
    """Turn the well, a quarter at a time. On its side, it is squeezed and stretched to fit its own frame."""
    width, height = game.rules.width, game.rules.height
    quarters = game.frame // _QUARTER_TURN_FRAMES % 4
    if look.reduced_motion:  # The well just stays upside down.
        quarters = 2
    if quarters >= 2:
        tiles = {(width - 1 - x, height - 1 - y): tile for (x, y), tile in tiles.items() if y < height}
    if quarters % 2 == 1:
        tiles = _on_its_side(tiles, width, height)
    return tiles


def _on_its_side(tiles: Tiles, width: int, height: int) -> Tiles:
    """Turn the tiles a quarter clockwise. Each column becomes a band of rows, and several rows share a column."""
    turned = {}
    for (x, y), tile in tiles.items():
        if y >= height:
            continue
        column = y * width // height
        from_right = width - 1 - x
        for row in range(from_right * height // width, (from_right + 1) * height // width):
            turned[column, row] = tile
    return turned


def _pressed(tiles: Tiles, game: Game, look: Look) -> Tiles:
    """Shrink the well to half its size, in the middle of the floor."""
    margin = game.rules.width // 4
    return {(margin + x // 2, y // 2): tile for (x, y), tile in tiles.items()}


def _darkened(tiles: Tiles, game: Game, look: Look) -> Tiles:
    """Show only what is near the piece in play."""
    lamps = game.seat.falling.cells if game.seat.falling else ()
    return {
        (x, y): tile
        for (x, y), tile in tiles.items()
        if any(abs(x - lamp_x) + abs(y - lamp_y) <= _LAMP_REACH for lamp_x, lamp_y in lamps)
    }


_DISTORTIONS = {"spin": _spun, "press": _pressed, "dark": _darkened}
