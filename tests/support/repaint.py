"""Comparing a picture that was drawn bit by bit with one painted from nothing."""

from copy import copy

from termtetris.terminal.canvas import REVERSE, Canvas
from termtetris.ui.game.scene import GameHost


def _seen(char, style):
    """A blank has no ink."""
    return style.bg if char == " " and not style.attributes & REVERSE else style


def assert_as_repainted(desk):
    """A game paints with a copy of its view, and keeps the one that it had, so a fault can build up over many calls."""
    fresh = Canvas(desk.canvas.width, desk.canvas.height)
    if isinstance(desk.scene, GameHost):
        view = desk.game_scene.view
        desk.game_scene.view = copy(view)
        desk.scene.paint(fresh)
        desk.game_scene.view = view
    else:
        desk.scene.paint(fresh)
    assert desk.canvas.text() == fresh.text(), f"drawn:\n{desk.text()}\nrepainted:\n{fresh.text()}"
    for chars, ours, theirs in zip(fresh.chars, desk.canvas.styles, fresh.styles, strict=True):
        assert ours == theirs or list(map(_seen, chars, ours)) == list(map(_seen, chars, theirs)), desk.text()
