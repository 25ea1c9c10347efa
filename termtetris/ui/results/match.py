"""The results of a match."""

from __future__ import annotations

from termtetris.storage.matches import verdict_for
from termtetris.storage.results import Entry
from termtetris.terminal.canvas import PLAIN, columns
from termtetris.terminal.events import Key
from termtetris.text import FPS, clock
from termtetris.ui.game.match import MatchStage
from termtetris.ui.navigation import watching
from termtetris.ui.results.rankings import Rankings
from termtetris.ui.results.solo import ResultsPage
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

_FIGURES = {"rounds": "Rounds", "score": "Score", "lines": "Lines", "attack": "Sent", "pieces": "Pieces"}
_NAME_WIDTH = 18


class MatchResults(ResultsPage):
    def __init__(self, played: MatchStage, now: float) -> None:
        super().__init__(played.app, now)
        self._played = played

    def keys(self) -> list[tuple[str, str]]:
        again = [] if self._played.note else [("Enter", "rematch")]
        return [*again, ("W", "watch replay"), ("Tab", "ranking"), ("M", "menu"), ("Q", "quit")]

    def press(self, key: Key, now: float) -> None:
        app, played, letter = self.app, self._played, key.letter
        if (key.name == "enter" or letter == "r") and not played.note:
            played.rematch(now)
        elif letter == "w" and played.replay:
            app.push(watching(app, played.replay, now))
        elif key.name == "tab":
            new = Entry(played.number, played.replay.result) if played.number and played.replay else None
            app.push(Rankings(app, played.pick.setup.mode, played.title, played.pick.board, new))
        elif letter == "q":
            app.close()
        else:
            super().press(key, now)

    def lines(self, width: int, height: int) -> list[Line]:
        played, look = self._played, self.app.look
        match, winners = played.match, played.match.winners()
        if winners is None:
            verdict = "You were knocked out" if verdict_for(match, played.place) else "The match was cut short"
        elif match.rules.shares == "well":
            verdict = "Cleared together" if winners else "Topped out"
        else:
            verdict = f"{match.lineup.names[winners[0]]} wins" if winners else "A draw"
        frames = sum(each.games[played.place].clock for each in (*match.past, match.round))
        kept = f"Played for {clock(frames, 0)}; {played.whereabouts}." if played.replay else ""
        return [
            [("RESULTS  ", STRONG), (played.title, LABEL)],
            [],
            [(verdict, look.tone("good" if played.place in (winners or ()) else "plain"))],
            *wrap(played.note[:1].upper() + played.note[1:], width, look.tone("bad")),
            *wrap(kept, width, LABEL),
            [],
            *self._table(),
        ]

    def _table(self) -> list[Line]:
        match = self._played.match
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
