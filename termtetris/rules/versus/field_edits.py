"""What items and powers do to a stack, as pure functions of a field."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from termtetris.engine.field import GARBAGE, Field, Row

Luck = Callable[[int], int]  # a number below its argument


def _restacked(field: Field, rows: Iterable[Row]) -> Field:
    """The field with these rows, floor first, in place of its stack."""
    grid = list(rows)[: len(field.grid)]
    return Field(grid + [(None,) * field.width] * (len(field.grid) - len(grid)))


def _stack(field: Field) -> tuple[Row, ...]:
    return field.grid[: field.top]


def _half(field: Field, rows: int) -> int:
    return min(rows, field.top) or -(-field.top // 2)


def negated(field: Field) -> Field:
    return _restacked(field, (tuple(None if cell else GARBAGE for cell in row) for row in _stack(field)))


def upended(field: Field) -> Field:
    return _restacked(field, (row[::-1] for row in reversed(_stack(field)) if any(row)))


def shot(field: Field, luck: Luck, shots: int) -> Field:
    """In each row, so many random columns are emptied."""
    return field.edited({(luck(field.width), y): None for y in range(field.top) for _ in range(shots)})


def without_top(field: Field, rows: int) -> Field:
    """Without so many rows; with 0, without half."""
    return field.without_rows(range(field.top - _half(field, rows), field.top))


def without_bottom(field: Field, rows: int) -> Field:
    return field.without_rows(range(_half(field, rows)))


def without_every_other(field: Field, first: int = 0) -> Field:
    """From the top row down; or from the `first` row up, with the floor's as 1."""
    return field.without_rows(range(first - 1, field.top, 2) if first else range(field.top - 1, -1, -2))


def without_columns(field: Field, columns: Iterable[int]) -> Field:
    return field.edited({(x, y): None for x in columns for y in range(field.top)})


def packed_left(field: Field) -> Field:
    return Field([tuple(sorted(row, key=lambda cell: cell is None)) for row in field.grid])


def packed_right(field: Field) -> Field:
    return packed_left(field.mirrored()).mirrored()


def collapsed(field: Field) -> Field:
    """Every cell falls as far as it can."""
    columns = [sorted(column, key=lambda cell: cell is None) for column in zip(*field.grid, strict=True)]
    return Field(list(zip(*columns, strict=True)))


def levelled(field: Field, rows: int) -> Field:
    """Every cell falls, the lowest column is emptied, and only this many rows are left."""
    field = collapsed(field)
    lowest = min(range(field.width), key=lambda x: sum(row >> x & 1 for row in field.rows))
    return _restacked(field, without_columns(field, [lowest]).grid[:rows])


def filled(field: Field, rows: int) -> Field:
    return _restacked(
        field, [tuple(cell or GARBAGE for cell in row) for row in field.grid[:rows]] + [*field.grid[rows:]]
    )


def remarked(field: Field, old: str, new: str) -> Field:
    """Cells whose mark is of the kind `old` get the mark `new`."""
    cells = field.cells().items()
    return field.edited({at: cell._replace(mark=new) for at, cell in cells if cell.mark.partition(":")[0] == old})


# By the name that a mode file uses. Each takes the field, the trick's amount and a source of luck.
UPHEAVALS: dict[str, Callable[[Field, int, Luck], Field]] = {
    "negate": lambda field, _, __: negated(field),
    "upend": lambda field, _, __: upended(field),
    "shoot": lambda field, amount, luck: shot(field, luck, amount or 1),
    "delete-top": lambda field, amount, _: without_top(field, amount),
    "delete-bottom": lambda field, amount, _: without_bottom(field, amount),
    "delete-even": lambda field, amount, _: without_every_other(field, amount),
    "pack-left": lambda field, _, __: packed_left(field),
    "pack-right": lambda field, _, __: packed_right(field),
    "free-fall": lambda field, _, __: collapsed(field),
    "fill": lambda field, amount, _: filled(field, amount),
    "harden": lambda field, _, __: remarked(field, "", "hard"),
}
