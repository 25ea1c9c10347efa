"""Practice: unranked play with undo, slow motion, frame advance and a hint."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from termtetris.catalog.choices import Pick
from termtetris.catalog.keymaps import COMMANDS
from termtetris.catalog.setup import Setup, make_game
from termtetris.catalog.starts import lap_done, patched
from termtetris.engine.buttons import IDLE, Input
from termtetris.engine.events import Event
from termtetris.engine.game import Game
from termtetris.params import Table
from termtetris.play.hint import Adviser, Hint
from termtetris.play.solo import Run
from termtetris.play.undo import UndoHistory
from termtetris.rules.finesse.faults import FinesseJudge
from termtetris.terminal.canvas import PLAIN, Canvas
from termtetris.terminal.events import Key
from termtetris.text import UserError, clock
from termtetris.ui.app import App, is_press
from termtetris.ui.game.help import Help
from termtetris.ui.game.scene import FRAME_S
from termtetris.ui.game.solo import Play, State
from termtetris.ui.pages.page import is_typing
from termtetris.ui.practice.keys import REPEATING, practice_action, practice_hints
from termtetris.ui.practice.setup import PracticeSetup, carried_on
from termtetris.ui.results.solo import Results
from termtetris.ui.views.solo import Banners
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL

_SLOWDOWNS = (1, 2, 4, 8)
_NOTICE_WIDTH, _NOTICE_LINES = 22, 4


class PracticeOptions(NamedTuple):
    loop: bool = False
    adviser: Adviser | None = None  # in place of our own bot


def _lap(game: Game) -> str:
    """How a lap of a loop went."""
    if game.splits:
        return f"{clock(game.clock, 2)} {game.splits[-1].verdict}".strip()
    if roll := game.counters.get("roll"):
        return "survived" if roll == 2 else "over"
    return clock(game.clock, 2) if game.outcome in (None, "cleared") else "over"


class PracticeResults(Results):
    def _compare(self) -> Line:
        return [("Not ranked: it was practice.", LABEL)] if self._entry else super()._compare()


class Practice(Play):
    def __init__(
        self, app: App, pick: Pick, now: float, drill: PracticeOptions | None = None, countdown: int | None = None
    ) -> None:
        self._drill, self._free = drill or PracticeOptions(), pick.practice
        self._last_lap = ""
        self._slowdown = 0
        self._stepping = False  # the game moves only by frame advance
        self._now = now
        super().__init__(app, pick._replace(practice=True), now, countdown=countdown)
        self.best, self._best_figure = None, ""
        self.history = UndoHistory(self.run.setup, self.run.game, pick.setup)
        self._first = self.run.game.copy()
        self._hint = Hint(self._drill.adviser)

    def _deal(self, countdown: int) -> Run:
        """The rules learn of best sections and nothing else, so that no exam is held."""
        profile = {"records": self.app.home.profile_for(self.pick)["records"]}
        return Run(self.pick.deal()._replace(countdown=max(countdown, 1), profile=profile))

    def make_hints(self) -> list[Line]:
        return [*super().make_hints(), *practice_hints(free=self._free)]

    def again(self, now: float) -> Play:
        pick = self.pick._replace(setup=self.history.mark.restart, practice=self._free)
        fresh = Practice(self.app, pick, now, self._drill, self.run.game.rules.restart_countdown)
        fresh._slowdown, fresh._hint.on, fresh._last_lap = self._slowdown, self._hint.on, self._last_lap
        fresh.start_clock(now)
        return fresh

    # Time.

    def start_clock(self, now: float) -> None:
        self._set_pace()
        super().start_clock(now)

    def _enter(self, state: State) -> None:
        super()._enter(state)
        self._set_pace()

    def _set_pace(self) -> None:
        self.frame_s = FRAME_S * (_SLOWDOWNS[self._slowdown] if self.state is State.PLAYING else 1)

    def _run_on(self, now: float) -> None:
        self._stepping = False
        self.start_clock(now)

    def _stand(self) -> None:
        self._enter(State.PLAYING)
        self.deadline, self._question = None, ""

    def interrupt(self) -> None:
        """A game that stands still needs no pause."""
        if self.deadline is None and self.state is State.PLAYING:
            self.controller.release_all()
        else:
            super().interrupt()

    def tick(self, now: float) -> None:
        self._now = now
        super().tick(now)
        if self.state is State.PLAYING and self._hint.is_awaited(self.run.game):
            self._think(self.run.game)

    def wake_at(self) -> float | None:
        wake = super().wake_at()
        if self.state is State.PLAYING and self._hint.is_awaited(self.run.game):
            return min(wake or self._now + FRAME_S, self._now + FRAME_S)
        return wake

    def step(self, frame_input: Input) -> tuple[Event, ...]:
        events = super().step(frame_input)
        self.history.note(frame_input, events, self.run.game)
        return events

    def frame(self, now: float) -> None:
        super().frame(now)
        game = self.run.game
        if self._drill.loop and self.state is State.PLAYING and lap_done(self._first, game):
            self._next_lap(now)

    def finish(self) -> None:
        """It is not recorded yet, since the end can be undone."""
        self._enter(State.ENDING)
        self.start_clock(self._now)

    def _next_lap(self, now: float) -> None:
        game, self.deadline = self.run.game, None
        self._last_lap = _lap(game)
        self._leave("restart", now)

    def show_results(self, now: float) -> None:
        """When the ending has been seen out, it waits: the player may want to undo."""
        if self._drill.loop:
            self._next_lap(now)
        self.deadline = None

    def _think(self, game: Game) -> None:
        super()._think(game)
        try:
            self._hint.think(game)
        except UserError as error:
            self.app.notice = str(error)
            self.app.home.warn(error)  # in full on leaving; the panel has room only for its start
        self._guide_cells = self._hint.cells or self._guide_cells

    # Keys.

    def key(self, key: Key, now: float) -> None:
        bound = self.app.keymap.action(key)
        if bound is None and (action := practice_action(key)) and not self.too_small:
            if is_typing(key) if action in REPEATING else is_press(key):
                self._act(action, now)
        elif self.state is State.ENDING and self.deadline is None and key.name in ("enter", "escape"):
            if is_press(key):
                self.record()
                self.app.replace(PracticeResults(self, now))
        else:
            standing = self.deadline is None and self.state is State.PLAYING
            if standing and bound in ("pause", "restart", "quit") and is_press(key):
                self._run_on(now)  # a pause or a question then shows as it does in any game
            elif standing and not self._stepping and bound not in (None, *COMMANDS) and is_press(key):
                self._run_on(now)
            super().key(key, now)

    def _act(self, action: str, now: float) -> None:
        playing = self.state is State.PLAYING
        if action == "undo":
            self._restore(self.history.undo(self.run.game))
        elif action == "redo" and (game := self.history.redo()):
            self._restore(game)
        elif action in ("slower", "faster"):
            self._slowdown = min(max(self._slowdown + (1 if action == "slower" else -1), 0), len(_SLOWDOWNS) - 1)
            self._set_pace()
        elif action == "frame" and self.state is not State.ENDING:
            stood, self._stepping = playing and self.deadline is None, True
            self._stand()
            if stood:
                self.frame(now)
        elif action == "run" and playing:
            self._run_on(now)
        elif action == "hint":
            self._hint.on = not self._hint.on
            self._think(self.run.game)
        elif action == "export":
            self._export()
        elif action in ("set", "edit") and self._free:
            self._open(action)

    def _restore(self, game: Game) -> None:
        self.run = Run(self.history.mark.setup)
        self.run.game, self.run.judge, self.banners = game, FinesseJudge(game), Banners()
        self.controller.release_all()
        self._stand()
        self._think(game)
        if game.over:
            self.finish()

    def show_help(self) -> None:
        self.app.push(Help(self.app, self.run.game, self.run.setup, practising=True))

    # Changes to the board, the queue and the rules.

    def _open(self, action: str) -> None:
        self.controller.release_all()
        if self.state is not State.ENDING:
            self._stand()
        if action == "set":
            self.app.push(PracticeSetup(self.app, lambda: self.history.mark[:2], self._change, self._choose))
        else:
            from termtetris.ui.editor.board import Editor

            self.app.push(Editor(self.app, self._at_rest(), self._edited, self.run.setup.rotation))

    def _at_rest(self) -> Game:
        """The game that a change goes on from: this one, or as the last piece entered if its board is of no use."""
        game = self.run.game
        return self.history.mark.game if game.over or game.seat.is_clearing else game

    def _change(self, patch: Table) -> None:
        self._alter(lambda setup: patched(setup, patch))

    def _choose(self, pieces: str) -> None:
        self._alter(lambda setup: setup._replace(pieces=pieces.strip()))

    def _edited(self, rows: tuple[str, ...], _now: float) -> None:
        self._alter(lambda setup: setup._replace(field=rows))

    def _alter(self, change: Callable[[Setup], Setup]) -> None:
        """The change is made to the game as it stands, and to what a restart begins with."""
        mark = self.history.mark
        setup = change(carried_on(mark.setup, self._at_rest()))
        game = make_game(setup)
        self.history.begin(setup, game, change(mark.restart))
        self.history.note(IDLE, game.step(), game)  # so that the piece is there to be seen
        self._restore(game)

    # What is kept of it.

    def _export(self) -> None:
        from termtetris.storage.fumen.codec import replay_code
        from termtetris.ui.editor.fumen_export import show_code

        self.interrupt()
        show_code(self.app, replay_code(self.run.setup, self.history.inputs()))

    def record(self) -> None:
        """The line is played once more from its setup, so that the replay and the tallies leave out what was undone."""
        if self.replay is None:
            self.run = Run(self.run.setup)
            for frame_input in self.history.inputs():
                self.run.step(frame_input)
        super().record()

    # The picture.

    def paint(self, canvas: Canvas) -> None:
        if self.deadline is None:
            self._key_time = None  # what stands still shows the true frame, not the next
        super().paint(canvas)

    def _caption(self) -> tuple[str, ...]:
        waits = self.state is State.ENDING and self.deadline is None
        return (*super()._caption(), *(("", "[     undo   ", "Enter results") if waits else ()))

    def _footer(self) -> list[Line]:
        facts = ["unranked", *["loop"] * self._drill.loop]
        facts += [f"1/{_SLOWDOWNS[self._slowdown]}"] * bool(self._slowdown)
        lines: list[Line] = wrap(self.app.notice, _NOTICE_WIDTH, self.app.look.accent)[:_NOTICE_LINES]
        if self.state is State.PLAYING and self.deadline is None:
            text = f"frame {self.run.game.frame}  , to run" if self._stepping else "stopped until you move"
            lines.append([(text, PLAIN)])
        if self.pick.players > 1:
            lines.append([("no other players", LABEL)])
        if self._last_lap:
            lines.append([("Last lap: ", LABEL), (self._last_lap, PLAIN)])
        if self._hint.on:
            lines.append([("hint: bot's opinion", LABEL)])
        lines.append([("PRACTICE ", self.app.look.accent), (" ".join(facts), LABEL)])
        return lines if self.app.notice else lines + super()._footer()[bool(self.pick.board) :]
