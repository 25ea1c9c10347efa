"""One page of a fumen, and what it leaves to the next."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from termtetris.engine.centres import CENTRED, cells_around
from termtetris.engine.pieces import Point

WIDTH, HEIGHT = 10, 23
EMPTY = "." * WIDTH
_QUIZ = re.compile(r"#Q=\[([ILOZTJS]?)\]\(([ILOZTJS]?)\)([ILOZTJS]*)(.*)", re.DOTALL)


class Placed(NamedTuple):
    name: str
    turns: int  # clockwise from its spawn
    x: int
    y: int

    @property
    def cells(self) -> list[Point]:
        return cells_around(*self)

    @property
    def inside(self) -> bool:
        return all(0 <= x < WIDTH and 0 <= y < HEIGHT for x, y in self.cells)


def placed(name: str, cells: Iterable[Point], turns: int = 0) -> Placed | None:
    """The piece that covers these cells, if fumen has one. `turns` settles it where two orientations look alike."""
    points = sorted(cells)
    for turn in (turns, 0, 1, 2, 3) if name in CENTRED else ():
        dx, dy = Placed(name, turn, 0, 0).cells[0]
        piece = Placed(name, turn, points[0][0] - dx, points[0][1] - dy)
        if piece.cells == points and piece.inside:
            return piece
    return None


def trimmed(rows: Sequence[str]) -> tuple[str, ...]:
    """Without the empty rows on top."""
    return tuple(rows[next((index for index, row in enumerate(rows) if row.strip(".")), len(rows)) :])


def without_full(rows: Sequence[str]) -> tuple[str, ...]:
    return trimmed([row for row in rows if "." in row])


def painted(rows: Sequence[str], cells: Iterable[Point], letter: str) -> tuple[str, ...]:
    upward = list(reversed(rows))
    for x, y in cells:
        upward += [EMPTY] * (y + 1 - len(upward))
        upward[y] = upward[y][:x] + letter + upward[y][x + 1 :]
    return tuple(reversed(upward))


class FumenPage(NamedTuple):
    rows: tuple[str, ...] = ()  # as `Setup.field` takes them, with G for grey
    piece: Placed | None = None
    comment: str = ""
    lock: bool = True
    rise: bool = False
    mirror: bool = False
    garbage: str = EMPTY  # the row under the floor
    guideline: bool = True  # or else the classic colours; only the first page's counts

    def following(self) -> FumenPage:
        """The next page, where the code says nothing new about it."""
        rows, garbage, comment = self.rows, self.garbage, self.comment
        if self.lock:
            if self.piece:
                rows, comment = painted(rows, self.piece.cells, self.piece.name), _quiz_after(comment, self.piece.name)
            rows = without_full(rows)
            if self.rise:
                rows, garbage = trimmed((*rows, garbage)[-HEIGHT:]), EMPTY
            if self.mirror:
                rows = tuple(row[::-1] for row in rows)
        return FumenPage(rows, comment=comment, garbage=garbage)

    def cells(self) -> str:
        """All 240, from the top left to the end of the garbage row."""
        return "".join((*self.rows, self.garbage)).rjust(WIDTH * (HEIGHT + 1), ".")

    def with_cells(self, cells: str) -> FumenPage:
        *rows, garbage = (cells[start : start + WIDTH] for start in range(0, len(cells), WIDTH))
        return self._replace(rows=trimmed(rows), garbage=garbage)


def _quiz_after(comment: str, used: str) -> str:
    """A quiz is `#Q=[held](current)next`, and loses each piece that locks."""
    if not (quiz := _QUIZ.fullmatch(comment)):
        return comment
    held, current, coming, rest = quiz.groups()
    queue = current + coming
    if queue.startswith(used):
        queue = queue[1:]
    elif held == used:
        held, queue = queue[:1], queue[1:]
    elif not held and queue[1:2] == used:
        held, queue = queue[0], queue[2:]
    if not queue:
        held, queue = "", held
    return f"#Q=[{held}]({queue[0]}){queue[1:]}{rest}" if queue else rest.removeprefix(";")


def queue_of(pages: Sequence[FumenPage]) -> str:
    """The pieces to play from the first of these pages. A quiz's held piece leads, which offers the same choice."""
    if quiz := _QUIZ.fullmatch(pages[0].comment):
        return "".join(quiz.groups()[:3])
    locked = "".join(page.piece.name for page in pages if page.piece and page.lock)
    return locked or (pages[0].piece.name if pages[0].piece else "")


def with_edit(pages: Sequence[FumenPage], index: int, edited: FumenPage) -> list[FumenPage]:
    """Later pages take on the change, but for the cells and comments that they set themselves."""
    result = [*pages[:index], edited]
    for before, page in zip(pages[index:], pages[index + 1 :], strict=False):
        old, new = before.following(), result[-1].following()
        cells = zip(page.cells(), old.cells(), new.cells(), strict=True)
        merged = page.with_cells("".join(now if own == was else own for own, was, now in cells))
        result.append(merged._replace(comment=new.comment) if page.comment == old.comment else merged)
    return result
