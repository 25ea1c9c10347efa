"""What keys mean around a pause, and what is written across the well then."""

from __future__ import annotations

from termtetris.catalog.keymaps import COMMANDS
from termtetris.engine.game import Game
from termtetris.terminal.events import MODIFIER_KEYS, Key, Stroke
from termtetris.text import FPS
from termtetris.ui.keys.keymap import Keymap

RESUME_FRAMES = 60  # how long the count after a pause takes
_COUNT_FROM = 3
ASK_AFTER_FRAMES = 30 * FPS  # After this much play, leaving has to be confirmed.
ADVICE_FRAMES = 20 * FPS  # Advice about the terminal is shown for this long at the start of a game.
CARD_FRAMES = 10 * FPS  # So is the mode's goal, for this long.
_PREPARING_ACTIONS = ("left", "right", "wall_left", "wall_right", "cw", "ccw", "ccw2", "flip", "hold")


def action_of(key: Key, keymap: Keymap) -> str | None:
    """Return a key's action. A control code, such as Ctrl-X, is not the letter that it is named after."""
    if key.ctrl and key.stroke is Stroke.TAP and key.name not in MODIFIER_KEYS:
        return None
    return keymap.action(key)


def answer(key: Key, action: str | None, question: str) -> bool | None:
    """Return whether a key confirms the command in question, or None if the key is no answer."""
    if key.name == "enter" or key.letter == "y" or action == question:
        return True
    if key.name == "escape" or key.letter == "n" or action in COMMANDS:
        return False
    return None


def while_resuming(key: Key, action: str | None, game: Game) -> Key | None:
    """Return what a key stands for while the game counts down to resume.

    It can be held in readiness, but presses nothing. Between two pieces it can still prepare the next one.
    """
    if action in _PREPARING_ACTIONS and not game.seat.falling:
        return key
    if key.stroke is Stroke.DOWN:
        return key._replace(stroke=Stroke.HELD)
    return key if key.stroke in (Stroke.HELD, Stroke.UP) else None


def pause_caption(keymap: Keymap, question: str) -> tuple[str, ...]:
    """Return the lines across a paused well: the question that waits for an answer, or else the commands."""
    if question:
        return (f"{question.upper()}?", "", "Enter yes", "Esc   no ")
    lines = ["PAUSED", ""]
    for command in COMMANDS:
        word = "resume" if command == "pause" else command
        lines.append(f"{keymap.first(command)} {word:<7}")
    return tuple(lines)


def resume_caption(frames_gone: int) -> tuple[str, ...]:
    """Return the number that the count after a pause has reached."""
    numbers_gone = frames_gone * _COUNT_FROM // RESUME_FRAMES
    return (str(_COUNT_FROM - numbers_gone),)
