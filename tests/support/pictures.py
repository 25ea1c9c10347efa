"""Reading the parts of a screen that are drawn and not written."""

from termtetris.ui.widgets.big_text import big_text, can_write_big
from termtetris.ui.widgets.tiles import EDGED, SOLID

LARGEST_SIZE = 6


def with_solid_cells(text):
    """Show edged cells as solid ones, which is how they look."""
    return text.replace(EDGED, SOLID)


def has_large(screen_lines, look, words, size):
    """Whether these lines of a screen have the words in large letters of this size."""
    wanted = ["".join(text for text, _ in line) for line in big_text(look, words, size)]
    for y, line in enumerate(screen_lines[: len(screen_lines) - len(wanted) + 1]):
        starts = [x for x in range(len(line)) if line.startswith(wanted[0], x)]
        if any(all(screen_lines[y + down].startswith(row, x) for down, row in enumerate(wanted)) for x in starts):
            return True
    return False


def big_size(desk, words):
    """The size at which these words stand on the screen in large letters, or 0 if they do not."""
    assert can_write_big(words)
    screen = [_shapes(*row, desk.scene.look()) for row in zip(desk.canvas.chars, desk.canvas.styles, strict=True)]
    return next((size for size in range(1, LARGEST_SIZE + 1) if has_large(screen, desk.app.look, words, size)), 0)


def _shapes(chars, styles, look):
    """A half block with a colour in each half is as full as a whole one."""
    return "".join(
        "█" if char in ("▀", "▄") and style.bg not in (-1, look.background, look.card) else char[:1] or " "
        for char, style in zip(chars, styles, strict=True)
    )
