"""Stepping through the pages of a fumen."""

from __future__ import annotations

from collections.abc import Callable

from termtetris.storage.fumen.codec import decode, encode
from termtetris.storage.fumen.page import EMPTY, HEIGHT, WIDTH, FumenPage, queue_of, with_edit, without_full
from termtetris.terminal.events import Key
from termtetris.ui.app import App
from termtetris.ui.editor.board import PageEditor, cell_span, comment_lines, walled, with_panel
from termtetris.ui.editor.fumen_export import show_code
from termtetris.ui.pages.page import Page, is_typing
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

_GUIDELINE = dict(zip("ILOZTJS", ("cyan", "orange", "yellow", "red", "magenta", "blue", "green"), strict=True))
_CLASSIC = _GUIDELINE | {"I": "red", "Z": "green", "T": "cyan", "S": "magenta"}
_TURNS = {"left": -1, "right": 1, "pageup": -10, "pagedown": 10, "home": -(10**9), "end": 10**9}
_USUAL_ROWS = 20
_LEAST_PANEL = 16


class Pages(Page):
    """`play` gets a page's rows and the pieces to deal, which may be none. This scene stays open under the game."""

    def __init__(self, app: App, code: str, play: Callable[[tuple[str, ...], str, float], None]) -> None:
        super().__init__(app)
        self.pages, self.index = decode(code), 0
        self._play = play
        self._palette = _GUIDELINE if self.pages[0].guideline else _CLASSIC

    def keys(self) -> list[tuple[str, str]]:
        label = self.app.keymap.label
        turn = f"{label('left')} {label('right')}"
        return [(turn, "page"), ("Enter", "play from here"), ("B", "edit"), ("E", "export"), ("Esc", "back")]

    def key(self, key: Key, now: float) -> None:
        if key.name in _TURNS and is_typing(key):
            self.index, self.scroll = min(max(self.index + _TURNS[key.name], 0), len(self.pages) - 1), 0
        else:
            super().key(key, now)

    def press(self, key: Key, now: float) -> None:
        letter, page = key.letter, self.pages[self.index]
        if letter == "enter":
            self._play(without_full(page.rows), queue_of(self.pages[self.index :]), now)
        elif letter == "b":
            self.app.push(PageEditor(self.app, page, (WIDTH, HEIGHT), self._palette, self._keep))
        elif letter == "e":
            show_code(self.app, encode(self.pages))
        elif letter == "escape" or self.app.keymap.action(key) == "quit":
            self.app.pop()

    def _keep(self, page: FumenPage, _now: float) -> None:
        self.pages = with_edit(self.pages, self.index, page)

    def lines(self, width: int, height: int) -> list[Line]:
        room = width - 2 * WIDTH - 4
        if room >= _LEAST_PANEL:
            return with_panel(self._well(min(height - 1, _USUAL_ROWS)), self._panel(room))
        title, *rest = self._panel(width)
        return [title, *self._well(1), *rest]

    def _well(self, least: int) -> list[Line]:
        look, page = self.app.look, self.pages[self.index]
        falling = page.piece.cells if page.piece else []
        below = [[cell_span(look, self._palette, cell) for cell in page.garbage]] if page.garbage != EMPTY else []
        count = max(least - len(below), len(page.rows), 1, *(y + 1 for _, y in falling))
        rows = [*[EMPTY] * (count - len(page.rows)), *page.rows]
        cells = [[cell_span(look, self._palette, cell) for cell in row] for row in rows]
        if page.piece:
            for x, y in falling:
                cells[-1 - y][x] = cell_span(look, self._palette, page.piece.name, "piece")
        return walled(look, cells) + walled(look, below, floor=False)

    def _panel(self, width: int) -> list[Line]:
        page = self.pages[self.index]
        queue = queue_of(self.pages[self.index :])
        facts = (
            f"Piece {page.piece.name}{'' if page.lock else ', not locked'}" if page.piece else "",
            "The row under the floor rises next" if page.lock and page.rise else "",
            "The field is mirrored next" if page.lock and page.mirror else "",
            f"Queue {queue[:14]}{'...' * (len(queue) > 14)}" if queue else "",
        )
        return [
            [(f"PAGE {self.index + 1} of {len(self.pages)}", STRONG)],
            *(line for fact in facts for line in wrap(fact, width, LABEL)),
            [],
            *comment_lines(page.comment, width),
        ]
