"""Keeps a modifier key that is a game button from modifying other keys."""

from __future__ import annotations

from termtetris.terminal.events import MODIFIER_KEYS, Key, KeyForm, Stroke
from termtetris.terminal.keys.layout import US_UNSHIFTED


class Modifiers:
    """Follows which modifier keys are down, because a key's own report does not say whether left or right."""

    def __init__(self) -> None:
        self.buttons: frozenset[str] = frozenset()  # the names of the keys that a game is using now
        self._down: set[str] = set()

    def hear(self, key: Key) -> Key:
        """Note a key, and return it as it would be without the modifiers that are buttons."""
        if key.name in MODIFIER_KEYS:
            if key.stroke is Stroke.UP:
                self._down.discard(key.name)
            else:
                self._down.add(key.name)
        if not self._down or key.form is KeyForm.TYPED:
            return key
        if key.shift and self._is_button("shift"):
            key = key._replace(name=US_UNSHIFTED.get(key.name, key.name), text=key.printed, shift=False)
        if key.ctrl and self._is_button("ctrl"):
            key = key._replace(text=key.printed, ctrl=False)
        if self._is_button("alt"):
            key = key._replace(text=key.printed)
        return key

    def ctrl_is_button(self, key: Key) -> bool:
        """Say whether the Ctrl that this key reports is only a game button."""
        return key.form is not KeyForm.TYPED and self._is_button("ctrl")

    def release_all(self) -> None:
        self._down.clear()

    def _is_button(self, modifier: str) -> bool:
        """Say whether a modifier is down, and only through keys that are game buttons."""
        sides_down = self._down & {"l" + modifier, "r" + modifier}
        return bool(sides_down) and sides_down <= self.buttons
