"""The next pieces and the hold box: above the well as on a cabinet, or beside it."""

from __future__ import annotations

from termtetris.engine.game import Game
from termtetris.engine.pieces import PAST_THE_END, Piece
from termtetris.engine.seat import Phase
from termtetris.terminal.canvas import Canvas
from termtetris.ui.views.layout import DOUBLE, HALF, LONG_QUEUE, NORMAL, SLOT, Box, Layout, Scale, tallest
from termtetris.ui.views.well import BLANK, paint_cells
from termtetris.ui.widgets.look import LABEL, Look

_HOLD_GLIMPSE, _PREVIEW_GLIMPSE = 15, 4  # frames for which an invisible one still shows
_NARROW = Scale(1, 2)  # for a wide piece, where there are no half blocks
_FADING = ("ghost", "clear", "stack", "piece")

_LETTER = Scale(0, 1)  # too small for a picture

Slot = tuple[Box, Scale]


class QueueView:
    def __init__(self, canvas: Canvas, look: Look, layout: Layout) -> None:
        self._canvas, self._look, self._layout = canvas, look, layout
        self._shown: object = None
        self._had_hold = False
        self._previews: list[Slot] = []

    def _slots(self, game: Game) -> tuple[Slot, list[Slot]]:
        """Where the held piece and each preview go. Those after the next are smaller where space is short."""
        layout, count = self._layout, game.rules.previews
        well, scale = layout.well, layout.scale
        roomy = layout.beside or (layout.left and layout.right)
        small = NORMAL if scale is DOUBLE else scale if roomy or not self._look.unicode else HALF
        width = SLOT * small.columns

        def slot(x: int, y: int, size: Scale, lines: int = 0) -> Slot:
            return Box(x, y, SLOT * size.columns, lines or size.rows(2)), size

        if column := layout.beside:
            on_top = game.rules.hold and not layout.left  # the hold box, and then its label
            room = (column.height + 1 - on_top) // max(count + on_top, 1) - 1
            rows = max(tallest(game), _size(game.seat.queue[0], 0)[1] if count == 1 and not on_top else 0)
            lines = max(min(small.rows(rows), room), small.rows(2))
            step = lines + 1
            first = column.y + (step + 1) * on_top
            slots = [slot(column.x, y, small, lines) for y in range(first, column.y + column.height - step + 2, step)]
            if count >= LONG_QUEUE:
                slots = self._long_queue(slots, column, count)
            if on_top:
                return slot(column.x, column.y, small, lines), slots[:count]
            return slot(well.x - 2 - width, layout.queue_y + scale.rows(2) - small.rows(2), small), slots[:count]
        x, y = well.x + (game.rules.width - SLOT) // 2 * scale.columns, layout.queue_y + scale.rows(2) - small.rows(2)
        later = range(x + (SLOT + 1) * scale.columns, 9999, width + small.columns)
        hold = slot(max(x - width - small.columns - (4 if layout.left else 1), 0), y, small)
        return hold, [slot(x, layout.queue_y, scale), *(slot(x, y, small) for x in later[:count])][:count]

    def _long_queue(self, slots: list[Slot], column: Box, count: int) -> list[Slot]:
        """As many of `slots` as leave room for the rest, which run down in columns: at half size, or as letters."""
        sizes = [(HALF, SLOT, 2)] * self._look.unicode + [(_LETTER, 1, 1)]
        for scale, width, step in sizes:
            for whole in range(min(len(slots), count) - 1, 0, -1):
                lines = range(slots[whole][0].y, column.y + column.height, step)
                columns = range(column.x, column.x + column.width - width + 1, width + 1)
                if whole + len(lines) * len(columns) >= count:
                    return [*slots[:whole], *((Box(x, y, width, 1), scale) for x in columns for y in lines)]
        return slots

    def paint(self, game: Game, *, hidden: bool = False) -> None:
        seat, rules = game.seat, game.rules
        invisible = rules.hidden_previews.at(game.level)
        if 0 < invisible < rules.previews and game.frame - seat.spawned_at < _PREVIEW_GLIMPSE:
            invisible -= 1
        held = None if rules.hidden_hold.at(game.level) and game.frame - seat.held_at >= _HOLD_GLIMPSE else seat.held
        role = "piece"
        if rules.fading_preview and seat.phase is Phase.ENTRY:
            role = _FADING[min(len(_FADING) * (seat.spawn_at - game.frame) // (game.speed.are + 1), len(_FADING) - 1)]
        state = (seat.queue, held, seat.hold_used, rules, hidden, invisible, role)
        if state == self._shown:
            return
        self._shown = state
        hold, previews = self._slots(game)
        if previews != self._previews:  # a lone preview grows with its piece
            for slot in self._previews:
                self._paint_slot(slot, None, role)
            self._previews = previews
        if rules.hold and rules.hold_style != "next":
            self._label_hold(hold[0])
            self._paint_slot(hold, None if hidden else held, "stack", gray=seat.hold_used)
        elif self._had_hold:  # a stage has taken it away
            self._label_hold(hold[0], "    ")
            self._paint_slot(hold, None, "stack")
        self._had_hold = rules.hold and rules.hold_style != "next"
        for index, slot in enumerate(previews):
            piece = None if hidden or index < invisible else seat.queue[index]
            self._paint_slot(slot, piece, "stack" if index else role)

    def _label_hold(self, box: Box, text: str = "HOLD") -> None:
        if self._layout.beside and (self._layout.left or box).width <= box.width + 5:
            self._canvas.put(box.x, box.y + box.height, text, LABEL)
        elif box.x >= 5:
            self._canvas.put(box.x - 5, box.y, text, LABEL)  # any lower, it would read as part of the title

    def _paint_slot(self, slot: Slot, piece: Piece | None, role: str, *, gray: bool = False) -> None:
        """A big piece is shown at the usual size."""
        box, scale = slot
        if scale is _LETTER:
            shown = piece if piece and piece.mark != PAST_THE_END else None
            ink = self._look.tile("guide", shown.color if shown else "gray", in_well=False).style
            self._canvas.put(box.x, box.y, shown.name[0] if shown else " ", ink)
            return
        for y in range(box.y, box.y + box.height):
            self._canvas.put(box.x, y, " " * box.width, BLANK.style)
        if not piece or piece.mark == PAST_THE_END:
            return
        if (fit := self._fit(box, scale, piece)) is None:
            self._paint_size(box, piece)
            return
        if fit[0] is not scale and fit[0].rows(_size(piece, fit[1])[1]) < box.height:
            self._paint_size(box, piece)  # or it would pass for a smaller piece
        scale, state = fit
        shape, size, (width, height), tiles = piece.shapes[state], piece.scale, _size(piece, state), {}
        rows = box.height * 2 // scale.halves
        left, bottom = (
            (box.width // scale.columns - width) // 2,
            (box.height - scale.rows(height)) // 2 * 2 // scale.halves,
        )
        for (dx, dy), (color, mark) in zip(shape.cells, piece.faces_at(state), strict=True):
            x, y = left + (dx - shape.left) // size, bottom + (dy - shape.bottom) // size
            tile = self._look.tile(role, "gray" if gray else color, mark, in_well=False)
            tile = tile._replace(glyph=tile.glyph[0]) if scale is _NARROW else tile
            tiles[x, rows - 1 - y if self._layout.flipped else y] = tile
        paint_cells(self._canvas, box, scale, tiles, BLANK, tiles)

    def _paint_size(self, box: Box, piece: Piece) -> None:
        self._canvas.put(box.x, box.y, "{}x{}".format(*_size(piece, 0)).center(box.width), LABEL, box.width)

    def _fit(self, box: Box, scale: Scale, piece: Piece) -> tuple[Scale, int] | None:
        """The scale and state in which a piece fits its slot: as it enters if it can, and otherwise on its side."""
        for state in (0, 1):
            width, height = _size(piece, state)
            for size in (scale, NORMAL, HALF if self._look.unicode else _NARROW):
                if width * size.columns <= box.width and size.rows(height) <= box.height:
                    return size, state
        return None


def _size(piece: Piece, state: int) -> tuple[int, int]:
    shape = piece.shapes[state]
    return shape.width // piece.scale, shape.height // piece.scale
