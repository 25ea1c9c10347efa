"""The results of a game for one player."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

from termtetris.play.keeping import Receipt
from termtetris.play.solo import SoloRun
from termtetris.storage.results import Entry, Result
from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.text import FPS
from termtetris.ui.app import App
from termtetris.ui.pages.page import Page, is_letter
from termtetris.ui.views.panels.readouts import main_readouts
from termtetris.ui.views.panels.sections import section_table
from termtetris.ui.views.summary import ending
from termtetris.ui.widgets.charts import bars
from termtetris.ui.widgets.lines import Line, beside, flow
from termtetris.ui.widgets.look import LABEL, STRONG

_IGNORE_KEYS_S = 0.5  # For this long, the player may still be hammering the keys of the game.
_OWN_LETTERS = ("w", "e", "m")  # These do what the page says, even if the player has bound them to something else.
_CLEAR_NAMES = {1: "Singles", 2: "Doubles", 3: "Triples", 4: "Tetrises"}
_LEFT_COLUMN_WIDTH = 42
_MOST_SECTIONS = 30
_MOST_PACE_BARS = 30
_SHORTEST_PACE_BAR_FRAMES = 5 * FPS
_PACE_CHART_ROWS = 2


class ResultsPage(Page):
    """The base of the results of a game and of a match. It ignores keys at first, and leads back to the menu."""

    def __init__(self, app: App, now: float) -> None:
        super().__init__(app)
        self._opened_at = now

    def key(self, key: Key, now: float) -> None:
        if now >= self._opened_at + _IGNORE_KEYS_S:
            super().key(key, now)

    def press(self, key: Key, now: float) -> None:
        has_scene_to_return_to = len(self.app.scenes) > 1
        if key.name == "escape" and has_scene_to_return_to:
            self.app.pop()
        elif key.name == "escape" or is_letter(key, "m"):
            self.app.go.menu()


class Results(ResultsPage):
    """The results of a game for one. `best` is the player's best before it, and `restart` plays again."""

    def __init__(
        self,
        app: App,
        run: SoloRun,
        receipt: Receipt,
        best: Result | None,
        restart: Callable[[float], None],
        now: float,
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
        place = records.place(entry)
        game_count = records.count(result.mode, result.board)
        return [*line, (f"Place {place} of {game_count}.", LABEL)]

    def keys(self) -> list[tuple[str, str]]:
        restart_key = self._usable_key("restart")
        return [
            (f"{restart_key} Enter" if restart_key else "Enter", "again"),
            ("W", "watch replay"),
            ("E", "review"),
            ("Tab", "ranking"),
            ("M", "menu"),
            (self._usable_key("quit") or "Ctrl-C", "quit"),
        ]

    def _usable_key(self, action: str) -> str:
        """Return the player's first key for an action. It is empty if there is none, or if this page has taken it."""
        key = self.app.keymap.first(action)
        is_taken = key in [letter.upper() for letter in _OWN_LETTERS]
        return "" if is_taken else key

    def press(self, key: Key, now: float) -> None:
        app = self.app
        is_own_key = key.letter in _OWN_LETTERS or key.name in ("tab", "escape")
        action = None if is_own_key else app.keymap.action(key)
        if action == "restart" or key.name == "enter":
            self._restart(now)
        elif action == "quit":
            app.close()
        elif is_letter(key, "w"):
            app.go.watch(self._replay, now)
        elif is_letter(key, "e"):
            app.go.review(self._replay, now)
        elif key.name == "tab":
            result = self._replay.result
            app.go.rankings(result.mode, self.run.setup.title, result.board, self._entry)
        else:
            super().press(key, now)

    def lines(self, width: int, height: int) -> list[Line]:
        game = self.run.game
        look = self.app.look
        tone = look.tone("good" if game.outcome == "cleared" else "plain")
        heading: list[Line] = [
            [("RESULTS  ", STRONG), (f"{self.run.setup.title}, {game.system.title}", LABEL)],
            [],
            [(ending(game), tone)],
            *flow(self._standing, width),
            [],
        ]
        time_decimals = 2
        readouts = main_readouts(game, game.readouts(), time_decimals)
        figures = [_fact(readout.label, readout.value, strong=True) for readout in readouts]
        left = [*figures, [], *self._statistics()]
        right = [*section_table(look, game, _MOST_SECTIONS, time_decimals), *self._pace_chart()]
        return [*heading, *beside(left, right, _LEFT_COLUMN_WIDTH, width)]

    def _statistics(self) -> list[Line]:
        run = self.run
        pieces = len(run.lock_frames)
        pieces_per_second = pieces * FPS / max(run.game.frame, 1)
        keys_per_piece = run.keys / max(pieces, 1)
        clears = [_fact(name, str(run.clears[line_count])) for line_count, name in _CLEAR_NAMES.items()]
        return [
            _fact("Pieces", f"{pieces}, {pieces_per_second:.2f} a second"),
            _fact("Keys", f"{run.keys}, {keys_per_piece:.2f} a piece"),
            _fact("Finesse faults", f"{run.faults} in {run.judged} judged"),
            *clears,
        ]

    def _pace_chart(self) -> list[Line]:
        """Cut the game into equal stretches, and draw the pieces a second in each. A short game gets no chart."""
        frames = self.run.game.frame
        bar_count = min(_MOST_PACE_BARS, frames // _SHORTEST_PACE_BAR_FRAMES)
        if bar_count < 2:
            return []
        boundaries = [frames * bar / bar_count for bar in range(bar_count + 1)]
        pieces_so_far = [bisect_right(self.run.lock_frames, boundary) for boundary in boundaries]
        paces = [(after - before) * FPS * bar_count / frames for before, after in pairwise(pieces_so_far)]
        caption: Line = [(f"PACE  at best {max(paces):.1f} pieces a second", LABEL)]
        return [caption, *bars(self.app.look, paces, _PACE_CHART_ROWS)]


class PracticeResults(Results):
    """The results of practice, which is measured against nothing."""

    def standing(self, entry: Entry, best: Result | None) -> Line:
        return [("Not ranked: it was practice.", LABEL)]


def _fact(label: str, value: str, *, strong: bool = False) -> Line:
    return [(f"{label:<14} ", LABEL), (value, STRONG if strong else PLAIN)]
