"""Finding text that a screen cuts off, or writes over other text."""

import re

from termtetris.terminal.canvas import PLAIN, Canvas, columns
from termtetris.terminal.events import Notice

GRID_DOTS = ("·", ".")  # A write of nothing but one of these is an empty cell of a well.


def is_drawing(text):
    """Whether a write is a wall or a floor."""
    return bool(re.fullmatch(r"[▐▌│|!]|[▝▗└+][▀▄─-]+|[▀▄─-]+[▘▖┘+]", text))


class WatchedCanvas(Canvas):
    """A canvas that lists in `faults` what has been cut off or written over since it was last cleared.

    Anything may be drawn over a well and its frame, as a piece, a caption and an effect are.
    Blanks may be cut off and may erase.
    """

    def clear(self):
        super().clear()
        self.faults = []
        self._writes = {}  # the text that each character on show was a part of, by its (x, y)

    def put(self, x, y, text, style=PLAIN, limit=9999):
        cells = columns(text)
        room = min(limit, self.width - x) if 0 <= y < self.height else 0
        shown = range(max(-x, 0), min(room, len(cells)))
        if any(cell != " " for index, cell in enumerate(cells) if index not in shown):
            self.faults.append(f"{text!r} is cut off at column {x}, line {y}")
        self._note_write(x + shown.start, y, [cells[index] for index in shown], text)
        if text.strip() not in GRID_DOTS and not is_drawing(text):
            self._writes |= {(x + index, y): text for index in shown if cells[index] != " "}
        return super().put(x, y, text, style, limit)

    def put_pair(self, x, y, pair, style):
        self._note_write(x, y, pair, pair)
        super().put_pair(x, y, pair, style)

    def _note_write(self, x, y, cells, text):
        covered = set()
        for column, cell in enumerate(cells, x):
            earlier = self._writes.pop((column, y), None)
            if earlier and cell not in (" ", self.chars[y][column]):
                covered.add(earlier)
        self.faults += [f"{text!r} is written over {earlier!r} at column {x}, line {y}" for earlier in sorted(covered)]


def assert_nothing_clipped(desk):
    """Paint the desk's scene once from nothing, and fail if any text is cut off or written over."""
    watched = WatchedCanvas(desk.canvas.width, desk.canvas.height)
    desk.canvas = watched
    desk.turn(Notice.RESIZED)
    assert not watched.faults, "\n".join([*watched.faults, watched.text()])
