"""The results of a game."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable

from termtetris.play.keeping import Receipt
from termtetris.play.solo import Run
from termtetris.storage.results import Entry, Result
from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.text import FPS
from termtetris.ui.app import App
from termtetris.ui.pages.page import Page
from termtetris.ui.views.panels import main_readouts, section_table
from termtetris.ui.views.summary import ending
from termtetris.ui.widgets.charts import bars
from termtetris.ui.widgets.lines import Line, beside, flow
from termtetris.ui.widgets.look import LABEL, STRONG

_DEAF_S = 0.5  # keys still being hammered from the game
_CLEARS = ("Singles", "Doubles", "Triples", "Tetrises")
_PACE_COLUMNS = 30
_OWN = ("", "W", "E", "M")  # labels that cannot stand for the player's keys here


class ResultsPage(Page):
    """What the results of a game and of a match have in common."""

    def __init__(self, app: App, now: float) -> None:
        super().__init__(app)
        self._opened = now

    def key(self, key: Key, now: float) -> None:
        if now >= self._opened + _DEAF_S:
            super().key(key, now)

    def press(self, key: Key, now: float) -> None:
        if key.name == "escape" and self.app.scenes[1:]:
            self.app.pop()
        elif "m" in (key.text.lower(), key.name) or key.name == "escape":
            self.app.go.menu()


class Results(ResultsPage):
    """The results of a game for one. `best` is the player's best before it, and `restart` plays again."""

    def __init__(
        self, app: App, run: Run, receipt: Receipt, best: Result | None, restart: Callable[[float], None], now: float
    ) -> None:
        super().__init__(app, now)
        self.run = run
        self._replay = receipt.replay
        self._entry = receipt.entry
        self._restart = restart
        if self._entry:
            self._standing = self.standing(self._entry, best)
        else:
            self._standing = [(f"This game is {receipt.whereabouts}.", app.look.tone("bad"))]

    def standing(self, entry: Entry, best: Result | None) -> Line:
        """Return how the game stands against the best before it, and in the ranking."""
        result = entry.result
        records = self.app.records
        good = self.app.look.tone("good")
        if not result.ranked:
            return [("Not ranked: it was taken over from a replay.", LABEL)]
        if best is None:
            line = [("Your first result. ", good)]
        elif result.rank() > best.rank():
            line = [("A new best! ", good), (f"Before: {best.headline()}. ", PLAIN)]
        else:
            line = [(f"Your best: {best.headline()}. ", PLAIN)]
        return [*line, (f"Place {records.place(entry)} of {records.count(result.mode, result.board)}.", LABEL)]

    def keys(self) -> list[tuple[str, str]]:
        restart, leave = (self.app.keymap.first(action) for action in ("restart", "quit"))
        again = "Enter" if restart in _OWN else f"{restart} Enter"
        leave = "Ctrl-C" if leave in _OWN else leave
        own = [("W", "watch replay"), ("E", "review"), ("Tab", "ranking"), ("M", "menu")]
        return [(again, "again"), *own, (leave, "quit")]

    def press(self, key: Key, now: float) -> None:
        app, action, letter = self.app, self.app.keymap.action(key), key.letter
        if letter in ("w", "e", "m") or key.name in ("tab", "escape"):  # this page's own keys come before the player's
            action = None
        if action == "restart" or key.name == "enter":
            self._restart(now)
        elif action == "quit":
            app.close()
        elif "w" in (letter, key.name):
            app.go.watch(self._replay, now)
        elif "e" in (letter, key.name):
            app.go.review(self._replay, now)
        elif key.name == "tab":
            result = self._replay.result
            app.go.rankings(result.mode, self.run.setup.title, result.board, self._entry)
        else:
            super().press(key, now)

    def lines(self, width: int, height: int) -> list[Line]:
        run, game, look = self.run, self.run.game, self.app.look
        tone = look.tone("good" if game.outcome == "cleared" else "plain")
        heading: list[Line] = [
            [("RESULTS  ", STRONG), (f"{run.setup.title}, {game.system.title}", LABEL)],
            [],
            [(ending(game), tone)],
            *flow(self._standing, width),
            [],
        ]
        figures = [_fact(r.label, r.value, strong=True) for r in main_readouts(game, game.readouts(), 2)]
        left = [*figures, [], *self._tally()]
        return [*heading, *beside(left, [*section_table(look, game, 30, 2), *self._pace()], 42, width)]

    def _tally(self) -> list[Line]:
        run = self.run
        pieces = len(run.lock_frames)
        return [
            _fact("Pieces", f"{pieces}, {pieces * FPS / max(run.game.frame, 1):.2f} a second"),
            _fact("Keys", f"{run.keys}, {run.keys / max(pieces, 1):.2f} a piece"),
            _fact("Finesse faults", f"{run.faults} in {run.judged} judged"),
            *(_fact(name, str(run.clears[lines])) for lines, name in enumerate(_CLEARS, 1)),
        ]

    def _pace(self) -> list[Line]:
        locks, frames = self.run.lock_frames, self.run.game.frame
        columns = min(_PACE_COLUMNS, frames // (5 * FPS))
        if columns < 2:
            return []
        marks = [bisect_right(locks, frames * column / columns) for column in range(columns + 1)]
        pace = [(marks[n + 1] - marks[n]) * FPS * columns / frames for n in range(columns)]
        return [[(f"PACE  at best {max(pace):.1f} pieces a second", LABEL)], *bars(self.app.look, pace, 2)]


class PracticeResults(Results):
    """The results of practice, which is measured against nothing."""

    def standing(self, entry: Entry, best: Result | None) -> Line:
        return [("Not ranked: it was practice.", LABEL)]


def _fact(label: str, value: str, *, strong: bool = False) -> Line:
    return [(f"{label:<14} ", LABEL), (value, STRONG if strong else PLAIN)]
