"""Draws a board for the editor and the fumen viewer, which hold it as rows of letters and not as a game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from termtetris.terminal.canvas import PLAIN, Span, width_of
from termtetris.text import printable
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import Look

EMPTY_CELL = "."
JEWEL = "*"
CELL_WIDTH = 2
WALLS_WIDTH = 2
_PANEL_GAP = "  "


def cell_span(look: Look, palette: Mapping[str, str], letter: str, role: str = "stack") -> Span:
    """Draw one cell. `palette` gives the colour of each letter, and `role` is "stack", "piece" or "ghost"."""
    if letter == EMPTY_CELL:
        tile = look.empty
    elif letter == JEWEL:
        tile = look.tile(role, "white", "jewel")
    else:
        tile = look.tile(role, palette.get(letter, "gray"))
    return tile.glyph, tile.style


def walled(look: Look, rows: Sequence[Line], *, floor: bool = True) -> list[Line]:
    """Put the walls and the floor of a well around rows of cells, which come top row first."""
    border = look.border_glyphs
    lines: list[Line] = [[(border.left_side, look.border), *row, (border.right_side, look.border)] for row in rows]
    if floor:
        inner_width = CELL_WIDTH * len(rows[0])
        lines.append([(border.left_corner + border.floor * inner_width + border.right_corner, look.border)])
    return lines


def panel_width(page_width: int, well_columns: int) -> int:
    """Return the width that is left for a panel beside a well of this many cells across."""
    return page_width - CELL_WIDTH * well_columns - WALLS_WIDTH - len(_PANEL_GAP)


def with_panel(well: Sequence[Line], panel: Sequence[Line]) -> list[Line]:
    """Put a panel to the right of a well. It goes there even in a narrow window, so that the well stays in sight."""
    well_width = sum(len(text) for text, _ in well[0])
    blank: Line = [(" " * well_width, PLAIN)]
    lines = []
    for well_line, panel_line in zip_longest(well, panel):
        lines.append([*(well_line or blank), (_PANEL_GAP, PLAIN), *(panel_line or [])])
    return lines


def comment_lines(comment: str, width: int) -> list[Line]:
    """Wrap a page's comment. `wrap` counts characters, so a text with wide ones gets half as many to a line."""
    text = printable(comment)
    has_wide_characters = any(width_of(char) > 1 for char in set(text))
    return wrap(text, width // 2 if has_wide_characters else width)
