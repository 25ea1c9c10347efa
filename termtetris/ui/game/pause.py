"""What keys mean around a pause, and what is written across the well then."""

from __future__ import annotations

from termtetris.catalog.keymaps import COMMANDS
from termtetris.engine.game import Game
from termtetris.terminal.events import MODIFIER_KEYS, Key, Stroke
from termtetris.text import FPS
from termtetris.ui.keys.keymap import Keymap

RESUME_FRAMES = 60
ASK_AFTER_FRAMES = 30 * FPS  # of play, from when leaving has to be confirmed
ADVICE_FRAMES = 20 * FPS
_PREPARING = ("left", "right", "wall_left", "wall_right", "cw", "ccw", "ccw2", "flip", "hold")


def action_of(key: Key, keymap: Keymap) -> str | None:
    """A control code is not the letter that it is named after."""
    return None if key.ctrl and key.stroke is Stroke.TAP and key.name not in MODIFIER_KEYS else keymap.action(key)


def answer(key: Key, action: str | None, question: str) -> bool | None:
    """Whether a key confirms the command in question. None if it says nothing."""
    if key.name == "enter" or key.letter == "y" or action == question:
        return True
    return False if key.name == "escape" or key.letter == "n" or action in COMMANDS else None


def while_resuming(key: Key, action: str | None, game: Game) -> Key | None:
    """Return what a key stands for while the game counts down to resume.

    It can be held in readiness, but presses nothing. Between two pieces it can still prepare the next one.
    """
    if action in _PREPARING and not game.seat.falling:
        return key
    if key.stroke is Stroke.DOWN:
        return key._replace(stroke=Stroke.HELD)
    return key if key.stroke in (Stroke.HELD, Stroke.UP) else None


def pause_caption(keymap: Keymap, question: str) -> tuple[str, ...]:
    if question:
        return (f"{question.upper()}?", "", "Enter yes", "Esc   no ")
    words = zip(COMMANDS, ("resume", *COMMANDS[1:]), strict=True)
    return ("PAUSED", "", *(f"{keymap.first(action)} {word:<7}" for action, word in words))


def resume_caption(frames_gone: int) -> tuple[str, ...]:
    return (str(3 - frames_gone * 3 // RESUME_FRAMES),)
