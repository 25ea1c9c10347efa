"""Painting a well: the stack, the piece, its ghost and the animations. Only cells that change are touched."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.terminal.canvas import Canvas, Style
from termtetris.ui.views.effects.distortions import WARPS
from termtetris.ui.views.layout import HALF, NORMAL, Box, Layout, Scale
from termtetris.ui.views.stack import NEVER, StackPicture, Tiles
from termtetris.ui.widgets.look import Look, Tile

BLANK = Tile("  ", Style(), None)

Sketch = dict[Point, tuple[int, int, Tile]]  # for some cells, where on the screen to put what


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
    def __init__(self, canvas: Canvas, look: Look, layout: Layout) -> None:
        self._canvas, self._look, self._layout = canvas, look, layout
        self._box, self._scale = layout.well, layout.scale
        self._rows = layout.well.height * 2 // layout.scale.halves
        self._stack: Tiles = {}
        self._piece: Tiles = {}
        self._shown: Tiles = {}  # as on screen, so upside down in a flipped well
        self._source: object = ()  # what `_stack` was made from
        self._fresh = range(0)  # the frames for which `_stack` holds
        self._pose: object = None
        self._blank = look.empty
        self._sketched: Sketch = {}
        self._warped: Tiles | None = None  # the picture, while it is not the plain one
        self._caption: tuple[str, ...] = ()
        self._lowest = 0  # the row of the field that is shown at the floor
        self._ends: tuple[bool, ...] = (False, False)  # whether it goes on past the top of the view, and the bottom
        self._paint_border()
        self._repaint(self._all_points())

    @property
    def still_until(self) -> int:
        """The frame on which an animation next changes the stack."""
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
        *,
        after: int,
        caption: tuple[str, ...],
        hidden: bool,
        guide: tuple[Point, ...] = (),
        partners: Sequence[Game] = (),
        aim: Sequence[int] = (),
    ) -> None:
        """`after` counts the frames since the game was over. `caption` is written across the well.

        `partners` play in the same well, and `aim` is the columns that somebody has in their sights.
        """
        now = game.frame + after
        touched, self._sketched = set(self._sketched), {}
        rules = game.rules
        source = (
            None
            if hidden
            else (game.field, rules, game.over, game.veil, game.fireworks, game.blast, rules.vanish.at(game.level))
        )
        if source != self._source or (source and now not in self._fresh):
            picture = None if hidden else self._picture(game, now)
            stack = picture.tiles if picture else {}
            touched.update(_differences(self._stack, stack))
            self._stack, self._source, self._fresh = stack, source, range(now, picture.until if picture else NEVER)
        players = () if hidden else (*partners, game)
        pose = *map(_pose, players), guide, aim and (aim, game.field)
        if pose != self._pose:
            piece = self._sights(game, aim) if aim else {}
            for player in players:
                if falling := player.seat.falling or player.blocked_out:
                    piece |= self._piece_tiles(player, falling, guide)
            touched.update(_differences(self._piece, piece))
            self._piece, self._pose = piece, pose
            if piece:
                self._ink_blanks(next(iter(piece.values())).style)
        front, back = self._piece, self._stack
        warp = None if game.over else WARPS.get(game.veil)
        if warp or self._warped is not None:
            front, back = warp(back | front, game, self._look) if warp else back | front, {}
            touched.update(self._warped or (), front, self._stack, self._piece)
            self._warped = front if warp else None
        changed = []
        if (self._layout.scrolls or "pit" in game.counters) and self._scroll(game):
            changed, self._shown = list(self._shown), {}
            touched.update(front, back)
        lowest = self._lowest
        for x, y in touched:
            point = (x, self._rows - 1 - y + lowest) if self._layout.flipped else (x, y - lowest)
            if tile := front.get((x, y)) or back.get((x, y)):
                self._shown[point] = tile
            else:
                self._shown.pop(point, None)
            changed.append(point)
        recaption = caption != self._caption
        if changed or recaption:
            self._repaint([*changed, *self._all_points()] if recaption and self._caption else changed)
        if caption and (changed or recaption):
            self._paint_caption(caption)
        self._caption = caption

    def rehearse(self, game: Game) -> Sketch:
        """What would change if the piece stood as it does in `game`. Nothing, unless the well is a plain one."""
        falling, (left, top, _, height), layout = game.seat.falling, self._box, self._layout
        special = layout.flipped or self._lowest or self._caption or self._warped is not None or game.target
        if not falling or self._scale is not NORMAL or special or game.rules.guide.at(game.level):
            return {}
        piece = self._piece_tiles(game, falling, ())
        return {
            (x, y): (left + 2 * x, top + height - 1 - y, piece.get((x, y)) or self._stack.get((x, y), self._blank))
            for x, y in _differences(self._piece, piece)
            if y < self._rows
        }

    def sketch(self, sketch: Sketch) -> None:
        """Show a rehearsed picture. The next `paint` goes over it."""
        for x, y, tile in sketch.values():
            self._canvas.put_pair(x, y, tile.glyph, tile.style)
        self._sketched = sketch

    def _sights(self, game: Game, columns: Sequence[int]) -> Tiles:
        free = [(x, y) for x in columns for y in range(self._rows) if not game.field.filled(x, y)]
        return dict.fromkeys(free, self._look.tile("guide", "red"))

    def _picture(self, game: Game, now: int) -> StackPicture:
        picture = StackPicture(game, self._look, now)
        if game.blast or "pit" in game.counters:
            from termtetris.ui.views.effects.scenery import add_blast, add_pit

            add_pit(picture, game, self._look, self._rows)
            if game.blast and now < game.blast.until:
                add_blast(picture, game.blast, self._look, now)
        return picture

    def _scroll(self, game: Game) -> bool:
        """Follow the piece, and say whether the view moved. Arrows in the walls show that the well goes on."""
        from termtetris.ui.views.effects.scenery import lowest_shown

        lowest = lowest_shown(game, self._rows, self._layout.headroom * 2 // self._scale.halves)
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
