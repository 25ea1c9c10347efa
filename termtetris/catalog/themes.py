"""Theme files: glyphs, colours, ghost and border."""

from __future__ import annotations

import re

from termtetris.catalog.finder import THEMES
from termtetris.catalog.patches import parse_layers
from termtetris.engine.rotation import COLORS
from termtetris.params import (
    FLAG,
    NAME,
    Choice,
    Invalid,
    Kind,
    ListOf,
    Nested,
    Number,
    Record,
    TableOf,
    Text,
    Version,
    optional,
    param,
    required,
)

FORMAT = 1
DEFAULT = "native"
BASIC = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
RGB = 1 << 24  # marks a colour as 0xRRGGBB rather than a palette index


class Color(Kind[int]):
    allows = 'a palette index from 0 to 255, "#rrggbb", or one of ' + ", ".join(BASIC)

    def parse(self, value: object) -> int:
        word = value.strip().lower() if isinstance(value, str) else ""
        if word in BASIC:
            return BASIC.index(word)
        if re.fullmatch("#[0-9a-f]{6}", word):
            return RGB | int(word[1:], 16)
        try:
            return Number(0, 255).parse(value)
        except Invalid:
            raise self.refuse(value) from None


class Glyphs(Kind[str]):
    def __init__(self, count: int) -> None:
        self.count = count
        self.allows = f"exactly {count} characters, each one column wide"

    def parse(self, value: object) -> str:
        if not isinstance(value, str):
            raise self.refuse(value)
        glyphs = value if len(value) == self.count else value.strip()
        if len(glyphs) != self.count or not all(map(_is_narrow, glyphs)):
            raise self.refuse(value)
        return glyphs


def _is_narrow(char: str) -> bool:
    if " " <= char <= "~" or "─" <= char <= "▟" or char == "·":
        return True
    import unicodedata

    return (
        char.isprintable() and unicodedata.east_asian_width(char) not in "WF" and unicodedata.category(char)[0] != "M"
    )


_CELL = Glyphs(2)


class GlyphSet(Record):
    piece = required(_CELL, "A cell of the piece in play.")
    stack = required(_CELL, "A locked cell.")
    ghost = required(_CELL, "Where the piece would land.")
    empty = required(_CELL, "An empty cell.")
    lock = required(_CELL, "A cell that has just locked.")
    clear = required(_CELL, "A cell that is being cleared, or is fading.")
    bone = required(_CELL, "A bone block.")
    jewel = required(_CELL, "A jewel.")
    gold = required(_CELL, "A cell of a gold square.")
    silver = required(_CELL, "A cell of a silver square.")
    item = required(_CELL, "A cell of an item piece.")
    orb = required(_CELL, "An orb.")
    hard = required(_CELL, "A cell that has to be cleared twice.")
    bomb = required(_CELL, "A falling bomb.")
    small_spark = required(_CELL, "A spark that a full row sets off.")
    big_spark = required(_CELL, "A quarter of a big spark.")
    blast = required(_CELL, "A place that an explosion covers.")
    red = required(_CELL, "A red cell, where colours matter.")
    green = required(_CELL, "A green cell, where colours matter.")
    blue = required(_CELL, "A blue cell, where colours matter.")
    wild = required(_CELL, "A cell that counts as every colour.")
    pebble = required(_CELL, "A small grey cell that line clears leave.")
    five = required(_CELL, "The power-up that gives 5 pieces.")
    ten = required(_CELL, "The power-up that gives 10 pieces.")
    fifteen = required(_CELL, "The power-up that gives 15 pieces.")
    detonator = required(_CELL, "The power-up that destroys the cells around it.")
    bomb_piece = required(_CELL, "The power-up that turns the next piece into bombs.")
    bubble = required(_CELL, "The power-up that empties the pit above it.")
    lightning = required(_CELL, "The power-up that clears its row.")
    box = required(_CELL, "The power-up that fills the pit above it.")
    stick = required(_CELL, "The power-up that brings an I.")
    pit = required(_CELL, "An empty cell below the centre line.")
    bedrock = required(_CELL, "The solid floor under a pit.")
    guide = required(_CELL, "Where the guide would put the piece.")
    spark = required(_CELL, "Part of a firework.")
    border = required(Glyphs(6), "The well's side, floor, two bottom corners and two top ends.")
    meter = required(Glyphs(2), "The full and the empty part of a meter.")


class PieceColor(Record):
    piece = required(Color(), "In play.")
    stack = required(Color(), "Locked.")
    basic = required(Choice(*BASIC), "On a terminal with 8 or 16 colours.")
    pattern = optional(_CELL, "Drawn on its cells, so that it can be told without colour.")


class Theme(Record):
    version = param(Version(FORMAT), FORMAT, "The version of the theme file format.")
    title = param(NAME, "", "The name on screen.")
    summary = param(Text(400), "", "Who it suits.")
    aliases = param(ListOf(NAME), [], "Other names that `--theme` takes.")
    color = param(FLAG, True, "Use colour at all.")
    well = optional(Color(), "The well's background; the terminal's own when false.")
    grid = optional(Color(), "The colour of the empty cells' glyph.")
    border = optional(Color(), "The colour of the border.")
    glyphs = required(Nested(GlyphSet), "What each thing is drawn with.")
    colors = required(TableOf(Nested(PieceColor), COLORS), "The shades of each colour that pieces can have.")

    def check(self) -> None:
        for name in COLORS:
            if name not in self.colors:
                raise Invalid("every colour is needed; give this one a table, or leave it out", "colors", name)


def load_theme(name: str) -> Theme:
    """What a theme leaves out is as in the default one."""
    path, default = THEMES.find(name), THEMES.find(DEFAULT)
    layers = THEMES.layers(path)
    if path != default:
        [base] = THEMES.layers(default)
        layers.insert(0, base._replace(table=base.table | {"title": "", "summary": ""}))
    return parse_layers(layers, Theme.parse)
