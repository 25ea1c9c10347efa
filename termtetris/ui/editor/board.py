"""The board editor, in which the player paints a stack cell by cell."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from termtetris.engine.game import Game
from termtetris.storage.fumen.codec import encode, escape
from termtetris.storage.fumen.game import has_guideline_colors
from termtetris.storage.fumen.page import FumenPage, trimmed, without_full
from termtetris.storage.puzzles import Puzzle
from termtetris.terminal.canvas import BOLD, PLAIN, REVERSE, Span, Style
from termtetris.terminal.events import Key
from termtetris.ui.app import App, is_press
from termtetris.ui.editor.fumen_export import show_code
from termtetris.ui.editor.puzzle_maker import PuzzleMaker
from termtetris.ui.editor.wells import (
    CELL_WIDTH,
    EMPTY_CELL,
    JEWEL,
    WALLS_WIDTH,
    cell_span,
    comment_lines,
    panel_width,
    walled,
    with_panel,
)
from termtetris.ui.pages.forms import Prompt, cycled
from termtetris.ui.pages.page import Page, is_typing
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

_BRUSH_NAMES = {"G": "grey", JEWEL: "jewel"}  # Any other brush goes by the letter of its piece.
_CURSOR_MOVES = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
_PAINTING_KEYS = (
    ("Arrows", "move; with Shift, paint too"),
    ("Space", "paint or erase"),
    ("X", "erase"),
    ("Tab, 1-8", "colour"),
)
_BOARD_KEYS = (
    ("F", "fill the row but this cell"),
    ("I", "insert a row"),
    ("D", "delete the row"),
    ("C", "clear the board"),
    ("U", "undo"),
    ("M", "comment"),
    ("E", "export as fumen"),
)
_KEY_LIST_WIDTH = 37  # A narrower panel leaves out the list of keys.


class _Keys(Page):
    """The list of the editor's keys on a page of its own, since a narrow window has no room for it beside the well."""

    def __init__(self, app: App, lines: list[Line]) -> None:
        super().__init__(app)
        self._lines = lines

    def lines(self, width: int, height: int) -> list[Line]:
        return self._lines


class PageEditor(Page):
    """Edits the rows and the comment of a fumen page, in a well whose `size` is its columns and rows.

    On Enter the editor closes, and only then calls `done` with the edited page and the time.
    """

    note = ""  # A remark to show in the panel.
    brushes = "GILOZTJS"  # The letters that can be painted, in the order of their number keys.
    extra_keys: tuple[tuple[str, str], ...] = ()  # A subclass's additions to the list of keys.

    def __init__(
        self,
        app: App,
        page: FumenPage,
        size: tuple[int, int],
        palette: Mapping[str, str],
        done: Callable[[FumenPage, float], None],
    ) -> None:
        super().__init__(app)
        self._page = page
        self._palette = palette
        self._done = done
        self._width, self._height = size
        self._empty_row = EMPTY_CELL * self._width
        # A page lists its rows from the top. Here they run from the floor up, so that y is the index.
        empty_rows = [self._empty_row] * (self._height - len(page.rows))
        self._rows = [*reversed(page.rows), *empty_rows]
        self._undo_stack: list[list[str]] = []
        self._x, self._y = 0, 0
        self._brush = self.brushes[0]

    def _edited_page(self) -> FumenPage:
        return self._page._replace(rows=trimmed(self._rows[::-1]))

    # The keys.

    def keys(self) -> list[tuple[str, str]]:
        return [("Enter", "keep"), ("Esc", "cancel"), ("?", "keys")]

    def key(self, key: Key, now: float) -> None:
        if key.name in _CURSOR_MOVES and is_typing(key):
            self._move_cursor(key)
        elif is_press(key):
            self.press(key, now)

    def _move_cursor(self, key: Key) -> None:
        """Move by one cell. With Shift, paint both the cell that is left and the cell that is reached."""
        if key.shift:
            self._paint_cell(self._brush)
        dx, dy = _CURSOR_MOVES[key.name]
        self._x = min(max(self._x + dx, 0), self._width - 1)
        self._y = min(max(self._y + dy, 0), self._height - 1)
        if key.shift:
            self._paint_cell(self._brush)

    def press(self, key: Key, now: float) -> None:
        app = self.app
        letter = key.letter
        brush_by_digit = {str(digit): brush for digit, brush in enumerate(self.brushes, 1)}
        if letter == "escape":
            app.pop()
        elif letter == "enter":
            app.pop()
            self._done(self._edited_page(), now)
        elif letter == "tab":
            self._brush = cycled(self.brushes, self._brush, -1 if key.shift else 1)
        elif letter in brush_by_digit:
            self._brush = brush_by_digit[letter]
        elif letter == "m":
            app.push(Prompt(app, "Comment", "It goes into the exported fumen.", self._page.comment, self._set_comment))
        elif letter == "e":
            show_code(app, encode([self._edited_page()]))
        elif letter == "?":
            app.push(_Keys(app, self._key_list()))
        else:
            self._edit_board(letter)

    # Changes to the page.

    def _edit_board(self, letter: str) -> None:
        rows = self._rows
        x, y = self._x, self._y
        if letter == "space":
            is_painted = rows[y][x] == self._brush
            self._paint_cell(EMPTY_CELL if is_painted else self._brush)
        elif letter in ("x", "backspace", "delete"):
            self._paint_cell(EMPTY_CELL)
        elif letter == "f":
            full_row = self._brush * self._width
            self._replace_row(_with_cell(full_row, x, EMPTY_CELL))
        elif letter == "i":  # The top row is pushed out of the well.
            self._replace_rows([*rows[:y], self._empty_row, *rows[y:-1]])
        elif letter == "d":
            self._replace_rows([*rows[:y], *rows[y + 1 :], self._empty_row])
        elif letter == "c":
            self._replace_rows([self._empty_row] * self._height)
        elif letter == "u" and self._undo_stack:
            self._rows = self._undo_stack.pop()

    def _paint_cell(self, letter: str) -> None:
        self._replace_row(_with_cell(self._rows[self._y], self._x, letter))

    def _replace_row(self, row: str) -> None:
        """Replace the row that the cursor is in."""
        rows = self._rows.copy()
        rows[self._y] = row
        self._replace_rows(rows)

    def _replace_rows(self, rows: list[str]) -> None:
        """Replace the whole board, as one step that can be undone."""
        if rows != self._rows:
            self._undo_stack.append(self._rows)
            self._rows = rows

    def _set_comment(self, text: str) -> None:
        escape(text)  # This raises if the comment is too long for a fumen.
        self._page = self._page._replace(comment=text)

    # The picture.

    def lines(self, width: int, height: int) -> list[Line]:
        """Draw as much of the well as fits. Where that is not all of it, the view follows the cursor."""
        visible_columns = min(max((width - WALLS_WIDTH) // CELL_WIDTH, 1), self._width)
        visible_rows = min(max(height - 1, 1), self._height)  # The floor takes one line.
        left = max(self._x - visible_columns + 1, 0)
        bottom = max(self._y - visible_rows + 1, 0)
        cells = []
        for y in reversed(range(bottom, bottom + visible_rows)):
            cells.append([self._cell(x, y) for x in range(left, left + visible_columns)])
        well = walled(self.app.look, cells, floor=bottom == 0)
        return with_panel(well, self._panel(panel_width(width, visible_columns)))[:height]

    def _cell(self, x: int, y: int) -> Span:
        """Draw one cell. The page's piece, which cannot be edited, shows as a ghost."""
        letter = self._rows[y][x]
        piece = self._page.piece
        if letter == EMPTY_CELL and piece and (x, y) in piece.cells:
            glyph, style = cell_span(self.app.look, self._palette, piece.name, "ghost")
        else:
            glyph, style = cell_span(self.app.look, self._palette, letter)

        has_cursor = (x, y) == (self._x, self._y)
        if not has_cursor:
            return glyph, style
        if letter == EMPTY_CELL:
            return "_>", Style(attributes=BOLD)
        return f"{letter}>", Style(fg=style.fg, attributes=BOLD | REVERSE)

    def _key_list(self) -> list[Line]:
        keys = list(_PAINTING_KEYS)
        if JEWEL in self.brushes:
            keys.append(("9", "jewel"))
        keys += [*_BOARD_KEYS, *self.extra_keys]
        return [[(f"{key:10}", STRONG), (meaning, LABEL)] for key, meaning in keys]

    def _panel(self, width: int) -> list[Line]:
        swatch = cell_span(self.app.look, self._palette, self._brush, "piece")
        brush_name = _BRUSH_NAMES.get(self._brush, self._brush)
        lines: list[Line] = [
            [("BOARD EDITOR", STRONG)],
            [swatch, (f" {brush_name}", PLAIN)],
            [(f"column {self._x + 1}, row {self._y + 1}", LABEL)],
            [],
        ]
        if width >= _KEY_LIST_WIDTH:
            lines += [*self._key_list(), []]
        return [*lines, *wrap(self.note, width, LABEL), *comment_lines(self._page.comment, width)]


def _with_cell(row: str, x: int, letter: str) -> str:
    return row[:x] + letter + row[x + 1 :]


class Editor(PageEditor):
    """Edits the stack of a game, and can make a puzzle of it. `done` gets the rows as `Setup.field` takes them."""

    note = "Full rows are cleared when you keep the board."
    brushes = PageEditor.brushes + JEWEL

    def __init__(
        self, app: App, game: Game, done: Callable[[tuple[str, ...], float], None], rotation: str = ""
    ) -> None:
        def keep(edited: FumenPage, now: float) -> None:
            done(without_full(edited.rows), now)

        page = FumenPage(tuple(game.field.text()), guideline=has_guideline_colors(game))
        size = (game.field.width, len(game.field.rows))
        super().__init__(app, page, size, game.system.palette, keep)
        self._offers_puzzles = not app.home.kiosk
        if self._offers_puzzles:
            self.extra_keys = (("P", "make a puzzle of it"),)
        # The same form is used every time, so that its choices last while the player goes back to the board.
        blank_puzzle = Puzzle(rows=(), size=(game.rules.width, game.rules.height), rotation=rotation)
        self._puzzle_maker = PuzzleMaker(app, blank_puzzle)

    def press(self, key: Key, now: float) -> None:
        if key.letter == "p" and self._offers_puzzles:
            maker = self._puzzle_maker
            maker.puzzle = maker.puzzle._replace(rows=without_full(self._edited_page().rows))
            self.app.push(maker)
        else:
            super().press(key, now)
