"""A visit to a kiosk: asking for a name, and letting an idle visitor go."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import ceil
from typing import Any

from termtetris.params import Invalid
from termtetris.storage.kiosk import KioskHome
from termtetris.storage.settings import PROFILE
from termtetris.terminal.canvas import Canvas
from termtetris.terminal.events import Event, Key
from termtetris.text import FPS, UserError, clock
from termtetris.ui.app import App, Scene, is_press
from termtetris.ui.pages.forms import Prompt
from termtetris.ui.widgets.look import SELECTED

_WARNING_S = 30


class Visit(App):
    """Only a press shows that someone is there: not a game that runs on, a resize, or a key with a book on it."""

    def __init__(self, *shared: Any, idle_s: int) -> None:
        super().__init__(*shared)
        self._idle_s, self._warning_s = idle_s, min(_WARNING_S, idle_s // 2)
        self._leave_at: float | None = None
        self._countdown = 0  # the seconds that the screen says are left

    def advance(self, events: Iterable[Event], canvas: Canvas, now: float) -> None:
        events = list(events)
        if self._leave_at is None or any(isinstance(event, Key) and is_press(event) for event in events):
            self._leave_at = now + self._idle_s
        left = ceil(self._leave_at - now)
        countdown = left if left <= self._warning_s else 0
        if self._countdown and not countdown:
            canvas.clear()  # a game paints only what it has changed
        self._countdown = countdown
        super().advance(events, canvas, now)
        if self.scenes and left <= 0:
            self.close()
            reason = f"No key was pressed for {clock(self._idle_s * FPS, 0)}, so the visit is over."
            self.exit_message = "\n".join(filter(None, (self.exit_message, reason)))
        elif countdown:
            canvas.line(0, 0, canvas.width, [(f"Press a key to stay: {countdown} s".center(canvas.width), SELECTED)])

    def wake_at(self) -> float | None:
        wake = super().wake_at()
        if self._leave_at is None:
            return wake
        own = self._leave_at - (self._countdown - 1 if self._countdown else self._warning_s)
        return own if wake is None else min(wake, own)


class Welcome(Prompt):
    """It gives way to `first` once the visitor has a name."""

    def __init__(self, app: App, home: KioskHome, first: Callable[[App, float], Scene]) -> None:
        doc = (
            f"Your name, of up to {PROFILE.longest} characters. It goes in the rankings, and brings back your "
            "bests and settings next time. There is no password, so pick one that is yours."
        )
        super().__init__(app, "Welcome to termtetris", doc, "", home.settings.become)
        self._first = first

    def keys(self) -> list[tuple[str, str]]:
        return [("Enter", "play"), ("Esc", "leave")]

    def key(self, key: Key, now: float) -> None:
        if key.name != "enter" or not is_press(key):
            super().key(key, now)
            return
        try:
            name = PROFILE.parse(self._text)
            self._accept(next((known for known in self.app.records.profiles() if known.lower() == name.lower()), name))
        except Invalid:
            raise UserError(f"Type a name of 1 to {PROFILE.longest} characters.") from None
        self.app.apply_settings()
        self.app.replace(self._first(self.app, now))
