"""One stage of a course: its field, its pieces and its goal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from termtetris.engine.field import GARBAGE, JEWEL, Field
from termtetris.engine.game import Game
from termtetris.engine.piece_sets import piece_names
from termtetris.engine.ruleset import CHANGES
from termtetris.params import FLAG, NAME, TIME, Invalid, Kind, Nested, Number, Record, TableOf, Text, optional, param
from termtetris.rules.progress.levels import LEVEL
from termtetris.rules.stack.effects import Effects

CLEARS = ("singles", "doubles", "triples", "tetrises")


class Board(Kind[tuple[str, ...]]):
    allows = (
        "rows of text, top row first: . is empty, * a jewel, a piece's letter its colour, "
        "the signs of [bombs] and [colors] their cells, anything else grey"
    )

    def parse(self, value: object) -> tuple[str, ...]:
        if not isinstance(value, str):
            raise self.refuse(value)
        lines = tuple(value.upper().split())
        if any("." not in line for line in lines):
            raise Invalid("a stage needs a gap (.) in every row")
        return lines


class Stage(Record):
    """Its goal is `needs`, or `empty`, or else to clear its jewels."""

    title = param(NAME, "", "Its name on screen.")
    times = param(Number(1, 999), 1, "It stands for this many stages in a row.")
    field = param(Board(), "", "The starting stack.")
    pieces = optional(Text(600, shortest=1), 'All its pieces, in order, such as "TIJ". Running out fails it.')
    needs = param(TableOf(Number(1, 9999), ("lines", *CLEARS)), {}, "The lines, or the clears of each size, to make.")
    empty = param(FLAG, False, "It is won by emptying the well.")
    time = optional(TIME, "Its own limit, in place of `stage_time`.")
    level = optional(LEVEL, "The level at which it starts.")
    stock = optional(Number(1, 9999), "The stock of pieces that it starts with, in a mode that has one.")
    bonus = param(TIME, 0, "Time added when it is cleared.")
    game = param(CHANGES, {}, "Keys of [game] that change for it.")
    effects = param(Nested(Effects), {}, "Keys of [effects] for it.")

    @cached_property
    def names(self) -> Sequence[str]:
        return piece_names(self.pieces or "")

    def is_won(self, stack: Field, made: Mapping[str, int]) -> bool:
        """`made` counts the pieces, the lines and the clears of this stage."""
        if self.needs:
            return all(made.get(name, 0) >= count for name, count in self.needs.items())
        if self.empty:  # a well that starts empty has to be emptied again
            return not stack.bits and made.get("pieces", 0) > 0
        return not stack.marked("jewel")

    def left_to_do(self, stack: Field, made: Mapping[str, int]) -> dict[str, int]:
        if self.needs or self.empty:
            return {name: count - made.get(name, 0) for name, count in self.needs.items()}
        return {"jewels": stack.marked("jewel")}

    def still_to_do(self, stack: Field, made: Mapping[str, int]) -> list[str]:
        left = self.left_to_do(stack, made).items()
        return [f"{n} {one_of(name) if n == 1 else name}" for name, n in left if n > 0] or [
            "everything" if self.empty and not self.is_won(stack, made) else "nothing"
        ]


def one_of(plural: str) -> str:
    return plural.removesuffix("es" if plural == "tetrises" else "s")


def scattered(game: Game, field: Field, rows: int, cells: int, *, jewels: bool) -> Field:
    """The field with random cells in its lowest rows. With `jewels`, those of the floor's row are jewels."""
    changes = {}
    for y in range(min(rows, game.rules.height - 4)):
        free = list(range(field.width))
        for _ in range(min(cells, field.width - 1)):
            changes[free.pop(game.random("garbage", len(free))), y] = JEWEL if jewels and not y else GARBAGE
    return field.edited(changes)
