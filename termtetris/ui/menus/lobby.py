"""Choosing who plays a match."""

from __future__ import annotations

from functools import partial

from termtetris.bot.skills import SKILLS
from termtetris.catalog.choices import Pick
from termtetris.catalog.modes import match_rules
from termtetris.catalog.setup import make_game
from termtetris.terminal.events import Key
from termtetris.ui.app import App
from termtetris.ui.game.seating import KEYBOARD, held_keys_warning, key_help, keymaps, seats_for
from termtetris.ui.pages.forms import Form, FormRow, cycled
from termtetris.ui.widgets.lines import Line, wrap

_NOBODY = "nobody"


class Lobby(Form):
    label_width = 10

    def __init__(self, app: App, pick: Pick) -> None:
        super().__init__(app)
        self.title, self._pick, self._rules = pick.setup.title, pick, match_rules(pick.setup.rules)
        self._game = make_game(pick.setup)
        self._seats = [*seats_for(pick), *[_NOBODY] * self._rules.most][: self._rules.most]

    @property
    def _taken(self) -> tuple[str, ...]:
        return tuple(seat for seat in self._seats if seat != _NOBODY)

    def note(self, width: int) -> list[Line]:
        return wrap(held_keys_warning(self.app, self._seats.count(KEYBOARD)), width, self.app.look.tone("bad"))

    def rows(self) -> list[FormRow]:
        rows = [FormRow("Start", enter=lambda now: self.app.go.match(self._pick, self._taken, now))]
        keys, game = keymaps(self.app, self._seats), self._game
        for place, seat in enumerate(self._seats):
            label, nudge = f"Player {place + 1}", partial(self._change, place) if place else None
            if seat == KEYBOARD:
                hints = key_help(keys[place], game)
                rows.append(FormRow(label, ", ".join(hints), "At this keyboard.", nudge or self._stay))
            elif seat == _NOBODY:
                rows.append(FormRow(label, seat, "Add the CPU, or another player on this keyboard.", nudge))
            else:
                rows.append(FormRow(label, f"CPU {seat}", SKILLS[seat].summary, nudge))
        return rows

    def _stay(self, _step: int) -> None:
        self.app.notice = "The first player is you."

    def _change(self, place: int, step: int) -> None:
        choices = [KEYBOARD, *SKILLS, *[_NOBODY] * (place >= self._rules.fewest)]
        self._seats[place] = cycled(choices, self._seats[place], step)

    def press(self, key: Key, now: float) -> None:
        if key.name == "escape":
            self.app.pop()
