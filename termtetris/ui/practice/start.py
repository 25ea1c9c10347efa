"""Starting practice from the menu."""

from __future__ import annotations

from termtetris.catalog.choices import Pick
from termtetris.catalog.starts import start_from, starts
from termtetris.terminal.events import Key
from termtetris.ui.app import App
from termtetris.ui.pages.forms import Form, FormRow, Prompt, cycled, shown
from termtetris.ui.practice.scene import Practice, PracticeOptions
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL


class PracticeStart(Form):
    label_width = 10

    def __init__(self, app: App, pick: Pick) -> None:
        super().__init__(app)
        self.title = f"Practise {pick.setup.title}"
        self._pick, self._places = pick, {"": "the beginning"} | starts(pick.setup)
        self._where, self._loop = "", False

    def note(self, width: int) -> list[Line]:
        how = "Alone, with" if self._pick.players > 1 else "With"
        return [[(f"{how} undo, slow motion and hints. Nothing is ranked.", LABEL)]]

    def rows(self) -> list[FormRow]:
        where = self._places.get(self._where, self._where)
        start = FormRow("From", where, "A level, a stage or a roll. Enter lets you type any.", self._move, self._ask)
        return [
            FormRow("Start", enter=self._start),
            *([start] if len(self._places) > 1 else []),
            FormRow(
                "Loop", shown(self._loop), "Start again when the section, the stage or the roll ends.", self._toggle
            ),
        ]

    def press(self, key: Key, now: float) -> None:
        if key.name == "escape":
            self.app.pop()

    def _move(self, step: int) -> None:
        self._where = cycled(list(self._places), self._where, step)

    def _ask(self, _now: float) -> None:
        def accept(text: str) -> None:
            if where := text.strip().lower():
                start_from(self._pick.setup, where)
            self._where = where

        self.app.push(Prompt(self.app, "Start from", "The number of a level or a stage, or roll.", self._where, accept))

    def _toggle(self, _step: int) -> None:
        self._loop = not self._loop

    def _start(self, now: float) -> None:
        setup = start_from(self._pick.setup, self._where) if self._where else self._pick.setup
        self.app.push(Practice(self.app, self._pick._replace(setup=setup), now, PracticeOptions(self._loop)))
