"""Paints the whole picture of a game for one: the well, the previews and the panels."""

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
from termtetris.text import FPS
from termtetris.ui.views.layout import Box, Layout, allowed_scales, needed_size, plan
from termtetris.ui.views.panels import PanelBuilder
from termtetris.ui.views.queue import QueueView
from termtetris.ui.views.stack import EffectList
from termtetris.ui.views.view import NextFrames, Painter, View, countdown_caption
from termtetris.ui.views.well import WellView
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, STRONG, Look

_FRAMES_PER_TENTH = FPS // 10  # The clock shows tenths of a second.
_FIGURES_ON_FLOOR = 2


class SoloNotes(NamedTuple):
    """What a scene adds to the picture of its game."""

    action_key: str  # the name of the key for the mode's action
    hints: Sequence[Line] = ()  # for the bottom of the right panel
    footer: Sequence[Line] = ()  # for the bottom of the left panel
    guide: tuple[Point, ...] = ()  # the cells that are suggested for the piece
    lead: int | None = None  # how many frames this game is behind the player's best one; negative if it is ahead
    best: str = ""  # the main figure of that best game
    caption: tuple[str, ...] = ()  # more lines to write across the well


class SoloView(View):
    """The picture of a game for one. `size` is the player's setting for cells, and `notes` is called at each paint."""

    _painter: SoloPainter | None

    def __init__(self, look: Look, size: str, title: str, notes: Callable[[], SoloNotes]) -> None:
        super().__init__()
        self._look = look
        self._size = size
        self._title = title
        self._notes = notes

    def least_size(self, run: GameRun) -> tuple[int, int]:
        rules = run.games[0].rules
        smallest_scale = allowed_scales(self._size, half_blocks=self._look.unicode)[-1]
        return needed_size(smallest_scale, rules.width, rules.height)

    def _make_painter(self, canvas: Canvas, run: GameRun) -> SoloPainter | None:
        game = run.games[0]
        layout = plan(canvas.width, canvas.height, game, half_blocks=self._look.unicode, size=self._size)
        if layout is None:
            return None
        return SoloPainter(canvas, self._look, layout, self._title, game.system.title)

    def paint(self, run: GameRun, ahead: NextFrames, after: int, caption: tuple[str, ...], hidden: bool) -> None:
        assert self._painter
        game, effects = self._game_and_effects(0, ahead)
        messages = self._banners[0].at(game.frame)
        self._painter.paint(game, effects, self._notes(), messages, after, caption, hidden)

    def still_frames(self, game: Game, steady: Input) -> int:
        return self._painter.still_frames(game, steady) if self._painter else 0


class SoloPainter(Painter):
    """Paints a game for one in a given layout. `title` names the mode, and `system` the rotation system."""

    def __init__(self, canvas: Canvas, look: Look, layout: Layout, title: str, system: str) -> None:
        super().__init__(canvas)
        self._look = look
        self._layout = layout
        if layout.left_panel and len(f"{title}  {system}") > layout.left_panel.width:
            system = ""  # If its name were cut short, it could pass for another system.
        self._heading = [(title.upper(), STRONG), (f"  {system}", LABEL)]
        self._well = WellView(canvas, look, layout)
        self._queue = QueueView(canvas, look, layout)
        self._panels = PanelBuilder(look)
        self._panels_source: object = None  # what the panels were last painted from, apart from the clock's tenths
        self._tenths = 0  # what the clock shows
        self._clock_at: tuple[int, int] | None = None  # where it stands, if it has a line to itself
        self._painted_lines: dict[tuple[int, int], Line] = {}  # each line of the panels, by where it starts

    def still_frames(self, game: Game, steady: Input) -> int:
        """Return how many of the next frames, each with this input, leave the picture as it is."""
        until_next_tenth = _FRAMES_PER_TENTH - game.clock % _FRAMES_PER_TENTH
        until_effects_change = self._well.still_until - game.frame
        most = min(until_next_tenth, until_effects_change) - 1
        if most <= 0 or game.rules.fading_preview or game.rules.hidden_hold.at(game.level):
            return 0
        if steady is IDLE:
            from termtetris.engine.shortcuts import frames_until_fall  # The first picture need not wait for this.

            frames = frames_until_fall(game)
            if frames is not None:
                return min(frames, most)
        return _try_still_frames(game, steady, most)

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
        if self._well.has_writing:
            self.lift_overlay()
        overlays = game.overlays
        caption += notes.caption
        if overlays.prompt and not caption:
            caption = tuple(line.replace("{action}", notes.action_key) for line in overlays.prompt)
        if game.seat.phase is Phase.COUNTDOWN and not caption and not game.over:
            caption = countdown_caption(game)
        guide = notes.guide
        if game.seat.held_at == game.frame:  # The guide was meant for the piece that has just been put on hold.
            guide = ()
        self._well.paint(game, effects, after=after, caption=caption, hidden=hidden, guide=overlays.target or guide)
        self._queue.paint(game, hidden=hidden)
        self._update_panels(game, notes, messages)
        if self._well.has_writing:
            self.write_overlay(self._well)

    def _update_panels(self, game: Game, notes: SoloNotes, messages: tuple[Message, ...]) -> None:
        """Paint the panels if anything in them can have changed.

        Most often only the clock has. It is then written alone, which is a tenth of the work.
        """
        moment: object
        if game.readouts_change_each_frame:
            moment = game.frame
        else:  # The readouts change only with a counter, a piece, or a whole second of the game or of its section.
            moment = (game.clock // FPS, (game.clock - game.section_start) // FPS)
        game_state = (*game.counters.values(), game.seat.spawned_at, game.over, moment)
        source = (game_state, messages, notes.action_key, notes.hints, notes.footer, notes.lead)
        tenths = game.clock // _FRAMES_PER_TENTH
        if source != self._panels_source:
            self._paint_panels(game, notes, messages)
        elif tenths != self._tenths:
            if self._clock_at:
                span = self._panels.clock_span(game)
                self._painted_lines[self._clock_at] = [span]
                self.canvas.put(*self._clock_at, *span)
            else:
                self._paint_panels(game, notes, messages)
        self._panels_source = source
        self._tenths = tenths

    def _paint_panels(self, game: Game, notes: SoloNotes, messages: tuple[Message, ...]) -> None:
        readouts = game.readouts()
        figures = self._panels.figures(game, readouts, notes.action_key)
        left = self._layout.left_panel
        if left:
            panel = self._panels.left_panel(left, self._heading, figures, messages, notes.footer)
            self._paint_lines(left, panel.lines)
            self._clock_at = None if panel.clock_line is None else (left.x, left.y + panel.clock_line)
        else:
            self._paint_floor(figures, messages)
        right = self._layout.right_panel
        if right:
            asides = self._panels.asides(readouts, notes.action_key)
            if notes.best:
                asides.append(Readout("Best", notes.best, aside=True))
            self._paint_lines(right, self._panels.right_panel(right, game, asides, notes.hints, notes.lead))

    def _paint_floor(self, figures: Sequence[Readout], messages: Sequence[Message]) -> None:
        """Write the newest message, or else the first figures, on the well's floor. This stands in for a panel."""
        well = self._layout.well
        text = " ".join(figure.value for figure in figures[:_FIGURES_ON_FLOOR])
        if messages:
            text = messages[0].text
        text = text.replace(" / ", "/")[: well.width].center(well.width, self._look.border_glyphs.floor)
        self.canvas.put(well.x, self._layout.floor_y, text, limit=well.width)

    def _paint_lines(self, box: Box, lines: Sequence[Line]) -> None:
        """Paint those lines of a panel that differ from what is there."""
        for y, line in enumerate(lines, box.y):
            if self._painted_lines.get((box.x, y), []) != line:
                self._painted_lines[box.x, y] = line
                self.canvas.line(box.x, y, box.width, line)


def _try_still_frames(game: Game, steady: Input, most: int) -> int:
    """Play a copy of the game for at most `most` frames, and count those before anything happens or moves."""
    ahead = game.copy()
    falling = ahead.seat.falling
    pose = (falling.x, falling.y, falling.state) if falling else None
    for frames in range(most):
        events = ahead.step(steady)
        if events or ahead.field is not game.field:
            return frames
        if falling and pose != (falling.x, falling.y, falling.state):
            return frames
    return most
