"""Key state from the best source there is: the terminal's own reports, the X server, or auto-repeat."""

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
_MAX_DENIALS = 4
_STRAGGLER_S = 0.04  # a repeat can still be on its way when X reports the release


def x11_obstacle() -> str:
    """Why the X server cannot be the one that this terminal's keyboard is attached to; empty if it can."""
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
        self.wanted = wanted
        self.offered = ""  # the protocol that the terminal says it speaks
        self.repeats = RepeatDetector()
        self.x11: X11Keys | None = None
        self.layout = KeyboardLayout()
        self.modifiers = Modifiers()
        self.wheel = Wheel()
        self._reports_releases = False
        self._denials = _MAX_DENIALS
        self._taps = 0
        self._down: dict[str, float] = {}  # since when
        self._presses: dict[str, Key] = {}  # how each of those keys was reported when it went down
        self._released: dict[str, float] = {}

    @property
    def source(self) -> str:
        if self._reports_releases:
            return self.offered or "kitty"
        return "x11" if self._polls() and self._denials < _MAX_DENIALS else "repeat"

    @property
    def undecided(self) -> bool:
        """A better source than auto-repeat is on offer, and no key has yet put it to the test."""
        return self.source == "repeat" and bool(self.offered or self.x11) and self._taps < 2

    def allows(self, source: str) -> bool:
        return self.wanted in ("auto", source)

    def wants_win32(self) -> bool:
        return self.allows("win32") and self.offered != "kitty"

    def offer(self, protocol: str) -> None:
        self.offered = protocol
        self._reports_releases |= self.wanted == protocol

    def connect_x11(self) -> None:
        if self.wanted == "x11" or (self.allows("x11") and not x11_obstacle()):
            with suppress(OSError, ImportError):
                from termtetris.terminal.keys.x11 import X11Keys

                self.x11 = X11Keys()
                self.repeats.delay, self.repeats.interval = self.x11.repeat_rate() or (None, None)

    def control_letter(self, key: Key) -> str:
        """The letter of a control key such as Ctrl-C, or else nothing. Ask before `hear` is given the key.

        A Ctrl that is a game button makes no control keys, except that Ctrl-C works while C is no button.
        """
        if not key.ctrl or key.stroke is Stroke.UP or key.name in MODIFIER_KEYS:
            return ""
        if not self.modifiers.ctrl_is_button(key):
            return key.letter
        fresh = key.stroke is Stroke.TAP and key.name not in self._down
        return "c" if key.letter == "c" and fresh and key.name not in self.modifiers.buttons else ""

    def hear(self, key: Key, now: float) -> list[Key]:
        """The strokes that a parsed key stands for. A key that can have no release is always a tap."""
        key = self.modifiers.hear(key)
        if key.stroke is Stroke.UP:
            return self._release(key)
        if key.printed:
            self.layout.learn(key.name, key.printed)
        if key.stroke is Stroke.REPEAT and key.name not in self._down:
            latest = list(self._presses.values())[-1:]  # only the last key to be pressed repeats
            key = (press_of(key, latest) or key).struck(Stroke.REPEAT)
        if not self._will_be_released(key):
            return self._hear_untrusted(key, now)
        if self.wheel.is_rolling(key, key.name in self._down, now):
            return self._let_go([key.name]) + self._hear_untrusted(key._replace(form=KeyForm.TYPED), now)
        if not self._reports_releases:
            return self._hear_untrusted(key, now)
        again = key.name in self._down or key.stroke is Stroke.REPEAT
        self._note_down(key, now)
        return _still_down(key) if again else [key.struck(Stroke.DOWN)]

    def _will_be_released(self, key: Key) -> bool:
        """Whether we are waiting for the terminal to report this key's release."""
        if key.form is KeyForm.TYPED or self._polls():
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
        """The strokes for a key whose release the terminal cannot be trusted to report."""
        if self.x11 and self._polls() and (strokes := self._ask_x11(key, now)) is not None:
            return strokes
        if self._will_be_released(key):
            self._note_down(key, now)
        self._taps += 1
        repeat, gap = self.repeats.hear(key.name, now)
        return [key.struck(Stroke.REPEAT if repeat else key.stroke, gap)]

    def _release(self, key: Key) -> list[Key]:
        press = self._presses.get(key.name) or press_of(key, list(self._presses.values()))
        self.wheel.note_release(key.name)
        if key.form is KeyForm.TYPED:  # it came inside a paste
            return self._let_go([key.name])
        strokes = self._let_go([press.name]) if press else [key]
        if self._reports_releases:
            return strokes
        self._reports_releases = True
        # X is no longer asked from now on, so the keys that only X could release go up.
        strokes += self._let_go([name for name, held in self._presses.items() if not self._will_be_released(held)])
        return strokes + [held.struck(Stroke.HELD) for held in self._presses.values()]

    def _polls(self) -> bool:
        return self.x11 is not None and self.x11.alive and not self._reports_releases

    def _ask_x11(self, key: Key, now: float) -> list[Key] | None:
        """The strokes for a byte whose key X knows to be down, or None if it is left to auto-repeat."""
        assert self.x11
        if len(key.name) == len(key.text) == 1 and key.text.lower() != key.name:
            self.x11.note_character(key.name, key.text.lower())
        since = self._down.get(key.name)
        repeating = since is not None and now - since > (self.repeats.delay or 0.15) - _STRAGGLER_S
        if self.x11.down([key.name]):
            self._denials = 0
            if repeating:
                return _still_down(key)
            self._note_down(key, now)
            return [key.struck(Stroke.DOWN)]
        if repeating or now - self._released.get(key.name, -1.0) < _STRAGGLER_S:
            return []
        self._denials += self.x11.knows(key.name)
        return None

    def deadline(self, now: float) -> float | None:
        """When `poll` should next be called."""
        if self._down and self.x11 and not self._reports_releases:
            return now + _POLL_S
        return self.wheel.deadline

    def poll(self, now: float) -> list[Key]:
        """The releases that no bytes announce: those that X sees, and that of a wheel's arrow."""
        if self._reports_releases or not (self._down and self.x11):
            return self._let_go(self.wheel.overdue(now))
        still = self.x11.down(list(self._down))
        gone = [name for name in self._down if name not in still]
        for name in gone:
            if now - self._down[name] > (self.repeats.delay or 0.15):
                self._released[name] = now
        return self._let_go(gone)

    def release_all(self) -> list[Key]:
        """For when releases will go to another window."""
        self.modifiers.release_all()
        return self._let_go(list(self._down))


def _still_down(key: Key) -> list[Key]:
    return [key.struck(Stroke.HELD), key.struck(Stroke.REPEAT)]
