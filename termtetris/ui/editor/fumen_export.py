"""Showing an exported code, and keeping it for standard output."""

from __future__ import annotations

from termtetris.terminal.canvas import PLAIN
from termtetris.ui.app import App
from termtetris.ui.pages.page import Page
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG


def show_code(app: App, code: str) -> None:
    """Show it now, and print it when the program leaves."""
    if code not in app.exports:
        app.exports.append(code)
    app.push(_Code(app, code))


class _Code(Page):
    def __init__(self, app: App, code: str) -> None:
        super().__init__(app)
        self._code = code

    def lines(self, width: int, height: int) -> list[Line]:
        code = [[(self._code[start : start + width], PLAIN)] for start in range(0, len(self._code), max(width, 1))]
        return [[("FUMEN CODE", STRONG)], *wrap("It is also printed when you leave.", width, LABEL), [], *code]
