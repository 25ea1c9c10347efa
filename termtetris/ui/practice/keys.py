"""The keys of practice. No preset uses them, and a player's own binding comes first."""

from __future__ import annotations

from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.ui.views.panels import hint_lines
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, STRONG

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
REPEATING = ("undo", "redo", "frame")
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
    return KEYS.get(key.text.lower()) or KEYS.get(key.name)


def practice_hints(*, free: bool) -> list[Line]:
    entries = [("[", "undo"), ("]", "redo"), ("- +", "slow"), (".", "frame"), ("B", "hint"), ("T", "fumen")]
    return hint_lines(entries + [("M", "set"), ("N", "board")] * free)


def key_help() -> list[Line]:
    return [[("IN PRACTICE", STRONG)], *([(f"{keys:<4}", PLAIN), (does, LABEL)] for keys, does in _HELP.items())]
