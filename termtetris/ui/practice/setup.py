"""Changing the speed, the queue or the board in the middle of practice."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from termtetris.catalog.choices import Knob, knobs
from termtetris.catalog.setup import Setup
from termtetris.engine.game import Game
from termtetris.params import Table
from termtetris.ui.app import App
from termtetris.ui.pages.forms import Form, FormRow, Prompt, value_row
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL

_DEALT_AHEAD = 2100  # whole bags; a setup's pieces repeat after their last
_SETTINGS = {
    "speed.gravity": "Gravity",
    "speed.lock": "Lock delay",
    "speed.are": "Entry delay (ARE)",
    "speed.line_are": "ARE after a clear",
    "speed.line_clear": "Line clear delay",
    "speed.das": "DAS",
    "speed.arr": "ARR",
    "speed.soft_drop": "Soft drop",
    "game.previews": "Next pieces",
    "game.ghost": "Ghost",
    "game.big": "Big pieces",
    "game.bones": "Bones",
}


def carried_on(setup: Setup, game: Game) -> Setup:
    """A setup that starts with this game's board, piece, queue and hold, so that what follows has a true replay."""
    seat, dealer = game.seat, game.dealer.copy()
    pieces = [*([seat.falling.piece] if seat.falling else []), *seat.queue]
    pieces += [dealer.deal(game.rules, game.level) for _ in range(_DEALT_AHEAD - len(pieces))]
    rules = setup.rules | {
        "game": setup.rules.get("game", {}) | {"starts_holding": seat.held.name if seat.held else False}
    }
    names = "".join(piece.name for piece in pieces if piece.name in game.system.pieces)  # not those that a block made
    return setup._replace(rules=rules, field=tuple(game.field.text()), pieces=names, countdown=0)


class PracticeSetup(Form):
    """`change` and `choose` take a patch and a queue, and raise to refuse them."""

    title = "Practice settings"

    def __init__(
        self,
        app: App,
        present: Callable[[], tuple[Setup, Game]],
        change: Callable[[Table], None],
        choose: Callable[[str], None],
    ) -> None:
        super().__init__(app)
        self._present, self._change, self._choose = present, change, choose

    def note(self, width: int) -> list[Line]:
        return [[("The board and the pieces stay. The score and the clock start again.", LABEL)]]

    def rows(self) -> list[FormRow]:
        setup, game = self._present()
        every = {knob.key: knob for knob in knobs(setup)}
        falling = game.seat.falling
        queue = "".join(piece.name for piece in (*([falling.piece] if falling else []), *game.seat.queue))
        doc = "Pieces such as TIJLOSZ, from the one in play; they repeat. Backspace here goes back to random ones."

        def ask(_now: float) -> None:
            self.app.push(Prompt(self.app, "Queue", "Pieces such as TIJLOSZ. They repeat.", queue, self._choose))

        return [
            FormRow("Queue", queue, doc, enter=ask, reset=partial(self._choose, "")),
            *(self._row(label, every[key], game) for key, label in _SETTINGS.items()),
        ]

    def _row(self, label: str, knob: Knob, game: Game) -> FormRow:
        table, key = knob.key.split(".")
        in_table = knob.value is None  # a delay without a key of its own
        value = getattr(game.speed, key) if in_table else knob.value

        def put(new: Any) -> None:
            self._change({table: {key: new}})

        return value_row(self.app, label, knob.declared.kind, knob.declared.doc, value, put, False)._replace(reset=None)
