"""Looks up what a key does, and names keys on the screen.

A "place" is a position on the keyboard. It is named after the character that a US keyboard has there.
"""

from __future__ import annotations

from termtetris.catalog.keymaps import COMMANDS, Bindings
from termtetris.terminal.events import MODIFIER_KEYS, Key
from termtetris.terminal.keys.layout import LETTER_ROWS, PLACES, KeyboardLayout

_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
_ASCII_ARROWS = {"left": "<-", "right": "->", "up": "Up", "down": "Dn"}
_LABELS = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn", "backspace": "Bksp"}


class Keymap:
    """The player's key bindings, as they apply to the player's keyboard layout.

    A game button is bound to a place. A command is bound to a letter, such as Q for quit. Where the layout has that
    letter on a game button, the button wins and the command moves to a spare key.
    """

    def __init__(self, bindings: Bindings, layout: KeyboardLayout | None = None, *, unicode: bool = True) -> None:
        self.bindings = bindings
        self.layout = layout or KeyboardLayout()
        self.unicode = unicode
        self._actions: dict[str, str] = {}  # by key
        for action, keys in reversed(bindings.items()):  # So a key that is bound twice gets its first action.
            for key in keys:
                self._actions[key] = action
        self.buttons = frozenset(key for key, action in self._actions.items() if action not in COMMANDS)
        self.modifier_buttons = self.buttons.intersection(MODIFIER_KEYS)
        self._spare_places: dict[str, str] = {}
        self._spare_revision = 0

    @property
    def revision(self) -> int:
        """A number that changes whenever the labels may have changed."""
        return self.layout.revision

    def action(self, key: Key) -> str | None:
        """Return the action that a key is bound to, if there is one."""
        actions = self._actions
        if key.shift and f"shift+{key.name}" in actions:
            return actions[f"shift+{key.name}"]
        typed = key.text.lower()
        by_text = actions.get(typed)
        if not key.printed:  # It is not on a Latin layout, or the terminal has not said where it is.
            return by_text or actions.get(key.name)
        if typed != key.printed and by_text in COMMANDS:  # It is a symbol such as ?, typed with Shift on purpose.
            return by_text
        if key.name in self.buttons:
            return actions[key.name]
        if command := self._command(key):
            return command
        # A binding to a character that is not the name of a place can only mean that character.
        return by_text if typed != key.printed or typed not in PLACES else None

    def _command(self, key: Key) -> str | None:
        """Return the command on a key that is not a game button."""
        if self._is_command(key.printed):
            return self._actions[key.printed]
        for letter, place in self._moved_commands().items():
            if place == key.name:
                return self._actions[letter]
        # A layout that may not have the command's letter at all, such as Greek, can use the letter's US place.
        has_letter = key.printed.isascii() and key.printed.isalpha()
        if not has_letter and self.layout.place_of(key.name) is None:
            return self._actions.get(key.name)
        return None

    def _is_command(self, key: str) -> bool:
        return self._actions.get(key) in COMMANDS

    def _moved_commands(self) -> dict[str, str]:
        """Return the new place of each command's letter that the layout has on a game button."""
        if self._spare_revision != self.layout.revision:
            self._spare_revision = self.layout.revision
            self._spare_places = self._choose_spare_places()
        return self._spare_places

    def _choose_spare_places(self) -> dict[str, str]:
        """Choose a place for each command that has to move.

        The best is the letter's own US place, then one that another command has left, and then any that is free.
        """
        letters = [key for key in self._actions if len(key) == 1 and self._is_command(key)]
        moving = [letter for letter in letters if self.layout.place_of(letter) in self.buttons]
        candidates = dict.fromkeys((*letters, *LETTER_ROWS))  # in order, and each only once
        free = [place for place in candidates if self._is_free(place)]
        chosen = {letter: letter for letter in moving if letter in free}
        still_moving = [letter for letter in moving if letter not in chosen]
        still_free = [place for place in free if place not in chosen]
        return chosen | dict(zip(still_moving, still_free, strict=False))

    def _is_free(self, place: str) -> bool:
        """Say whether a place is in the rows of letters, and has neither a game button nor a command."""
        if place not in LETTER_ROWS or place in self.buttons:
            return False
        return not self._is_command(self.layout.printed_at(place))

    def label(self, key: str, *, by_letter: bool = False) -> str:
        """Return how a key is shown. A single character names a place, unless it is given `by_letter`."""
        if key.startswith("shift+"):
            return "Shift+" + self.label(key.removeprefix("shift+"))
        if key in _ARROWS:
            return _ARROWS[key] if self.unicode else _ASCII_ARROWS[key]
        if key in MODIFIER_KEYS:
            return key[0].upper() + key[1:].capitalize()  # "lshift" becomes "LShift"
        if len(key) > 1:
            return _LABELS.get(key) or key.capitalize()
        printed = key if by_letter else self.layout.printed_at(key)
        if not (self.unicode or printed.isascii()):
            printed = key
        capital = printed.upper()
        return capital if len(capital) == 1 else printed  # The capital of ß is two letters.

    def _label_for(self, action: str, key: str) -> str:
        """Return how one of an action's keys is shown, allowing for a command that has moved."""
        if action not in COMMANDS:
            return self.label(key)
        if place := self._moved_commands().get(key):
            return self.label(place)
        return self.label(key, by_letter=True)

    def first(self, *actions: str) -> str:
        """Return the label of each action's first key, with spaces between them."""
        bound = [action for action in actions if self.bindings[action]]
        return " ".join(self._label_for(action, self.bindings[action][0]) for action in bound)

    def every(self, action: str) -> str:
        """Return the labels of all of an action's keys, with spaces between them."""
        return " ".join(self._label_for(action, key) for key in self.bindings[action])
