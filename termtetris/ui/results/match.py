"""The results of a match."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from termtetris.catalog.choices import Pick
from termtetris.play.keeping import Receipt
from termtetris.play.match import MatchRun
from termtetris.storage.matches import verdict_for
from termtetris.terminal.canvas import PLAIN, columns
from termtetris.terminal.events import Key
from termtetris.text import FPS, clock
from termtetris.ui.app import App
from termtetris.ui.results.solo import ResultsPage
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

if TYPE_CHECKING:
    from termtetris.play.network import NetworkRun

_FIGURES = {"rounds": "Rounds", "score": "Score", "lines": "Lines", "attack": "Sent", "pieces": "Pieces"}
_NAME_WIDTH = 18


class MatchResults(ResultsPage):
    """Who won, and each player's figures. There is no receipt if the match ended in its first countdown."""

    def __init__(
        self, app: App, run: MatchRun, pick: Pick, receipt: Receipt | None, restart: Callable[[float], None], now: float
    ) -> None:
        super().__init__(app, now)
        self.run = run
        self._pick = pick
        self._receipt = receipt
        self._restart = restart

    def keys(self) -> list[tuple[str, str]]:
        again = [] if self.run.note else [("Enter", "rematch")]
        return [*again, ("W", "watch replay"), ("Tab", "ranking"), ("M", "menu"), ("Q", "quit")]

    def press(self, key: Key, now: float) -> None:
        if (key.name == "enter" or key.letter == "r") and not self.run.note:
            self._restart(now)
        elif key.letter == "w" and self._receipt:
            self.app.go.watch(self._receipt.replay, now)
        elif key.name == "tab":
            new = self._receipt.entry if self._receipt else None
            self.app.go.rankings(self._pick.setup.mode, self._pick.setup.title, self._pick.board, new)
        elif key.letter == "q":
            self.app.close()
        else:
            super().press(key, now)

    def lines(self, width: int, height: int) -> list[Line]:
        run = self.run
        look = self.app.look
        has_won = run.player in (run.match.winners() or ())
        frames = sum(each.games[run.player].clock for each in (*run.match.past, run.match.round))
        kept = f"Played for {clock(frames, 0)}; {self._receipt.whereabouts}." if self._receipt else ""
        return [
            [("RESULTS  ", STRONG), (self._pick.setup.title, LABEL)],
            [],
            [(self._verdict(), look.tone("good" if has_won else "plain"))],
            *wrap(run.note[:1].upper() + run.note[1:], width, look.tone("bad")),
            *wrap(kept, width, LABEL),
            [],
            *self._table(),
        ]

    def _verdict(self) -> str:
        match = self.run.match
        winners = match.winners()
        if winners is None:
            return "You were knocked out" if verdict_for(match, self.run.player) else "The match was cut short"
        if match.rules.shares == "well":
            return "Cleared together" if winners else "Topped out"
        return f"{match.lineup.names[winners[0]]} wins" if winners else "A draw"

    def _table(self) -> list[Line]:
        match = self.run.match
        totals = [match.counters(place) for place in range(len(match.lineup.names))]
        wanted = {"rounds": match.rules.wins > 1, "pieces": True}
        names = [name for name in _FIGURES if wanted.get(name, any(each.get(name) for each in totals))]
        lines: list[Line] = [
            [(" " * _NAME_WIDTH + "".join(f"{_FIGURES[name]:>9}" for name in names) + " a second", LABEL)]
        ]
        for place, name in enumerate(match.lineup.names):
            counters = totals[place]
            frames = sum(each.games[place].clock for each in (*match.past, match.round))
            figures = (
                "".join(f"{counters[key]:>9,}" for key in names) + f"{counters['pieces'] * FPS / max(frames, 1):>9.2f}"
            )
            lines.append([("".join(columns(name + " " * _NAME_WIDTH)[:_NAME_WIDTH]), STRONG), (figures, PLAIN)])
        return lines


class NetworkResults(MatchResults):
    """The results of a network match. They also tell what has become of the other side since."""

    run: NetworkRun

    def keys(self) -> list[tuple[str, str]]:
        usual = super().keys()
        if self.run.is_connected:
            return usual
        others = [(key, meaning) for key, meaning in usual if key != "Enter"]
        return [("Enter", "next guest"), *others] if self.run.peer.host else others

    def press(self, key: Key, now: float) -> None:
        if key.name != "enter" or self.run.is_connected:
            super().press(key, now)
        elif self.run.peer.host:
            self.app.pop()

    def lines(self, width: int, height: int) -> list[Line]:
        return [*super().lines(width, height), [], *wrap(self._news(), width, self.app.look.accent)]

    def _news(self) -> str:
        peer = self.run.peer
        if peer.session is None:
            return "" if peer.lost == self.run.note else f"{peer.lost}."
        if not self.run.is_connected:
            return f"{peer.session.other_name} has joined."
        return f"{peer.session.other_name} wants a rematch." if peer.session.other_ready else ""
