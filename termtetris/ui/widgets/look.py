"""A theme fitted to what the terminal can show."""

from __future__ import annotations

from typing import NamedTuple

from termtetris.catalog.themes import BASIC, RGB, GlyphSet, Theme, load_theme
from termtetris.engine.cloning import clone
from termtetris.terminal.canvas import BOLD, DIM, PLAIN, REVERSE, Span, Style
from termtetris.terminal.palette import nearest

_WHITES = (15, 231, 255, 250)

LABEL = Style(attributes=DIM)
STRONG = Style(attributes=BOLD)
SELECTED = Style(attributes=REVERSE)


class Tile(NamedTuple):
    """One cell of a well. `ink` is the single colour that stands for it in half blocks; None leaves it out."""

    glyph: str
    style: Style
    ink: int | None
    large: tuple[str, str] | None = None  # its two lines at double size, if not the glyph four times


class Look:
    def __init__(self, theme: Theme, colors: int = 256, unicode: bool = True, *, reduced_motion: bool = False) -> None:
        self.theme, self.reduced_motion = theme, reduced_motion
        self.colors = colors if theme.color else 0
        self.glyphs = self._fit_glyphs(theme.glyphs, unicode)
        self.unicode = not "".join(vars(self.glyphs).values()).isascii()
        self.background = self._shade(theme.well)
        self.border = Style(self._shade(theme.border))
        grid = self._shade(theme.grid)
        self.empty = Tile(self.glyphs.empty, Style(grid, self.background, DIM if grid < 0 else 0), None)
        self.tones = {"plain": STRONG, "good": self._tone("green", 34), "bad": self._tone("red", 196)}
        self.caption = Style(231 if self.background >= 0 else -1, self.background, BOLD)
        self.accent = self._tone("cyan", 38)
        self._tiles: dict[tuple[str, str, str, bool], Tile] = {}

    def _fit_glyphs(self, glyphs: GlyphSet, unicode: bool) -> GlyphSet:
        glyphs = clone(glyphs)
        if not unicode:
            for name, plain in vars(load_theme("ascii").glyphs).items():
                if not getattr(glyphs, name).isascii():
                    setattr(glyphs, name, plain)
        if self.colors < 256 and glyphs.piece == glyphs.stack == "██":  # no darker shade can set the stack apart
            glyphs.stack, glyphs.lock = "▓▓", "▒▒"
        return glyphs

    def _shade(self, color: int | None) -> int:
        if color is None or self.colors < 256:
            return -1
        return nearest(color ^ RGB) if color & RGB else color

    def _tone(self, basic: str, shade: int) -> Style:
        return Style(shade if self.colors >= 256 else BASIC.index(basic) if self.colors else -1, -1, BOLD)

    def tile(self, role: str, color: str, mark: str = "", *, in_well: bool = True) -> Tile:
        """`role` is the name of a glyph, such as piece, stack or ghost. `mark` is a cell's, such as bone or jewel."""
        key = (role, color, mark, in_well)
        if key not in self._tiles:
            self._tiles[key] = self._make_tile(role, color, mark, self.background if in_well else -1)
        return self._tiles[key]

    def _make_tile(self, role: str, color: str, mark: str, background: int) -> Tile:
        shades, glyph = self.theme.colors[color], getattr(self.glyphs, role)
        if self.colors >= 256:
            fg = self._shade(shades.stack if role == "stack" and mark != "jewel" else shades.piece)
            fg = -1 if fg in _WHITES and background < 0 else fg  # white would be lost on a light terminal
        else:
            fg = BASIC.index(shades.basic) if self.colors else -1
            fg = -1 if shades.basic == "white" else fg  # the terminal's own ink also shows on a light background
        bold = BOLD if role == "piece" and self.colors < 256 else 0
        if mark and role in ("piece", "stack", "lock"):
            glyph = getattr(self.glyphs, mark.partition(":")[0], glyph)
            ink = 231 if mark.startswith(("jewel", "item", "orb")) and self.colors >= 256 else fg
            plain = mark == "pebble" or (role == "stack" and mark == "bone")
            return Tile(glyph, Style(fg, background, 0 if plain else BOLD | REVERSE), ink)
        if shades.pattern and role in ("piece", "stack") and (self.unicode or shades.pattern.isascii()):
            solid = role == "piece" or self.colors >= 256
            return Tile(shades.pattern, Style(fg, background, REVERSE if solid else 0), fg)
        if role in ("pit", "bedrock"):
            return Tile(glyph, Style(self.border.fg, background, DIM), self.border.fg if role == "bedrock" else None)
        if role == "blast":
            return Tile(glyph, Style(fg, background, BOLD | REVERSE), fg)
        if role in ("ghost", "guide", "spark"):
            return Tile(glyph, Style(fg, background), 240 if self.colors >= 256 else None)
        return Tile(glyph, Style(fg, background, bold), fg)

    def meter(self, fraction: float, width: int) -> list[Span]:
        full = min(max(int(fraction * width), 0), width)
        return [(self.glyphs.meter[0] * full, self.accent), (self.glyphs.meter[1] * (width - full), self.border)]

    def tone(self, name: str) -> Style:
        return self.tones.get(name, PLAIN)
