"""The events that come from the terminal: keys, pastes, notices, and replies to our queries."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Stroke(Enum):
    """What happened to a key."""

    TAP = "tap"  # a press whose release will not be reported
    DOWN = "down"  # a press that will be followed by UP
    HELD = "held"  # no new press, but word that the key is still down and that UP will follow
    REPEAT = "repeat"  # the keyboard's auto-repeat
    UP = "up"  # a release


class KeyForm(Enum):
    """How a key arrived, which decides whether a release can follow it."""

    KITTY = "kitty"  # a sequence that the kitty protocol follows with a release
    ARROW = "arrow"  # an arrow with no parameters: a press under the kitty protocol, but also some mouse wheels
    WIN32 = "win32"  # a win32-input-mode record of a real key
    TYPED = "typed"  # text, or a sequence that no protocol follows with a release


class Key(NamedTuple):
    """A key event. `name` is where the key is on a US keyboard, as far as that is known, and `text` is what it types.

    `printed` is the unshifted character on the key. It is empty unless the terminal reported a key of a Latin layout.
    """

    name: str
    stroke: Stroke = Stroke.TAP
    text: str = ""
    shift: bool = False
    ctrl: bool = False
    gap: float = float("inf")  # seconds since the previous key, if that was the same one
    form: KeyForm = KeyForm.KITTY
    printed: str = ""

    def struck(self, stroke: Stroke, gap: float = float("inf")) -> Key:
        """Return the same key with another stroke and gap. This is quicker than `_replace`."""
        return Key(self.name, stroke, self.text, self.shift, self.ctrl, gap, self.form, self.printed)

    @property
    def letter(self) -> str:
        """The name that a menu's shortcuts match: the character typed if that is ASCII, or else the key's name."""
        if self.text.isascii() and self.text.strip():
            return self.text.lower()
        return self.name


class Paste(NamedTuple):
    """Pasted text, as one line of printable characters."""

    text: str


class Notice(Enum):
    """Something that happened to the window or to the program."""

    FOCUS_LOST = "focus lost"
    LOOKS_CHANGED = "looks changed"  # `Terminal.screen.unicode` or `Terminal.link_is_slow` has changed.
    RESIZED = "resized"
    SUSPENDED = "suspended"


class Reply(NamedTuple):
    """The terminal's answer to a query.

    `query` is "kitty", "device", "status", "cursor", or the number of a private mode.
    """

    query: str
    value: int = 0


MODIFIER_KEYS = ("lshift", "lctrl", "lalt", "rshift", "rctrl", "ralt")

Event = Key | Paste | Notice
