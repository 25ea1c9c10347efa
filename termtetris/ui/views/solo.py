"""The whole picture of a game: well, queue and panels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from termtetris.engine.block import Readout
from termtetris.engine.buttons import IDLE, Input
from termtetris.engine.events import Event, Locked, Message
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.engine.seat import Phase
from termtetris.terminal.canvas import Canvas
from termtetris.text import FPS, clock
from termtetris.ui.views import panels
from termtetris.ui.views.layout import Box, Layout
from termtetris.ui.views.queue import QueueView
from termtetris.ui.views.well import WellView
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, STRONG, Look

_GO_FRAMES = 42
_MESSAGE_FRAMES = 100
_MOST_MESSAGES = 5
_OF_A_CLEAR = ("clear", "twist", "back-to-back", "combo", "all-clear", "cheer")
_PANEL_FRAMES = 6  # the clock shows tenths


def countdown_caption(game: Game) -> tuple[str, ...]:
    return ("READY",) if game.seat.spawn_at - game.frame > _GO_FRAMES else ("GO",)


class Banners:
    """The messages of the moment."""

    def __init__(self) -> None:
        self._shown: list[tuple[int, Message]] = []  # with the frame on which each appeared

    def note(self, events: Iterable[Event], frame: int) -> None:
        messages = [event for event in events if isinstance(event, Message)]
        if not messages and any(isinstance(event, Locked) and event.lines >= 4 for event in events):
            messages = [Message("TETRIS", cue="clear")]
        if messages:  # what was said of the last clear makes way for the next; a verdict stays its time
            kept = [(start, old) for start, old in self._shown if old.cue not in _OF_A_CLEAR and old not in messages]
            self._shown = [*((frame, message) for message in messages), *kept][:_MOST_MESSAGES]

    def at(self, frame: int) -> tuple[Message, ...]:
        """The newest first."""
        if not self._shown or frame >= self._shown[0][0] + _MESSAGE_FRAMES:
            return ()
        return tuple(message for start, message in self._shown if frame < start + _MESSAGE_FRAMES)


class GameView:
    """Paints a game onto a canvas that it has cleared. It remembers what is there and touches only what changes."""

    def __init__(self, canvas: Canvas, look: Look, layout: Layout, title: str, system: str, action_key: str) -> None:
        canvas.clear()
        self.canvas, self.look, self.layout = canvas, look, layout
        if layout.left and len(title) + 2 + len(system) > layout.left.width:
            system = ""  # cut short, it could pass for another
        self._heading = [(title.upper(), STRONG), (f"  {system}", LABEL)]
        self._action_key = action_key
        self._generation = canvas.generation
        self.well = WellView(canvas, look, layout)
        self._queue = QueueView(canvas, look, layout)
        self._panels: object = None  # what they were painted from
        self._tenths = 0
        self._clock_at: tuple[int, int] | None = None
        self._lines: dict[tuple[int, int], Line] = {}

    def owns(self, canvas: Canvas) -> bool:
        return canvas is self.canvas and canvas.generation == self._generation

    def still_frames(self, game: Game, steady: Input) -> int:
        """How many of the next frames, each with this input, leave the picture as it is."""
        most = min(_PANEL_FRAMES - game.clock % _PANEL_FRAMES, self.well.still_until - game.frame) - 1
        if most <= 0 or game.rules.fading_preview or game.rules.hidden_hold.at(game.level):
            return 0
        if steady is IDLE and (frames := game.frames_aloft()) is not None:
            return min(frames, most)
        ahead = game.copy()
        falling = ahead.seat.falling
        pose = falling and (falling.x, falling.y, falling.state)
        for frames in range(most):
            if (
                ahead.step(steady)
                or ahead.field is not game.field
                or pose != (falling and (falling.x, falling.y, falling.state))
            ):
                return frames
        return most

    def paint(
        self,
        game: Game,
        *,
        after: int = 0,
        caption: tuple[str, ...] = (),
        hidden: bool = False,
        guide: tuple[Point, ...] = (),
        message: tuple[Message, ...] = (),
        hints: Sequence[Line] = (),
        footer: Sequence[Line] = (),
        lead: int | None = None,
        best: str = "",
    ) -> None:
        if game.prompt and not caption:
            caption = tuple(line.replace("{action}", self._action_key) for line in game.prompt)
        if game.seat.phase is Phase.COUNTDOWN and not (caption or game.over):
            caption = countdown_caption(game)
        self.well.paint(game, after=after, caption=caption, hidden=hidden, guide=game.target or guide)
        self._queue.paint(game, hidden=hidden)
        state = (*game.counters.values(), game.seat.spawned_at, game.over, message, hints, footer)
        moment = game.frame if game.restless else (game.clock // FPS, (game.clock - game.section_start) // FPS)
        panels_state, tenths = (state, moment, lead), game.clock // _PANEL_FRAMES
        if panels_state != self._panels or (tenths != self._tenths and not self._tick_clock(game)):
            readouts = [self._filled_in(r) if "{" in r.value or "{" in r.label else r for r in game.readouts()]
            readouts += [Readout("Best", best, aside=True)] if best else []
            self._paint_left(panels.main_readouts(game, readouts), message, footer)
            self._find_clock(game)
            if box := self.layout.right:
                self._fill(box, panels.right_panel(self.look, game, readouts, hints, lead, box.height))
        self._panels, self._tenths = panels_state, tenths

    def _find_clock(self, game: Game) -> None:
        box, time = self.layout.left, [(clock(game.clock, 1), STRONG)]
        places = [place for place, line in self._lines.items() if line == time and box and place[0] == box.x]
        self._clock_at = places[0] if len(places) == 1 else None

    def _tick_clock(self, game: Game) -> bool:
        """Write the time alone, which is a tenth of the work. Says whether it could."""
        if self._clock_at:
            self._lines[self._clock_at] = line = [(clock(game.clock, 1), STRONG)]
            self.canvas.put(*self._clock_at, *line[0])
        return bool(self._clock_at)

    def _filled_in(self, readout: Readout) -> Readout:
        label, value = readout.label, readout.value.replace("{action}", self._action_key)
        if label.startswith("{"):
            label = getattr(self.look.glyphs, label.strip("{}"), label)
        return readout._replace(label=label, value=value)

    def _paint_left(self, figures: Sequence[Readout], message: tuple[Message, ...], footer: Sequence[Line]) -> None:
        if box := self.layout.left:
            lines = panels.left_panel(self.look, self._heading, figures, message, footer, box.height, box.width)
            self._fill(box, lines)
        else:
            self._paint_floor(message[0].text if message else " ".join(figure.value for figure in figures[:2]))

    def _paint_floor(self, text: str) -> None:
        """With no room for a panel, the floor carries the main figures."""
        x, _, width, _ = self.layout.well
        text = text.replace(" / ", "/")[:width].center(width, self.look.glyphs.border[1])
        self.canvas.put(x, self.layout.floor_y, text, limit=width)

    def _fill(self, box: Box, lines: Sequence[Line]) -> None:
        for y, line in enumerate(lines, box.y):
            if self._lines.get((box.x, y), []) != line:
                self._lines[box.x, y] = line
                self.canvas.line(box.x, y, box.width, line)
