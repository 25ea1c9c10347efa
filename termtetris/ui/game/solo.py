"""Playing: countdown, game, pause, and the moment after the end."""

from __future__ import annotations

from enum import Enum, auto
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from termtetris.catalog.choices import Pick
from termtetris.catalog.keymaps import COMMANDS
from termtetris.engine.buttons import IDLE, Input
from termtetris.engine.events import Event
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.play.solo import Run
from termtetris.sound.cues import cues, marks
from termtetris.storage.input_log import InputLog
from termtetris.terminal.canvas import Canvas
from termtetris.terminal.events import Key, Stroke
from termtetris.terminal.keys.keyboard import SOURCES
from termtetris.text import FPS
from termtetris.ui.app import App, is_press
from termtetris.ui.game.pause import (
    ADVICE_FRAMES,
    ASK_AFTER_FRAMES,
    RESUME_FRAMES,
    action_of,
    answer,
    pause_caption,
    resume_caption,
    while_resuming,
)
from termtetris.ui.game.scene import Stage
from termtetris.ui.keys.controller import Controller
from termtetris.ui.rehearsal import Rehearsal
from termtetris.ui.views.panels import ending_caption, key_hints
from termtetris.ui.views.solo import GameView
from termtetris.ui.views.summary import summary
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL

if TYPE_CHECKING:
    from termtetris.bot.guide import Guide
    from termtetris.storage.replays import Replay

_ENDING_FRAMES = 90


class State(Enum):
    PLAYING = auto()
    PAUSED = auto()
    RESUMING = auto()
    ENDING = auto()


class Takeover(NamedTuple):
    """A replay's inputs, and how many of them are played before the player's own."""

    inputs: InputLog
    frames: int


class Play(Stage):
    countdown = 100

    def __init__(
        self, app: App, pick: Pick, now: float, takeover: Takeover | None = None, countdown: int | None = None
    ) -> None:
        super().__init__(app, pick.setup.title)
        self.pick, self._takeover = pick, takeover
        self.run = self._deal(self.countdown if countdown is None else countdown)
        self.best = app.records.best(app.settings.profile, pick.setup.mode, pick.board)
        self._best_figure = self.best.main_figure() if self.best else ""
        self.replay: Replay | None = None  # once it has been recorded
        self.number: int | None = None  # once it has been stored
        self.whereabouts = ""
        self.state = State.RESUMING if takeover else State.PLAYING
        self.controller = Controller(app.keyboard, app.settings.input, app.habit)
        self._ahead: Game | None = None  # the next frame, as it will be if no further key comes
        self._hands_ahead: Controller | None = None  # as that frame leaves them, if nothing happens on it
        self._moves = Rehearsal()
        self._key_time: float | None = None  # of a key that the picture has yet to show
        self._guide: Guide | None = None
        self._guide_cells: tuple[Point, ...] = ()
        self._count = 0  # frames since the state began
        self._question = ""  # a command that waits to be confirmed
        self._hints: list[Line] = []
        self._hinted: object = None  # what the hints were made for
        self._footers: dict[object, list[Line]] = {}
        self.start_clock(now)

    def _deal(self, countdown: int) -> Run:
        if self._takeover:
            run = Run(self.pick.setup)
            for frame_input in islice(self._takeover.inputs, self._takeover.frames):
                run.step(frame_input)
            return run
        return Run(self.pick.deal()._replace(countdown=countdown, profile=self.app.home.profile_for(self.pick)))

    def make_hints(self) -> list[Line]:
        return key_hints(self.app.keymap, self.run.game)

    def again(self, now: float) -> Play:
        return Play(self.app, self.pick, now, self._takeover, self.run.game.rules.restart_countdown)

    def record(self) -> None:
        """Save the game, once, unless it never got past the countdown."""
        run, app = self.run, self.app
        if self.replay is None and (run.game.frame >= 0 or run.game.over):
            from termtetris.storage.replays import Replay

            ranked = not (self._takeover or self.pick.practice)
            help_used = self.controller.help_used()
            result = run.result(self.pick, app.settings.profile, app.keyboard.source, ranked=ranked, **help_used)
            self.replay = Replay(run.setup, run.inputs, result)
            self.number = app.records.save(self.replay)
            app.home.log(self.number, result)
            self.whereabouts = app.records.whereabouts(self.number)
        app.exit_message = "; ".join(filter(None, (summary(self.title, run.game), self.whereabouts)))

    def key(self, key: Key, now: float) -> None:
        action, repeats = action_of(key, self.app.keymap), self.app.keyboard.repeats
        if action in COMMANDS and repeats.is_delay(key.gap) and (repeats.delay or action == self._question):
            return  # a held key's first repeat would answer its own question
        if self.state is State.ENDING:
            if self._count < FPS // 2 or not is_press(key):
                return
            if action in ("restart", "quit"):
                self._leave(action, now)
            elif key.name in ("enter", "escape"):
                self.show_results(now)
        elif self._question and is_press(key):
            self._answer(key, action, now)
        elif action in COMMANDS and is_press(key):
            self._command(action, now)
        elif self.state is State.PLAYING:
            self.controller.key(key, action, self.run.game, now)
            if key.stroke is not Stroke.UP or self._ahead:
                self._key_time = now
        elif self.state is State.RESUMING and (held := while_resuming(key, action, self.run.game)):
            self.controller.key(held, action, self.run.game, now)
        elif self.state is State.PAUSED and key.name == "enter" and is_press(key):
            self._command("pause", now)

    def _command(self, action: str, now: float) -> None:
        if action == "pause" and self.state is State.PAUSED:
            if not self.too_small:
                self._enter(State.RESUMING)
                self.start_clock(now)
        elif action == "pause":
            self.interrupt()
        elif action == "help":
            self.interrupt()
            self.show_help()
        elif self.run.game.frame > ASK_AFTER_FRAMES and not self.too_small:
            self.interrupt()
            self._question = action
        else:
            self._leave(action, now)

    def _answer(self, key: Key, action: str | None, now: float) -> None:
        if confirmed := answer(key, action, self._question):
            self._leave(self._question, now)
        elif confirmed is not None:
            self._question = ""

    def _leave(self, action: str, now: float) -> None:
        if action == "restart":
            self.record()  # first, so that the next game is measured against it
            self.app.replace(self.again(now))
        else:
            self.app.pop()

    def show_help(self) -> None:
        from termtetris.ui.game.help import Help

        self.app.push(Help(self.app, self.run.game, self.run.setup))

    def show_results(self, now: float) -> None:
        from termtetris.ui.results.solo import Results

        self.deadline = None
        self.app.replace(Results(self, now))

    def _enter(self, state: State) -> None:
        self.state, self._count, self._ahead = state, 0, None

    def interrupt(self) -> None:
        if self.state in (State.PLAYING, State.RESUMING):
            self.run.pauses += self.state is State.PLAYING
            self._enter(State.PAUSED)
            self.controller.release_all()
            self.deadline = None

    def fell_behind(self, frames: int) -> None:
        self.run.lost_frames += frames if self.state is State.PLAYING else 0

    def frame(self, now: float) -> None:
        self._count += 1
        if self.state is State.PLAYING:
            game = self.run.game
            self._ahead, before = None, marks(game) if self.app.audible else None
            if events := self.step(self.controller.take(game, now)):
                self.banners.note(events, game.frame)
            if before:
                self.app.sound(cues(before, events, game), now)
            self._think(game)
            if game.over:
                self.finish()
        elif self.state is State.RESUMING and self._count >= RESUME_FRAMES:
            self._enter(State.PLAYING)
        elif self.state is State.ENDING and self._count >= _ENDING_FRAMES:
            self.show_results(now)

    def step(self, frame_input: Input) -> tuple[Event, ...]:
        return self.run.step(frame_input)

    def finish(self) -> None:
        self.record()
        self._enter(State.ENDING)

    def _think(self, game: Game) -> None:
        """The guide is the bot's opinion, worked out a little on each frame."""
        falling, longest = game.seat.falling, game.rules.guide_for
        if not game.rules.guide.at(game.level) or (longest and falling and game.frame - falling.entered >= longest):
            self._guide_cells = ()
            return
        if self._guide is None:
            from termtetris.bot.guide import Guide

            self._guide = Guide()
        self._guide_cells = self._guide.think(game) or ()

    def still_frames(self, view: GameView) -> int:
        if self.state is not State.PLAYING:
            return 0
        if self._ahead is None:
            steady = self.controller.steady(self.run.game)
            if steady is IDLE:
                self._moves.rehearse(view.well, self.run.game)
            return view.still_frames(self.run.game, steady) if steady else 0
        # The next frame is on screen already.
        steady = self._hands_ahead.steady(self._ahead) if self._hands_ahead else None
        return 1 + view.still_frames(self._ahead, steady) if steady else 0

    def foresee(self, key: Key) -> bool:
        return is_press(key) and self._moves.show(self.app.keymap.action(key))

    def _look_ahead(self, now: float) -> None:
        game, self._hands_ahead = self.run.game, self.controller.copy()
        frame_input = self._hands_ahead.take(game, now)
        self._ahead = game.glimpse(frame_input)
        if self._ahead is None:
            self._ahead = game.copy()
            if self._ahead.step(frame_input):
                self._hands_ahead = None

    def paint(self, canvas: Canvas) -> None:
        self._moves.ready = False
        hinted = self.run.game.rules, self.app.keymap.revision  # a stage can take hold away
        if hinted != self._hinted:
            self._hinted = hinted
            self._hints = self.make_hints()
            self._footers.clear()
        if self._key_time is not None and self.state is State.PLAYING:
            # The picture does not wait for the deadline; the game does, so that keys close together share a frame.
            self._look_ahead(self._key_time)
        self._key_time = None
        game = self._ahead or self.run.game
        if view := self.view(canvas, game):
            view.paint(
                game,
                after=self._count if self.state is State.ENDING else 0,
                caption=() if self.state is State.PLAYING else self._caption(),
                hidden=self.state is State.PAUSED,
                message=self.banners.at(game.frame),
                guide=self._guide_cells if game.seat.held_at != game.frame else (),
                hints=self._hints,
                footer=self._footer(),
                lead=self.run.lead(self.best),
                best=self._best_figure,
            )

    def _caption(self) -> tuple[str, ...]:
        if self.state is State.RESUMING:
            return resume_caption(self._count)
        if self.state is State.ENDING:
            return (ending_caption(self.run.game),)
        return pause_caption(self.app.keymap, self._question)

    def _footer(self) -> list[Line]:
        keyboard = self.app.keyboard
        state = source, undecided, early = keyboard.source, keyboard.undecided, self.run.game.frame < ADVICE_FRAMES
        if state not in self._footers:
            texts = ["input: detecting" if undecided else f"input: {SOURCES[source]}"]
            if source == "repeat" and early and not undecided:
                walls = self.app.keymap.first("wall_left", "wall_right")
                texts += ["can't see held keys:", f"{walls} go to the wall"]
            if self._takeover or self.pick.board:
                texts.insert(0, "unranked" if self._takeover else "ranked apart")
            self._footers[state] = [[(text, LABEL)] for text in texts]
        return self._footers[state]

    def close(self) -> None:
        self.record()
