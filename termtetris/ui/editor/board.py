"""The board editor."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from termtetris.engine.game import Game
from termtetris.storage.fumen.codec import encode, escape
from termtetris.storage.fumen.game import has_guideline_colors
from termtetris.storage.fumen.page import FumenPage, trimmed, without_full
from termtetris.storage.puzzles import Puzzle
from termtetris.terminal.canvas import BOLD, PLAIN, REVERSE, Span, Style, width_of
from termtetris.terminal.events import Key
from termtetris.text import printable
from termtetris.ui.app import App, is_press
from termtetris.ui.editor.fumen_export import show_code
from termtetris.ui.editor.puzzle_maker import PuzzleMaker
from termtetris.ui.pages.forms import Prompt, cycled
from termtetris.ui.pages.page import Page, is_typing
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG, Look

_BRUSH_NAMES = {"G": "grey", "*": "jewel"}
_MOVES = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
_KEYS = (
    ("Arrows", "move; with Shift, paint too"),
    ("Space", "paint or erase"),
    ("X", "erase"),
    ("F", "fill the row but this cell"),
    ("I", "insert a row"),
    ("D", "delete the row"),
    ("C", "clear the board"),
    ("U", "undo"),
    ("M", "comment"),
    ("E", "export as fumen"),
)
_PANEL = 37  # columns that the keys need


def cell_span(look: Look, palette: Mapping[str, str], letter: str, role: str = "stack") -> Span:
    if letter == ".":
        return look.empty[:2]
    return (look.tile(role, "white", "jewel") if letter == "*" else look.tile(role, palette.get(letter, "gray")))[:2]


def walled(look: Look, rows: Sequence[Line], floor: bool = True) -> list[Line]:
    """Rows of cells, top first, in a well's border."""
    side, bottom, left, right = tuple(look.glyphs.border[:4])
    lines: list[Line] = [[(side, look.border), *row, (side, look.border)] for row in rows]
    return [*lines, [(left + bottom * 2 * len(rows[0]) + right, look.border)]] if floor else lines


def with_panel(well: Sequence[Line], panel: Sequence[Line]) -> list[Line]:
    """The panel to the right of the well, however narrow the window: the well must stay in sight."""
    blank: Line = [(" " * sum(len(text) for text, _ in well[0]), PLAIN)]
    return [
        [*(well[y] if y < len(well) else blank), ("  ", PLAIN), *(panel[y] if y < len(panel) else [])]
        for y in range(max(len(well), len(panel)))
    ]


def comment_lines(comment: str, width: int) -> list[Line]:
    """`wrap` counts characters, so a text with wide ones gets half as many to a line."""
    text = printable(comment)
    return wrap(text, width // 2 if any(width_of(char) > 1 for char in set(text)) else width)


class _Keys(Page):
    def __init__(self, app: App, lines: list[Line]) -> None:
        super().__init__(app)
        self._lines = lines

    def lines(self, width: int, height: int) -> list[Line]:
        return self._lines


class PageEditor(Page):
    """Edits the rows and the comment of `page` in a well of `size`. It closes before it calls `done`."""

    note = ""
    brushes = "GILOZTJS"
    more_keys: tuple[tuple[str, str], ...] = ()

    def __init__(
        self,
        app: App,
        page: FumenPage,
        size: tuple[int, int],
        palette: Mapping[str, str],
        done: Callable[[FumenPage, float], None],
    ) -> None:
        super().__init__(app)
        self._page, self._palette, self._done = page, palette, done
        self._width, self._height = size
        self._empty = "." * self._width
        self._rows = (*reversed(page.rows), *[self._empty] * (self._height - len(page.rows)))  # from the floor
        self._history: list[tuple[str, ...]] = []
        self._x = self._y = 0
        self._brush = self.brushes[0]

    def _edited(self) -> FumenPage:
        return self._page._replace(rows=trimmed(self._rows[::-1]))

    def keys(self) -> list[tuple[str, str]]:
        return [("Enter", "keep"), ("Esc", "cancel"), ("?", "keys")]

    def key(self, key: Key, now: float) -> None:
        if key.name in _MOVES and is_typing(key):
            if key.shift:
                self._put(self._brush)
            dx, dy = _MOVES[key.name]
            self._x = min(max(self._x + dx, 0), self._width - 1)
            self._y = min(max(self._y + dy, 0), self._height - 1)
            if key.shift:
                self._put(self._brush)
        elif is_press(key):
            self.press(key, now)

    def press(self, key: Key, now: float) -> None:
        letter, app = key.letter, self.app
        if letter == "escape":
            app.pop()
        elif letter == "enter":
            app.pop()
            self._done(self._edited(), now)
        elif letter == "tab":
            self._brush = cycled(self.brushes, self._brush, -1 if key.shift else 1)
        elif letter in tuple("123456789"[: len(self.brushes)]):
            self._brush = self.brushes[int(letter) - 1]
        elif letter == "m":
            app.push(Prompt(app, "Comment", "It goes into the exported fumen.", self._page.comment, self._comment))
        elif letter == "e":
            show_code(app, encode([self._edited()]))
        elif letter == "?":
            app.push(_Keys(app, self._key_lines()))
        else:
            self._edit(letter)

    def _edit(self, letter: str) -> None:
        rows, x, y = self._rows, self._x, self._y
        if letter == "space":
            self._put("." if rows[y][x] == self._brush else self._brush)
        elif letter in ("x", "backspace", "delete"):
            self._put(".")
        elif letter == "f":
            self._set((*rows[:y], (self._brush * x + ".").ljust(self._width, self._brush), *rows[y + 1 :]))
        elif letter == "i":
            self._set((*rows[:y], self._empty, *rows[y:-1]))
        elif letter == "d":
            self._set((*rows[:y], *rows[y + 1 :], self._empty))
        elif letter == "c":
            self._set((self._empty,) * self._height)
        elif letter == "u" and self._history:
            self._rows = self._history.pop()

    def _put(self, letter: str) -> None:
        rows, x, y = self._rows, self._x, self._y
        self._set((*rows[:y], rows[y][:x] + letter + rows[y][x + 1 :], *rows[y + 1 :]))

    def _set(self, rows: tuple[str, ...]) -> None:
        if rows != self._rows:
            self._history.append(self._rows)
            self._rows = rows

    def _comment(self, text: str) -> None:
        escape(text)  # refuses one that is too long
        self._page = self._page._replace(comment=text)

    def lines(self, width: int, height: int) -> list[Line]:
        # The view follows the cursor where the well is larger than the window.
        columns, rows = min(max(width // 2 - 1, 1), self._width), min(max(height - 1, 1), self._height)
        left, bottom = max(self._x - columns + 1, 0), max(self._y - rows + 1, 0)
        cells = [[self._cell(x, y) for x in range(left, left + columns)] for y in range(bottom, bottom + rows)]
        well = walled(self.app.look, cells[::-1], floor=not bottom)
        return with_panel(well, self._panel(width - 2 * columns - 4))[:height]

    def _cell(self, x: int, y: int) -> Span:
        letter, piece = self._rows[y][x], self._page.piece
        if letter == "." and piece and (x, y) in piece.cells:
            glyph, style = cell_span(self.app.look, self._palette, piece.name, "ghost")
        else:
            glyph, style = cell_span(self.app.look, self._palette, letter)
        if (x, y) != (self._x, self._y):
            return glyph, style
        return ("_>", Style(attributes=BOLD)) if letter == "." else (f"{letter}>", Style(style.fg, -1, BOLD | REVERSE))

    def _key_lines(self) -> list[Line]:
        keys = (*_KEYS[:3], ("Tab, 1-8", "colour"), *[("9", "jewel")] * ("*" in self.brushes), *_KEYS[3:])
        return [[(f"{key:10}", STRONG), (meaning, LABEL)] for key, meaning in (*keys, *self.more_keys)]

    def _panel(self, width: int) -> list[Line]:
        swatch = cell_span(self.app.look, self._palette, self._brush, "piece")
        return [
            [("BOARD EDITOR", STRONG)],
            [swatch, (f" {_BRUSH_NAMES.get(self._brush, self._brush)}", PLAIN)],
            [(f"column {self._x + 1}, row {self._y + 1}", LABEL)],
            [],
            *([*self._key_lines(), []] if width >= _PANEL else []),
            *wrap(self.note, width, LABEL),
            *comment_lines(self._page.comment, width),
        ]


class Editor(PageEditor):
    """Edits the field of a game. `done` gets rows as `Setup.field` takes them."""

    note = "Full rows are cleared when you keep the board."
    brushes = PageEditor.brushes + "*"

    def __init__(
        self, app: App, game: Game, done: Callable[[tuple[str, ...], float], None], rotation: str = ""
    ) -> None:
        page = FumenPage(tuple(game.field.text()), guideline=has_guideline_colors(game))
        size = (game.field.width, len(game.field.rows))
        super().__init__(app, page, size, game.system.palette, lambda page, now: done(without_full(page.rows), now))
        self.more_keys = () if app.home.kiosk else (("P", "make a puzzle of it"),)
        self._maker = PuzzleMaker(app, Puzzle((), (game.rules.width, game.rules.height), rotation))

    def press(self, key: Key, now: float) -> None:
        if key.letter == "p" and self.more_keys:
            self._maker.puzzle = self._maker.puzzle._replace(rows=without_full(self._edited().rows))
            self.app.push(self._maker)
        else:
            super().press(key, now)
