"""Reads key presets, which say what each key of the keyboard does."""

from __future__ import annotations

from termtetris.catalog.finder import KEYMAPS
from termtetris.catalog.patches import parse_layers
from termtetris.params import NAME, Invalid, Kind, ListOf, Record, TableOf, Text, Version, param
from termtetris.text import quoted, suggest

# These are the actions that a key can have, each with the words that the screen uses for it.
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
COMMANDS = ("pause", "restart", "quit", "help")  # These actions are for the program, not for the piece.

KEY_NAMES = (
    *("left", "right", "up", "down", "space", "enter", "tab", "escape", "backspace"),
    *("insert", "delete", "home", "end", "pageup", "pagedown", "begin"),
    *("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt"),
    *(f"f{number}" for number in range(1, 13)),
)
# These are other ways to write a key's name. The empty one is what is left of " " when its spaces are taken out.
_SPELLINGS = {"": "space", "esc": "escape", "return": "enter", "spacebar": "space", "del": "delete", "shift": "lshift"}
_SHIFT = "shift+"

Bindings = dict[str, tuple[str, ...]]  # the names of the keys of each action


class KeyName(Kind[str]):
    """The name of one key, which is parsed into its standard spelling."""

    allows = 'a character such as "x", or a name such as "space" or "shift+left"'

    def parse(self, value: object) -> str:
        if isinstance(value, int) and not isinstance(value, bool) and 0 <= value <= 9:
            return str(value)  # A digit key may be written without quotes.
        if not isinstance(value, str) or not value:
            raise self.refuse(value)
        name = "".join(value.lower().split())
        prefix = ""
        if name.startswith(_SHIFT) and name != _SHIFT:
            prefix = _SHIFT
            name = name.removeprefix(_SHIFT)
        name = _SPELLINGS.get(name, name)
        if name in KEY_NAMES:
            return prefix + name
        if len(name) == 1 and name.isprintable() and not prefix:
            return name
        if len(name) == 1:
            raise Invalid(f"{quoted(value)} cannot be told from Caps Lock; use the character alone")
        raise Invalid(f"no key is called {quoted(value)}; {suggest(name, KEY_NAMES)}")


KEYS = ListOf(KeyName(), 0, 8)


class KeyPreset(Record):
    """A key preset gives each action its keys."""

    version = param(Version(1), 1, "This is the version of the key preset format that the file is written in.")
    title = param(NAME, "", "This is the preset's name on screen.")
    summary = param(Text(400), "", "This describes the preset, and says whom it suits.")
    keys = param(TableOf(KEYS, ACTIONS), {}, "This lists the keys of each action. An action can have up to eight.")

    def check(self) -> None:
        if not any(self.keys.values()):
            raise Invalid('no action has a key; give some, or add extends = "default"', "keys")


def _read_preset(name: str) -> KeyPreset:
    return parse_layers(KEYMAPS.layers(KEYMAPS.find(name)), KeyPreset.parse)


def load_keymap(name: str) -> Bindings:
    """Return the keys of every action in a preset. An action that it leaves out has none."""
    return dict.fromkeys(ACTIONS, ()) | _read_preset(name).keys


def keymap_summary(name: str) -> str:
    return _read_preset(name).summary


def conflicts(bindings: Bindings) -> dict[str, list[str]]:
    """Return each key that is bound to more than one action, with those actions."""
    actions_by_key: dict[str, list[str]] = {}
    for action, keys in bindings.items():
        for key in dict.fromkeys(keys):  # A key that one action lists twice counts once.
            actions_by_key.setdefault(key, []).append(action)
    return {key: actions for key, actions in actions_by_key.items() if len(actions) > 1}
