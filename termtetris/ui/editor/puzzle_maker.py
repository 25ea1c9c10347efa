"""Giving a drawn board its pieces and its goal."""

from __future__ import annotations

from functools import partial
from typing import Any

from termtetris.catalog.choices import Pick
from termtetris.catalog.finder import MODES
from termtetris.params import FLAG, Choice, Kind, Number
from termtetris.storage.puzzles import GOALS, GRAVITIES, Puzzle
from termtetris.terminal.events import Key
from termtetris.ui.app import App
from termtetris.ui.pages.forms import Form, FormRow, Prompt, cycled, value_row


class PuzzleMaker(Form):
    title = "Make a puzzle"
    label_width = 12

    def __init__(self, app: App, puzzle: Puzzle) -> None:
        super().__init__(app)
        self.puzzle = puzzle

    def rows(self) -> list[FormRow]:
        puzzle = self.puzzle

        def next_gravity(step: int) -> None:
            self._put("gravity", cycled(GRAVITIES, puzzle.gravity, step))

        lines = self._row("lines", Number(1, 99), "How many lines have to be cleared.")
        return [
            FormRow(
                "Pieces", puzzle.pieces or "none yet", "All that the player gets, in order.", enter=self._ask_pieces
            ),
            self._row("goal", Choice(*GOALS), "Clear every jewel, empty the well, or clear some lines."),
            *[lines] * (puzzle.goal == "lines"),
            self._row("hold", FLAG, "A piece can be put aside for later."),
            self._row("big", FLAG, "Pieces are twice as wide and high."),
            FormRow("Gravity", puzzle.gravity, "How fast pieces fall.", next_gravity),
            FormRow(
                "Try it", "", "Play it as practice, to see that it can be solved. Quit to come back.", enter=self._try
            ),
            FormRow("Save", "", "Keep it as a mode of your own, in the menu.", enter=self._ask_name),
        ]

    def _row(self, name: str, kind: Kind[Any], doc: str) -> FormRow:
        put = partial(self._put, name)
        row = value_row(
            self.app, name.capitalize(), kind, doc, getattr(self.puzzle, name), lambda new: put(kind.parse(new)), False
        )
        return row._replace(reset=None)

    def _put(self, name: str, value: Any) -> None:
        self.puzzle = self.puzzle._replace(**{name: value})

    def press(self, key: Key, now: float) -> None:
        if key.name == "escape":
            self.app.pop()

    def _ask_pieces(self, _now: float) -> None:
        def accept(text: str) -> None:
            self.puzzle = self.puzzle.with_pieces(text)

        self.app.push(Prompt(self.app, "Pieces", "In order, such as TIJLOSZ.", self.puzzle.pieces, accept))

    def _try(self, now: float) -> None:
        self.app.go.practice(Pick(self.puzzle.setup(), "", ("stages", "time")), now)

    def _ask_name(self, _now: float) -> None:
        self.puzzle.setup()  # a fault is better heard before a name is typed
        doc = f"A name of up to 40 characters. The puzzle goes in {MODES.own}, as a file that you can edit and share."
        self.app.push(Prompt(self.app, "Save the puzzle", doc, "", self._save))

    def _save(self, title: str) -> None:
        self.app.notice = f"Saved, and in the menu: {self.puzzle.save(title)}"
