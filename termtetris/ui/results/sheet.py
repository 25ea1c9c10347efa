"""The base of the results, the rankings and the review: a page that grows with the window."""

from __future__ import annotations

from termtetris.catalog.modes import about_mode
from termtetris.terminal.canvas import Canvas
from termtetris.ui.app import App
from termtetris.ui.pages.page import Page
from termtetris.ui.widgets.lines import Line, key_lines, wrap
from termtetris.ui.widgets.look import LABEL, Look

_NARROW_WINDOW = 40  # A window of up to this many columns gets no margins.
_USUAL_WINDOW = (80, 23)
_USUAL_WIDTH = 76
_LARGEST_SHEET = (160, 48)
_KEY_GAP = 2


class Sheet(Page):
    """A page about one mode, in that mode's palette. Its `lines` get nearly the whole window, to fill with pictures."""

    def __init__(self, app: App, mode: str, title: str) -> None:
        super().__init__(app)
        self._theme = about_mode(mode, title).theme

    def look(self) -> Look:
        return self.app.look_for(self._theme)

    def paint(self, canvas: Canvas) -> None:
        width, height = _sheet_size(canvas)
        notice = wrap(self.app.take_notice(), width, self.look().tone("bad"))
        footer = [*notice[: max(height // 5, 1)], *key_lines(self.keys(), width, _KEY_GAP)]
        sheet = [*self._scrolled(width, max(height - len(footer) - 1, 1)), *footer]
        canvas.clear()
        top = max((canvas.height - len(sheet) + 1) // 2, 0)
        for y, line in enumerate(sheet, top):
            canvas.line((canvas.width - width) // 2, y, width, line)

    def _scrolled(self, width: int, height: int) -> list[Line]:
        """Return exactly `height` lines of the page, and then one that says whether there are more."""
        lines = self.lines(width, height)
        self.scroll = max(min(self.scroll, len(lines) - height), 0)
        shown = lines[self.scroll : self.scroll + height]
        while len(shown) <= height:
            shown.append([])
        if self.scroll + height < len(lines):
            shown[-1] = [(f"{self.app.keymap.label('down')} more", LABEL)]
        return shown


def _sheet_size(canvas: Canvas) -> tuple[int, int]:
    """Return the columns and lines to use. A small part of what a large window adds goes to the margins."""
    usual_columns, usual_lines = _USUAL_WINDOW
    most_columns, most_lines = _LARGEST_SHEET
    width = canvas.width
    if width > usual_columns:
        width = _USUAL_WIDTH + (width - usual_columns) * 9 // 10
    elif width > _NARROW_WINDOW:
        width -= usual_columns - _USUAL_WIDTH
    height = canvas.height
    if height > usual_lines:
        height = usual_lines + (height - usual_lines) * 5 // 6
    return min(width, most_columns), min(height, most_lines)
