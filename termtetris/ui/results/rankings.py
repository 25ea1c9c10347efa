"""A mode's records: the ranking, the latest games, the best sections and progress over time."""

from __future__ import annotations

from termtetris.storage.results import LEFT, Entry, Result
from termtetris.terminal.canvas import PLAIN, columns
from termtetris.terminal.events import Key
from termtetris.text import clock
from termtetris.ui.app import App
from termtetris.ui.pages.forms import cycled
from termtetris.ui.pages.page import STEPS, Page, is_typing
from termtetris.ui.widgets.charts import bars
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

_VIEWS = ("Ranking", "Latest", "Sections", "Progress")
_CHART_ROWS = 8


def marks(result: Result) -> str:
    """What a ranking should say about how a game was played."""
    flags = {
        "w": result.wall_keys,
        "t": result.tapped_irs,
        "p": result.pauses,
        "s": result.lost_frames,
        "q": result.reason == LEFT,
        "u": not result.ranked,
    }
    return "".join(letter for letter, there in flags.items() if there)


class Rankings(Page):
    """Only the rows in view are read, so it opens as fast with any number of games."""

    def __init__(self, app: App, mode: str, title: str, board: str, new: Entry | None = None) -> None:
        super().__init__(app)
        self._mode, self._title, self._board, self._new = mode, title, board, new
        self._view = "Latest" if new and not new.result.ranked else "Ranking"
        self._cursor = app.records.place(new) - 1 if new and new.result.ranked else 0
        self._boards = sorted({board, *app.records.boards(mode)})

    def keys(self) -> list[tuple[str, str]]:
        label = self.app.keymap.label
        keys = [("Enter", "watch"), ("E", "review")] if self._view in _VIEWS[:2] else []
        keys += [("Tab", "next view")]
        keys += [(f"{label('left')} {label('right')}", "other rules")] if self._boards[1:] else []
        return [*keys, ("Esc", "back")]

    def key(self, key: Key, now: float) -> None:
        if key.name in STEPS and is_typing(key) and self._view in _VIEWS[:2]:
            self._cursor = max(self._cursor + STEPS[key.name], 0)
        else:
            super().key(key, now)

    def press(self, key: Key, now: float) -> None:
        if key.name == "tab":
            self._view, self._cursor = cycled(_VIEWS, self._view, -1 if key.shift else 1), 0
        elif key.name in ("left", "right"):
            self._board, self._cursor = cycled(self._boards, self._board, -1 if key.name == "left" else 1), 0
        elif key.name not in ("enter", "e") and key.text.lower() != "e":
            super().press(key, now)
        elif self._view in _VIEWS[:2] and (entries := self._entries(1)[1]):
            replay = self.app.records.replay(entries[0].id)
            if key.name == "enter":
                self.app.go.watch(replay, now)
            else:
                self.app.go.review(replay, now)

    def _entries(self, room: int) -> tuple[int, list[Entry]]:
        """The rows around the cursor, and the index of the first."""
        records, where = self.app.records, (self._mode, self._board)
        profile = self.app.settings.profile
        count = records.count(*where) if self._view == "Ranking" else records.count_played(profile, *where)
        self._cursor = max(min(self._cursor, count - 1), 0)
        top = min(max(self._cursor - room // 2, 0), max(count - room, 0))
        if self._view == "Ranking":
            return top, records.ranking(*where, room, top)
        return top, records.latest(profile, *where, room, top)

    def lines(self, width: int, height: int) -> list[Line]:
        tabs = [
            span for view in _VIEWS for span in ((f" {view} ", SELECTED if view == self._view else LABEL), (" ", PLAIN))
        ]
        head: list[Line] = [[(self._title.upper(), STRONG), (f"  {self._board or 'standard rules'}", LABEL)], tabs, []]
        if self._view in _VIEWS[:2]:
            body = self._table(max(height - len(head) - 3, 1), width)
        else:
            body = self._sections() if self._view == "Sections" else self._progress(width)
        return [*head, *(body or [[("Nothing yet. Play a game and it will be here.", LABEL)]])]

    def _table(self, room: int, width: int) -> list[Line]:
        top, entries = self._entries(room)
        if not entries:
            return []
        keys = entries[0].result.rank_by
        table = [["#", "NAME", *(key.upper().replace("_", " ") for key in keys), "ROTATION", "INPUT", "DATE"]]
        for index, (number, result) in enumerate(entries, top):
            source = f"{result.input} {marks(result)}".strip()
            date = "NEW" if self._new and number == self._new.id else result.played_at[:10]
            first = str(index + 1 if self._view == "Ranking" else number)
            table.append([first, result.profile, *map(result.figure, keys), result.rotation, source, date])
        cells = [[columns(cell) for cell in row] for row in table]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for column in (1, -3):  # the name and the rotation give way in a crowded table
            widths[column] = max(min(widths[column], width - 2 - len(widths) - sum(widths) + widths[column]), 6)
        lines: list[Line] = []
        for index, row in enumerate(cells, top - 1):
            text = " ".join("".join((cell + [" "] * size)[:size]) for cell, size in zip(row, widths, strict=True))
            style = LABEL if index < top else SELECTED if index == self._cursor else PLAIN
            lines.append([(f"{'>' if index == self._cursor else ' '} {text}", style)])
        return [*lines, [], [("w wall keys, t tapped IRS, p paused, s slowed, q quit, u unranked", LABEL)]]

    def _sections(self) -> list[Line]:
        profile = self.app.settings.profile
        best = self.app.records.best_sections(profile, self._mode, self._board)
        run = self.app.records.best(profile, self._mode, self._board)
        in_run = {split.name: clock(split.frames) for split in run.splits} if run else {}
        if not best:
            return []
        lines: list[Line] = [[(f"{'SECTION':>12}  {'BEST':>8}  IN YOUR BEST GAME", LABEL)]]
        lines += [
            [(f"{name:>12}  {clock(frames):>8}  ", PLAIN), (in_run.get(name, ""), LABEL)]
            for name, frames in best.items()
        ]
        return [*lines, [(f"{'together':>12}  {clock(sum(best.values())):>8}", STRONG)]]

    def _progress(self, width: int) -> list[Line]:
        latest = self.app.records.latest(self.app.settings.profile, self._mode, self._board, 200)
        results = [entry.result for entry in latest if entry.result.ranked and entry.result.reason != LEFT]
        results = results[: max(width - 10, 1)][::-1]
        if not results:
            return []
        # The first figure that differs between the games is the one that tells.
        keys = results[0].rank_by
        key = next((key for key in keys if len({result.value(key) for result in results}) > 1), keys[0])
        low, high = (extreme(results, key=lambda result: result.value(key)) for extreme in (min, max))
        repeat = min(max((width - 10) // len(results), 1), 3)
        chart = bars(self.app.look, [r.value(key) for r in results for _ in range(repeat)], _CHART_ROWS, low.value(key))
        axis = [high.figure(key), *[""] * (_CHART_ROWS - 2), low.figure(key)]
        span = f"{results[0].played_at[:10]} to {results[-1].played_at[:10]}"
        return [
            [(f"{key.capitalize()} in your last {len(results)} finished games, {span}", PLAIN)],
            [],
            *([(f"{label:>8}  ", LABEL), *line] for label, line in zip(axis, chart, strict=True)),
        ]
