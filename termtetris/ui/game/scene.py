"""A scene that runs a game at 60 frames a second. Its subclasses differ in where the input comes from."""

from __future__ import annotations

from termtetris.engine.game import Game
from termtetris.terminal.canvas import Canvas
from termtetris.text import FPS
from termtetris.ui.app import App, Scene
from termtetris.ui.views.layout import needed_size, plan, smallest_scale
from termtetris.ui.views.solo import Banners, GameView
from termtetris.ui.widgets.lines import wrap

FRAME_S = 1 / FPS
_CATCH_UP_FRAMES = 6
_LONG_STALL_FRAMES = FPS


class Stage(Scene):
    watched = False  # the game is only shown, so the keys are not its buttons

    def __init__(self, app: App, title: str) -> None:
        super().__init__(app)
        self.title = title
        self.banners = Banners()
        self.frame_s = FRAME_S
        self.deadline: float | None = None  # of the next frame; None while the clock is stopped
        self.too_small = False
        self._asleep = 0  # frames that it chose not to wake for
        self._view: GameView | None = None
        self._view_revision = 0  # of the keymap, since the view names a key

    def frame(self, now: float) -> None:
        """Run one frame."""
        raise NotImplementedError

    def fell_behind(self, frames: int) -> None:
        """The machine stalled for longer than can be caught up, and the game has lost this much time."""

    def still_frames(self, view: GameView) -> int:
        """How many of the next frames are sure to show nothing new, unless a key comes."""
        return 0

    def buttons(self) -> frozenset[str]:
        """While the game stands still only Ctrl and Alt count, so that Ctrl-C leaves and Shift types a `?`."""
        if self.watched:
            return frozenset()
        keymap = self.app.keymap
        return keymap.modifier_buttons - {"lshift", "rshift"} if self.deadline is None else keymap.buttons

    def start_clock(self, now: float) -> None:
        self.deadline, self._asleep = now + self.frame_s, 0

    def wake_at(self) -> float | None:
        """Waking costs far more than a frame does, so it sleeps through the frames that show nothing new."""
        if self.deadline is None:
            return None
        self._asleep = self.still_frames(self._view) if self._view else 0
        return self.deadline + self._asleep * self.frame_s

    def tick(self, now: float) -> None:
        """Frames follow absolute deadlines, so that a late one does not delay the rest."""
        if self.deadline is None or now < self.deadline:
            return
        late = int((now - self.deadline) * FPS) - round(self._asleep * self.frame_s * FPS)
        if late > _LONG_STALL_FRAMES:
            self.interrupt()
        elif late > _CATCH_UP_FRAMES:
            self.deadline += (late - _CATCH_UP_FRAMES) * FRAME_S
            self.fell_behind(late - _CATCH_UP_FRAMES)
        while self.deadline is not None and now >= self.deadline:
            self.deadline += self.frame_s
            self.frame(now)

    def view(self, canvas: Canvas, game: Game) -> GameView | None:
        """The view for this canvas. If none fits, it pauses and paints the size that it needs instead."""
        revision = self.app.keymap.revision
        if self._view and self._view.owns(canvas) and revision == self._view_revision:
            return self._view
        self._view_revision = revision
        look, rules = self.app.look, game.rules
        layout = plan(
            canvas.width,
            canvas.height,
            game,
            half_blocks=look.unicode,
            size=self.app.settings.looks.size,
        )
        self.too_small = layout is None
        if layout:
            self._view = GameView(canvas, look, layout, self.title, game.system.title, self.app.keymap.first("action"))
            return self._view
        self.ask_for_room(canvas, *needed_size(smallest_scale(half_blocks=look.unicode), rules.width, rules.height))
        return None

    def ask_for_room(self, canvas: Canvas, width: int, height: int) -> None:
        self.interrupt()
        opening = "The" if self.deadline else "Paused: the"
        text = f"{opening} window is too small. It needs {width} x {height} and has {canvas.width} x {canvas.height}."
        canvas.clear()
        for y, line in enumerate(wrap(text, canvas.width)):
            canvas.line(0, y, canvas.width, line)
