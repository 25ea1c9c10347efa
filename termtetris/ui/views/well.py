"""Painting a well: the stack with its effects, the piece and its ghost. Only cells that change are touched."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.engine.seat import Phase
from termtetris.terminal.canvas import Canvas, Style
from termtetris.ui.views.effects.effect import Picture, Tiles
from termtetris.ui.views.layout import HALF, NORMAL, Box, Layout, Scale, full_height
from termtetris.ui.views.stack import EffectList
from termtetris.ui.widgets.look import Look, Tile

BLANK = Tile("  ", Style(), None)

_ROWS_AHEAD = 8  # kept in view under a falling piece
_ROWS_UNDER = 3  # and under the place where it lands


def paint_cells(
    canvas: Canvas, box: Box, scale: Scale, tiles: Mapping[Point, Tile], empty: Tile, points: Iterable[Point]
) -> None:
    """Paint `points` of a picture whose cell (0, 0) is the bottom left of `box`. Points above the box are left out."""
    bottom = box.y + box.height - 1
    for x, y in points:
        left, row = box.x + x * scale.columns, bottom - y * scale.halves // 2
        if row < box.y:
            continue
        if scale is HALF:
            upper, lower = tiles.get((x, y | 1), empty), tiles.get((x, y & ~1), empty)
            canvas.put(left, row, *_half_blocks(upper.ink, lower.ink, empty.style.bg))
            continue
        tile = tiles.get((x, y), empty)
        if scale.halves == 2:
            canvas.put(left, row, tile.glyph, tile.style)
        elif tile is empty:
            canvas.put(left, row - 1, "    ", tile.style)
            canvas.put(left, row, tile.glyph.rjust(4), tile.style)
        else:
            canvas.put(left, row - 1, tile.large[0] if tile.large else tile.glyph * 2, tile.style)
            canvas.put(left, row, tile.large[1] if tile.large else tile.glyph * 2, tile.style)


def _half_blocks(upper: int | None, lower: int | None, background: int) -> tuple[str, Style]:
    if upper is None:
        return (" ", Style(-1, background)) if lower is None else ("▄", Style(lower, background))
    if lower is None:
        return "▀", Style(upper, background)
    if upper == lower:
        return "█", Style(upper, background)
    return ("▄", Style(lower, upper)) if lower < 0 else ("▀", Style(upper, lower))


class WellView:
    """One well on a canvas. It keeps the stack and the piece apart, so that a move does not draw the stack again."""

    def __init__(self, canvas: Canvas, look: Look, layout: Layout) -> None:
        self._canvas = canvas
        self._look = look
        self._layout = layout
        self._box = layout.well
        self._scale = layout.scale
        self._rows = layout.well.height * 2 // layout.scale.halves
        self._picture: Picture | None = None  # as the effects last drew it
        self._source: object = None  # what they drew it from
        self._fresh = range(0)  # the frames for which it holds
        self._stack: Tiles = {}
        self._piece: Tiles = {}
        self._pose: object = None  # what `_piece` was made from
        self._distorted: Tiles | None = None  # the stack and the piece together, while they are distorted
        self._shown: Tiles = {}  # as on screen, so upside down in a flipped well
        self._blank = look.empty
        self._caption: tuple[str, ...] = ()
        self._lowest = 0  # the row of the field that is shown at the floor
        self._ends: tuple[bool, ...] = (False, False)  # whether it goes on past the top of the view, and the bottom
        self.has_writing = False  # whether an effect writes on or around the well
        self._paint_border()
        self._repaint(self._all_points())

    @property
    def still_until(self) -> int:
        """The frame on which an effect next changes the picture."""
        return self._fresh.stop

    def _paint_border(self) -> None:
        canvas, (x, y, width, height), style = self._canvas, self._box, self._look.border
        side, floor, left_corner, right_corner, left_top, right_top = tuple(self._look.glyphs.border)
        if self._layout.flipped:
            left_corner = right_corner = floor
            left_top = right_top = side
        for row in range(height):
            canvas.put(x - 1, y + row, side if row else left_top, style)
            canvas.put(x + width, y + row, side if row else right_top, style)
        canvas.put(x - 1, self._layout.floor_y, left_corner + floor * width + right_corner, style)

    def _all_points(self) -> list[Point]:
        return [(x, y) for y in range(self._rows) for x in range(self._box.width // self._scale.columns)]

    def _repaint(self, points: Collection[Point]) -> None:
        shown, rows, empty = self._shown, self._rows, self._blank
        inside = [point for point in points if 0 <= point[1] < rows]
        if self._scale is NORMAL:  # this is on the way from key to screen
            put, (left, top, _, height) = self._canvas.put_pair, self._box
            for point in inside:
                tile = shown.get(point, empty)
                put(left + 2 * point[0], top + height - 1 - point[1], tile.glyph, tile.style)
        else:
            paint_cells(self._canvas, self._box, self._scale, shown, empty, inside)
        if len(inside) < len(points) and self._layout.headroom:
            self._repaint_headroom(points)

    def _ink_blanks(self, style: Style) -> None:
        """Blanks in the piece's own ink look the same, and save a change of colour for each: half of a move's bytes."""
        if self._blank.glyph == "  " and self._blank.style.fg != style.fg:
            self._blank = self._blank._replace(style=self._blank.style._replace(fg=style.fg, attributes=0))

    def _repaint_headroom(self, points: Collection[Point]) -> None:
        (x, y, width, height), lines = self._box, self._layout.headroom
        rows = lines * 2 // self._scale.halves
        first, box = (
            (-rows, Box(x, y + height, width, lines))
            if self._layout.flipped
            else (self._rows, Box(x, y - lines, width, lines))
        )
        tiles = {(x, y - first): tile for (x, y), tile in self._shown.items() if 0 <= y - first < rows}
        paint_cells(
            self._canvas, box, self._scale, tiles, BLANK, [(x, y - first) for x, y in points if 0 <= y - first < rows]
        )

    def paint(
        self,
        game: Game,
        effects: EffectList,
        *,
        after: int,
        caption: tuple[str, ...],
        hidden: bool,
        guide: tuple[Point, ...] = (),
        partners: Sequence[Game] = (),
        aim: Sequence[int] = (),
    ) -> None:
        """Paint what has changed since the last call.

        `after` counts the frames since the game was over. `caption` is written across the well.
        `partners` play in the same well, and `aim` is the columns that somebody has in their sights.
        """
        frame = game.frame + after
        touched: set[Point] = set()
        picture = self._picture
        source = (effects, effects.watched(game), game.rules.vanish.at(game.level), hidden)
        if picture is None or source != self._source or frame not in self._fresh:
            self._source = source
            picture = self._draw_effects(game, effects, frame, hidden, touched)
        players = () if hidden else (*partners, game)
        pose = (*map(_pose, players), guide, (aim, game.field) if aim else None)
        if pose != self._pose:
            self._pose = pose
            self._draw_pieces(game, players, guide, aim, touched)
        front, back = self._piece, self._stack
        if picture.distortion or self._distorted is not None:
            front, back = self._distort(picture, game, touched), {}
        changed: list[Point] = []
        if (self._layout.scrolls or picture.follows_piece) and self._scroll(game):
            changed = list(self._shown)
            self._shown = {}
            touched.update(front, back)
        if touched or changed or caption != self._caption:
            self._show(front, back, touched, changed, caption)

    def _draw_effects(self, game: Game, effects: EffectList, frame: int, hidden: bool, touched: set[Point]) -> Picture:
        """Draw the stack and its effects anew, and add the places that have changed to `touched`."""
        picture = Picture(game, self._look, self._box.width, self._box.height, self._rows)
        self._picture = picture
        self._fresh = range(frame, effects.draw(picture, frame))
        self.has_writing = not hidden and bool(picture.on_lines or picture.on_rows)
        stack = {} if hidden else picture.tiles
        touched.update(_differences(self._stack, stack))
        self._stack = stack
        return picture

    def _draw_pieces(
        self, game: Game, players: Sequence[Game], guide: tuple[Point, ...], aim: Sequence[int], touched: set[Point]
    ) -> None:
        """Draw the pieces in play anew, and add the places that have changed to `touched`."""
        piece = self._sights(game, aim) if aim else {}
        for player in players:
            falling = player.seat.falling or player.blocked_out
            if falling:
                piece |= self._piece_tiles(player, falling, guide)
        touched.update(_differences(self._piece, piece))
        self._piece = piece
        if piece:
            self._ink_blanks(next(iter(piece.values())).style)

    def _distort(self, picture: Picture, game: Game, touched: set[Point]) -> Tiles:
        """Return the stack and the piece as one, distorted if they still are. Any of their places may have changed."""
        tiles = self._stack | self._piece
        touched.update(tiles, self._distorted or ())
        self._distorted = None
        if picture.distortion:
            tiles = picture.distortion(tiles, game, self._look)
            touched.update(tiles)
            self._distorted = tiles
        return tiles

    def _show(
        self, front: Tiles, back: Tiles, touched: set[Point], changed: list[Point], caption: tuple[str, ...]
    ) -> None:
        """Bring the screen up to date. `touched` are places in the field, and `changed` further ones in the view."""
        lowest = self._lowest
        for x, y in touched:
            point = (x, self._rows - 1 - y + lowest) if self._layout.flipped else (x, y - lowest)
            tile = front.get((x, y)) or back.get((x, y))
            if tile:
                self._shown[point] = tile
            else:
                self._shown.pop(point, None)
            changed.append(point)
        if self._caption and caption != self._caption:
            changed += self._all_points()
        self._repaint(changed)
        if caption:
            self._paint_caption(caption)
        self._caption = caption

    def writing(self) -> list[tuple[int, int, str, Style]]:
        """Return what the effects write on and around the well, each with its place on the canvas."""
        assert self._picture
        box = self._box
        halves = self._scale.halves
        on_lines = dict(self._picture.on_lines)
        for (column, y), span in self._picture.on_rows.items():
            row = y - self._lowest
            if 0 <= row < self._rows:
                for half in range(row * halves, (row + 1) * halves):
                    on_lines[column, half // 2] = span
        placed = []
        for (column, line), (text, style) in on_lines.items():
            y = box.y + line if self._layout.flipped else box.y + box.height - 1 - line
            placed.append((box.x + column, y, text, style))
        return placed

    def _sights(self, game: Game, columns: Sequence[int]) -> Tiles:
        free = [(x, y) for x in columns for y in range(self._rows) if not game.field.filled(x, y)]
        return dict.fromkeys(free, self._look.tile("guide", "red"))

    def _scroll(self, game: Game) -> bool:
        """Follow the piece, and say whether the view moved. Arrows in the walls show that the well goes on."""
        lowest = _lowest_shown(game, self._rows, self._layout.headroom * 2 // self._scale.halves)
        ends = (lowest + self._rows < game.rules.height, lowest > 0)[:: -1 if self._layout.flipped else 1]
        if (lowest, ends) == (self._lowest, self._ends):
            return False
        self._lowest, self._ends = lowest, ends
        self._paint_border()
        x, y, width, height = self._box
        for row, arrow, more in zip((y, y + height - 1), "↑↓" if self._look.unicode else "^v", ends, strict=True):
            for column in (x - 1, x + width) if more else ():
                self._canvas.put(column, row, arrow, self._look.accent)
        return True

    def _paint_caption(self, caption: tuple[str, ...]) -> None:
        x, y, width, height = self._box
        style = self._look.caption
        caption = tuple(part for text in caption for part in (text.split() if len(text.rstrip()) > width else [text]))
        for row, text in enumerate(caption, y + max((height - len(caption)) // 2 - 1, 0)):
            if row < y + height:
                self._canvas.put(x, row, text[:width].center(width), style, width)

    def _piece_tiles(self, game: Game, falling: Falling, guide: tuple[Point, ...]) -> Tiles:
        look, piece, rules = self._look, falling.piece, game.rules
        tiles: Tiles = {}
        if rules.ghost.at(game.level):
            y = falling.landing + falling.shape.bottom + falling.shape.height + 1
            for coming in game.seat.queue[: rules.previews_at_ghost][: rules.previews]:
                shape = coming.shapes[0]
                x = min(falling.x + falling.shape.left, rules.width - shape.width) - shape.left
                free = [cell for cell in shape.at(x, y - shape.bottom) if not game.field.filled(*cell)]
                tiles |= dict.fromkeys(free, look.tile("guide", coming.color))
                y += shape.height + 1
            role = "clear" if rules.ghost_style == "solid" else "ghost"
            ghost = look.tile(role, "gray" if rules.ghost_style == "gray" else piece.color)
            tiles |= dict.fromkeys(falling.shape.at(falling.x, falling.landing), ghost)
        if guide:
            tiles |= dict.fromkeys(guide, look.tile("guide", piece.color))
        if rules.hidden_piece and not game.over:
            return tiles
        if not piece.faces:
            return tiles | dict.fromkeys(falling.cells, look.tile("piece", piece.color, piece.mark))
        faces = zip(falling.cells, piece.faces_at(falling.state), strict=True)
        return tiles | {cell: look.tile("piece", *face) for cell, face in faces}


def _lowest_shown(game: Game, rows: int, headroom: int) -> int:
    """Return the row at the foot of a view that is `rows` high.

    The view shows the well's top, unless the piece needs more below. The row is negative where the floor has risen.
    """
    seat = game.seat
    highest = game.rules.height - min(rows, full_height(game))
    falling = seat.falling or game.blocked_out
    if not falling and seat.last_lock and seat.phase is not Phase.COUNTDOWN:
        falling = seat.last_lock.falling
    if not falling:
        return highest
    shape = falling.shape
    wanted = max(falling.y - _ROWS_AHEAD, falling.landing - _ROWS_UNDER) + shape.bottom
    keeps_piece_in_view = falling.y + shape.bottom + shape.height - rows - headroom
    return max(min(wanted, highest), keeps_piece_in_view, min(highest, 0))


def _pose(game: Game) -> object:
    """All that the picture of the piece in play depends on."""
    falling = game.seat.falling or game.blocked_out
    return falling and (
        falling.state,
        falling.x,
        falling.y,
        falling.landing,
        falling.piece,
        game.level,
        game.seat.queue,
    )


def _differences(before: Tiles, after: Tiles) -> list[Point]:
    return [point for point in before.keys() | after.keys() if before.get(point) is not after.get(point)]
