"""Watching the bot play."""

from __future__ import annotations

from typing import TYPE_CHECKING

from termtetris.bot.player import Bot
from termtetris.bot.skills import SKILLS
from termtetris.catalog.choices import Pick
from termtetris.catalog.setup import make_game
from termtetris.sound.cues import cues, marks
from termtetris.terminal.canvas import PLAIN, Canvas
from termtetris.terminal.events import Key
from termtetris.text import FPS
from termtetris.ui.app import App, is_press
from termtetris.ui.game.scene import Stage
from termtetris.ui.pages.forms import cycled
from termtetris.ui.views.panels import ending_caption, hint_lines
from termtetris.ui.views.solo import Banners
from termtetris.ui.views.summary import summary

if TYPE_CHECKING:
    from termtetris.bot.outside.player import OutsideBot

_COUNTDOWN_FRAMES = 60
_LINGER_FRAMES = 4 * FPS


class Demo(Stage):
    """One game after another, until the player leaves. Nothing is recorded."""

    watched = True

    def __init__(self, app: App, pick: Pick, skill: str, now: float, outside: OutsideBot | None = None) -> None:
        super().__init__(app, pick.setup.title)
        self._pick, self._skill, self._outside = pick, skill, outside
        self._paused = False
        self._keys = [("Space", "pause"), *[("Tab", "skill")] * (not outside), ("R", "again"), ("Q", "quit")]
        self._hints = hint_lines(self._keys)
        self._deal()
        self.start_clock(now)

    @property
    def _player(self) -> str:
        return (self._outside.name or "outside bot") if self._outside else self._skill

    def _deal(self) -> None:
        setup = self._pick.deal()._replace(countdown=_COUNTDOWN_FRAMES)
        self.game, self._bot = make_game(setup), self._outside or Bot(self._skill, setup.seed)
        self.banners, self._after = Banners(), 0

    def key(self, key: Key, now: float) -> None:
        action = self.app.keymap.action(key)
        if not is_press(key):
            return
        if action == "quit" or key.name == "escape":
            self.app.pop()
        elif key.name == "space" or action == "pause":
            self._paused = not self._paused
            self.start_clock(now)
        elif (key.name == "tab" and not self._outside) or action == "restart":
            self._skill = cycled(list(SKILLS), self._skill, int(key.name == "tab"))
            self._deal()

    def interrupt(self) -> None:
        """A demo plays on when nobody is looking. After a stall it goes on from where it was."""
        self.deadline = None

    def tick(self, now: float) -> None:
        super().tick(now)
        if self.deadline is None:
            self.start_clock(now)

    def wake_at(self) -> float | None:
        return None if self._paused or self.too_small else super().wake_at() or 0.0

    def frame(self, now: float) -> None:
        if self._paused or self.too_small:
            return
        buttons = self._bot.take(self.game)
        if self._outside and self._outside.waiting:
            return
        if not self.game.over:
            before = marks(self.game)
            events = self.game.step(buttons)
            self.banners.note(events, self.game.frame)
            self.app.sound(cues(before, events, self.game), now)
        elif (after := self._after + 1) < _LINGER_FRAMES:
            self._after = after
        else:
            self._deal()

    def paint(self, canvas: Canvas) -> None:
        game = self.game
        if view := self.view(canvas, game):
            footer = [[("DEMO ", self.app.look.accent), (self._player + ", paused" * self._paused, PLAIN)]]
            caption = (ending_caption(game),) if game.over else ()
            message = self.banners.at(game.frame)
            view.paint(game, after=self._after, caption=caption, message=message, hints=self._hints, footer=footer)

    def close(self) -> None:
        if self._outside:
            self._outside.close()  # while signals are still caught, so that none can cut this short
        self.app.exit_message = f"Demo, {self._player}: {summary(self.title, self.game)}"
