"""Hands out the numbers by which curses knows pairs of colours. There are few, so they are used again."""

from __future__ import annotations

import curses

from termtetris.terminal.palette import rgb

_MOST_PAIRS = 256  # An attribute has only 8 bits for the number of its pair.
_PALETTE_SIZE = 256
_BASIC_COLORS = 8
_DEFAULTS = (-1, -1)  # This is always pair 0.

Pair = tuple[int, int]  # the colours of the text and of the background


class ColorPairs:
    """The pairs that curses has been told of. `colors` is how many colours the terminal has."""

    def __init__(self, colors: int) -> None:
        self._colors = colors
        self._numbers = {_DEFAULTS: 0}
        self._free = list(range(min(curses.COLOR_PAIRS, _MOST_PAIRS) - 1, 0, -1))

    def number(self, pair: Pair) -> int | None:
        """Return the number of a pair, or None if it needs a new one and they are all taken."""
        if pair in self._numbers:
            return self._numbers[pair]
        if not self._free:
            return None
        try:
            curses.init_pair(self._free[-1], *map(self._color_number, pair))
        except (curses.error, ValueError, OverflowError):  # The terminal lacks one of the colours.
            return 0
        self._numbers[pair] = self._free.pop()
        return self._numbers[pair]

    def keep_only(self, pairs: set[Pair]) -> bool:
        """Free the numbers of all other pairs, and say whether there were any."""
        unused = self._numbers.keys() - pairs - {_DEFAULTS}
        self._free += [self._numbers.pop(pair) for pair in unused]
        return bool(unused)

    def stand_in(self, pair: Pair) -> int:
        """Return the number of a pair that has the same background and can be read, or else that of the defaults."""
        _, background = pair
        alike = (number for (fg, bg), number in self._numbers.items() if bg == background and fg != bg)
        return next(alike, 0)

    def _color_number(self, index: int) -> int:
        """Return this terminal's number for a colour of the palette.

        A direct-colour terminal takes 0xRRGGBB, except that 0 to 7 still mean the basic colours.
        """
        if self._colors > _PALETTE_SIZE and index >= _BASIC_COLORS:
            return max(rgb(index), _BASIC_COLORS)
        return index
