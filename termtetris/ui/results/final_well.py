"""Draws a well as its game left it, at the largest size that fits."""

from __future__ import annotations

from termtetris.engine.game import Game
from termtetris.terminal.canvas import Canvas, Span, width_of
from termtetris.ui.pages.boards import lines_of
from termtetris.ui.views.layout import DOUBLE, HALF, MEDIUM, NORMAL, Scale, full_height, lone_well
from termtetris.ui.views.stack import EffectList
from termtetris.ui.views.well import WellView
from termtetris.ui.widgets.lines import Line, shortened
from termtetris.ui.widgets.look import Look

_WALLS = 2  # columns
_FLOOR = 1  # line
_MOST_ROWS_CUT = 4  # A well loses up to this many rows sooner than have its cells halved.
_LEAST_LINES = 8
_LONG_AFTER = 100_000  # After this many frames every effect has ended.


def fitting_scale(look: Look, game: Game, width: int, height: int) -> Scale | None:
    """Return the largest scale at which a well fits with its walls, or None. A tall well may lose some rows."""
    scales = [DOUBLE, NORMAL]
    if look.unicode and look.colors.has_palette:
        scales = [DOUBLE, MEDIUM, NORMAL, HALF]
    elif look.unicode:
        scales = [DOUBLE, NORMAL, HALF]
    for scale in scales:
        if game.rules.width * scale.columns + _WALLS > width:
            continue
        rows_cut = full_height(game) - scale.rows_in(height - _FLOOR)
        if rows_cut <= 0 or (scale is NORMAL and rows_cut <= _MOST_ROWS_CUT):
            return scale
        if scale is scales[-1] and height >= _LEAST_LINES:
            return scale
    return None


def final_well(
    look: Look, game: Game, scale: Scale, height: int, *, name: Span | None = None, caption: tuple[str, ...] = ()
) -> list[Line]:
    """Return a well in at most `height` lines. `name` is written on its floor, and `caption` across it."""
    game = game.copy()
    game.over = True  # A stack that was invisible shows once the game is over.
    game.blocked_out = None
    game.seat.falling = None
    if game.outcome == "topped_out":  # The stack keeps its colours, which a top-out would turn grey.
        game.outcome = None
    layout = lone_well(1, _FLOOR if game.rules.flipped else 0, scale, game)
    if layout.well.height + _FLOOR > height:
        well = layout.well._replace(height=height - _FLOOR)
        layout = layout._replace(well=well, floor_y=0 if layout.flipped else well.height, scrolls=True)
    canvas = Canvas(layout.well.width + _WALLS, layout.well.height + _FLOOR)
    WellView(canvas, look, layout).paint(game, EffectList(), after=_LONG_AFTER, caption=caption, hidden=False)
    if name:
        text, style = name
        if width_of(text) > canvas.width:
            text = shortened(text.strip(), canvas.width)
        canvas.put((canvas.width - width_of(text)) // 2, layout.floor_y, text, style)
    return lines_of(canvas)
