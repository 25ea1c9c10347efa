"""The credits that pass behind a roll."""

from __future__ import annotations

from termtetris.catalog.files import read_text
from termtetris.catalog.finder import config_file
from termtetris.terminal.canvas import DIM, Style
from termtetris.text import FPS
from termtetris.ui.views.effects.effect import Picture

_CREDITS = read_text(config_file("credits.txt")).splitlines()
_ROLL_FRAMES = 52 * FPS  # The credits pass once in this time, which is a little less than most rolls last.
_WIDEST_LINE = max(map(len, _CREDITS))
_LINES_PER_PAGE = 10  # Where nothing may glide, the credits move this far at a time.


def draw_credits(picture: Picture, age: int) -> int:
    """Draw the credits as they stand `age` frames into the roll, and return the age at which they next move."""
    look = picture.look
    journey = len(_CREDITS) + picture.lines
    lines_per_step = 1 if look.moves else _LINES_PER_PAGE
    frames_per_step = _ROLL_FRAMES // journey * lines_per_step
    steps = age // frames_per_step
    risen = (steps + 1) * lines_per_step % journey
    if picture.columns >= _WIDEST_LINE:
        for index, text in enumerate(_CREDITS):
            line = risen - 1 - index
            if text and 0 <= line < picture.lines:
                style = (
                    Style(look.colors.faded(look.colors.ink("cyan"), 0.7)) if text.isupper() else Style(attributes=DIM)
                )
                upright_line = picture.lines - 1 - line if picture.game.rules.flipped else line
                picture.write_behind((picture.columns - len(text)) // 2, upright_line, text, style)
    return (steps + 1) * frames_per_step
