"""The keys of practice. No preset uses them, and a player's own binding comes first."""

from __future__ import annotations

from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.ui.views.hints import hint_lines
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, STRONG

# The action of each key.
KEYS = {
    "[": "undo",
    "]": "redo",
    "-": "slower",
    "+": "faster",
    "=": "faster",
    ".": "frame",
    ",": "run",
    "b": "hint",
    "t": "export",
    "m": "set",
    "n": "edit",
}
REPEATING = ("undo", "redo", "frame")  # These actions repeat while their key is held.
_HELP = {
    "[ ]": "undo, redo a piece",
    "- +": "slow motion: slower, faster",
    ".": "stop; then one frame on, with the keys that are held or were tapped",
    ",": "run on",
    "B": "show or hide where the bot would put the piece; that is only its opinion",
    "T": "export the line as a fumen, which is printed when you leave",
    "M N": "set speed and queue; edit the board or make a puzzle (in a practice mode)",
}


def practice_action(key: Key) -> str | None:
    """Return what a key does in practice, going by what it types, or else by its position."""
    return KEYS.get(key.text.lower()) or KEYS.get(key.name)


def practice_hints(*, can_edit: bool) -> list[Line]:
    """Return the short list of keys that stands beside the well."""
    hints = [("[", "undo"), ("]", "redo"), ("- +", "slow"), (".", "frame"), ("B", "hint"), ("T", "fumen")]
    if can_edit:
        hints += [("M", "set"), ("N", "board")]
    return hint_lines(hints)


def key_help() -> list[Line]:
    """Return the full list of keys for the help screen."""
    lines: list[Line] = [[("IN PRACTICE", STRONG)]]
    for keys, meaning in _HELP.items():
        lines.append([(f"{keys:<4}", PLAIN), (meaning, LABEL)])
    return lines
