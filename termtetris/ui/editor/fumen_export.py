"""Shows an exported fumen code, and keeps it for standard output."""

from __future__ import annotations

from termtetris.terminal.canvas import PLAIN
from termtetris.ui.app import App
from termtetris.ui.pages.page import Page
from termtetris.ui.pages.parts import page_title
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL


def show_code(app: App, code: str) -> None:
    """Show a code now, and have it printed when the program ends."""
    if code not in app.exports:
        app.exports.append(code)
    app.push(_Code(app, code))


class _Code(Page):
    """A page with the code on it, broken into lines of the full width."""

    def __init__(self, app: App, code: str) -> None:
        super().__init__(app)
        self._code = code

    def lines(self, width: int, height: int) -> list[Line]:
        lines = page_title(self.app.look, "Fumen code", width, height)
        lines += [*wrap("It is also printed when you leave.", width, LABEL), []]
        for start in range(0, len(self._code), max(width, 1)):
            lines.append([(self._code[start : start + width], PLAIN)])
        return lines
