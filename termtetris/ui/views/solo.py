"""The whole picture of a game for one: well, queue and panels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from termtetris.engine.block import Readout
from termtetris.engine.buttons import IDLE, Input
from termtetris.engine.events import Message
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.engine.seat import Phase
from termtetris.play.run import GameRun
from termtetris.terminal.canvas import Canvas
from termtetris.text import FPS, clock
from termtetris.ui.views import panels
from termtetris.ui.views.layout import Box, Layout, needed_size, plan, smallest_scale
from termtetris.ui.views.queue import QueueView
from termtetris.ui.views.stack import EffectList
from termtetris.ui.views.view import NextFrames, Painter, View, countdown_caption
from termtetris.ui.views.well import WellView
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, STRONG, Look

_PANEL_FRAMES = 6  # the clock shows tenths


class SoloNotes(NamedTuple):
    """What a scene adds to the picture of its game."""

    action_key: str  # the label of the key for the mode's action
    hints: Sequence[Line] = ()
    footer: Sequence[Line] = ()
    guide: tuple[Point, ...] = ()  # cells that are suggested for the piece
    lead: int | None = None  # frames behind the player's best game
    best: str = ""  # that game's main figure
    caption: tuple[str, ...] = ()  # more lines to write across the well


class SoloView(View):
    """The picture of a game for one. `size` is the player's setting for cells, and `notes` is asked at each paint."""

    _painter: SoloPainter | None

    def __init__(self, look: Look, size: str, title: str, notes: Callable[[], SoloNotes]) -> None:
        super().__init__()
        self._look = look
        self._size = size
        self._title = title
        self._notes = notes

    def least_size(self, run: GameRun) -> tuple[int, int]:
        rules = run.games[0].rules
        return needed_size(smallest_scale(half_blocks=self._look.unicode), rules.width, rules.height)

    def _make_painter(self, canvas: Canvas, run: GameRun) -> SoloPainter | None:
        game = run.games[0]
        layout = plan(canvas.width, canvas.height, game, half_blocks=self._look.unicode, size=self._size)
        return SoloPainter(canvas, self._look, layout, self._title, game.system.title) if layout else None

    def paint(self, run: GameRun, ahead: NextFrames, after: int, caption: tuple[str, ...], hidden: bool) -> None:
        assert self._painter
        game, effects = self._shown(0, ahead)
        messages = self._banners[0].at(game.frame)
        self._painter.paint(game, effects, self._notes(), messages, after, caption, hidden)

    def still_frames(self, game: Game, steady: Input) -> int:
        return self._painter.still_frames(game, steady) if self._painter else 0


class SoloPainter(Painter):
    """Paints a game for one in a given layout."""

    def __init__(self, canvas: Canvas, look: Look, layout: Layout, title: str, system: str) -> None:
        super().__init__(canvas)
        self.look = look
        self.layout = layout
        if layout.left and len(title) + 2 + len(system) > layout.left.width:
            system = ""  # cut short, it could pass for another
        self._heading = [(title.upper(), STRONG), (f"  {system}", LABEL)]
        self._action_key = ""
        self.well = WellView(canvas, look, layout)
        self._queue = QueueView(canvas, look, layout)
        self._panels: object = None  # what they were painted from
        self._tenths = 0
        self._clock_at: tuple[int, int] | None = None
        self._lines: dict[tuple[int, int], Line] = {}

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
        effects: EffectList,
        notes: SoloNotes,
        messages: tuple[Message, ...] = (),
        after: int = 0,
        caption: tuple[str, ...] = (),
        hidden: bool = False,
    ) -> None:
        """Paint what has changed. `View.paint` explains the last three arguments."""
        if self.well.has_writing:
            self.lift_overlay()
        self._action_key = notes.action_key
        caption += notes.caption
        if game.prompt and not caption:
            caption = tuple(line.replace("{action}", notes.action_key) for line in game.prompt)
        if game.seat.phase is Phase.COUNTDOWN and not (caption or game.over):
            caption = countdown_caption(game)
        guide = notes.guide
        if game.seat.held_at == game.frame:  # it was meant for the piece that has just been put away
            guide = ()
        self.well.paint(game, effects, after=after, caption=caption, hidden=hidden, guide=game.target or guide)
        self._queue.paint(game, hidden=hidden)
        self._paint_panels(game, notes, messages)
        if self.well.has_writing:
            self.write_overlay(self.well)

    def _paint_panels(self, game: Game, notes: SoloNotes, messages: tuple[Message, ...]) -> None:
        """Paint the panels if anything in them can have changed. As a rule only the clock has."""
        moment = game.frame if game.restless else (game.clock // FPS, (game.clock - game.section_start) // FPS)
        figures = (*game.counters.values(), game.seat.spawned_at, game.over, moment)
        state = (figures, messages, notes.action_key, notes.hints, notes.footer, notes.lead)
        tenths = game.clock // _PANEL_FRAMES
        if state != self._panels or (tenths != self._tenths and not self._tick_clock(game)):
            readouts = [self._filled_in(r) if "{" in r.value or "{" in r.label else r for r in game.readouts()]
            if notes.best:
                readouts.append(Readout("Best", notes.best, aside=True))
            self._paint_left(panels.main_readouts(game, readouts), messages, notes.footer)
            self._find_clock(game)
            if box := self.layout.right:
                self._fill(box, panels.right_panel(self.look, game, readouts, notes.hints, notes.lead, box.height))
        self._panels = state
        self._tenths = tenths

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
