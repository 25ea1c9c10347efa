"""Where things go in a window of a given size."""

from __future__ import annotations

from typing import NamedTuple

from termtetris.engine.game import Game

LEFT_PANEL, RIGHT_PANEL = 24, 28
_NARROW_LEFT, _NARROW_RIGHT = 16, 24
_MOST_ABOVE = 3  # previews
LONG_QUEUE = 9  # previews, from which they stand in three columns
SLOT = 4  # cells that a preview is wide
_GAP = 2
_USUAL_LINES = 23  # a window this tall keeps whole cells, however tall the well is


class Scale(NamedTuple):
    """The size of a cell, in columns and half rows."""

    columns: int
    halves: int

    def rows(self, cells: int) -> int:
        return -(-cells * self.halves // 2)


DOUBLE, NORMAL, HALF = Scale(4, 4), Scale(2, 2), Scale(1, 1)


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Layout(NamedTuple):
    scale: Scale
    well: Box  # inside the border
    queue_y: int
    floor_y: int
    flipped: bool
    left: Box | None
    right: Box | None
    beside: Box | None  # for the previews, when the lines above the well show where pieces enter
    headroom: int  # lines beyond the well's mouth that show its hidden rows
    scrolls: bool = False  # the well may not show all that a piece can reach


def full_height(game: Game) -> int:
    """The well's rows at their most: a floor that rises takes some of them away."""
    return len(game.field.rows) - game.rules.hidden_rows


def tallest(game: Game) -> int:
    """The most rows that a piece of this game has as it enters."""
    return max([piece.shapes[0].height for piece in game.system.pieces.values()])


def needed_size(scale: Scale, columns: int, rows: int) -> tuple[int, int]:
    """The least window for a well with its queue and floor."""
    return max(columns, 10) * scale.columns + 11, scale.rows(rows) + scale.rows(2) + 1


def smallest_scale(*, half_blocks: bool) -> Scale:
    return HALF if half_blocks else NORMAL


def scales(size: str, *, half_blocks: bool) -> list[Scale]:
    """Those that the player's setting and the font allow, largest first."""
    largest = {"auto": 0, "double": 0, "normal": 1, "half": 2 if half_blocks else 1}[size]
    return [DOUBLE, NORMAL, HALF][largest : 3 if half_blocks else 2]


def plan(width: int, height: int, game: Game, *, half_blocks: bool, size: str = "auto") -> Layout | None:
    """The best layout that fits, or None. A small window drops panels first, then halves the cells.

    A well that is too tall for the usual window has its previews beside it, and scrolls if that is not enough.
    """
    columns, rows = game.rules.width, full_height(game)
    for scale in scales(size, half_blocks=half_blocks):
        least_width, least_height = needed_size(scale, columns, rows)
        if scale is DOUBLE and size == "auto":
            least_width = columns * scale.columns + 2 + LEFT_PANEL + RIGHT_PANEL + 2 * _GAP
        if width >= least_width and height >= least_height:
            return _arrange(width, height, scale, game)
        if scale is NORMAL and height >= _USUAL_LINES and width >= least_width:
            return _arrange(width, height, scale, game, tall=True)
    return None


def _arrange(width: int, height: int, scale: Scale, game: Game, *, tall: bool = False) -> Layout:
    rules = game.rules
    well_width, well_height, mouth = rules.width * scale.columns, scale.rows(full_height(game)), scale.rows(2)
    if tall:
        well_height, mouth = min(well_height, height - 1), max(height - 1 - well_height, 0)
    beside = (
        tall or rules.previews > _MOST_ABOVE or game.system.spawn_row > 0 or (rules.previews > 0 and tallest(game) > 2)
    )
    side = SLOT * min(scale.columns, NORMAL.columns) + 1 if beside else 0
    side = max(side, min(3 * (SLOT + 1), width - well_width - 2)) if rules.previews >= LONG_QUEUE else side
    spare = width - well_width - 2 - side
    right = min(spare - LEFT_PANEL, RIGHT_PANEL + _GAP) if beside else RIGHT_PANEL + _GAP
    right = max(right, _NARROW_RIGHT + 1) if spare >= _NARROW_LEFT + _GAP + max(right, _NARROW_RIGHT + 1) else 0
    overhang = 0 if right or beside else 8  # of the previews above the well
    left = min(spare - right - overhang, LEFT_PANEL + _GAP)
    left = left if left >= _NARROW_LEFT + _GAP else 0
    x = left + 1 + min((spare - left - right) // 2, max(spare - left - right - overhang, 0))
    breathing = int(height > well_height + mouth + 1)
    top = (height - well_height - mouth - 1 - breathing) // 2
    y = well_y = top + mouth + breathing
    queue_y, floor_y = top + breathing * beside, y + well_height
    panel_height = min(height - y, max(well_height + 1, 21))
    if rules.flipped:
        floor_y, well_y, queue_y = top, top + 1, top + 1 + well_height + breathing
        y, panel_height = top, min(panel_height, well_height + 1)
        queue_y = min(queue_y, height - scale.rows(2))
    edge, gap = x + well_width + 1 + side, 1 if beside else _GAP
    column_y = top + breathing
    return Layout(
        scale,
        Box(x, well_y, well_width, well_height),
        queue_y,
        floor_y,
        rules.flipped,
        Box(x - 1 - left, y, left - _GAP, panel_height) if left else None,
        Box(edge + gap, y, right - gap, panel_height) if right else None,
        Box(edge - side + 1, column_y, side - 1, height - column_y) if beside else None,
        mouth if beside else breathing * (scale is NORMAL),
        tall,
    )
