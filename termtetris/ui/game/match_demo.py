"""Watching bots play each other."""

from __future__ import annotations

from termtetris.bot.rival import Rival
from termtetris.sound.cues import cues, marks
from termtetris.storage.matches import BREAK_FRAMES
from termtetris.terminal.canvas import Canvas
from termtetris.ui.game.demo import Demo
from termtetris.ui.game.seating import lineup_for, seats_for
from termtetris.ui.views.match import MatchBanners, MatchView, Notes, match_view
from termtetris.versus.match import Match


class MatchDemo(Demo):
    """The chosen skill has the first seat, and the mode's usual CPU the others."""

    def _deal(self) -> None:
        self._seats = (self._skill, *seats_for(self._pick)[1:])
        self.match = Match(lineup_for(self._pick, self._seats, f"CPU {self._skill}"))
        self._said = MatchBanners(self.match)
        self._match_view: MatchView | None = None  # the names may have changed
        self._seat_bots()

    def _seat_bots(self) -> None:
        seed = self.match.round.games[0].seed
        self._bots, self._after = [Rival(seat, seed + place) for place, seat in enumerate(self._seats)], 0

    def frame(self, now: float) -> None:
        if self._paused or self.too_small:
            return
        match, played = self.match, self.match.round
        if played.winners() is None:
            for place, (bot, game) in enumerate(zip(self._bots, played.games, strict=True)):
                before = marks(game)
                events = played.step(place, bot.take(game), played.due(place))
                self._said.note(match, place, events)
                self.app.sound(() if place else cues(before, events, game), now)
        elif self._after < BREAK_FRAMES:
            self._after += 1
        elif match.winners() is None:
            match.next_round()
            self._seat_bots()
        else:
            self._deal()

    def paint(self, canvas: Canvas) -> None:
        self._match_view = match_view(self, self._match_view, canvas, self.match)
        if self._match_view:
            footer = ("DEMO" + ", paused" * self._paused, *map(" ".join, self._keys))
            self._match_view.paint(self.match, self._said, {0: Notes(footer=footer)}, after=self._after)

    def close(self) -> None:
        players, rounds = ", ".join(self._seats), "-".join(map(str, self.match.wins()))
        self.app.exit_message = f"Demo, {players}: {self.title}, {rounds}"
