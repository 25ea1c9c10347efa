"""What items and powers do to a stack. Each function takes a field and returns a new one."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from termtetris.engine.field import GARBAGE, Cell, Field, Row

RandomBelow = Callable[[int], int]  # It returns a random number from 0 up to, but not including, its argument.


def _with_stack(field: Field, rows: Iterable[Row]) -> Field:
    """Return a field of the same size that holds these rows, from the floor up. Any that do not fit are lost."""
    height = len(field.grid)
    grid = list(rows)[:height]
    empty_row = (None,) * field.width
    return Field(grid + [empty_row] * (height - len(grid)))


def _stack_rows(field: Field) -> tuple[Row, ...]:
    """Return the rows from the floor up to the top of the stack."""
    return field.grid[: field.top]


def _rows_to_delete(field: Field, amount: int) -> int:
    """Return how many rows of the stack a trick of this amount deletes. An amount of 0 means half, rounded up."""
    if amount == 0:
        return (field.top + 1) // 2
    return min(amount, field.top)


def _filled_cells_first(cells: Iterable[Cell | None]) -> Row:
    """Return a row or a column with its gaps moved to the end. The filled cells keep their order."""
    return tuple(sorted(cells, key=lambda cell: cell is None))


def negated(field: Field) -> Field:
    """Swap filled and empty cells, up to the top of the stack."""
    rows = [tuple(None if cell else GARBAGE for cell in row) for row in _stack_rows(field)]
    return _with_stack(field, rows)


def upended(field: Field) -> Field:
    """Turn the stack by 180 degrees, and leave out its empty rows."""
    rows = [row[::-1] for row in reversed(_stack_rows(field)) if any(row)]
    return _with_stack(field, rows)


def with_holes_shot(field: Field, random_below: RandomBelow, shots_per_row: int) -> Field:
    """Empty random cells in each row of the stack. A shot may hit a cell that is empty already."""
    hits = [(random_below(field.width), y) for y in range(field.top) for _ in range(shots_per_row)]
    return field.edited(dict.fromkeys(hits, None))


def without_top(field: Field, amount: int) -> Field:
    """Delete this many rows from the top of the stack, or half of them if the amount is 0."""
    return field.without_rows(range(field.top - _rows_to_delete(field, amount), field.top))


def without_bottom(field: Field, amount: int) -> Field:
    """Delete this many rows from the bottom of the stack, or half of them if the amount is 0."""
    return field.without_rows(range(_rows_to_delete(field, amount)))


def without_every_other_row(field: Field, first_row: int) -> Field:
    """Delete every second row, from `first_row` up. The bottom row is number 1, and 0 means from the top row down."""
    if first_row == 0:
        return field.without_rows(range(field.top - 1, -1, -2))
    return field.without_rows(range(first_row - 1, field.top, 2))


def with_columns_emptied(field: Field, columns: Iterable[int]) -> Field:
    return field.edited({(x, y): None for x in columns for y in range(field.top)})


def packed_left(field: Field) -> Field:
    """Push the cells of each row against the left wall."""
    return Field([_filled_cells_first(row) for row in field.grid])


def packed_right(field: Field) -> Field:
    """Push the cells of each row against the right wall."""
    return packed_left(field.mirrored()).mirrored()


def collapsed(field: Field) -> Field:
    """Let every cell fall as far as it can."""
    columns = zip(*field.grid, strict=True)
    fallen_columns = [_filled_cells_first(column) for column in columns]
    return Field(list(zip(*fallen_columns, strict=True)))


def levelled(field: Field, rows: int) -> Field:
    """Let every cell fall, empty the lowest column, and keep only this many rows."""
    field = collapsed(field)
    heights = [len([row for row in field.grid if row[x]]) for x in range(field.width)]
    lowest_column = heights.index(min(heights))
    field = with_columns_emptied(field, [lowest_column])
    return _with_stack(field, field.grid[:rows])


def with_bottom_filled(field: Field, rows: int) -> Field:
    """Fill every gap in this many rows at the bottom with garbage."""
    filled_rows = [tuple(cell or GARBAGE for cell in row) for row in field.grid[:rows]]
    return _with_stack(field, [*filled_rows, *field.grid[rows:]])


def with_marks_replaced(field: Field, old_kind: str, new_mark: str) -> Field:
    """Give a new mark to each cell whose mark is of one kind. The kind is the part before any colon, as in "item:x"."""
    changes = {}
    for point, cell in field.cells().items():
        kind, _, _ = cell.mark.partition(":")
        if kind == old_kind:
            changes[point] = cell._replace(mark=new_mark)
    return field.edited(changes)


# The tricks that only edit the field, by the name that a mode file uses. All take the same arguments.
FIELD_EDITS: dict[str, Callable[[Field, int, RandomBelow], Field]] = {
    "negate": lambda field, amount, random_below: negated(field),
    "upend": lambda field, amount, random_below: upended(field),
    "shoot": lambda field, amount, random_below: with_holes_shot(field, random_below, max(amount, 1)),
    "delete-top": lambda field, amount, random_below: without_top(field, amount),
    "delete-bottom": lambda field, amount, random_below: without_bottom(field, amount),
    "delete-even": lambda field, amount, random_below: without_every_other_row(field, amount),
    "pack-left": lambda field, amount, random_below: packed_left(field),
    "pack-right": lambda field, amount, random_below: packed_right(field),
    "free-fall": lambda field, amount, random_below: collapsed(field),
    "fill": lambda field, amount, random_below: with_bottom_filled(field, amount),
    "harden": lambda field, amount, random_below: with_marks_replaced(field, "", "hard"),
}
