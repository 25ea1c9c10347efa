"""The whole picture of a match: each player's well, queue, figures and incoming garbage."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from termtetris.engine.block import Readout
from termtetris.engine.events import Event, Message
from termtetris.engine.game import Game
from termtetris.engine.seat import Phase
from termtetris.terminal.canvas import PLAIN, REVERSE, Canvas, width_of
from termtetris.ui.game.scene import Stage
from termtetris.ui.views.layout import scales
from termtetris.ui.views.match_layout import SeatLayout, needed_for_match, plan_match
from termtetris.ui.views.panels import main_readouts
from termtetris.ui.views.queue import QueueView
from termtetris.ui.views.solo import Banners, countdown_caption
from termtetris.ui.views.well import WellView
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG, Look
from termtetris.versus.match import Match

_VERDICTS = {"won": "WINNER!", "lost": "LOSES", "drawn": "DRAW"}


class Notes(NamedTuple):
    """What a scene has to say at one player's well."""

    caption: tuple[str, ...] = ()
    footer: tuple[str, ...] = ()  # the first matter most
    action_key: str = ""
    ahead: Game | None = None  # to draw in place of the game
    warning: str = ""


class MatchBanners:
    """Each player's messages. A new round starts without any."""

    def __init__(self, match: Match) -> None:
        self._round, self._of = len(match.past), [Banners() for _ in match.lineup.names]

    def note(self, match: Match, place: int, events: Iterable[Event]) -> None:
        if len(match.past) != self._round:
            self._round, self._of = len(match.past), [Banners() for _ in self._of]
        self._of[place].note(events, match.round.games[place].frame)

    def at(self, match: Match, place: int) -> tuple[Message, ...]:
        return self._of[place].at(match.round.games[place].frame) if len(match.past) == self._round else ()


class MatchView:
    def __init__(self, canvas: Canvas, look: Look, seats: Sequence[SeatLayout]) -> None:
        canvas.clear()
        self._canvas, self._look, self._seats, self._generation = canvas, look, seats, canvas.generation
        layouts = {seat.layout.well: seat.layout for seat in seats}  # players may share one
        self._wells = [WellView(canvas, look, layout) for layout in layouts.values()]
        self._queues = [QueueView(canvas, look, seat.layout) for seat in seats]
        self._shown: list[object] = [None] * len(seats)

    def owns(self, canvas: Canvas) -> bool:
        return canvas is self._canvas and canvas.generation == self._generation

    def paint(
        self,
        match: Match,
        banners: MatchBanners,
        notes: Mapping[int, Notes] = {},
        *,
        after: int = 0,
        hidden: bool = False,
    ) -> None:
        """`after` counts the frames since the round was over."""
        noted = [notes.get(place, Notes()) for place in range(len(self._seats))]
        games = [note.ahead or game for note, game in zip(noted, match.round.games, strict=True)]
        longest, decided = max(match.round.positions), after > 0 and match.round.winners() is not None
        for place, well in enumerate(self._wells):
            lead = _lead(match.round.games, games) if len(self._wells) < len(games) else place
            game, end = games[lead], match.round.ends[lead]
            well.paint(
                game,
                after=after + (longest - end - 1 if game.over and end is not None else 0),
                caption=noted[place].caption or _caption(match, place, game, decided),
                hidden=hidden,
                partners=[other for other in games if other is not game] if len(self._wells) < len(games) else (),
                aim=next((other.aim.columns for other in games if other.aim and other.aim.place == place), ()),
            )
        wins = match.wins()
        for place, (game, note) in enumerate(zip(games, noted, strict=True)):
            self._queues[place].paint(game, hidden=hidden)
            figures = _figures(game, note.action_key) if place == 0 or len(self._wells) > 1 else []
            messages, incoming = banners.at(match, place), game.counters.get("incoming", 0)
            if (state := (figures, messages, note.footer, note.warning, wins[place], incoming)) != self._shown[place]:
                self._shown[place] = state
                self._paint_panel(match, place, figures, messages, note)
                self._paint_meter(self._seats[place], incoming)

    def _paint_meter(self, seat: SeatLayout, rows: int) -> None:
        """It stands as high as the garbage will."""
        layout = seat.layout
        (x, y, _, height), halves = layout.well, rows * layout.scale.halves
        glyphs = (" ", "▝" if layout.flipped else "▗", "▐") if self._look.unicode else (" ", "!", "!")
        for line in range(height):
            row = y + line if layout.flipped else y + height - 1 - line
            filled = min(max(halves - 2 * line, 0), 2)
            self._canvas.put(x - 2, row, glyphs[filled], self._look.tone("bad") if filled else PLAIN)

    def _paint_panel(
        self, match: Match, place: int, figures: Sequence[Readout], messages: Sequence[Message], note: Notes
    ) -> None:
        look, box = self._look, self._seats[place].panel
        name = ", ".join(filter(None, (match.lineup.names[place], match.round.games[place].labels.get("character"))))
        lines: list[Line] = []
        if (layout := self._seats[place].layout).left:  # the floor has more room for it
            self._canvas.put(layout.well.x, layout.floor_y, name, look.accent, layout.well.width)
        else:
            lines.append([(name, look.accent)])
        if match.rules.wins > 1:
            won, marks = match.wins()[place], "●○" if look.unicode else "*-"
            lines.append([(marks[0] * won, look.tone("good")), (marks[1] * (match.rules.wins - won), LABEL)])
        said = [
            line
            for text, tone, _ in messages
            for line in wrap(text, box.width, look.tone(tone)._replace(attributes=REVERSE))
        ]
        room = box.height - (2 if box.height > 8 else 0)
        lines += wrap(note.warning, box.width, look.tone("bad"))
        for figure in figures:
            if len(lines) + len(spelt := self._spell(figure, box.width)) <= room:
                lines += spelt
        said = said[: box.height - 2]
        lines = [*lines[: box.height - len(said)], *said]
        footer = [line for text in note.footer for line in wrap(_shortened(text, box.width), box.width, LABEL)]
        # The footer keeps its place: a message covers it, and does not push it about.
        footer = footer[: max(box.height - len(lines) + len(said), 0)]
        under: list[Line] = [*[[]] * (box.height - len(footer)), *footer]
        for y, line in enumerate([*lines, *under[len(lines) :]], box.y):
            self._canvas.line(box.x, y, box.width, line)

    def _spell(self, figure: Readout, width: int) -> list[Line]:
        label, value = figure.label.upper(), figure.value
        bar = [] if figure.meter is None else [self._look.meter(figure.meter, min(width, 12))]
        if width_of(f"{label} {value}") <= width and width > 13:
            return [[(f"{label} ", LABEL), (value, STRONG)], *bar]
        return [[(label, LABEL)], *wrap(value, width, STRONG), *bar]


def _shortened(hint: str, width: int) -> str:
    return hint.replace("Space", "Spc").replace("<- ->", "<->") if len(hint) > width else hint


def _figures(game: Game, action_key: str) -> list[Readout]:
    """The main readouts, cut down for a narrow panel."""
    readouts = [readout._replace(aside=False) if readout.label == "Sent" else readout for readout in game.readouts()]
    timed, figures = any(readout.label == "Time left" for readout in readouts), []
    for label, value, meter, order, _ in main_readouts(game, readouts, 0):
        if label == "Time" and timed:
            continue
        if label == "Time left":
            label, value = "Time", value.partition(".")[0]
        value = value.replace(" / ", "/").replace("{action}", action_key and f"press {action_key}")
        figures.append(Readout(label, value, meter if order < 15 else None))
    return figures


def _lead(played: Sequence[Game], drawn: Sequence[Game]) -> int:
    """In a shared well, the player whose game shows it best: the one in which something is happening."""

    def claim(place: int) -> tuple[bool, bool, bool, int]:
        game = drawn[place]
        return game.over, game.field is not played[place].field, game.seat.is_clearing, game.frame

    return max(range(len(drawn)), key=claim)


def _caption(match: Match, place: int, game: Game, decided: bool) -> tuple[str, ...]:
    if decided and match.rules.shares == "well":
        return ("EXCELLENT!" if match.round.winners() else "GAME OVER",)
    if decided and (verdict := match.verdict(place)):
        return (_VERDICTS[verdict],)
    if decided:
        winners = match.round.winners()
        return ("ROUND WON",) if winners and place in winners else ("ROUND LOST",) if winners else ("DRAW",)
    if game.over:
        return ("OUT",)
    return countdown_caption(game) if game.seat.phase is Phase.COUNTDOWN else ()


def match_view(stage: Stage, view: MatchView | None, canvas: Canvas, match: Match) -> MatchView | None:
    """As `Stage.view`. `view` is the one that it gave last."""
    if view and view.owns(canvas):
        return view
    look = stage.app.look
    allowed = scales(stage.app.settings.looks.size, half_blocks=look.unicode)
    seats = plan_match(canvas.width, canvas.height, match.round, allowed)
    stage.too_small = seats is None
    if seats is None:
        stage.ask_for_room(canvas, *needed_for_match(allowed[-1], match.round))
    return MatchView(canvas, look, seats) if seats else None
