"""Which keys do what."""

from __future__ import annotations

from termtetris.catalog.finder import KEYMAPS
from termtetris.catalog.patches import parse_layers
from termtetris.params import NAME, Invalid, Kind, ListOf, Record, TableOf, Text, Version, param
from termtetris.text import quoted, suggest

# What a key can do, with the words that the screen uses for it.
ACTIONS = {
    "left": "move left",
    "right": "move right",
    "wall_left": "to the left wall",
    "wall_right": "to the right wall",
    "soft": "soft drop",
    "drop": "drop",
    "sonic": "drop, not locking",
    "cw": "rotate right",
    "ccw": "rotate left",
    "ccw2": "rotate left too",
    "flip": "rotate 180",
    "hold": "hold",
    "action": "the mode's action",
    "pause": "pause",
    "restart": "restart",
    "quit": "quit",
    "help": "help",
}
COMMANDS = ("pause", "restart", "quit", "help")

KEY_NAMES = (
    *("left", "right", "up", "down", "space", "enter", "tab", "escape", "backspace"),
    *("insert", "delete", "home", "end", "pageup", "pagedown", "begin"),
    *("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt"),
    *(f"f{number}" for number in range(1, 13)),
)
_SPELLINGS = {"": "space", "esc": "escape", "return": "enter", "spacebar": "space", "del": "delete", "shift": "lshift"}

Bindings = dict[str, tuple[str, ...]]


class KeyName(Kind[str]):
    allows = 'a character such as "x", or a name such as "space" or "shift+left"'

    def parse(self, value: object) -> str:
        if isinstance(value, int) and not isinstance(value, bool) and 0 <= value <= 9:
            return str(value)
        if not isinstance(value, str) or not value:
            raise self.refuse(value)
        name = "".join(value.lower().split())
        prefix = "shift+" if name.startswith("shift+") and name != "shift+" else ""
        name = name.removeprefix(prefix)
        name = _SPELLINGS.get(name, name)
        if name in KEY_NAMES or (len(name) == 1 and name.isprintable() and not prefix):
            return prefix + name
        if len(name) == 1:
            raise Invalid(f"{quoted(value)} cannot be told from Caps Lock; use the character alone")
        raise Invalid(f"no key is called {quoted(value)}; {suggest(name, KEY_NAMES)}")


KEYS = ListOf(KeyName(), 0, 8)


class KeyPreset(Record):
    version = param(Version(1), 1, "The version of the key preset format.")
    title = param(NAME, "", "The name on screen.")
    summary = param(Text(400), "", "Who it suits.")
    keys = param(TableOf(KEYS, ACTIONS), {}, "The keys of each action.")

    def check(self) -> None:
        if not any(self.keys.values()):
            raise Invalid('no action has a key; give some, or add extends = "default"', "keys")


def _read(name: str) -> KeyPreset:
    return parse_layers(KEYMAPS.layers(KEYMAPS.find(name)), KeyPreset.parse)


def load_keymap(name: str) -> Bindings:
    return dict.fromkeys(ACTIONS, ()) | _read(name).keys


def keymap_summary(name: str) -> str:
    return _read(name).summary


def conflicts(bindings: Bindings) -> dict[str, list[str]]:
    """The keys that more than one action has."""
    actions: dict[str, list[str]] = {}
    for action, keys in bindings.items():
        for key in dict.fromkeys(keys):
            actions.setdefault(key, []).append(action)
    return {key: names for key, names in actions.items() if names[1:]}
