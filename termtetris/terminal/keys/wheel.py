"""Tells a mouse wheel from an arrow key, where a terminal sends the same bytes for both."""

from __future__ import annotations

from termtetris.terminal.events import Key, KeyForm, Stroke

_ROLLING_S = 0.5  # An arrow that comes this soon after one from the wheel is from the wheel too.
_FIRST_REPEAT_S = 1.2  # A key that is really down has repeated by then.


class Wheel:
    """Spots the arrows that a mouse wheel sends.

    Under the kitty protocol a wheel's arrow looks like a press, but no release follows. Two things give it away.
    A real key is not pressed again while it is down. And a real key repeats, unless another key is pressed after it.
    """

    def __init__(self) -> None:
        self.silenced = False  # The terminal has confirmed that its wheel sends no arrows.
        self.deadline: float | None = None  # by when the suspect has to repeat
        self._suspect = ""  # the name of an arrow that may have come from the wheel
        self._rolling_until: dict[str, float] = {}

    def is_rolling(self, key: Key, already_down: bool, now: float) -> bool:
        """Note a press or a repeat, and say whether it is known to come from a wheel."""
        self.deadline = None
        if key.form is not KeyForm.ARROW:
            return False
        if already_down or now < self._rolling_until.get(key.name, now):
            self._rolling_until[key.name] = now + _ROLLING_S
            return True
        if key.name in ("up", "down") and key.stroke is Stroke.TAP and not self.silenced:
            self._suspect = key.name
            self.deadline = now + _FIRST_REPEAT_S
        return False

    def note_release(self, name: str) -> None:
        self._rolling_until.pop(name, None)
        if name == self._suspect:
            self.deadline = None

    def overdue(self, now: float) -> list[str]:
        """Return the name of the arrow that has not repeated in time, as a list that is empty if there is none."""
        if self.deadline is None or now < self.deadline:
            return []
        self.deadline = None
        return [self._suspect]
