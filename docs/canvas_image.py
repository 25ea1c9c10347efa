"""Draws a canvas as a terminal would show it, with Pillow.

Blocks and lines are drawn as rectangles and not from the font, so that neighbours meet without a seam.
"""

from functools import cache

from PIL import Image, ImageDraw, ImageFont

from termtetris import UserError
from termtetris.terminal.canvas import BOLD, REVERSE, UNDERLINE, Canvas, Style
from termtetris.terminal.palette import rgb

CELL_WIDTH = 10  # pixels
CELL_HEIGHT = 20
MARGIN = 10
FONT_SIZE = 16
BASELINE = 15
SHADES = 4  # Text is smoothed with this many steps from its background to its colour, because a GIF has few colours.
FONT_FILE = "DejaVuSansMono.ttf"
BOLD_FONT_FILE = "DejaVuSansMono-Bold.ttf"

Rectangle = tuple[int, int, int, int]  # its left, top, right and bottom edges, in pixels of a cell

UPPER_HALF = (0, 0, 10, 10)
LOWER_HALF = (0, 10, 10, 20)
UPPER_LEFT = (0, 0, 5, 10)
UPPER_RIGHT = (5, 0, 10, 10)
LOWER_LEFT = (0, 10, 5, 20)
LOWER_RIGHT = (5, 10, 10, 20)
UNDERSCORE = (0, 19, 10, 20)
RECTANGLES: dict[str, list[Rectangle]] = {
    "█": [UPPER_HALF, LOWER_HALF],
    "▀": [UPPER_HALF],
    "▄": [LOWER_HALF],
    "▌": [UPPER_LEFT, LOWER_LEFT],
    "▐": [UPPER_RIGHT, LOWER_RIGHT],
    "▘": [UPPER_LEFT],
    "▝": [UPPER_RIGHT],
    "▖": [LOWER_LEFT],
    "▗": [LOWER_RIGHT],
    "▛": [UPPER_HALF, LOWER_LEFT],
    "▜": [UPPER_HALF, LOWER_RIGHT],
    "▙": [LOWER_HALF, UPPER_LEFT],
    "▟": [LOWER_HALF, UPPER_RIGHT],
    "▔": [(0, 0, 10, 2)],
    "▁": [(0, 18, 10, 20)],
    "▕": [(9, 0, 10, 20)],
    "─": [(0, 9, 10, 10)],
    "━": [(0, 8, 10, 11)],
    "│": [(4, 0, 5, 20)],
    "┃": [(4, 0, 7, 20)],
}


def image_of(canvas: Canvas) -> Image.Image:
    """Return the picture of a canvas. Its theme has to state the colours of the paper."""
    size = (canvas.width * CELL_WIDTH + 2 * MARGIN, canvas.height * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, color_name(canvas.paper.background))
    for y in range(canvas.height):
        for x in range(canvas.width):
            style = canvas.paper.fill_in(canvas.styles[y][x])
            image.paste(cell_image(canvas.chars[y][x], style), (MARGIN + x * CELL_WIDTH, MARGIN + y * CELL_HEIGHT))
    return image


def color_name(index: int) -> str:
    """Return a colour of the terminal's palette as Pillow names it."""
    return f"#{rgb(index):06x}"


@cache
def cell_image(char: str, style: Style) -> Image.Image:
    """Return the picture of one character."""
    ink = color_name(style.fg)
    background = color_name(style.bg)
    if style.attributes & REVERSE:
        ink, background = background, ink
    image = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), background)
    if char in RECTANGLES:
        for rectangle in RECTANGLES[char]:
            image.paste(ink, rectangle)
    else:
        font_file = BOLD_FONT_FILE if style.attributes & BOLD else FONT_FILE
        image.paste(ink, mask=letter_mask(char, font_file))
    if style.attributes & UNDERLINE:
        image.paste(ink, UNDERSCORE)
    return image


def letter_mask(char: str, font_file: str) -> Image.Image:
    """Return how much of each pixel of a cell a character covers."""
    mask = Image.new("L", (CELL_WIDTH, CELL_HEIGHT))
    ImageDraw.Draw(mask).text((0, BASELINE), char, fill=255, font=load_font(font_file), anchor="ls")
    step = 255 // (SHADES - 1)
    return mask.point(lambda cover: round(cover / step) * step)


@cache
def load_font(file: str) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(file, FONT_SIZE, layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        raise UserError(f"the font {file} is missing; install DejaVu Sans Mono (Debian: fonts-dejavu-core)") from None
