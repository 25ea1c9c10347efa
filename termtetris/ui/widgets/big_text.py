"""Writes words and figures in large letters.

A letter is five dots high. At size 1 a dot is one column wide and half a line high, so a letter takes three lines.
At size 2 a dot is twice that, and so on. Without half blocks, a letter always takes five lines or a multiple of five.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from termtetris.terminal.canvas import PLAIN, Span, Style
from termtetris.ui.widgets.colors import DEFAULT_COLOR
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import Look

_ROWS = 5

# Each letter's rows, from the top.
_FONT = {
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# .#. .#.",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "A": ".#. #.# ### #.# #.#",
    "B": "##. #.# ##. #.# ##.",
    "C": ".## #.. #.. #.. .##",
    "D": "##. #.# #.# #.# ##.",
    "E": "### #.. ##. #.. ###",
    "F": "### #.. ##. #.. #..",
    "G": ".### #... #.## #..# .###",
    "H": "#.# #.# ### #.# #.#",
    "I": "# # # # #",
    "J": "..# ..# ..# #.# .#.",
    "K": "#.# #.# ##. #.# #.#",
    "L": "#.. #.. #.. #.. ###",
    "M": "#...# ##.## #.#.# #...# #...#",
    "N": "#..# ##.# #.## #..# #..#",
    "O": ".##. #..# #..# #..# .##.",
    "P": "##. #.# ##. #.. #..",
    "Q": ".##. #..# #..# #.#. .#.#",
    "R": "##. #.# ##. #.# #.#",
    "S": ".### #... .##. ...# ###.",
    "T": "### .#. .#. .#. .#.",
    "U": "#.# #.# #.# #.# ###",
    "V": "#.# #.# #.# #.# .#.",
    "W": "#...# #...# #.#.# ##.## #...#",
    "X": "#.# #.# .#. #.# #.#",
    "Y": "#.# #.# .#. .#. .#.",
    "Z": "### ..# .#. #.. ###",
    "m": "..... ####. #.#.# #.#.# #.#.#",  # The grades m1 to m9 are below M.
    " ": ". . . . .",
    ".": ". . . . #",
    ",": ". . . # #",
    ":": ". # . # .",
    "!": "# # # . #",
    "?": "##. ..# .#. ... .#.",
    "-": ".. .. ## .. ..",
    "+": "... .#. ### .#. ...",
    "/": "..# ..# .#. #.. #..",
    "%": "#.# ..# .#. #.. #.#",
}


def can_write_big(text: str) -> bool:
    """Say whether there is a large letter for every character."""
    return bool(text) and all(char in _FONT for char in text)


def big_width(text: str, size: int) -> int:
    """Count the columns that a text takes at a size."""
    return len(_dots(text)[0]) * size


def big_height(look: Look, size: int) -> int:
    """Count the lines that a text takes at a size."""
    if look.unicode:
        return (_ROWS * size + 1) // 2
    return _ROWS * ((size + 1) // 2)


def largest_size(look: Look, text: str, width: int, height: int) -> int:
    """Return the largest size at which a text fits in so many columns and lines, or 0 if it cannot be written."""
    if not can_write_big(text):
        return 0
    size = 0
    while big_width(text, size + 1) <= width and big_height(look, size + 1) <= height:
        size += 1
    return size


def big_text(look: Look, text: str, size: int, color: str = "", *, tall: int = 0) -> list[Line]:
    """Return the lines of a text in large letters, in the gradient of a colour, or else as plain text is.

    With `tall`, the letters are as high as those of that size, and so are narrow for their height.
    """
    colors = look.colors.gradient(color) if color else (DEFAULT_COLOR,) * _ROWS
    return _lines(text, size, tall or size, colors, look.unicode)


@lru_cache(maxsize=32)
def _dots(text: str) -> list[str]:
    """Return the rows of a text, with a gap of one dot between its letters."""
    letters = [_FONT[char].split() for char in text]
    return [".".join(letter[row] for letter in letters) for row in range(_ROWS)]


@lru_cache(maxsize=16)
def _lines(text: str, size: int, tall: int, colors: tuple[int, ...], half_blocks: bool) -> list[Line]:
    """Draw a text. The lines are shared, and must not be changed."""
    rows: list[list[int | None]] = []  # the colour of each column in each row of the drawing, or None for a gap
    for dots, color in zip(_dots(text), colors, strict=True):
        row = [color if dot == "#" else None for dot in dots for _ in range(size)]
        rows += [row] * (tall if half_blocks else (tall + 1) // 2)
    if not half_blocks:
        return [_joined([(" ", PLAIN) if color is None else ("#", Style(color)) for color in row]) for row in rows]
    if len(rows) % 2:  # The spare half line goes on top, so that the letters stand on the line as text does.
        rows.insert(0, [None] * len(rows[0]))
    pairs = zip(rows[::2], rows[1::2], strict=True)
    return [_joined(list(map(half_block, upper, lower))) for upper, lower in pairs]


def half_block(upper: int | None, lower: int | None, background: int = DEFAULT_COLOR) -> Span:
    """Return one character whose halves have these colours. A half that is None shows the background."""
    if upper is None:
        if lower is None:
            return " ", Style(DEFAULT_COLOR, background)
        return "▄", Style(lower, background)
    if lower is None:
        return "▀", Style(upper, background)
    if upper == lower:
        return "█", Style(upper, background)
    if lower == DEFAULT_COLOR:  # The colour of text cannot be asked for as a background.
        return "▄", Style(lower, upper)
    return "▀", Style(upper, lower)


def _joined(chars: Sequence[Span]) -> Line:
    """Join neighbouring characters of the same style into one span."""
    runs = groupby(chars, key=lambda span: span[1])
    return [("".join(char for char, _ in run), style) for style, run in runs]
