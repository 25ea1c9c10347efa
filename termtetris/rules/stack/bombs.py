"""Bombs that a clear earns and the player drops, and the power-ups that they set off.

A cluster of bombs is a piece like any other, except that its cells have the mark `BOMB`. When it locks, this block
takes its cells out of the field again. The bombs that rest on something explode, and the others are put back in play.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from termtetris.engine.block import Block, CardNote
from termtetris.engine.events import Locked
from termtetris.engine.falling import Falling
from termtetris.engine.field import GARBAGE, Field
from termtetris.engine.game import Game
from termtetris.engine.pieces import Face, Kick, Piece, Point, Shape
from termtetris.params import DELAY, ListOf, Number, param
from termtetris.rules.counters import entry

BOMB = "bomb"
_BOMB_COLOR = "red"
# The power-ups that add to the stock of pieces, by their marks.
_EXTRA_PIECES = {"five": 5, "ten": 10, "fifteen": 15}
# What the screen says of each power-up, by its mark.
_POWER_UPS = {mark: f"{pieces} more pieces" for mark, pieces in _EXTRA_PIECES.items()} | {
    "detonator": "a bigger blast",
    "bomb_piece": "bombs come next",
    "bubble": "digs out above",
    "lightning": "clears its row",
    "box": "fills in above",
    "stick": "an I comes next",
}
# A cluster has no wall kicks: each quarter turn, to the right or to the left, is tried only where the cluster is.
_IN_PLACE = (Kick(offsets=((0, 0),), when=frozenset()),)
_CLUSTER_KICKS = {(state, (state + quarters) % 4): _IN_PLACE for state in range(4) for quarters in (1, 3)}


def _bottom_left(points: Sequence[Point]) -> Point:
    """Return the corner of the smallest rectangle around these points."""
    return min(x for x, _ in points), min(y for _, y in points)


@lru_cache(maxsize=256)
def cluster(cells: tuple[Point, ...]) -> Piece:
    """Make a piece of bombs in this pattern. It turns about the middle of the pattern."""
    left, bottom = _bottom_left(cells)
    pattern = Shape([(x - left, y - bottom) for x, y in cells], box=0)
    box = max(pattern.width, pattern.height)
    centred_cells = pattern.at((box - pattern.width) // 2, (box - pattern.height) // 2)
    shapes = [Shape(centred_cells, box)]
    for _ in range(3):
        turned_clockwise = [(y, box - 1 - x) for x, y in shapes[-1].cells]
        shapes.append(Shape(turned_clockwise, box))
    return Piece(f"B{len(cells)}", _BOMB_COLOR, tuple(shapes), _CLUSTER_KICKS, mark=BOMB)


class Bombs(Block):
    """A clear earns a cluster of bombs, which the player drops before the next piece.

    Each bomb destroys the cell that it lands on, and the other bombs go on falling. A row that is left empty closes up.

    Some cells are power-ups, which only a bomb sets off. In a text board, `1`, `2` and `3` give 5, 10 and 15 more
    pieces. `!` destroys the eight cells around it, and `~` clears its row. `^` empties its column of the pit above it,
    and `+` fills that. `%` turns the next piece into bombs, and `|` brings an I.
    """

    reads = ("pieces", "stock", "pit")
    writes = ("pieces", "stock", "pit")

    sizes = param(
        ListOf(ListOf(Number(1, 4), 2, 2), 1),
        [[2, 1], [2, 2], [4, 2], [4, 3]],
        "The size of the cluster of bombs, as [columns, rows], that a clear of 1, 2, 3 and more lines earns. "
        "The last entry also stands for any more lines.",
    )
    blast_frames = param(DELAY, 10, "For how many frames the explosion of a bomb is shown.")

    def start(self, game: Game) -> None:
        self.unexploded: tuple[Point, ...] = ()  # the bombs of a cluster that has landed which have hit nothing yet
        self.landed_before = False  # whether the bombs in play are what is left of a cluster that has landed

    def on_spawn(self, game: Game) -> None:
        self.landed_before = False

    def on_land(self, game: Game) -> None:
        if not game.field.marked(BOMB):
            return
        bombs = {point: cell for point, cell in game.field.cells().items() if cell.mark == BOMB}
        # The engine counts every landing as a piece. Only bombs that were made of a dealt piece are one, and only once.
        first_bomb = next(iter(bombs.values()))
        if self.landed_before or first_bomb.name not in game.system.pieces:
            game.counters["pieces"] -= 1
        self.landed_before = True
        game.field = game.field.edited(dict.fromkeys(bombs, None))
        self._explode(game, list(bombs))

    def _explode(self, game: Game, bombs: list[Point]) -> None:
        """Explode the bombs that rest on the stack or on the floor, and note the others."""
        field_before = game.field
        exploding = [(x, y) for x, y in bombs if field_before.filled(x, y - 1)]
        cells_hit = [(x, y - 1) for x, y in exploding if y > 0]
        destroyed = exploding + cells_hit
        for x, y in cells_hit:
            destroyed += _set_off_power_up(game, x, y)
        game.blow_up(dict.fromkeys(destroyed, 0), self.blast_frames)
        self.unexploded = tuple(point for point in bombs if point not in exploding)
        emptied_rows = [y for y, row in enumerate(field_before.rows) if row and not game.field.rows[y]]
        if emptied_rows:
            self._close_up(game, emptied_rows)

    def _close_up(self, game: Game, rows: Sequence[int]) -> None:
        """Take these empty rows out of the field. The pit and the unexploded bombs move with it."""
        game.field = game.field.without_rows(rows)
        if "pit" in game.counters:
            rows_in_pit = [y for y in rows if y < game.counters["pit"]]
            game.counters["pit"] -= len(rows_in_pit)
        if self.unexploded:
            _, bottom = _bottom_left(self.unexploded)
            rows_under_bombs = [y for y in rows if y < bottom]
            self.unexploded = tuple((x, y - len(rows_under_bombs)) for x, y in self.unexploded)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if self.unexploded:
            if lock.rows:  # The bombs cannot hang in the air through a clear, so they enter again after it.
                game.insert_piece(cluster(self.unexploded))
            else:
                _put_back_in_play(game, self.unexploded)
            self.unexploded = ()
        if lock.lines:
            columns, rows = entry(self.sizes, lock.lines - 1)
            rectangle = tuple((x, y) for x in range(columns) for y in range(rows))
            game.insert_piece(cluster(rectangle))
            game.say(f"{columns * rows} BOMBS", "good", "cheer")

    def card_notes(self, game: Game) -> Iterator[CardNote]:
        yield CardNote("a bomb. Aim it at:", (Face(_BOMB_COLOR, BOMB),))
        yield CardNote("more pieces", tuple(Face("white", mark) for mark in _EXTRA_PIECES))
        for mark, meaning in _POWER_UPS.items():
            if mark not in _EXTRA_PIECES:
                yield CardNote(meaning, (Face("white", mark),))


def _put_back_in_play(game: Game, bombs: tuple[Point, ...]) -> None:
    """Make these bombs the piece in play, where they are or as little higher as they need to fit."""
    piece = cluster(bombs)
    shape = piece.shapes[0]
    left, bottom = _bottom_left(bombs)
    x, y = left - shape.left, bottom - shape.bottom
    while not game.field.fits(shape, x, y):
        y += 1
    game.put_in_play(Falling(piece, x, y, game.frame))


def _set_off_power_up(game: Game, x: int, y: int) -> list[Point]:
    """Set off the cell that a bomb has hit, if it is a power-up. Return the further places that it destroys."""
    field = game.field
    cell = field.grid[y][x]
    if cell is None or cell.mark not in _POWER_UPS:
        return []
    mark = cell.mark
    game.say(_POWER_UPS[mark].upper(), "good")
    if mark == "bubble":
        return _column_above(game, x, y)
    if mark == "lightning":
        return [(column, y) for column in range(field.width)]
    if mark == "detonator":
        return _square_around(field, x, y)
    if mark == "bomb_piece":
        _turn_next_piece_into_bombs(game)
    elif mark == "stick":
        game.insert_piece(game.dealer.piece("I", game.rules))
    elif mark == "box":  # The place of the bomb itself is emptied again by its explosion.
        gaps = [point for point in _column_above(game, x, y) if not field.filled(*point)]
        game.field = field.with_cells(gaps, GARBAGE)
    elif mark in _EXTRA_PIECES and "stock" in game.counters:
        game.counters["stock"] += _EXTRA_PIECES[mark]
    return []


def _column_above(game: Game, x: int, y: int) -> list[Point]:
    """Return the places above this one, up to the top of the pit, or of the stack if there is no pit."""
    top = game.counters.get("pit", game.field.top)
    return [(x, row) for row in range(y + 1, top)]


def _square_around(field: Field, x: int, y: int) -> list[Point]:
    """Return this place and the eight around it, as far as they lie in the field."""
    columns = range(max(x - 1, 0), min(x + 2, field.width))
    rows = range(max(y - 1, 0), min(y + 2, len(field.rows)))
    return [(column, row) for column in columns for row in rows]


def _turn_next_piece_into_bombs(game: Game) -> None:
    """Turn the first piece of the queue that is not made of bombs already into bombs."""
    queue = game.seat.queue
    plain_indexes = [index for index, piece in enumerate(queue) if piece.mark != BOMB]
    index = plain_indexes[0] if plain_indexes else 0
    game.replace_piece(index, queue[index]._replace(color=_BOMB_COLOR, mark=BOMB, faces=()))
