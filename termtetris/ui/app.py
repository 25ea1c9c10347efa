"""The scenes, and the one loop that runs them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from time import monotonic
from typing import TYPE_CHECKING

from termtetris.catalog.themes import load_theme
from termtetris.storage.home import Home
from termtetris.storage.settings import LOUDEST
from termtetris.terminal.canvas import Canvas
from termtetris.terminal.events import Event, Key, Notice, Paste, Stroke
from termtetris.terminal.keys.keyboard import Keyboard
from termtetris.text import UserError
from termtetris.ui.keys.early_direction import Habit
from termtetris.ui.keys.keymap import Keymap
from termtetris.ui.widgets.look import Look

if TYPE_CHECKING:
    from termtetris.sound.speaker import Speaker
    from termtetris.terminal.session import Terminal
    from termtetris.ui.navigator import Navigator


class Scene:
    """One screen. It is given the time and never reads a clock, so a test can run it on a simulated one."""

    def __init__(self, app: App) -> None:
        self.app = app

    def key(self, key: Key, now: float) -> None:
        pass

    def paste(self, text: str) -> None:
        """Take pasted text. Only a text field has a use for it."""

    def buttons(self) -> frozenset[str]:
        """The keys that are game buttons just now. A modifier among them modifies nothing."""
        return frozenset()

    def interrupt(self) -> None:
        """The player is no longer looking: the focus has gone, or the program was suspended."""

    def tick(self, now: float) -> None:
        """Catch up with the time."""

    def wake_at(self) -> float | None:
        """When the picture next changes by itself. None sleeps until a key."""
        return None

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def resume(self) -> None:
        """The scene above this one has closed."""

    def close(self) -> None:
        """The scene is gone for good, however that came about."""


def is_press(key: Key) -> bool:
    return key.stroke in (Stroke.TAP, Stroke.DOWN) and not key.ctrl


class App:
    """A stack of scenes and what they share. The program ends when the stack is empty.

    A scene opens one of another package through `go`, which `make_navigator` makes: see `navigation.py`.
    """

    def __init__(
        self,
        home: Home,
        keyboard: Keyboard,
        make_navigator: Callable[[App], Navigator],
        colors: int = 256,
        unicode: bool = True,
        speaker: Speaker | None = None,
    ) -> None:
        self.home = home
        self.settings = home.settings
        self.records = home.records
        self.keyboard = keyboard
        self.go = make_navigator(self)
        self._colors = colors
        self._unicode = unicode
        self._speaker = speaker
        self.habit = Habit()
        self.scenes: list[Scene] = []
        self.exit_message = ""  # for standard output, once the terminal is given back
        self.exports: list[str] = []  # and codes to print after that
        self.notice = ""  # a line for the foot of the page, until the next key
        # These run under any scene, and each returns when it is next due.
        self.background_tasks: list[Callable[[float], float | None]] = []
        self._tasks_due: list[float | None] = []
        self._warnings_shown = 0
        self.apply_settings()

    def apply_settings(self) -> None:
        looks = self.settings.looks
        self.look = Look(load_theme(looks.theme), self._colors, self._unicode, reduced_motion=looks.reduced_motion)
        self.keymap = Keymap(self.settings.bindings(), self.keyboard.layout, unicode=self.look.unicode)
        if self._speaker:
            self._speaker.configure(self.settings.sound.output, self.settings.sound.volume / LOUDEST)

    @property
    def audible(self) -> bool:
        return self._speaker is not None and self._speaker.on

    def sound(self, cues: Iterable[str], now: float) -> None:
        if self._speaker:
            self._speaker.play(cues, now)

    def take_notice(self) -> str:
        """The notice, or else a warning that has not been shown yet."""
        if not self.notice and self._warnings_shown < len(self.home.warnings):
            self.notice = self.home.warnings[self._warnings_shown]
            self._warnings_shown += 1
        return self.notice

    def push(self, scene: Scene) -> None:
        self.scenes.append(scene)

    def pop(self) -> None:
        self.scenes.pop().close()
        if self.scenes:
            self.scenes[-1].resume()

    def replace(self, scene: Scene) -> None:
        self.scenes.pop().close()
        self.push(scene)

    def close(self) -> None:
        while self.scenes:
            self.scenes.pop().close()

    def advance(self, events: Iterable[Event], canvas: Canvas, now: float) -> None:
        """One turn of the loop: the time that has passed, then the keys, then the picture."""
        if self.scenes:
            if self.background_tasks or self._tasks_due:
                self._tasks_due = [task(now) for task in self.background_tasks]
            self.scenes[-1].tick(now)
        for event in events:
            if not self.scenes:
                return
            if isinstance(event, Key):
                self._key(event, now)
            elif isinstance(event, Paste):
                self.scenes[-1].paste(event.text)
            elif event is Notice.SUSPENDED or (event is Notice.FOCUS_LOST and self.settings.input.pause_unfocused):
                self.scenes[-1].interrupt()
        if self.scenes:
            self.scenes[-1].paint(canvas)
            self.keyboard.modifiers.buttons = self.scenes[-1].buttons()

    def _key(self, key: Key, now: float) -> None:
        if self.notice and is_press(key):
            self.notice = ""
        try:
            self.scenes[-1].key(key, now)
        except UserError as error:  # a file that a key led to is at fault; the scene stays as it was
            self.notice = self.home.shown(error)

    def wake_at(self) -> float | None:
        if not self._tasks_due:
            return self.scenes[-1].wake_at()
        return min((due for due in (self.scenes[-1].wake_at(), *self._tasks_due) if due is not None), default=None)

    def run(self, terminal: Terminal) -> None:
        """The scenes' clock stands still while one gives way to another.

        That is when the records are read and written, and a wait for another player's turn at the file
        would otherwise be frames that the new game has lost before it began.
        """
        events: list[Event] = []
        stood = 0.0
        try:
            while True:
                began, top = monotonic(), self.scenes[-1:]
                self.advance(events, terminal.canvas, began - stood)
                if not self.scenes:
                    return
                if self.scenes[-1:] != top:
                    stood += monotonic() - began
                terminal.draw()
                wake = self.wake_at()
                events = terminal.wait(None if wake is None else wake + stood)
        finally:
            self.close()
