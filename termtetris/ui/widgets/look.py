"""Fits a theme to what the terminal can show, and makes the tiles and styles that pictures are painted with."""

from __future__ import annotations

from typing import NamedTuple

from termtetris.catalog.themes import BASIC, RGB, GlyphSet, Theme, load_theme
from termtetris.engine.cloning import clone
from termtetris.terminal.canvas import BOLD, DIM, PLAIN, REVERSE, Span, Style
from termtetris.terminal.palette import nearest

DEFAULT_COLOR = -1  # the terminal's own colour, for text or for the background

# These are colours of the 256-colour palette.
_WHITE = 231
_GREEN = 34
_RED = 196
_CYAN = 38
_DARK_GRAY = 240
_WHITES = (15, 231, 255, 250)  # They would be lost on a light background.
_FULL_PALETTE = 256

_MARKS_WHITE_AT_HALF_SIZE = ("jewel", "item", "orb")  # At that size only a colour can make them stand out.

LABEL = Style(attributes=DIM)
STRONG = Style(attributes=BOLD)
SELECTED = Style(attributes=REVERSE)


class Tile(NamedTuple):
    """The picture of one cell of a well."""

    glyph: str  # two characters
    style: Style
    ink: int | None  # the one colour that stands for it at half size; None leaves it out there
    large: tuple[str, str] | None = None  # its two lines at double size; None repeats the glyph four times


class BorderGlyphs(NamedTuple):
    """The characters of a well's border, in the order in which a theme lists them."""

    side: str
    floor: str
    left_corner: str
    right_corner: str
    left_top: str
    right_top: str


class Look:
    """A theme as this terminal shows it. `colors` is how many the terminal has, and is 0 for none."""

    def __init__(self, theme: Theme, colors: int = 256, unicode: bool = True, *, reduced_motion: bool = False) -> None:
        self.theme = theme
        self.reduced_motion = reduced_motion
        self.colors = colors if theme.color else 0
        self._has_palette = self.colors >= _FULL_PALETTE
        self.glyphs = self._fit_glyphs(theme.glyphs, unicode)
        self.border_glyphs = BorderGlyphs(*self.glyphs.border)
        # A theme that is all ASCII keeps the rest of the screen to ASCII too.
        self.unicode = not "".join(vars(self.glyphs).values()).isascii()
        self.background = self._palette_color(theme.well)
        self.border = Style(self._palette_color(theme.border))
        grid_color = self._palette_color(theme.grid)
        grid_style = Style(grid_color, self.background, DIM if grid_color == DEFAULT_COLOR else 0)
        self.empty = Tile(self.glyphs.empty, grid_style, None)
        self.tones = {"plain": STRONG, "good": self._bold_style("green", _GREEN), "bad": self._bold_style("red", _RED)}
        caption_color = DEFAULT_COLOR if self.background == DEFAULT_COLOR else _WHITE
        self.caption = Style(caption_color, self.background, BOLD)
        self.accent = self._bold_style("cyan", _CYAN)
        self._tiles: dict[tuple[str, str, str, bool], Tile] = {}

    def tile(self, role: str, color: str, mark: str = "", *, in_well: bool = True) -> Tile:
        """Return the tile for a cell. The same arguments always give the same object.

        `role` names one of the theme's glyphs, such as "piece", "stack" or "ghost". `mark` is what sets the cell
        apart, such as "bone" or "jewel". A tile that is not `in_well` has the terminal's own background.
        """
        key = (role, color, mark, in_well)
        if key not in self._tiles:
            self._tiles[key] = self._make_tile(role, color, mark, self.background if in_well else DEFAULT_COLOR)
        return self._tiles[key]

    def meter(self, fraction: float, width: int) -> list[Span]:
        """Return a bar of this width, filled from the left to a fraction between 0 and 1."""
        filled = min(max(int(fraction * width), 0), width)
        filled_glyph = self.glyphs.meter[0]
        empty_glyph = self.glyphs.meter[1]
        return [(filled_glyph * filled, self.accent), (empty_glyph * (width - filled), self.border)]

    def tone(self, name: str) -> Style:
        """Return the style for a message whose tone is "plain", "good" or "bad"."""
        return self.tones.get(name, PLAIN)

    def _fit_glyphs(self, glyphs: GlyphSet, unicode: bool) -> GlyphSet:
        """Return a copy of the theme's glyphs, with others in place of those that would not work here."""
        glyphs = clone(glyphs)
        if not unicode:
            for name, ascii_glyph in vars(load_theme("ascii").glyphs).items():
                if not getattr(glyphs, name).isascii():
                    setattr(glyphs, name, ascii_glyph)
        if not self._has_palette and glyphs.piece == glyphs.stack == "██":  # No darker shade can set the stack apart.
            glyphs.stack = "▓▓"
            glyphs.lock = "▒▒"
        return glyphs

    def _palette_color(self, color: int | None) -> int:
        """Return the palette's colour for one of the theme's, or the terminal's own if it has no such palette."""
        if color is None or not self._has_palette:
            return DEFAULT_COLOR
        if color & RGB:
            return nearest(color ^ RGB)
        return color

    def _bold_style(self, basic_name: str, palette_color: int) -> Style:
        color = DEFAULT_COLOR
        if self._has_palette:
            color = palette_color
        elif self.colors:
            color = BASIC.index(basic_name)
        return Style(color, DEFAULT_COLOR, BOLD)

    def _make_tile(self, role: str, color: str, mark: str, background: int) -> Tile:
        glyph = getattr(self.glyphs, role)
        foreground = self._cell_color(role, color, mark, background)
        if mark and role in ("piece", "stack", "lock"):
            return self._marked_tile(role, mark, foreground, background)
        pattern = self.theme.colors[color].pattern
        if pattern and role in ("piece", "stack") and (self.unicode or pattern.isascii()):
            is_solid = role == "piece" or self._has_palette
            return Tile(pattern, Style(foreground, background, REVERSE if is_solid else 0), foreground)
        if role in ("pit", "bedrock"):
            ink = self.border.fg if role == "bedrock" else None
            return Tile(glyph, Style(self.border.fg, background, DIM), ink)
        if role == "blast":
            return Tile(glyph, Style(foreground, background, BOLD | REVERSE), foreground)
        if role in ("ghost", "guide", "spark"):
            return Tile(glyph, Style(foreground, background), _DARK_GRAY if self._has_palette else None)
        is_bold = role == "piece" and not self._has_palette
        return Tile(glyph, Style(foreground, background, BOLD if is_bold else 0), foreground)

    def _cell_color(self, role: str, color: str, mark: str, background: int) -> int:
        """Return the terminal's colour for a cell.

        White gives way to the terminal's own text colour, because that also shows on a light background.
        """
        shades = self.theme.colors[color]
        if not self._has_palette:
            if not self.colors or shades.basic == "white":
                return DEFAULT_COLOR
            return BASIC.index(shades.basic)
        is_darkened = role == "stack" and mark != "jewel"
        shade = self._palette_color(shades.stack if is_darkened else shades.piece)
        if shade in _WHITES and background == DEFAULT_COLOR:
            return DEFAULT_COLOR
        return shade

    def _marked_tile(self, role: str, mark: str, foreground: int, background: int) -> Tile:
        """Make the tile for a cell with a mark. A mark such as "item:x-ray" has the glyph of its first part."""
        kind = mark.partition(":")[0]
        glyph = getattr(self.glyphs, kind, getattr(self.glyphs, role))
        ink = foreground
        if self._has_palette and mark.startswith(_MARKS_WHITE_AT_HALF_SIZE):
            ink = _WHITE
        is_plain = mark == "pebble" or (role == "stack" and mark == "bone")
        return Tile(glyph, Style(foreground, background, 0 if is_plain else BOLD | REVERSE), ink)
