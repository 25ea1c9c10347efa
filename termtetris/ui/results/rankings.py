"""A mode's records: the ranking, the latest games, the best section times and a chart of progress."""

from __future__ import annotations

from enum import Enum

from termtetris.storage.results import LEFT, Entry, Result
from termtetris.terminal.canvas import PLAIN, columns
from termtetris.terminal.events import Key
from termtetris.text import clock
from termtetris.ui.app import App
from termtetris.ui.pages.forms import cycled
from termtetris.ui.pages.page import STEPS, Page, first_visible, fit_to_width, is_letter, is_typing
from termtetris.ui.widgets.charts import bars
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

_MARKS_LEGEND = "w wall keys, t tapped IRS, p paused, s slowed, q quit, u unranked"
_LINES_AROUND_TABLE = 3  # The column headings, and the legend with a blank line above it.
_NAME_COLUMN = 1
_ROTATION_COLUMN = -3  # It is counted from the right, because the number of figures before it depends on the mode.
_NARROWEST_COLUMN = 6

_CHART_GAMES = 200
_CHART_ROWS = 8
_AXIS_WIDTH = 10
_WIDEST_BAR = 3


class _Tab(Enum):
    """The views of the records, each with its title."""

    RANKING = "Ranking"
    LATEST = "Latest"
    SECTIONS = "Sections"
    PROGRESS = "Progress"


class Rankings(Page):
    """Shows a mode's records under one set of rules at a time, beginning with those of `ranking`.

    `new` is a game that has just been played, which is marked and selected. Only the rows in view are read from the
    records, so the screen opens equally fast with any number of games.
    """

    def __init__(self, app: App, mode: str, title: str, ranking: str, new: Entry | None = None) -> None:
        super().__init__(app)
        self._mode = mode
        self._title = title
        self._ranking = ranking
        self._new_entry = new
        self._tab = _Tab.RANKING
        self._cursor = 0
        if new and new.result.ranked:
            self._cursor = app.records.place(new) - 1
        elif new:
            self._tab = _Tab.LATEST
        self._all_rankings = sorted({ranking, *app.records.boards(mode)})

    @property
    def _lists_games(self) -> bool:
        """Whether the open tab is a table of games, with a cursor."""
        return self._tab in (_Tab.RANKING, _Tab.LATEST)

    # The keys.

    def keys(self) -> list[tuple[str, str]]:
        keys = []
        if self._lists_games:
            keys += [("Enter", "watch"), ("E", "review")]
        keys.append(("Tab", "next view"))
        if len(self._all_rankings) > 1:
            keys.append((self.left_right_label(), "other rules"))
        keys.append(("Esc", "back"))
        return keys

    def key(self, key: Key, now: float) -> None:
        if key.name in STEPS and is_typing(key) and self._lists_games:
            self._cursor = max(self._cursor + STEPS[key.name], 0)
        else:
            super().key(key, now)

    def press(self, key: Key, now: float) -> None:
        if key.name == "tab":
            self._tab = cycled(list(_Tab), self._tab, -1 if key.shift else 1)
            self._cursor = 0
        elif key.name in ("left", "right"):
            self._ranking = cycled(self._all_rankings, self._ranking, -1 if key.name == "left" else 1)
            self._cursor = 0
        elif key.name == "enter":
            if entry := self._selected_entry():
                self.app.go.watch(self.app.records.replay(entry.id), now)
        elif is_letter(key, "e"):
            if entry := self._selected_entry():
                self.app.go.review(self.app.records.replay(entry.id), now)
        else:
            super().press(key, now)

    # Reading the games.

    def _selected_entry(self) -> Entry | None:
        if not self._lists_games:
            return None
        _, entries = self._entries_around_cursor(room=1)
        return entries[0] if entries else None

    def _entries_around_cursor(self, room: int) -> tuple[int, list[Entry]]:
        """Return the index of the first game in view, and up to `room` games from there on."""
        records = self.app.records
        profile = self.app.settings.profile
        if self._tab is _Tab.RANKING:
            top = self._scroll_to_cursor(records.count(self._mode, self._ranking), room)
            return top, records.ranking(self._mode, self._ranking, limit=room, offset=top)
        top = self._scroll_to_cursor(records.count_played(profile, self._mode, self._ranking), room)
        return top, records.latest(profile, self._mode, self._ranking, limit=room, offset=top)

    def _scroll_to_cursor(self, game_count: int, room: int) -> int:
        """Bring back a cursor that has moved past the last game, and return the index of the first game in view."""
        self._cursor = max(min(self._cursor, game_count - 1), 0)
        return first_visible(self._cursor, game_count, room)

    # The picture.

    def lines(self, width: int, height: int) -> list[Line]:
        title: Line = [(self._title.upper(), STRONG), (f"  {self._ranking or 'standard rules'}", LABEL)]
        heading = [title, self._tab_line(), []]
        if self._lists_games:
            body = self._game_table(width, room=max(height - len(heading) - _LINES_AROUND_TABLE, 1))
        elif self._tab is _Tab.SECTIONS:
            body = self._section_table()
        else:
            body = self._progress_chart(width)
        if not body:
            body = [[("Nothing yet. Play a game and it will be here.", LABEL)]]
        return [*heading, *body]

    def _tab_line(self) -> Line:
        line: Line = []
        for tab in _Tab:
            style = SELECTED if tab is self._tab else LABEL
            line += [(f" {tab.value} ", style), (" ", PLAIN)]
        return line

    def _game_table(self, width: int, room: int) -> list[Line]:
        top, entries = self._entries_around_cursor(room)
        if not entries:
            return []
        figures = entries[0].result.rank_by
        figure_headings = [figure.upper().replace("_", " ") for figure in figures]
        table = [["#", "NAME", *figure_headings, "ROTATION", "INPUT", "DATE"]]
        table += [self._game_cells(index, entry, figures) for index, entry in enumerate(entries, top)]

        heading, *rows = _align_columns(table, width - len("> "))
        lines: list[Line] = [[(f"  {heading}", LABEL)]]
        for index, row in enumerate(rows, top):
            if index == self._cursor:
                lines.append([(f"> {row}", SELECTED)])
            else:
                lines.append([(f"  {row}", PLAIN)])
        return [*lines, [], [(_MARKS_LEGEND, LABEL)]]

    def _game_cells(self, index: int, entry: Entry, figures: tuple[str, ...]) -> list[str]:
        """Return a game's row of the table. It starts with its place in the ranking, or else with its own number."""
        result = entry.result
        number = index + 1 if self._tab is _Tab.RANKING else entry.id
        values = [result.figure(figure) for figure in figures]
        how_played = f"{result.input} {_marks(result)}".strip()
        is_new = self._new_entry is not None and entry.id == self._new_entry.id
        date = "NEW" if is_new else _date(result)
        return [str(number), result.profile, *values, result.rotation, how_played, date]

    def _section_table(self) -> list[Line]:
        """List the player's best time for each section, beside its time in their best game."""
        records = self.app.records
        profile = self.app.settings.profile
        best_frames = records.best_sections(profile, self._mode, self._ranking)
        best_game = records.best(profile, self._mode, self._ranking)
        if not best_frames:
            return []
        times_in_best_game = {}
        if best_game:
            times_in_best_game = {split.name: clock(split.frames) for split in best_game.splits}

        lines: list[Line] = [[(f"{'SECTION':>12}  {'BEST':>8}  IN YOUR BEST GAME", LABEL)]]
        for name, frames in best_frames.items():
            lines.append([(f"{name:>12}  {clock(frames):>8}  ", PLAIN), (times_in_best_game.get(name, ""), LABEL)])
        total = clock(sum(best_frames.values()))
        lines.append([(f"{'together':>12}  {total:>8}", STRONG)])
        return lines

    def _progress_chart(self, width: int) -> list[Line]:
        """Draw a bar for each of the player's latest finished games, with the oldest on the left."""
        chart_width = width - _AXIS_WIDTH
        latest = self.app.records.latest(self.app.settings.profile, self._mode, self._ranking, _CHART_GAMES)
        finished = [entry.result for entry in latest if entry.result.ranked and entry.result.reason != LEFT]
        results = finished[: max(chart_width, 1)]
        results.reverse()
        if not results:
            return []

        figure = _figure_to_chart(results)
        lowest = min(results, key=lambda result: result.value(figure))
        highest = max(results, key=lambda result: result.value(figure))
        bar_width = min(max(chart_width // len(results), 1), _WIDEST_BAR)
        heights = []
        for result in results:
            heights += [result.value(figure)] * bar_width
        chart = bars(self.app.look, heights, _CHART_ROWS, lowest.value(figure))

        axis = [""] * _CHART_ROWS
        axis[0] = highest.figure(figure)
        axis[-1] = lowest.figure(figure)
        dates = f"{_date(results[0])} to {_date(results[-1])}"
        lines: list[Line] = [[(f"{figure.capitalize()} in your last {len(results)} finished games, {dates}", PLAIN)]]
        lines.append([])
        for label, chart_line in zip(axis, chart, strict=True):
            lines.append([(f"{label}  ".rjust(_AXIS_WIDTH), LABEL), *chart_line])
        return lines


def _marks(result: Result) -> str:
    """Return the letters that tell how a game was played. `_MARKS_LEGEND` explains them."""
    applies_by_letter = {
        "w": result.wall_keys,
        "t": result.tapped_irs,
        "p": result.pauses > 0,
        "s": result.lost_frames > 0,
        "q": result.reason == LEFT,
        "u": not result.ranked,
    }
    return "".join(letter for letter, applies in applies_by_letter.items() if applies)


def _date(result: Result) -> str:
    return result.played_at[: len("YYYY-MM-DD")]


def _figure_to_chart(results: list[Result]) -> str:
    """Choose the first of the ranking's figures that differs between the games, since that one shows progress."""
    figures = results[0].rank_by
    for figure in figures:
        if len({result.value(figure) for result in results}) > 1:
            return figure
    return figures[0]


def _align_columns(table: list[list[str]], width: int) -> list[str]:
    """Join each row of the table of games into a line. If they are too wide, cut the name and then the rotation."""
    widths = []
    for column in zip(*table, strict=True):
        widths.append(max(len(columns(cell)) for cell in column))
    for index in (_NAME_COLUMN, _ROTATION_COLUMN):
        table_width = sum(widths) + len(widths)  # Each column is counted with a space after it.
        excess = max(table_width - width, 0)
        widths[index] = max(widths[index] - excess, _NARROWEST_COLUMN)

    lines = []
    for row in table:
        cells = [fit_to_width(cell, cell_width) for cell, cell_width in zip(row, widths, strict=True)]
        lines.append(" ".join(cells))
    return lines
