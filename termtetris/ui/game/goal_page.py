"""The page that shows a mode's goal card, and waits for a key, before someone plays it for the first time."""

from __future__ import annotations

from collections.abc import Callable

from termtetris.catalog.choices import Pick
from termtetris.catalog.setup import make_game
from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import MODIFIER_KEYS, Key
from termtetris.ui.app import App, Scene, is_press
from termtetris.ui.pages.page import STEPS, Page
from termtetris.ui.views.goal_card import goal_card
from termtetris.ui.views.hints import keys_for
from termtetris.ui.widgets.lines import Line, beside, line_width
from termtetris.ui.widgets.look import LABEL, STRONG
from termtetris.ui.widgets.rows import heading

_CARD_WIDTH = 44
_GAP = 4  # between the card and the keys
_LEAST_WIDTH_SIDE_BY_SIDE = 68


class GoalPage(Page):
    """The card, with the basic keys beside it. Nearly any key puts the scene from `make_scene` in its place."""

    def __init__(self, app: App, pick: Pick, make_scene: Callable[[float], Scene]) -> None:
        super().__init__(app)
        self.pick = pick
        self._make_scene = make_scene
        self._game = make_game(pick.setup)
        self._scrolls = False

    def keys(self) -> list[tuple[str, str]]:
        return [("Enter", "or any key to start"), (self.app.keymap.first("help"), "rules"), ("Esc", "back")]

    def key(self, key: Key, now: float) -> None:
        if self._scrolls and key.name in STEPS:
            super().key(key, now)
        elif is_press(key) and key.name not in MODIFIER_KEYS:
            self.press(key, now)

    def press(self, key: Key, now: float) -> None:
        action = self.app.keymap.action(key)
        if key.name == "escape" or action == "quit":
            self.app.pop()
        elif action == "help":
            self.app.go.help(self._game, self.pick.setup)
        else:
            self.app.replace(self._make_scene(now))

    def lines(self, width: int, height: int) -> list[Line]:
        app = self.app
        about = self.pick.description()
        if width >= _LEAST_WIDTH_SIDE_BY_SIDE:
            card = goal_card(app.look, app.keymap, about, self._game, _CARD_WIDTH)
            body = beside(self._titled("GOAL", card), self._key_lines(), _CARD_WIDTH + _GAP, width)
        else:
            body = [*goal_card(app.look, app.keymap, about, self._game, width), [], *self._key_lines()]
        length = f"about {about.minutes} min" if about.minutes else ""
        lines = heading(app.look, self.pick.setup.title, length, width)
        spare_rows = height - len(lines) - len(body)
        self._scrolls = spare_rows < 0
        gap: list[Line] = [[] for _ in range(spare_rows // 3)]
        return [*lines, *gap, *body]

    def _titled(self, title: str, lines: list[Line]) -> list[Line]:
        return [[(title, self.app.look.accent)], *lines]

    def _key_lines(self) -> list[Line]:
        """List the keys that a first game needs. Those that do nothing in this mode are left out."""
        keymap = self.app.keymap
        game = self._game
        entries = [(keymap.first("left", "right"), "move"), (keys_for(keymap, game, "ccw", "ccw2", "cw"), "turn")]
        entries.append((keys_for(keymap, game, "soft"), "fall faster"))
        if game.drop_button:
            entries.append((keys_for(keymap, game, "drop"), "drop"))
        if game.rules.hold:
            entries.append((keymap.first("hold"), "hold for later"))
        entries.append((keymap.first("pause"), "pause"))
        entries.append((keymap.first("quit"), "leave"))
        bound = [(keys, meaning) for keys, meaning in entries if keys]
        key_width = max((line_width([(keys, PLAIN)]) for keys, _ in bound), default=0)
        return self._titled(
            "KEYS", [[(keys.ljust(key_width + 2), STRONG), (meaning, LABEL)] for keys, meaning in bound]
        )
