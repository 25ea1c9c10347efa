"""Works out which keys are down, from the best source there is: the terminal, the X server or auto-repeat."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from termtetris.terminal.events import MODIFIER_KEYS, Key, KeyForm, Stroke
from termtetris.terminal.keys.layout import KeyboardLayout
from termtetris.terminal.keys.modifiers import Modifiers
from termtetris.terminal.keys.pairing import press_of
from termtetris.terminal.keys.repeat import RepeatDetector
from termtetris.terminal.keys.wheel import Wheel

if TYPE_CHECKING:
    from termtetris.terminal.keys.x11 import X11Keys

SOURCES = {
    "kitty": "kitty keyboard",
    "win32": "win32 input",
    "x11": "X11 key state",
    "repeat": "key repeat",
}

_POLL_S = 1 / 60
_MAX_DENIALS = 4  # After X has denied this many keys in a row, it no longer counts as the source.
_STRAGGLER_S = 0.04  # A repeat can still be on its way for this long after X has reported the release.
_ASSUMED_DELAY_S = 0.15  # This stands in for the keyboard's repeat delay until that is known.
_TAPS_TO_DECIDE = 2  # After this many taps with no release, no better source is expected.


def x11_obstacle() -> str:
    """Say why an X server cannot be asked about this terminal's keyboard. Return "" if it can."""
    if os.environ.get("SSH_CONNECTION"):
        return "this is an SSH login"
    in_x_window = bool(os.environ.get("WINDOWID"))
    if os.environ.get("WAYLAND_DISPLAY") and not in_x_window:
        return "this is a Wayland window"
    display = os.environ.get("DISPLAY", "")
    # XQuartz gives every program a socket's path as DISPLAY, and starts up when one connects to it.
    if display.startswith((":", "unix:")) or (display.startswith("/") and in_x_window):
        return ""
    return "there is no local DISPLAY"


class Keyboard:
    """Turns parsed keys into strokes. It starts on auto-repeat, and trusts a source once that shows a release."""

    def __init__(self, wanted: str = "auto") -> None:
        self.wanted = wanted  # the source that the player chose, or "auto"
        self.offered = ""  # the protocol that the terminal says it speaks
        self.repeats = RepeatDetector()
        self.x11: X11Keys | None = None
        self.layout = KeyboardLayout()
        self.modifiers = Modifiers()
        self.wheel = Wheel()
        self._reports_releases = False
        # This counts the keys in a row that reached us while X said they were up. X starts out distrusted.
        self._denials = _MAX_DENIALS
        self._taps = 0
        self._down: dict[str, float] = {}  # the keys that are down, with the time when each was last pressed
        self._presses: dict[str, Key] = {}  # how each of those keys was reported when it went down
        self._released_at: dict[str, float] = {}  # when X saw each key go up, if it may have been repeating

    @property
    def source(self) -> str:
        """The source that is in use now, as a key of `SOURCES`."""
        if self._reports_releases:
            return self.offered or "kitty"
        if self._uses_x11() and self._denials < _MAX_DENIALS:
            return "x11"
        return "repeat"

    @property
    def undecided(self) -> bool:
        """Whether a better source than auto-repeat is on offer, and no key has yet put it to the test."""
        return self.source == "repeat" and bool(self.offered or self.x11) and self._taps < _TAPS_TO_DECIDE

    def allows(self, source: str) -> bool:
        """Say whether the player's choice permits a source."""
        return self.wanted in ("auto", source)

    def wants_win32(self) -> bool:
        return self.allows("win32") and self.offered != "kitty"

    def offer(self, protocol: str) -> None:
        """Note that the terminal speaks a protocol. If the player chose that one, it is trusted without a test."""
        self.offered = protocol
        if self.wanted == protocol:
            self._reports_releases = True

    def connect_x11(self) -> None:
        """Connect to the X server if it may help. If that fails, the other sources remain."""
        if self.wanted == "x11" or (self.allows("x11") and not x11_obstacle()):
            with suppress(OSError, ImportError):
                from termtetris.terminal.keys.x11 import X11Keys

                self.x11 = X11Keys()
                self.repeats.delay, self.repeats.interval = self.x11.repeat_rate() or (None, None)

    def control_letter(self, key: Key) -> str:
        """Return the letter of a control key such as Ctrl-C, or else "". Call this before `hear` is given the key.

        A Ctrl that is a game button makes no control keys, except that Ctrl-C works while C is no button.
        """
        if not key.ctrl or key.stroke is Stroke.UP or key.name in MODIFIER_KEYS:
            return ""
        if not self.modifiers.ctrl_is_button(key):
            return key.letter
        is_new_press = key.stroke is Stroke.TAP and key.name not in self._down
        return "c" if key.letter == "c" and is_new_press and key.name not in self.modifiers.buttons else ""

    def hear(self, key: Key, now: float) -> list[Key]:
        """Return the strokes that a parsed key stands for. A key that can have no release is always a tap."""
        key = self.modifiers.hear(key)
        if key.stroke is Stroke.UP:
            return self._release(key)
        if key.printed:
            self.layout.learn(key.name, key.printed)
        if key.stroke is Stroke.REPEAT and key.name not in self._down:
            latest = list(self._presses.values())[-1:]  # Only the last key to be pressed repeats.
            key = (press_of(key, latest) or key).struck(Stroke.REPEAT)
        if not self._will_be_released(key):
            return self._hear_untrusted(key, now)
        if self.wheel.is_rolling(key, key.name in self._down, now):
            return self._let_go([key.name]) + self._hear_untrusted(key._replace(form=KeyForm.TYPED), now)
        if not self._reports_releases:
            return self._hear_untrusted(key, now)
        was_down = key.name in self._down or key.stroke is Stroke.REPEAT
        self._note_down(key, now)
        return _still_down(key) if was_down else [key.struck(Stroke.DOWN)]

    def _will_be_released(self, key: Key) -> bool:
        """Say whether we are waiting for the terminal to report this key's release."""
        if key.form is KeyForm.TYPED or self._uses_x11():
            return False
        if self.offered == "win32":
            return key.form is KeyForm.WIN32
        return self._reports_releases or bool(self.offered)

    def _note_down(self, key: Key, now: float) -> None:
        self._down[key.name] = now
        self._presses.setdefault(key.name, key)

    def _let_go(self, names: list[str]) -> list[Key]:
        """Release those of the keys that are down. Each goes up as it went down, so that it has the same action."""
        releases = []
        for name in names:
            if name in self._down:
                del self._down[name]
                releases.append(self._presses.pop(name).struck(Stroke.UP))
        return releases

    def _hear_untrusted(self, key: Key, now: float) -> list[Key]:
        """Return the strokes for a key whose release the terminal cannot be trusted to report."""
        if self.x11 and self._uses_x11():
            strokes = self._ask_x11(key, now)
            if strokes is not None:
                return strokes
        if self._will_be_released(key):
            self._note_down(key, now)
        self._taps += 1
        is_repeat, gap = self.repeats.hear(key.name, now)
        return [key.struck(Stroke.REPEAT if is_repeat else key.stroke, gap)]

    def _release(self, key: Key) -> list[Key]:
        """Return the strokes for a release. The first one proves that the terminal reports releases."""
        press = self._presses.get(key.name) or press_of(key, list(self._presses.values()))
        self.wheel.note_release(key.name)
        if key.form is KeyForm.TYPED:  # It came inside a paste, so it proves nothing.
            return self._let_go([key.name])
        strokes = self._let_go([press.name]) if press else [key]
        if self._reports_releases:
            return strokes
        self._reports_releases = True
        # X is no longer asked from now on, so the keys that only X could release go up.
        strokes += self._let_go([name for name, held in self._presses.items() if not self._will_be_released(held)])
        return strokes + [held.struck(Stroke.HELD) for held in self._presses.values()]

    def _uses_x11(self) -> bool:
        return self.x11 is not None and self.x11.alive and not self._reports_releases

    def _ask_x11(self, key: Key, now: float) -> list[Key] | None:
        """Ask X about a key that has reached us. Return its strokes, or None to leave it to auto-repeat."""
        assert self.x11
        if len(key.name) == len(key.text) == 1 and key.text.lower() != key.name:
            self.x11.note_character(key.name, key.text.lower())
        pressed_at = self._down.get(key.name)
        delay = self.repeats.delay or _ASSUMED_DELAY_S
        repeating = pressed_at is not None and now - pressed_at > delay - _STRAGGLER_S
        if self.x11.down([key.name]):
            self._denials = 0
            if repeating:
                return _still_down(key)
            self._note_down(key, now)
            return [key.struck(Stroke.DOWN)]
        just_released = now - self._released_at.get(key.name, -1.0) < _STRAGGLER_S
        if repeating or just_released:  # This is a repeat that was overtaken by the release.
            return []
        if self.x11.knows(key.name):
            self._denials += 1
        return None

    def deadline(self, now: float) -> float | None:
        """Return when `poll` should next be called, or None if there is no need."""
        if self._down and self.x11 and not self._reports_releases:
            return now + _POLL_S
        return self.wheel.deadline

    def poll(self, now: float) -> list[Key]:
        """Return the releases that the terminal does not send: those that X sees, and that of a wheel's arrow."""
        if self._reports_releases or not (self._down and self.x11):
            return self._let_go(self.wheel.overdue(now))
        still_down = self.x11.down(list(self._down))
        released = [name for name in self._down if name not in still_down]
        for name in released:
            if now - self._down[name] > (self.repeats.delay or _ASSUMED_DELAY_S):
                self._released_at[name] = now
        return self._let_go(released)

    def release_all(self) -> list[Key]:
        """Release every key. This is needed when the real releases will go to another window."""
        self.modifiers.release_all()
        return self._let_go(list(self._down))


def _still_down(key: Key) -> list[Key]:
    """Return the strokes for the auto-repeat of a key that is known to be down."""
    return [key.struck(Stroke.HELD), key.struck(Stroke.REPEAT)]
