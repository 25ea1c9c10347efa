"""Watching a replay."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from termtetris.catalog.choices import Pick
from termtetris.engine import buttons
from termtetris.engine.game import Game
from termtetris.play.timeline import Timeline
from termtetris.sound.cues import cues, marks
from termtetris.storage.replays import Replay
from termtetris.terminal.canvas import PLAIN, Canvas
from termtetris.terminal.events import Key
from termtetris.text import FPS, clock
from termtetris.ui.app import App, is_press
from termtetris.ui.game.scene import FRAME_S, Stage
from termtetris.ui.game.solo import Play, Takeover
from termtetris.ui.navigation import reviewing
from termtetris.ui.pages.page import Page, is_typing
from termtetris.ui.views.panels import hint_lines
from termtetris.ui.views.solo import Banners
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

_SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8, 16)
_SEEKS = {"left": -5 * FPS, "right": 5 * FPS, "pageup": -30 * FPS, "pagedown": 30 * FPS, "home": -(10**9), "end": 10**9}
_LAMP_FRAMES = 4  # so that a tap of one frame can be seen
_LAMPS = {
    "<": buttons.LEFT,
    ">": buttons.RIGHT,
    "v": buttons.SOFT,
    "drop": buttons.DROPS,
    "ccw": buttons.CCW | buttons.CCW2 | buttons.FLIP,
    "cw": buttons.CW | buttons.FLIP,
    "hold": buttons.HOLD,
}


class ViewerHelp(Page):
    def __init__(self, app: App, *, solo: bool) -> None:
        super().__init__(app)
        self._solo = solo

    def lines(self, width: int, height: int) -> list[Line]:
        keys = {
            "Space": "pause, play",
            "Left Right": "5 seconds back, on",
            "PgUp PgDn": "30 seconds back, on",
            "Home End": "to the start, the end",
            ", .": "a frame back, on",
            "[ ]": "a piece back, on",
            "Down Up - +": "slower, faster",
            **({"T": "take over from here, unranked", "E": "review the game"} if self._solo else {}),
            "Q Esc": "leave",
        }
        return [[("REPLAY KEYS", STRONG)], [], *([(f"{key:<12}", PLAIN), (does, LABEL)] for key, does in keys.items())]


class Viewer(Stage):
    watched = True

    def __init__(self, app: App, replay: Replay, now: float) -> None:
        super().__init__(app, replay.setup.title)
        self._replay = replay
        self.timeline = Timeline(replay)
        self._speed = _SPEEDS.index(1)
        sideways, upright = ("← →", "↑ ↓") if app.look.unicode else ("L/R", "- +")
        keys = [
            ("Space", "pause"),
            (sideways, "seek"),
            (", .", "frame"),
            (upright, "speed"),
            ("[ ]", "piece"),
            ("Q", "back"),
        ]
        self._hints = [*hint_lines(keys), *hint_lines([("T    ", "take over "), ("E", "review")])]
        if self.timeline.difference:
            app.home.warn(f"The replay: {replay.complaint(self.timeline.difference)}")
        self.start_clock(now)

    def key(self, key: Key, now: float) -> None:
        if not is_typing(key):
            return
        timeline, text = self.timeline, key.letter
        if key.name in _SEEKS:
            self.seek(timeline.position + _SEEKS[key.name])
        elif key.name in ("up", "down") or text in ("+", "=", "-"):
            self._speed = min(max(self._speed + (-1 if key.name == "down" or text == "-" else 1), 0), len(_SPEEDS) - 1)
            self.frame_s = FRAME_S / min(_SPEEDS[self._speed], 1)
        elif char := next((char for char in (text, key.name) if char in (",", ".", "[", "]")), ""):
            self.interrupt()
            self.seek(self._step_to(char))
        elif is_press(key):
            self._command(key, now)

    def _step_to(self, char: str) -> int:
        """Where a step by a frame or a piece leads."""
        position, spawns = self.timeline.position, [0, *self.timeline.spawns, self.timeline.length]
        if char == "[":
            return spawns[max(bisect_left(spawns, position) - 1, 0)]
        if char == "]":
            return spawns[min(bisect_right(spawns, position), len(spawns) - 1)]
        return position + (1 if char == "." else -1)

    def _command(self, key: Key, now: float) -> None:
        action, timeline = self.app.keymap.action(key), self.timeline
        if key.name == "escape" or key.letter == "q" or action == "quit":
            self.app.pop()
        elif action == "help":
            self.interrupt()
            self.app.push(ViewerHelp(self.app, solo=not self._replay.match))
        elif key.letter == "t" or key.name == "t":
            self.take_over(now)
        elif key.letter == "e" or key.name == "e":
            self.interrupt()
            self.app.push(reviewing(self.app, self._replay, now))
        elif key.name in ("space", "enter") or action == "pause":
            if self.deadline is not None:
                self.interrupt()
                return
            if timeline.position >= timeline.length:
                self.seek(0)
            self.start_clock(now)

    def take_over(self, now: float) -> None:
        timeline, result = self.timeline, self._replay.result
        self.interrupt()
        if timeline.game.over:  # from the last piece that had room, then
            self.seek(timeline.spawns[-2] if timeline.spawns[1:] else 0)
        pick = Pick(self._replay.setup, result.board, result.rank_by, fixed_seed=True)
        self.app.push(Play(self.app, pick, now, Takeover(timeline.inputs, timeline.position)))

    def seek(self, position: int) -> None:
        self.timeline.seek(position)
        self.banners = Banners()

    def interrupt(self) -> None:
        self.deadline = None

    def frame(self, now: float) -> None:
        timeline = self.timeline
        for _ in range(min(max(int(_SPEEDS[self._speed]), 1), timeline.length - timeline.position)):
            before = marks(timeline.game)
            events = timeline.step()
            self.banners.note(events, timeline.game.frame)
            self.stepped()
            if _SPEEDS[self._speed] <= 1:  # any faster, and the cues run together
                self.app.sound(cues(before, events, timeline.game), now)
        if timeline.position >= timeline.length:
            self.interrupt()

    def stepped(self) -> None:
        """The timeline has moved on by a frame."""

    def status(self) -> str:
        over = self.timeline.position >= self.timeline.length
        return f"{'the end' if over else 'paused' if self.deadline is None else 'playing'} x{_SPEEDS[self._speed]:g}"

    def paint(self, canvas: Canvas) -> None:
        game = self.timeline.game
        if view := self.view(canvas, game):
            view.paint(game, message=self.banners.at(game.frame), hints=self._hints, footer=self._footer(game))

    def _footer(self, game: Game) -> list[Line]:
        timeline, look = self.timeline, self.app.look
        position = timeline.position
        recent = 0
        for back in range(1, min(1 if self.deadline is None else _LAMP_FRAMES, position) + 1):
            held, _, shift, _ = timeline.inputs.at(position - back)
            recent |= held | {-1: buttons.LEFT, 0: 0, 1: buttons.RIGHT}[shift]
        lamps = [
            span
            for name, mask in _LAMPS.items()
            for span in ((name, SELECTED if recent & mask else LABEL), (" ", PLAIN))
        ]
        detail = f" frame {game.frame}" if self.deadline is None else ""
        lines: list[Line] = [
            [("REPLAY ", look.accent), (f"{self.app.keymap.first('help')} keys  {self._replay.result.profile}", LABEL)],
            [(self.status(), PLAIN), (detail, LABEL)],
            [
                *look.meter(position / max(timeline.length, 1), 12),
                (f" {clock(position, 0)}/{clock(timeline.length, 0)}", LABEL),
            ],
            lamps,
        ]
        if timeline.difference:
            lines[0] = [
                ("REPLAY ", look.accent),
                ("rules changed" if self._replay.outdated else "altered", look.tone("bad")),
            ]
        return lines
