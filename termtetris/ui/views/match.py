"""The whole picture of a match: each player's well, queue, figures and incoming garbage."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from termtetris.engine.block import Readout
from termtetris.engine.events import Message
from termtetris.engine.game import Game
from termtetris.engine.seat import Phase
from termtetris.play.run import GameRun
from termtetris.terminal.canvas import PLAIN, REVERSE, Canvas, width_of
from termtetris.ui.views.layout import scales
from termtetris.ui.views.match_layout import SeatLayout, needed_for_match, plan_match
from termtetris.ui.views.panels import main_readouts
from termtetris.ui.views.queue import QueueView
from termtetris.ui.views.stack import EffectList
from termtetris.ui.views.view import NextFrames, Painter, View, countdown_caption
from termtetris.ui.views.well import WellView
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG, Look
from termtetris.versus.match import Match

_VERDICTS = {"won": "WINNER!", "lost": "LOSES", "drawn": "DRAW"}


class SeatNotes(NamedTuple):
    """What a scene has to say at one player's well."""

    footer: tuple[str, ...] = ()  # the first matter most
    action_key: str = ""
    warning: str = ""
    caption: tuple[str, ...] = ()


_NO_NOTES = SeatNotes()


class SeatPicture(NamedTuple):
    """All that is shown of one player."""

    game: Game
    effects: EffectList
    messages: tuple[Message, ...]
    notes: SeatNotes


class MatchView(View):
    """The picture of a match. `size` is the player's setting for cells, and `notes` is asked at each paint."""

    _painter: MatchPainter | None

    def __init__(self, look: Look, size: str, notes: Callable[[], Mapping[int, SeatNotes]]) -> None:
        super().__init__()
        self._look = look
        self._scales = scales(size, half_blocks=look.unicode)
        self._notes = notes

    def least_size(self, run: GameRun) -> tuple[int, int]:
        assert run.match
        return needed_for_match(self._scales[-1], run.match.round)

    def _make_painter(self, canvas: Canvas, run: GameRun) -> MatchPainter | None:
        assert run.match
        layouts = plan_match(canvas.width, canvas.height, run.match.round, self._scales)
        return MatchPainter(canvas, self._look, layouts) if layouts else None

    def paint(self, run: GameRun, ahead: NextFrames, after: int, caption: tuple[str, ...], hidden: bool) -> None:
        assert run.match and self._painter
        all_notes = self._notes()
        pictures = []
        for player, played in enumerate(run.games):
            notes = all_notes.get(player, _NO_NOTES)
            if caption and player == run.player:
                notes = notes._replace(caption=caption)
            game, effects = self._shown(player, ahead)
            pictures.append(SeatPicture(game, effects, self._banners[player].at(played.frame), notes))
        self._painter.paint(run.match, pictures, after, hidden)


class MatchPainter(Painter):
    """Paints a match in a given layout."""

    def __init__(self, canvas: Canvas, look: Look, seats: Sequence[SeatLayout]) -> None:
        super().__init__(canvas)
        self._look = look
        self._seats = seats
        layouts = {seat.layout.well: seat.layout for seat in seats}  # players may share one
        self._wells = [WellView(canvas, look, layout) for layout in layouts.values()]
        self._queues = [QueueView(canvas, look, seat.layout) for seat in seats]
        self._shown: list[object] = [None] * len(seats)  # what each panel was painted from

    def paint(self, match: Match, pictures: Sequence[SeatPicture], after: int, hidden: bool) -> None:
        """Paint what has changed. `after` counts the frames since the round was over."""
        self.lift_overlay()
        self._paint_wells(match, pictures, after, hidden)
        wins = match.wins()
        for place, (game, _, messages, notes) in enumerate(pictures):
            self._queues[place].paint(game, hidden=hidden)
            figures = _figures(game, notes.action_key) if place == 0 or len(self._wells) > 1 else []
            incoming = game.counters.get("incoming", 0)
            state = (figures, messages, notes.footer, notes.warning, wins[place], incoming)
            if state != self._shown[place]:
                self._shown[place] = state
                self._paint_panel(match, place, figures, messages, notes)
                self._paint_meter(self._seats[place], incoming)
        for well in self._wells:
            if well.has_writing:
                self.write_overlay(well)

    def _paint_wells(self, match: Match, pictures: Sequence[SeatPicture], after: int, hidden: bool) -> None:
        played = match.round
        games = [picture.game for picture in pictures]
        decided = after > 0 and played.winners() is not None
        shared = len(self._wells) < len(games)
        for place, well in enumerate(self._wells):
            lead = _lead(played.games, games) if shared else place
            game = games[lead]
            end = played.ends[lead]
            over_for = after
            if game.over and end is not None:  # it may have ended before the others
                over_for += max(played.positions) - end - 1
            well.paint(
                game,
                pictures[lead].effects,
                after=over_for,
                caption=pictures[place].notes.caption or _caption(match, place, game, decided),
                hidden=hidden,
                partners=[other for other in games if other is not game] if shared else (),
                aim=next((other.aim.columns for other in games if other.aim and other.aim.place == place), ()),
            )

    def _paint_meter(self, seat: SeatLayout, rows: int) -> None:
        """It stands as high as the garbage will."""
        layout = seat.layout
        (x, y, _, height), halves = layout.well, rows * layout.scale.halves
        glyphs = (" ", "▝" if layout.flipped else "▗", "▐") if self._look.unicode else (" ", "!", "!")
        for line in range(height):
            row = y + line if layout.flipped else y + height - 1 - line
            filled = min(max(halves - 2 * line, 0), 2)
            self.canvas.put(x - 2, row, glyphs[filled], self._look.tone("bad") if filled else PLAIN)

    def _paint_panel(
        self, match: Match, place: int, figures: Sequence[Readout], messages: Sequence[Message], note: SeatNotes
    ) -> None:
        look, box = self._look, self._seats[place].panel
        name = ", ".join(filter(None, (match.lineup.names[place], match.round.games[place].labels.get("character"))))
        lines: list[Line] = []
        if (layout := self._seats[place].layout).left:  # the floor has more room for it
            self.canvas.put(layout.well.x, layout.floor_y, name, look.accent, layout.well.width)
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
            self.canvas.line(box.x, y, box.width, line)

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
