"""Draws one stack twice for the review: with the player's placement, and with the bot's."""

from __future__ import annotations

from termtetris.bot.review.analysis import Mistake
from termtetris.bot.review.mistakes import Placement
from termtetris.engine.field import Field
from termtetris.engine.pieces import Point
from termtetris.terminal.canvas import PLAIN, REVERSE, Span
from termtetris.ui.widgets.lines import Line, line_width
from termtetris.ui.widgets.look import LABEL, STRONG, Look

_GAP = 2  # columns between the wells
_WALLS = 2  # columns
_CAPTION_WIDTH = 18
_CAPTION_AND_FLOOR = 2  # lines
_UPRIGHT_PIECE_ROWS = 4


def comparison(look: Look, mistake: Mistake, width: int, height: int) -> list[Line]:
    """Return the two wells, side by side if there is room. Rows far from the placements are left out to fit."""
    field = mistake.turn.game.field
    played = mistake.turn.played
    better = mistake.better
    least_rows = _UPRIGHT_PIECE_ROWS * max(played.piece.scale, better.piece.scale)
    room = max(height - _CAPTION_AND_FLOOR, least_rows)
    played_rows = better_rows = _rows_showing((*played.cells, *better.cells), room)
    if len(played_rows) > room:  # The placements are too far apart for both wells to show the same rows.
        played_rows = _rows_showing(played.cells, room)
        better_rows = _rows_showing(better.cells, room)

    cell_width = 2 if 2 * (2 * field.width + _WALLS) + _GAP <= width else 1
    # The placements have glyphs of their own, since a theme may tell a piece from the stack by colour alone.
    played_mark = ("><"[:cell_width], look.tone("bad")._replace(attributes=REVERSE))
    better_mark = ("()"[:cell_width], look.tone("good")._replace(attributes=REVERSE))
    left = _well(look, field, played_rows, "You", played, played_mark)
    right = _well(look, field, better_rows, "Bot", better, better_mark)

    well_width = max(cell_width * field.width + _WALLS, _CAPTION_WIDTH)
    if 2 * well_width + _GAP > width:
        return [*left, [], *right]
    lines = []
    for left_line, right_line in zip(left, right, strict=True):
        gap = " " * (well_width + _GAP - line_width(left_line))
        lines.append([*left_line, (gap, PLAIN), *right_line])
    return lines


def _rows_showing(cells: tuple[Point, ...], room: int) -> range:
    """Return the lowest `room` rows that show these cells, or more rows if the cells are too far apart.

    One row above the cells is included where there is room for it.
    """
    lowest = min(y for _, y in cells)
    highest = max(y for _, y in cells)
    bottom = min(max(highest + 2 - room, 0), lowest)
    return range(bottom, max(bottom + room, highest + 1))


def _well(look: Look, field: Field, rows: range, who: str, placement: Placement, mark: Span) -> list[Line]:
    """Return a caption, these rows of the field and a floor. `mark` is a cell of the placement, and sets the width."""
    mark_glyph, _ = mark
    cell_width = len(mark_glyph)
    stack_glyph = "▒" if look.unicode else "#"

    def cell_span(x: int, y: int) -> Span:
        if (x, y) in placement.cells:
            return mark
        if not field.filled(x, y):
            return ".".rjust(cell_width), LABEL
        cell = field.grid[y][x]
        if cell and cell.mark == "jewel":
            return look.glyphs.jewel[:cell_width], STRONG
        return stack_glyph * cell_width, PLAIN

    move = f"hold, {placement.piece.name}" if placement.by_hold else placement.piece.name
    lines = [[mark, (f" {who}: {move}", STRONG)]]
    border = look.border_glyphs
    for y in reversed(rows):
        cells = [cell_span(x, y) for x in range(field.width)]
        lines.append([(border.left_side, look.border), *cells, (border.right_side, look.border)])
    inner_width = cell_width * field.width
    if rows.start > 0:
        floor = f"{rows.start} below".center(inner_width + _WALLS)
    else:
        floor = border.left_corner + border.floor * inner_width + border.right_corner
    lines.append([(floor, look.border)])
    return lines
