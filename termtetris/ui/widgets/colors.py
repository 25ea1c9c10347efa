"""Turns the colours of a theme into those that this terminal has."""

from __future__ import annotations

from termtetris.catalog.themes import BASIC, RGB, Theme
from termtetris.terminal.canvas import Paper
from termtetris.terminal.palette import blend, nearest

DEFAULT_COLOR = -1  # the colour of the paper's text or background, which is the terminal's own unless a theme paints it

# These are colours of the 256-colour palette.
BLACK = 16
WHITE = 231
_WHITES = (15, 231, 255, 250)  # They would be lost on a light background.
_FULL_PALETTE = 256

_GRADIENT = (0.15, 0.4, 0.7, 1, 1)  # how far each row of a big letter is on the way from the text's colour to its own


class ThemeColors:
    """The colours of a theme on a terminal that has `count` of them, which is 0 for none.

    Colours are asked for by the names that pieces have, such as "cyan".
    """

    def __init__(self, theme: Theme, count: int) -> None:
        self._theme = theme
        self.count = count if theme.color else 0
        self.has_palette = self.count >= _FULL_PALETTE
        self.paper = Paper(self.stated(theme.text), self.stated(theme.label), self.stated(theme.background))
        if self.count and not self.has_palette and theme.background is not None:
            self.paper = Paper(text=BASIC.index("white"), background=BASIC.index("black"))
        self.is_painted = self.paper.background != DEFAULT_COLOR
        self.well = self.stated(theme.well)
        self._gradients: dict[str, tuple[int, ...]] = {}

    def stated(self, color: int | None) -> int:
        """Return the palette's colour for one that the theme states, or the default if there is no such palette."""
        if color is None or color < 0 or not self.has_palette:
            return DEFAULT_COLOR
        if color & RGB:
            return nearest(color ^ RGB)
        return color

    def cell(self, name: str, *, locked: bool, background: int) -> int:
        """Return the colour of a cell that stands on this background."""
        shades = self._theme.colors[name]
        return self._visible(name, shades.stack if locked else shades.piece, background)

    def ink(self, name: str) -> int:
        """Return the colour for words, meters and sparks."""
        shades = self._theme.colors[name]
        return self._visible(name, shades.stack if shades.ink is None else shades.ink, DEFAULT_COLOR)

    def gradient(self, name: str) -> tuple[int, ...]:
        """Return five colours that run from nearly that of text to a colour's ink. Yellow runs on into orange."""
        if name not in self._gradients:
            ink = self.ink(name)
            text = self.paper.text
            colors = [ink] * len(_GRADIENT)
            if self.has_palette and DEFAULT_COLOR not in (text, ink):
                start = WHITE if text in _WHITES else text  # A start that is not quite white would turn out pink.
                colors = [blend(start, ink, fraction) for fraction in _GRADIENT]
                if name == "yellow":
                    orange = self.ink("orange")
                    colors = [colors[0], colors[2], ink, blend(ink, orange, 0.5), orange]
            self._gradients[name] = tuple(colors)
        return self._gradients[name]

    def faded(self, color: int, strength: float) -> int:
        """Return a colour as it looks when it has partly faded into the well. At a strength of 1 it has not faded."""
        if not self.has_palette or DEFAULT_COLOR in (color, self.well):
            return color
        return blend(self.well, color, strength)

    def _visible(self, name: str, shade: int, background: int) -> int:
        """Return the terminal's colour for a shade.

        White gives way to the terminal's own text colour, because that also shows on a light background.
        """
        if not self.has_palette:
            basic = self._theme.colors[name].basic
            if not self.count or basic == "white":
                return DEFAULT_COLOR
            return BASIC.index("yellow" if basic == "orange" else basic)
        color = self.stated(shade)
        if color in _WHITES and background == DEFAULT_COLOR and not self.is_painted:
            return DEFAULT_COLOR
        return color
