"""What cells do together: they are glued, they form squares, and they fall in groups after a clear.

Every function here leaves the field that it is given as it is. Two cells are linked when they touch and have the same
`group` number. All garbage has group 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from termtetris.engine.field import Cell, Field
from termtetris.engine.pieces import Point

Group = frozenset[Point]
Bond = Callable[[Cell, Cell], bool]  # It says whether two cells that touch hold together.

# The bond for each kind of clear gravity or gluing.
BONDS: dict[str, Bond] = {
    "sticky": lambda a, b: True,
    # The marks have to agree too, because gold is drawn in the yellow of an O.
    "color": lambda a, b: (a.color, a.mark) == (b.color, b.mark),
    "cascade": lambda a, b: a.group == b.group,
}
_LINKED = BONDS["cascade"]
_GARBAGE_GROUP = 0
_TETROMINO_CELLS = 4
_SQUARE_SIDE = 4
_SQUARE_MARKS = ("gold", "silver")


def _neighbours(x: int, y: int) -> tuple[Point, ...]:
    return (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)


def _bonded_groups(cells: dict[Point, Cell], bond: Bond) -> Iterator[Group]:
    """Divide the cells into the groups that a bond holds together."""
    seen: set[Point] = set()
    for start in cells:
        if start in seen:
            continue
        seen.add(start)
        members = [start]
        for point in members:  # The list grows as the loop runs.
            for other in _neighbours(*point):
                if other in cells and other not in seen and bond(cells[point], cells[other]):
                    seen.add(other)
                    members.append(other)
        yield frozenset(members)


def groups(field: Field, gravity: str) -> tuple[Group, ...]:
    """Return the groups of cells that fall together under this kind of clear gravity."""
    return tuple(_bonded_groups(field.cells(), BONDS[gravity]))


def glued(field: Field, piece: Iterable[Point], gluing: str) -> Field:
    """Return the field after a piece that has just locked is linked to the cells that it touches.

    With "color" gluing it is linked only to cells of its own colour. It is never linked to garbage.
    """
    bond = BONDS[gluing]
    cells = {point: cell for point, cell in field.cells().items() if cell.group != _GARBAGE_GROUP}
    piece_points = [point for point in piece if point in cells]
    touched = set()
    for point in piece_points:
        for other in _neighbours(*point):
            if other in cells and bond(cells[point], cells[other]):
                touched.add(other)
    changes = {}
    for group in _bonded_groups(cells, _LINKED):
        if group & touched:
            piece_group = cells[piece_points[0]].group
            for point in group:
                changes[point] = cells[point]._replace(group=piece_group)
    return field.edited(changes)


def cut(field: Field, rows: Iterable[int], *, gray: bool) -> Field:
    """Return the field with these rows emptied and the links through them cut.

    With `gray`, what is left of a piece that lost cells turns grey, unless it has a mark.
    """
    emptied_rows = set(rows)
    cells = field.cells()
    broken_groups = {cell.group for (_, y), cell in cells.items() if y in emptied_rows}
    remaining = {(x, y): cell for (x, y), cell in cells.items() if y not in emptied_rows}
    changes: dict[Point, Cell | None] = dict.fromkeys(cells.keys() - remaining.keys(), None)
    for number, group in enumerate(_bonded_groups(remaining, _LINKED), 1):
        for point in group:
            cell = remaining[point]
            if cell.group == _GARBAGE_GROUP:
                continue
            color = cell.color
            if gray and cell.group in broken_groups and not cell.mark:
                color = "gray"
            # Pieces get positive group numbers as they lock, so a negative one cannot clash with any of them.
            changes[point] = cell._replace(group=-number, color=color)
    return field.edited(changes)


def crumbled(field: Field, below: int) -> tuple[Field, tuple[Group, ...]]:
    """Break everything under the row `below` into single grey cells.

    Return the new field and the groups that may fall: each of those cells, and all the other cells as one group.
    """
    cells = field.cells()
    crumbs: dict[Point, Cell | None] = {}
    for (x, y), cell in cells.items():
        if y < below:
            mark = "" if cell.mark in _SQUARE_MARKS else cell.mark
            crumbs[x, y] = cell._replace(color="gray", mark=mark, group=_GARBAGE_GROUP)
    loose = [frozenset([point]) for point in crumbs]
    rest = frozenset(cells.keys() - crumbs.keys())
    if rest:
        loose.append(rest)
    return field.edited(crumbs), tuple(loose)


def fall(field: Field, loose: Iterable[Group]) -> tuple[Field, tuple[Group, ...]]:
    """Move down by one row every loose group that nothing holds up.

    Return the new field and the groups that moved, at their new places.
    """
    moving = list(loose)
    # A group that is held up may hold up others in its turn, so take them out until there are no more.
    while True:
        moving_points = set[Point]().union(*moving)
        free = [group for group in moving if _can_fall(field, group, moving_points)]
        if len(free) == len(moving):
            break
        moving = free
    changes: dict[Point, Cell | None] = dict.fromkeys(moving_points, None)
    changes |= {(x, y - 1): field.grid[y][x] for x, y in moving_points}
    moved = [frozenset((x, y - 1) for x, y in group) for group in moving]
    return field.edited(changes), tuple(moved)


def _can_fall(field: Field, group: Group, moving_points: set[Point]) -> bool:
    """Say whether each place under a group is empty, or holds a cell that is falling too."""
    return all((x, y - 1) in moving_points or not field.filled(x, y - 1) for x, y in group)


class _Square(NamedTuple):
    """A 4 × 4 area that four whole tetrominoes fill. Its bottom left corner is at (x, y)."""

    x: int
    y: int
    points: set[Point]
    is_silver: bool  # Its pieces differ in colour.


def with_squares(field: Field) -> tuple[Field, int]:
    """Make a square of each 4 × 4 area of four whole tetrominoes: gold if they are one colour, and otherwise silver.

    Where areas overlap, gold comes first, then the higher one, and then the one further left. Return the new field
    and the number of squares that were made.
    """
    cells = field.cells()
    changes: dict[Point, Cell | None] = {}
    made = 0
    for square in sorted(_possible_squares(cells), key=lambda square: (square.is_silver, -square.y, square.x)):
        if not square.points.isdisjoint(changes):
            continue
        mark = "silver" if square.is_silver else "gold"
        color = "white" if square.is_silver else "yellow"
        group = cells[square.x, square.y].group
        for point in square.points:
            changes[point] = cells[point]._replace(mark=mark, color=color, group=group)
        made += 1
    return field.edited(changes), made


def _possible_squares(cells: dict[Point, Cell]) -> Iterator[_Square]:
    """Yield every area that could become a square. Some may overlap."""
    tetromino_at: dict[Point, Group] = {}
    for group in _bonded_groups(cells, _LINKED):
        if len(group) == _TETROMINO_CELLS and all(_can_join_square(cells[point]) for point in group):
            for point in group:
                tetromino_at[point] = group
    for x, y in tetromino_at:
        area = {(x + dx, y + dy) for dx in range(_SQUARE_SIDE) for dy in range(_SQUARE_SIDE)}
        if all(point in tetromino_at and tetromino_at[point] <= area for point in area):
            colors = {cells[point].color for point in area}
            yield _Square(x, y, area, is_silver=len(colors) > 1)


def _can_join_square(cell: Cell) -> bool:
    return cell.group != _GARBAGE_GROUP and cell.mark not in _SQUARE_MARKS and cell.color != "gray"
