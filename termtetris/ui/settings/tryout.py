"""A small well in which to try the handling while changing it."""

from __future__ import annotations

from termtetris.catalog.choices import Choices, Pick, pick
from termtetris.catalog.finder import config_file
from termtetris.catalog.modes import read_mode
from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.ui.app import App
from termtetris.ui.game.solo import Play
from termtetris.ui.pages.page import is_typing
from termtetris.ui.settings.forms import section_rows
from termtetris.ui.views.panels import hint_lines
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import SELECTED


def _pick(app: App) -> Pick:
    return pick(read_mode(config_file("tryout.toml")), Choices(), app.settings.handling_patch())._replace(board="")


class Tryout(Play):
    countdown = 0

    def __init__(self, app: App, now: float, chosen: int = 0) -> None:
        self._chosen = chosen
        super().__init__(app, _pick(app), now)

    def make_hints(self) -> list[Line]:
        rows = section_rows(self.app, "handling")
        lines: list[Line] = [
            [
                (
                    f"{'>' if index == self._chosen else ' '} {row.label:<10} {row.value} ",
                    SELECTED if index == self._chosen else PLAIN,
                )
            ]
            for index, row in enumerate(rows)
        ]
        keys = hint_lines([("Tab", "next"), ("- +", "change"), ("Esc", "back")])
        return [*lines, [], *keys, [], *super().make_hints()[:3]]

    def key(self, key: Key, now: float) -> None:
        step = {"-": -1, "+": 1, "=": 1}.get(key.letter, 0)
        if not is_typing(key) or not (step or key.name in ("tab", "escape")):
            super().key(key, now)
        elif key.name == "escape":
            self.app.pop()
        else:
            rows = section_rows(self.app, "handling")
            if step and (nudge := rows[self._chosen].nudge):
                nudge(step)
            self._chosen = (self._chosen + (not step)) % len(rows)
            self.app.replace(self.again(now))

    def again(self, now: float) -> Play:
        return Tryout(self.app, now, self._chosen)

    def show_results(self, now: float) -> None:
        self.deadline = None
        self.app.replace(self.again(now))

    def record(self) -> None:
        """Nothing is recorded."""
