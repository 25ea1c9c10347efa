"""Paints tiles on the canvas, at each of the sizes that a cell can have."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from termtetris.engine.pieces import Point
from termtetris.terminal.canvas import Canvas, Span, Style
from termtetris.ui.views.layout import DOUBLE, HALF, MEDIUM, Box, Scale
from termtetris.ui.widgets.big_text import half_block
from termtetris.ui.widgets.look import Look
from termtetris.ui.widgets.tiles import Tile


def blank_tile(look: Look) -> Tile:
    """Return the tile for an empty cell outside the well."""
    return Tile("  ", Style(bg=look.tray), None)


def paint_cells(
    canvas: Canvas, box: Box, scale: Scale, tiles: Mapping[Point, Tile], empty: Tile, points: Iterable[Point]
) -> None:
    """Paint `points` of a picture whose cell (0, 0) is the bottom left of `box`. Points above the box are left out."""
    bottom = box.y + box.height - 1
    for x, y in points:
        column = box.x + x * scale.columns
        if scale is HALF or scale is MEDIUM:  # An even row shares a line with the row above it.
            y -= y % 2
            lower = tiles.get((x, y), empty)
            upper = tiles.get((x, y + 1), empty)
            if scale is HALF:
                lines = [[half_block(upper.ink, lower.ink, empty.style.bg)]]
            else:
                lines = _medium_pair(upper, lower, empty)
        elif scale is DOUBLE:
            lines = _double(tiles.get((x, y), empty), empty)
        else:
            tile = tiles.get((x, y), empty)
            if bottom - y >= box.y:
                canvas.put(column, bottom - y, tile.glyph[: scale.columns], tile.style)
            continue
        line = bottom - y * scale.half_lines // 2
        for spans in reversed(lines):
            if line < box.y:
                break
            end = column
            for text, style in spans:
                end = canvas.put(end, line, text, style)
            line -= 1


def _double(tile: Tile, empty: Tile) -> list[list[Span]]:
    """Return the two lines of a cell at double size."""
    if tile is empty:  # The grid still has only one dot for each cell.
        return [[("    ", tile.style)], [(tile.glyph.rjust(4), tile.style)]]
    if tile.large:
        return [list(line) for line in tile.large]
    return [[(tile.glyph * 2, tile.style)]] * 2


def _medium_pair(upper: Tile, lower: Tile, empty: Tile) -> list[list[Span]]:
    """Return the three lines of two cells at medium size. A light dot in a corner stands in for an edge."""
    background = empty.style.bg
    corner = lower.ink if lower.shine is None else lower.shine
    shared = [half_block(upper.ink, corner, background), *[half_block(upper.ink, lower.ink, background)] * 2]
    top = _medium_line(upper, empty)
    if upper.shine is not None:
        top = [half_block(upper.shine, upper.ink), ("██", Style(upper.style.bg))]
    return [top, shared, _medium_line(lower, empty)]


def _medium_line(tile: Tile, empty: Tile) -> list[Span]:
    """Return the line that a cell has to itself at medium size."""
    if tile is empty:
        return [("   ", tile.style)]
    if tile.shine is not None:
        return [("███", Style(tile.style.bg))]
    first, second = tuple(tile.glyph)
    return [(first + second + (second if first == second else " "), tile.style)]
