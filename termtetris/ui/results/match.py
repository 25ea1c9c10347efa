"""The results of a match."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from termtetris.catalog.choices import Pick
from termtetris.play.keeping import Receipt
from termtetris.play.match import MatchRun
from termtetris.storage.matches import verdict_for
from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.text import FPS, clock
from termtetris.ui.app import App
from termtetris.ui.pages.page import fit_to_width
from termtetris.ui.results.solo import ResultsPage
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

if TYPE_CHECKING:
    from termtetris.play.network import NetworkRun

# The counters that the table can show, each with its heading.
_HEADINGS = {"rounds": "Rounds", "score": "Score", "lines": "Lines", "attack": "Sent", "pieces": "Pieces"}
_NAME_WIDTH = 18


class MatchResults(ResultsPage):
    """Shows who won, and each player's figures.

    `receipt` tells how the match was stored. It is None if the match ended in its first countdown.
    """

    def __init__(
        self, app: App, run: MatchRun, pick: Pick, receipt: Receipt | None, restart: Callable[[float], None], now: float
    ) -> None:
        super().__init__(app, now)
        self.run = run
        self._pick = pick
        self._receipt = receipt
        self._restart = restart

    @property
    def _offers_rematch(self) -> bool:
        """Whether the match can be played again. A run has a note only if something cut it short."""
        return not self.run.note

    def keys(self) -> list[tuple[str, str]]:
        keys = [("W", "watch replay"), ("Tab", "ranking"), ("M", "menu"), ("Q", "quit")]
        if self._offers_rematch:
            return [("Enter", "rematch"), *keys]
        return keys

    def press(self, key: Key, now: float) -> None:
        if (key.name == "enter" or key.letter == "r") and self._offers_rematch:
            self._restart(now)
        elif key.letter == "w" and self._receipt:
            self.app.go.watch(self._receipt.replay, now)
        elif key.name == "tab":
            new_entry = self._receipt.entry if self._receipt else None
            self.app.go.rankings(self._pick.setup.mode, self._pick.setup.title, self._pick.ranking, new_entry)
        elif key.letter == "q":
            self.app.close()
        else:
            super().press(key, now)

    def lines(self, width: int, height: int) -> list[Line]:
        run = self.run
        look = self.app.look
        has_won = run.player in (run.match.winners() or ())
        note = run.note[:1].upper() + run.note[1:]
        lines: list[Line] = [
            [("RESULTS  ", STRONG), (self._pick.setup.title, LABEL)],
            [],
            [(self._verdict(), look.tone("good" if has_won else "plain"))],
            *wrap(note, width, look.tone("bad")),
        ]
        if self._receipt:
            time_played = clock(self._frames_played(run.player), 0)
            lines += wrap(f"Played for {time_played}; {self._receipt.whereabouts}.", width, LABEL)
        return [*lines, [], *self._table()]

    def _frames_played(self, player: int) -> int:
        """Return a player's time over all the rounds."""
        match = self.run.match
        return sum(round_.games[player].clock for round_ in (*match.past, match.round))

    def _verdict(self) -> str:
        match = self.run.match
        winners = match.winners()
        if winners is None:  # The match was left before it was decided.
            return "You were knocked out" if verdict_for(match, self.run.player) else "The match was cut short"
        if match.rules.shares == "well":
            return "Cleared together" if winners else "Topped out"
        return f"{match.lineup.names[winners[0]]} wins" if winners else "A draw"

    def _table(self) -> list[Line]:
        """Return a line of figures for each player. The last figure is the pieces a second."""
        match = self.run.match
        counters = [counter for counter in _HEADINGS if self._is_worth_showing(counter)]
        headings = "".join(f"{_HEADINGS[counter]:>9}" for counter in counters)
        lines: list[Line] = [[(" " * _NAME_WIDTH + headings + " a second", LABEL)]]
        for player, name in enumerate(match.lineup.names):
            totals = match.counters(player)
            figures = "".join(f"{totals[counter]:>9,}" for counter in counters)
            pieces_per_second = totals["pieces"] * FPS / max(self._frames_played(player), 1)
            lines.append([(fit_to_width(name, _NAME_WIDTH), STRONG), (f"{figures}{pieces_per_second:>9.2f}", PLAIN)])
        return lines

    def _is_worth_showing(self, counter: str) -> bool:
        """Say whether a counter gets a column. Most are left out when every player has zero."""
        match = self.run.match
        if counter == "pieces":
            return True
        if counter == "rounds":
            return match.rules.wins > 1
        return any(match.counters(player).get(counter) for player in range(len(match.lineup.names)))


class NetworkResults(MatchResults):
    """The results of a network match. They also tell what has become of the other side since."""

    run: NetworkRun

    def keys(self) -> list[tuple[str, str]]:
        usual_keys = super().keys()
        if self.run.is_connected:
            return usual_keys
        other_keys = [(key, meaning) for key, meaning in usual_keys if key != "Enter"]
        if self.run.peer.host:
            return [("Enter", "next guest"), *other_keys]
        return other_keys

    def press(self, key: Key, now: float) -> None:
        if key.name != "enter" or self.run.is_connected:
            super().press(key, now)
        elif self.run.peer.host:
            self.app.pop()  # The scene under this one waits for the next guest.

    def lines(self, width: int, height: int) -> list[Line]:
        return [*super().lines(width, height), [], *wrap(self._news(), width, self.app.look.accent)]

    def _news(self) -> str:
        """Say what the other side has done since the match ended, if anything."""
        peer = self.run.peer
        if peer.session is None:
            is_already_shown = peer.lost == self.run.note
            return "" if is_already_shown else f"{peer.lost}."
        if not self.run.is_connected:  # The session is with a new guest.
            return f"{peer.session.other_name} has joined."
        return f"{peer.session.other_name} wants a rematch." if peer.session.other_ready else ""
