"""The screen before a match, on which the players are chosen."""

from __future__ import annotations

from functools import partial

from termtetris.bot.skills import SKILLS
from termtetris.catalog.choices import Pick
from termtetris.catalog.modes import match_rules
from termtetris.catalog.setup import make_game
from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.ui.app import App
from termtetris.ui.game.seating import KEYBOARD, held_keys_warning, key_help, keymaps, seats_for
from termtetris.ui.pages.form_rows import FormRow, between_arrows, row_meter
from termtetris.ui.pages.forms import Form, cycled
from termtetris.ui.pages.parts import page_title, wrap_at_most
from termtetris.ui.pages.seats import LEAST_SEAT_HEIGHT, SeatCards
from termtetris.ui.views.goal_card import goal_card
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG
from termtetris.ui.widgets.rows import list_row

_NOBODY = "nobody"
_LEAST_CARD_WIDTH = 56
_CARD_LINES = 5
_SKILL_METER_CELL = 2  # columns for each step of skill


class Lobby(Form):
    """Has a row for each seat in the match. A seat holds `KEYBOARD`, the name of a CPU skill, or `_NOBODY`."""

    subtitle = "Who plays?"
    max_width = 112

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
        """Return any warning about the keyboard, or else the start of the goal card."""
        app = self.app
        card = goal_card(app.look, app.keymap, self._pick.description(), self._game, width)
        warning = wrap(held_keys_warning(app, self._seats.count(KEYBOARD)), width, app.look.tone("bad"))
        return warning or [line for line in card if line][:_CARD_LINES]

    def rows(self) -> list[FormRow]:
        rows = [FormRow("Start", help="Play with these seats.", enter=self._start)]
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

    def lines(self, width: int, height: int) -> list[Line]:
        """Draw a card for each seat. A window without room for that gets the plain form."""
        look = self.app.look
        rows = self.rows()
        selected = self._selected_index(rows)
        start_row, *seat_rows = rows
        lines = [*page_title(look, self.title, width, height, self.subtitle), *self.note(width)]
        lines.append(list_row(look, [(start_row.label, look.tone("good"))], width, selected=selected == 0))
        room = height - len(lines)
        if width < _LEAST_CARD_WIDTH or room < len(seat_rows) * (LEAST_SEAT_HEIGHT + 1):
            return super().lines(width, height)
        cards = SeatCards(look, len(seat_rows), width, room)
        for player, row in enumerate(seat_rows):
            is_selected = selected == player + 1
            text = self._seat_text(player, row, cards.text_width, selected=is_selected)
            lines += cards.card(player, text, taken=self._seats[player] != _NOBODY, selected=is_selected)
        return lines

    def _seat_text(self, player: int, row: FormRow, width: int, *, selected: bool) -> list[Line]:
        """Return who sits in a seat, and under that a person's keys or what the CPU is like."""
        look = self.app.look
        seat = self._seats[player]
        if player == 0:
            who: Line = [(f"  {self.app.settings.profile}", STRONG)]
        else:
            name = "at this keyboard" if seat == KEYBOARD else row.value
            who = between_arrows(look, [(name, STRONG)], selected=selected)
        if seat in SKILLS:
            strength = (list(SKILLS).index(seat) + 1) / len(SKILLS)
            who += [("  ", PLAIN), *row_meter(look, strength, _SKILL_METER_CELL * len(SKILLS), selected=selected)]
        about = row.value if seat == KEYBOARD else row.help
        about_lines = wrap_at_most(about, width - 2, LEAST_SEAT_HEIGHT - 1, LABEL)
        first_line = list_row(look, [(f"{row.label}   ", PLAIN), *who], width, selected=selected)
        return [first_line, *(list_row(look, line, width, selected=False) for line in about_lines)]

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
