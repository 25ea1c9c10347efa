"""Decides what a terminal is sent for some text of the canvas, so that it looks right and costs little.

Many fonts leave hairlines between full blocks, so a block is sent as a space on a background of its colour.
And all blanks of one background get one style, so that none is sent again only because its ink has changed.
"""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from termtetris.terminal.canvas import BOLD, DIM, REVERSE, UNDERLINE, Paper, Style, columns

BLOCK = "█"
_DEFAULT = -1
_BASIC_COLORS = range(8)  # Many terminals show these brighter when they are bold.


class Stretch(NamedTuple):
    """Text as it is sent. Its style needs no paper, so -1 in it means the terminal's own colour."""

    offset: int  # in columns, from the start of the text that it was made from
    text: str
    style: Style


def stretches(text: str, style: Style, paper: Paper) -> list[Stretch]:
    """Return what to send for text in one style."""
    style = paper.fill_in(style)
    if not text.strip(" ") and not style.attributes & (REVERSE | UNDERLINE):
        return [Stretch(0, text, blank_style(style.bg, paper))]
    if style.fg == style.bg != _DEFAULT and not _is_shaded(style):
        return [Stretch(0, " " * len(columns(text)), blank_style(style.bg, paper))]
    solid = _solid_style(style, paper) if BLOCK in text else None
    if solid is None:
        return [Stretch(0, text, style)]
    found = []
    offset = 0
    for is_block, group in groupby(columns(text), key=BLOCK.__eq__):
        cells = list(group)
        if is_block:
            found.append(Stretch(offset, " " * len(cells), solid))
        else:
            found.append(Stretch(offset, "".join(cells), style))
        offset += len(cells)
    return found


def blank_style(background: int, paper: Paper) -> Style:
    """Return the one style in which blanks of this background are sent."""
    return Style(paper.text, background)


def _is_shaded(style: Style) -> bool:
    """Say whether the terminal may show the text in a darker or a brighter colour than the style names."""
    return bool(style.attributes & DIM or (style.attributes & BOLD and style.fg in _BASIC_COLORS))


def _solid_style(style: Style, paper: Paper) -> Style | None:
    """Return a style in which a space looks as a full block does in this one, or None if there is none."""
    color = style.bg if style.attributes & REVERSE else style.fg
    if color == _DEFAULT or style.attributes & DIM:
        return None
    if not _is_shaded(style):
        return blank_style(color, paper)
    if style.attributes & REVERSE:
        return None
    return Style(color, style.bg, BOLD | REVERSE)  # This leaves it to the terminal whether bold is brighter.
