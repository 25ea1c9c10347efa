"""Choosing keys by pressing them."""

from __future__ import annotations

from functools import partial

from termtetris.catalog.finder import KEYMAPS
from termtetris.catalog.keymaps import ACTIONS, COMMANDS, KEYS, conflicts, keymap_summary
from termtetris.params import Invalid
from termtetris.terminal.events import MODIFIER_KEYS, Key, KeyForm, Stroke
from termtetris.terminal.keys.layout import is_latin
from termtetris.ui.app import App, is_press
from termtetris.ui.pages.forms import Form, FormRow, cycled
from termtetris.ui.pages.page import Page
from termtetris.ui.settings.rows import change
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG


class Keys(Form):
    title = "Keys"

    def keys(self) -> list[tuple[str, str]]:
        if not self.cursor:
            return super().keys()
        return [
            ("Enter", "set the key"),
            ("+", "add a key"),
            ("-", "no key"),
            ("Backspace", "default"),
            ("Esc", "back"),
        ]

    def rows(self) -> list[FormRow]:
        app, keymap, preset = self.app, self.app.keymap, self.app.settings.preset()
        own = [action for action in ACTIONS if app.settings.get("keys", action) is not None]
        about = keymap_summary(preset) + (" Your own keys stay on top; Backspace here drops them." if own else "")
        rows = [FormRow("Preset", preset, about, self._next_preset, reset=lambda: change(app, ("keys",), None))]
        shared = conflicts(keymap.bindings)
        for action, meaning in ACTIONS.items():
            others = [
                ACTIONS[other] for key in keymap.bindings[action] for other in shared.get(key, ()) if other != action
            ]
            value = (keymap.every(action) or "(no key)") + (f"   conflict: also {others[0]}" if others else "")
            reset = partial(change, app, ("keys", action), None)
            rows.append(
                FormRow(meaning.capitalize(), value, "", None, partial(self._ask, action), reset, action in own)
            )
        return rows

    def _next_preset(self, step: int) -> None:
        change(self.app, ("keys", "preset"), cycled(KEYMAPS.names(), self.app.settings.preset().lower(), step))

    def _ask(self, action: str, _now: float, *, add: bool = False) -> None:
        self.app.push(Capture(self.app, action, add=add))

    def press(self, key: Key, now: float) -> None:
        action = [None, *ACTIONS][self.cursor]
        if action and key.letter in ("+", "="):
            self._ask(action, now, add=True)
        elif action and key.letter == "-":
            change(self.app, ("keys", action), [])
        else:
            super().press(key, now)


class Capture(Page):
    """Waits for a key, and asks before taking it from another action."""

    def __init__(self, app: App, action: str, *, add: bool) -> None:
        super().__init__(app)
        self._action, self._add = action, add
        self._modifier = ""  # it is the key itself if it is let go before another is pressed
        self._wanted = ""

    def keys(self) -> list[tuple[str, str]]:
        if self._wanted:
            return [("Enter", "take it"), ("Esc", "cancel")]
        return [] if self._action == "pause" else [("Esc", "cancel")]

    def _holders(self, name: str) -> dict[str, str]:
        """The other actions that have this key, each with its own name for the key.

        A command names a key by its letter and a game button by its place, and the layout may set the two apart.
        """
        keymap = self.app.keymap
        place = keymap.layout.place_of(name) if self._action in COMMANDS else None
        holders = {}
        for action, keys in keymap.bindings.items():
            own_name = place if place and action not in COMMANDS else name
            if own_name in keys and action != self._action:
                holders[action] = own_name
        return holders

    def lines(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = [[(ACTIONS[self._action].upper(), STRONG)], []]
        if not self._wanted:
            return [
                *lines,
                *wrap("Press the key.", width),
                [],
                [(f"Now: {self.app.keymap.every(self._action)}", LABEL)],
            ]
        holders = " and ".join(f"'{ACTIONS[action]}'" for action in self._holders(self._wanted))
        label = self.app.keymap.label(self._wanted, by_letter=self._action in COMMANDS)
        return lines + wrap(f"Conflict: {label} is already {holders}. Take it from there?", width)

    def key(self, key: Key, now: float) -> None:
        if key.name == "enter" and key.gap <= self.app.keyboard.repeats.longest_delay:
            return  # it may be the Enter that opened this page, still held
        if self._wanted:
            if is_press(key) and key.name in ("enter", "escape"):
                self._finish(self._wanted if key.name == "enter" else "")
        elif key.name in MODIFIER_KEYS:
            if key.stroke is Stroke.UP and key.name == self._modifier:
                self._offer(key.name)
            self._modifier = key.name
        elif is_press(key):
            self._offer("" if key.name == "escape" and self._action != "pause" else self._name(key))

    def _name(self, key: Key) -> str:
        if len(key.name) > 1:
            return f"shift+{key.name}" if key.shift else key.name
        if key.form is KeyForm.TYPED:  # its place is only a guess, and its letter is certain
            return key.text.lower()
        by_letter = self._action in COMMANDS or (key.shift and not key.text.isalpha())
        return key.text.lower() if by_letter and is_latin(key.text) else key.name

    def _offer(self, name: str) -> None:
        if name and self._holders(name):
            self._wanted = name
        else:
            self._finish(name)

    def _finish(self, name: str) -> None:
        app, bindings = self.app, self.app.keymap.bindings
        holders = self._holders(name)
        app.pop()
        if not name:
            return
        keys = list(dict.fromkeys((*(bindings[self._action] if self._add else ()), name)))
        try:
            KEYS.parse(keys)
        except Invalid:
            app.notice = f"That key cannot be used, or the action has {KEYS.longest} already; choose another."
            return
        for action, taken in holders.items():
            change(app, ("keys", action), [key for key in bindings[action] if key != taken])
        change(app, ("keys", self._action), keys)
