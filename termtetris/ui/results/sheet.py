"""The base of the results, the rankings and the review: a page that grows with the window."""

from __future__ import annotations

from termtetris.catalog.modes import about_mode
from termtetris.ui.app import App
from termtetris.ui.pages.page import Page
from termtetris.ui.widgets.look import Look


class Sheet(Page):
    """A page about one mode, in that mode's palette. Its `lines` get nearly the whole window, to fill with pictures."""

    max_width = 160
    usual_height = 46
    max_height = 46

    def __init__(self, app: App, mode: str, title: str) -> None:
        super().__init__(app)
        self._theme = about_mode(mode, title).theme

    def look(self) -> Look:
        return self.app.look_for(self._theme)
