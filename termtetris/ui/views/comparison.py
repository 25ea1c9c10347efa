"""One stack drawn twice: with the player's placement, and with the bot's."""

from __future__ import annotations

from termtetris.bot.review.analysis import Mistake
from termtetris.bot.review.mistakes import Placement
from termtetris.engine.field import Field
from termtetris.engine.pieces import Point
from termtetris.terminal.canvas import PLAIN, REVERSE, Span, width_of
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, STRONG, Look

_GAP = 2
_CAPTION = 18  # columns


def comparison(look: Look, mistake: Mistake, width: int, height: int) -> list[Line]:
    """Side by side if there is room. Rows far from the placements give way to `height`."""
    field, played, better = mistake.turn.game.field, mistake.turn.played, mistake.better
    room = max(height - 2, 4 * played.piece.scale, 4 * better.piece.scale)
    shared = _window((*played.cells, *better.cells), room)
    cell = 2 if 2 * (2 * field.width + 2) + _GAP <= width else 1
    # Glyphs of their own, since a theme may tell a piece from the stack by colour alone.
    wells = []
    for who, placement, glyph, tone in (("You", played, "><", "bad"), ("Bot", better, "()", "good")):
        rows = shared if len(shared) == room else _window(placement.cells, room)
        mark = glyph[:cell], look.tone(tone)._replace(attributes=REVERSE)
        wells.append(_well(look, field, rows, who, placement, mark))
    left, right = wells
    column = max(cell * field.width + 2, _CAPTION) + _GAP
    if 2 * column - _GAP > width:
        return [*left, [], *right]
    return [
        [*ours, (" " * (column - sum(width_of(text) for text, _ in ours)), PLAIN), *theirs]
        for ours, theirs in zip(left, right, strict=True)
    ]


def _window(cells: tuple[Point, ...], room: int) -> range:
    """The lowest `room` rows that show these cells, or more rows if they are too far apart."""
    low, high = min(y for _, y in cells), max(y for _, y in cells)
    bottom = min(max(high + 2 - room, 0), low)
    return range(bottom, max(bottom + room, high + 1))


def _well(look: Look, field: Field, rows: range, who: str, placement: Placement, mark: Span) -> list[Line]:
    cell = len(mark[0])
    side, floor, left_corner, right_corner = tuple(look.glyphs.border[:4])
    stack, jewel = (("▒" if look.unicode else "#") * cell, PLAIN), (look.glyphs.jewel[:cell], STRONG)
    empty = (" ."[-cell:], LABEL)

    def span(x: int, y: int) -> Span:
        if (x, y) in placement.cells:
            return mark
        if not field.filled(x, y):
            return empty
        return jewel if (filling := field.grid[y][x]) and filling.mark == "jewel" else stack

    what = f"hold, {placement.piece.name}" if placement.by_hold else placement.piece.name
    wall, inside = (side, look.border), cell * field.width
    foot = f"{rows.start} below".center(inside + 2) if rows.start else left_corner + floor * inside + right_corner
    return [
        [mark, (f" {who}: {what}", STRONG)],
        *([wall, *(span(x, y) for x in range(field.width)), wall] for y in reversed(rows)),
        [(foot, look.border)],
    ]
