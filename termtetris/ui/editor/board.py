"""The board editor, in which the player paints a stack cell by cell."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from termtetris.engine.game import Game
from termtetris.storage.fumen.codec import encode, escape
from termtetris.storage.fumen.game import has_guideline_colors
from termtetris.storage.fumen.page import FumenPage, trimmed, without_full
from termtetris.storage.puzzles import Puzzle
from termtetris.terminal.canvas import BOLD, PLAIN, REVERSE, Style
from termtetris.terminal.events import Key
from termtetris.terminal.palette import blend
from termtetris.ui.app import App, is_press
from termtetris.ui.editor.fumen_export import show_code
from termtetris.ui.editor.puzzle_maker import PuzzleMaker
from termtetris.ui.editor.wells import (
    BOARD_PAGE_HEIGHT,
    BOARD_PAGE_WIDTH,
    EMPTY_CELL,
    JEWEL,
    board_scale,
    cell_tile,
    panel_width,
    with_panel,
)
from termtetris.ui.pages.boards import WALLS_WIDTH, well_lines
from termtetris.ui.pages.forms import Prompt, cycled
from termtetris.ui.pages.page import Page, is_typing
from termtetris.ui.pages.parts import card, key_table, page_title, wrap_at_most
from termtetris.ui.widgets.colors import BLACK, DEFAULT_COLOR, WHITE
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG
from termtetris.ui.widgets.rows import heading
from termtetris.ui.widgets.tiles import Tile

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
_FULL_PANEL_WIDTH = 42  # A narrower panel leaves out the row of brushes and the list of keys.


class _Keys(Page):
    """The list of the editor's keys on a page of its own, since a narrow window has no room for it beside the well."""

    def __init__(self, app: App, keys: list[tuple[str, str]]) -> None:
        super().__init__(app)
        self._keys = keys

    def lines(self, width: int, height: int) -> list[Line]:
        return [*page_title(self.app.look, "Editor keys", width, height), *key_table(self._keys, width)]


class PageEditor(Page):
    """Edits the rows and the comment of a fumen page, in a well whose `size` is its columns and rows.

    On Enter the editor closes, and only then calls `done` with the edited page and the time.
    """

    max_width = BOARD_PAGE_WIDTH
    usual_height = BOARD_PAGE_HEIGHT
    max_height = BOARD_PAGE_HEIGHT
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
        look = self.app.look
        scale = board_scale(self._width, width, height)
        columns = min(max((width - WALLS_WIDTH) // scale.columns, 1), self._width)
        rows = min(max(scale.rows_in(height - 1), 1), self._height)  # The floor takes one line.
        left = max(self._x - columns + 1, 0)
        bottom = max(self._y - rows + 1, 0)
        tiles = {(x, y): self._tile(left + x, bottom + y) for y in range(rows) for x in range(columns)}
        tiles[self._x - left, self._y - bottom] = self._cursor_tile()
        well = well_lines(look, tiles, (columns, rows), scale, floor=bottom == 0)
        return with_panel(well, self._panel(panel_width(width, columns, scale), height), width, height)[:height]

    def _tile(self, x: int, y: int) -> Tile:
        """Return the tile of one cell. The page's piece, which cannot be edited, shows as a ghost."""
        letter = self._rows[y][x]
        piece = self._page.piece
        if letter == EMPTY_CELL and piece and (x, y) in piece.cells:
            return cell_tile(self.app.look, self._palette, piece.name, "ghost")
        return cell_tile(self.app.look, self._palette, letter)

    def _cursor_tile(self) -> Tile:
        """Return the cell under the cursor, with brackets on a paler colour. Without shades it shows its letter."""
        look = self.app.look
        letter = self._rows[self._y][self._x]
        ink = self._tile(self._x, self._y).ink
        if not look.colors.has_palette:
            glyph = "_>" if letter == EMPTY_CELL else f"{letter}>"
            return Tile(glyph, Style(attributes=BOLD | REVERSE), None)
        style = Style(BLACK, WHITE if ink is None or ink == DEFAULT_COLOR else blend(ink, WHITE, 0.4), BOLD)
        upper, lower = ("┏━━┓", "┗━━┛") if look.unicode else ("+--+", "+--+")
        return Tile("[]", style, None, large=(((upper, style),), ((lower, style),)))

    def _key_list(self) -> list[tuple[str, str]]:
        keys = list(_PAINTING_KEYS)
        if JEWEL in self.brushes:
            keys.append(("9", "jewel"))
        return [*keys, *_BOARD_KEYS, *self.extra_keys]

    def _swatches(self) -> list[Line]:
        """Return the brushes in a row, and under each its number. That of the brush in use is between brackets."""
        look = self.app.look
        swatches: Line = []
        numbers: Line = []
        for number, brush in enumerate(self.brushes, 1):
            tile = cell_tile(look, self._palette, brush)
            swatches += [(" ", PLAIN), (tile.glyph, tile.style), (" ", PLAIN)]
            numbers.append((f"[{number}] ", look.accent) if brush == self._brush else (f" {number}  ", LABEL))
        return [swatches, numbers]

    def _panel(self, width: int, height: int) -> list[Line]:
        look = self.app.look
        brush = f"Brush: {_BRUSH_NAMES.get(self._brush, self._brush)}"
        place = f"column {self._x + 1}, row {self._y + 1}"
        if width < _FULL_PANEL_WIDTH:
            lines = [*wrap("BOARD EDITOR", width, look.accent), *wrap(brush, width), *wrap(place, width, LABEL)]
        else:
            lines = heading(look, "Board editor", place, width)
            lines += card(look, [(brush, STRONG)], self._swatches(), width)
            lines += [[], *key_table(self._key_list(), width)]
        lines += wrap(self.note, width, look.accent)
        return lines + wrap_at_most(self._page.comment, width, height - len(lines))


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
