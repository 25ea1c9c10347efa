"""Sparks: explosive cells inside the pieces, which a full row sets off."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from termtetris.engine.block import Block, CardNote, Readout
from termtetris.engine.events import Locked
from termtetris.engine.field import SPECIAL, Field
from termtetris.engine.game import Game
from termtetris.engine.pieces import Face, Piece, Point
from termtetris.params import COUNT, DELAY, Choice, ListOf, Number, optional, param, required
from termtetris.rules.counters import entry

_SMALL_SPARK = SPECIAL["@"]
_BIG_SPARK = SPECIAL["&"]  # A big spark is a square of four such cells.
_CELLS_OF_A_BIG_SPARK = 4
_SPARK_MARKS = (_SMALL_SPARK.mark, _BIG_SPARK.mark)
_REACH = ListOf(Number(0, 40), 2, 2)


def _with_sparks_fused(field: Field) -> Field:
    """Return the field with each 2 × 2 square of small sparks made into a big one.

    Where squares overlap, the lower one wins, and then the one further left.
    """
    small_sparks = [point for point, cell in field.cells().items() if cell.mark == _SMALL_SPARK.mark]
    unfused = set(small_sparks)
    fused: set[Point] = set()
    for x, y in small_sparks:
        square = {(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)}
        if square <= unfused:
            unfused -= square
            fused |= square
    return field.edited(dict.fromkeys(fused, _BIG_SPARK))


def _enclosed_by(blasted: Iterable[Point], width: int) -> list[Point]:
    """Return the places that the blasted ones shut in on every side. The walls and the floor shut nothing in.

    It floods the well from a corner of a margin around it. What the flood does not reach is enclosed.
    """
    barrier = set(blasted)
    top = max(y for _, y in barrier) + 1
    well_with_margin = {(x, y) for x in range(-1, width + 1) for y in range(-1, top + 1)}
    corner = (-1, -1)
    unreached = well_with_margin - barrier - {corner}
    flooded = [corner]
    for x, y in flooded:  # The list grows as this loop runs.
        for neighbour in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if neighbour in unreached:
                unreached.remove(neighbour)
                flooded.append(neighbour)
    return sorted(unreached)


def _add_blast(distances: dict[Point, int], field: Field, spark: Point, reach: tuple[int, ...]) -> None:
    """Add the cross that one spark blasts to `distances`. A place that is reached twice keeps the shorter distance."""
    spark_x, spark_y = spark
    sideways, vertical = reach
    along_row = [(x, spark_y) for x in range(spark_x - sideways, spark_x + sideways + 1)]
    along_column = [(spark_x, y) for y in range(spark_y - vertical, spark_y + vertical + 1)]
    for x, y in along_row + along_column:
        if 0 <= x < field.width and 0 <= y < len(field.rows):
            distance = distances[spark] + abs(x - spark_x) + abs(y - spark_y)
            distances[x, y] = min(distances.get((x, y), distance), distance)


class Sparks(Block):
    """A full row does not clear. Instead, the sparks in it explode along their row and column, and set off others.

    Cells that the blasts enclose are destroyed too, and then what is left falls in groups. A full row without a spark
    stays, and makes the next blast bigger. In a text board, `@` is a spark and `&` is a quarter of a big one.
    """

    reads = ("stock",)
    writes = ("stock",)

    arms = required(
        ListOf(_REACH, 1),
        "How many cells a spark's blast reaches, as [sideways, up and down], when 1, 2, 3 and more rows are full. "
        "The last entry also stands for any more rows.",
    )
    big_arms = param(
        _REACH,
        [4, 3],
        "A big spark's blast reaches at least this far, as [sideways, up and down]. "
        "Four sparks in a square fuse into a big one.",
    )
    big_pieces = param(COUNT, 0, "How many pieces are added to the stock for each big spark that explodes.")
    place = param(
        Choice("random", "in-turn"),
        "random",
        "Which cell of each piece is its spark: a `random` one, or with `in-turn` the next cell with each new piece.",
    )
    all_every = optional(Number(1, 999), "One piece in this many is made wholly of sparks.")
    spread = param(DELAY, 2, "How many frames a blast takes to spread by one cell.")
    blast_frames = param(DELAY, 20, "How many frames a blast lasts after it has finished spreading.")

    def on_deal(self, game: Game, piece: Piece) -> Piece:
        cell_count = len(piece.shapes[0].cells) // piece.scale**2  # A big piece counts as one of the usual size.
        dealt = game.dealer.dealt
        spark_index = game.random("items", cell_count) if self.place == "random" else (dealt - 1) % cell_count
        spark = Face(_SMALL_SPARK.color, _SMALL_SPARK.mark)
        if self.all_every and dealt % self.all_every == 0:
            faces = [spark] * cell_count
        else:
            faces = [Face()] * cell_count
            faces[spark_index] = spark
        return piece._replace(faces=tuple(faces))

    def on_land(self, game: Game) -> None:
        game.field = _with_sparks_fused(game.field)

    def on_spawn(self, game: Game) -> None:
        """Fuse the sparks that have met by falling."""
        game.field = _with_sparks_fused(game.field)

    def on_full(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        """Let the full rows count only if there is a spark in one of them."""
        game.field = _with_sparks_fused(game.field)
        has_spark = any(game.field.marked(mark, rows) for mark in _SPARK_MARKS)
        return rows if has_spark else ()

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.rows:
            return
        distances = self._trace_blast(game.field, lock.rows)
        if "stock" in game.counters:
            game.counters["stock"] += self.big_pieces * _count_big_sparks(game.field, distances)
        delays = {point: distance * self.spread for point, distance in distances.items()}
        game.blow_up(delays, self.blast_frames)
        game.loosen("sticky" if game.rules.clear_gravity == "naive" else game.rules.clear_gravity)
        _announce_blast(game, lock)

    def _trace_blast(self, field: Field, full_rows: tuple[int, ...]) -> dict[Point, int]:
        """Return every place that the blast destroys, with how many cells it has travelled to get there."""
        unexploded = {point: cell.mark for point, cell in field.cells().items() if cell.mark in _SPARK_MARKS}
        distances = {(x, y): 0 for x, y in unexploded if y in full_rows}
        small_reach = entry(self.arms, len(full_rows) - 1)
        big_reach = tuple(max(small, big) for small, big in zip(small_reach, self.big_arms, strict=True))
        while True:
            reached_sparks = [point for point in unexploded if point in distances]
            if reached_sparks:
                nearest = min(reached_sparks, key=lambda point: distances[point])
                mark = unexploded.pop(nearest)
                _add_blast(distances, field, nearest, big_reach if mark == _BIG_SPARK.mark else small_reach)
                continue
            # What the blasts enclose goes last, and may have more sparks in it.
            enclosed = _enclosed_by(distances, field.width)
            if not enclosed:
                return distances
            distances |= dict.fromkeys(enclosed, max(distances.values()) + 1)

    def readouts(self, game: Game) -> Iterator[Readout]:
        sideways, vertical = entry(self.arms, len(game.field.full_rows()))  # This is the reach with one more full row.
        size = f"{2 * sideways + 1} wide, {2 * vertical + 1} high"
        yield Readout("Blast", size, order=62, aside=True, key="blast")

    def card_notes(self, game: Game) -> Iterator[CardNote]:
        yield CardNote("a spark: explodes in a full row", (Face(_SMALL_SPARK.color, _SMALL_SPARK.mark),))
        yield CardNote("a big spark, made of four in a square", (Face(_BIG_SPARK.color, _BIG_SPARK.mark),))


def _count_big_sparks(field: Field, points: Iterable[Point]) -> int:
    """Return how many whole big sparks the cells at these places add up to."""
    cells = [field.grid[y][x] for x, y in points]
    quarters = [cell for cell in cells if cell and cell.mark == _BIG_SPARK.mark]
    return len(quarters) // _CELLS_OF_A_BIG_SPARK


def _announce_blast(game: Game, lock: Locked) -> None:
    message = f"{len(lock.rows)}-ROW BLAST"
    if lock.chain:
        message = f"CHAIN {lock.chain + 1} {message}"
    tone = "good" if lock.chain or len(lock.rows) > 1 else "plain"
    game.say(message, tone, "clear")
