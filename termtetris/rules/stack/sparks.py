"""Sparks inside the pieces, which full rows set off."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.field import SPECIAL, Field
from termtetris.engine.game import Game
from termtetris.engine.pieces import Face, Piece, Point
from termtetris.params import COUNT, DELAY, Choice, ListOf, Number, optional, param, required
from termtetris.rules.counters import entry

SMALL, BIG = SPECIAL["@"], SPECIAL["&"]
_SPARKS = (SMALL.mark, BIG.mark)
_ARMS = ListOf(Number(0, 40), 2, 2)


def fused(field: Field) -> Field:
    """Each 2 × 2 of small sparks becomes a big one: the lower first, then the one further left."""
    small = [point for point, cell in field.cells().items() if cell.mark == SMALL.mark]
    free, joined = set(small), set[Point]()
    for x, y in small:
        if (square := {(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)}) <= free:
            free -= square
            joined |= square
    return field.edited(dict.fromkeys(joined, BIG))


def enclosed(covered: Iterable[Point], width: int) -> list[Point]:
    """The places that `covered` shuts in on every side. Walls and floor shut nothing in."""
    walls = set(covered)
    top = max(y for _, y in walls) + 1
    inside = {(x, y) for x in range(-1, width + 1) for y in range(-1, top + 1)} - walls - {(-1, -1)}
    outside = [(-1, -1)]
    for x, y in outside:
        for point in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if point in inside:
                inside.remove(point)
                outside.append(point)
    return sorted(inside)


class Sparks(Block):
    """A full row does not clear: its sparks explode along their row and column, and set off those that they reach.

    Cells that the blasts enclose go too, and then groups fall. A full row without a spark stays, and counts towards
    the next blast. In a text board `@` is a spark and `&` a quarter of a big one.
    """

    reads = ("stock",)
    writes = ("stock",)

    arms = required(
        ListOf(_ARMS, 1), "[sideways, up and down]: how far a blast reaches with 1, 2, 3 and more full rows."
    )
    big_arms = param(_ARMS, [4, 3], "The least reach of a big spark, which four in a square fuse into.")
    big_pieces = param(COUNT, 0, "Pieces added to the stock for each big spark that explodes.")
    place = param(Choice("random", "in-turn"), "random", "Which cell of a piece is its spark.")
    all_every = optional(Number(1, 999), "Every so many pieces, one is all sparks.")
    spread = param(DELAY, 2, "Frames that a blast takes to spread by a cell.")
    blast_frames = param(DELAY, 20, "How long it lasts after that.")

    def on_deal(self, game: Game, piece: Piece) -> Piece:
        cells, dealt = len(piece.shapes[0].cells) // piece.scale**2, game.dealer.dealt
        spark = game.random("items", cells) if self.place == "random" else (dealt - 1) % cells
        every = self.all_every and dealt % self.all_every == 0
        faces = (Face(SMALL.color, SMALL.mark) if every or n == spark else Face() for n in range(cells))
        return piece._replace(faces=tuple(faces))

    def on_land(self, game: Game) -> None:
        game.field = fused(game.field)

    def on_spawn(self, game: Game) -> None:
        """Sparks can also meet by falling."""
        game.field = fused(game.field)

    def on_full(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        game.field = fused(game.field)
        return rows if any(game.field.marked(mark, rows) for mark in _SPARKS) else ()

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.rows:
            return
        cells = game.field.cells()
        steps = self._blast(game.field, lock.rows)
        if "stock" in game.counters:
            game.counters["stock"] += self.big_pieces * (
                sum(cells[p].mark == BIG.mark for p in cells.keys() & steps) // 4
            )
        game.blow_up({point: step * self.spread for point, step in steps.items()}, self.blast_frames)
        game.loosen("sticky" if game.rules.clear_gravity == "naive" else game.rules.clear_gravity)
        chain = f"CHAIN {lock.chain + 1} " * bool(lock.chain)
        game.say(f"{chain}{len(lock.rows)}-ROW BLAST", "good" if chain or len(lock.rows) > 1 else "plain", "clear")

    def _blast(self, field: Field, rows: tuple[int, ...]) -> dict[Point, int]:
        """Every place that goes, and how many cells the blast has travelled to get there."""
        unlit = {point: cell.mark for point, cell in field.cells().items() if cell.mark in _SPARKS}
        steps = {point: 0 for point in unlit if point[1] in rows}
        small = entry(self.arms, len(rows) - 1)
        big = tuple(map(max, small, self.big_arms))
        while True:
            while lit := [point for point in unlit if point in steps]:
                x, y = spark = min(lit, key=steps.__getitem__)
                across, up = big if unlit.pop(spark) == BIG.mark else small
                arms = [(x + n, y) for n in range(-across, across + 1)] + [(x, y + n) for n in range(-up, up + 1)]
                for column, row in arms:
                    if 0 <= column < field.width and 0 <= row < len(field.rows):
                        step = steps[spark] + abs(column - x) + abs(row - y)
                        steps[column, row] = min(steps.get((column, row), step), step)
            if not (shut_in := enclosed(steps, field.width)):
                return steps
            steps |= dict.fromkeys(shut_in, max(steps.values()) + 1)

    def readouts(self, game: Game) -> Iterator[Readout]:
        across, up = entry(self.arms, len(game.field.full_rows()))
        yield Readout("{small_spark}", "fill its row", order=61, aside=True, key="small_spark")
        yield Readout("Blast", f"{2 * across + 1} wide, {2 * up + 1} high", order=62, aside=True, key="blast")
