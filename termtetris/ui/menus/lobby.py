"""The screen before a match, on which the players are chosen."""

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
    """Has a row for each seat in the match. A seat holds `KEYBOARD`, the name of a CPU skill, or `_NOBODY`."""

    label_width = 10

    def __init__(self, app: App, pick: Pick) -> None:
        super().__init__(app)
        self.title = pick.setup.title
        self._pick = pick
        self._rules = match_rules(pick.setup.rules)
        self._game = make_game(pick.setup)  # It is never played. It only tells which keys the mode uses.
        self._seats = list(seats_for(pick))[: self._rules.most]
        while len(self._seats) < self._rules.most:
            self._seats.append(_NOBODY)

    def note(self, width: int) -> list[Line]:
        warning = held_keys_warning(self.app, self._seats.count(KEYBOARD))
        return wrap(warning, width, self.app.look.tone("bad"))

    def rows(self) -> list[FormRow]:
        rows = [FormRow("Start", enter=self._start)]
        keymap_by_player = keymaps(self.app, self._seats)
        for player, seat in enumerate(self._seats):
            if seat == KEYBOARD:
                value = ", ".join(key_help(keymap_by_player[player], self._game))
                help_text = "At this keyboard."
            elif seat == _NOBODY:
                value = seat
                help_text = "Add the CPU, or another player on this keyboard."
            else:
                value = f"CPU {seat}"
                help_text = SKILLS[seat].summary
            rows.append(FormRow(f"Player {player + 1}", value, help_text, nudge=partial(self._change_seat, player)))
        return rows

    def _start(self, now: float) -> None:
        taken_seats = tuple(seat for seat in self._seats if seat != _NOBODY)
        self.app.go.match(self._pick, taken_seats, now)

    def _change_seat(self, player: int, step: int) -> None:
        if player == 0:
            self.app.notice = "The first player is you."
            return
        choices = [KEYBOARD, *SKILLS]
        if player >= self._rules.fewest:
            choices.append(_NOBODY)
        self._seats[player] = cycled(choices, self._seats[player], step)

    def press(self, key: Key, now: float) -> None:
        """Leave only on Esc. An ordinary page would also close on the keys for quit, pause and help."""
        if key.name == "escape":
            self.app.pop()
