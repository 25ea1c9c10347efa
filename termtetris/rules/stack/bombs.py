"""Bombs that a clear earns and the player drops, and the power-ups that they set off."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.falling import Falling
from termtetris.engine.field import GARBAGE
from termtetris.engine.game import Game
from termtetris.engine.pieces import Kick, Piece, Point, Shape
from termtetris.params import DELAY, ListOf, Number, param
from termtetris.rules.counters import entry

BOMB = "bomb"
_GIFTS = {"five": 5, "ten": 10, "fifteen": 15}
# By their marks.
POWER_UPS = {mark: f"{pieces} more pieces" for mark, pieces in _GIFTS.items()} | {
    "detonator": "blasts around",
    "bomb_piece": "bombs come next",
    "bubble": "empties above",
    "lightning": "clears its row",
    "box": "fills above",
    "stick": "an I comes next",
}
_IN_PLACE = {(state, (state + turn) % 4): (Kick(((0, 0),), frozenset()),) for state in range(4) for turn in (1, 3)}


@lru_cache(maxsize=256)
def cluster(cells: tuple[Point, ...]) -> Piece:
    """Bombs in this pattern, which turn about its middle."""
    given = Shape([(x - min(x for x, _ in cells), y - min(y for _, y in cells)) for x, y in cells], 0)
    box = max(given.width, given.height)
    shapes = [Shape(given.at((box - given.width) // 2, (box - given.height) // 2), box)]
    for _ in range(3):
        shapes.append(Shape([(y, box - 1 - x) for x, y in shapes[-1].cells], box))
    return Piece(f"B{len(cells)}", "red", tuple(shapes), _IN_PLACE, BOMB)


class Bombs(Block):
    """A clear puts a block of bombs before the next piece. Each destroys the cell that it lands on; the rest fall on.

    Only a bomb sets off a power-up. In a text board `1`, `2` and `3` give 5, 10 and 15 pieces, `!` destroys the eight
    cells around it, `%` turns the next piece into bombs, `^` empties the pit above it and `+` fills it, `~` clears its
    row, and `|` brings an I. A row that is left empty closes up.
    """

    reads = ("pieces", "stock", "pit")
    writes = ("pieces", "stock", "pit")

    sizes = param(
        ListOf(ListOf(Number(1, 4), 2, 2), 1),
        [[2, 1], [2, 2], [4, 2], [4, 3]],
        "[columns, rows] of the bombs for 1, 2, 3 and more lines.",
    )
    blast_frames = param(DELAY, 10, "How long a hit is seen.")

    def start(self, game: Game) -> None:
        self.rest: tuple[Point, ...] = ()  # bombs that have not hit anything yet
        self.counted = False  # whether the bombs in play have landed before

    def on_spawn(self, game: Game) -> None:
        self.counted = False

    def on_land(self, game: Game) -> None:
        if not game.field.marked(BOMB):
            return
        bombs = {point: cell for point, cell in game.field.cells().items() if cell.mark == BOMB}
        # Every landing has been counted as a piece, but only bombs made of a dealt piece are one, and only once.
        game.counters["pieces"] -= self.counted or next(iter(bombs.values())).name not in game.system.pieces
        self.counted = True
        field = game.field = game.field.edited(dict.fromkeys(bombs))
        spent = [(x, y) for x, y in bombs if field.filled(x, y - 1)]
        hit = [(x, y - 1) for x, y in spent if y]
        doomed = [point for target in hit for point in self._set_off(game, *target)]
        game.blow_up(dict.fromkeys([*spent, *hit, *doomed], 0), self.blast_frames)
        self.rest = tuple(point for point in bombs if point not in spent)
        self._close_up(game, [y for y, row in enumerate(field.rows) if row and not game.field.rows[y]])

    def _set_off(self, game: Game, x: int, y: int) -> list[Point]:
        """What the cell that a bomb has hit does. Returns the further places that it destroys."""
        field, seat, cell = game.field, game.seat, game.field.grid[y][x]
        mark = cell.mark if cell else ""
        above = [(x, row) for row in range(y + 1, game.counters.get("pit", field.top))]
        if mark in POWER_UPS:
            game.say(POWER_UPS[mark].upper(), "good")
        if mark in _GIFTS and "stock" in game.counters:
            game.counters["stock"] += _GIFTS[mark]
        elif mark == "bomb_piece":
            index = next((n for n, piece in enumerate(seat.queue) if piece.mark != BOMB), 0)
            armed = seat.queue[index]._replace(color="red", mark=BOMB, faces=())
            game.replace_piece(index, armed)
        elif mark == "stick":
            game.insert_piece(game.dealer.piece("I", game.rules))
        elif mark == "box":  # but for the place of the bomb itself
            game.field = field.with_cells([point for point in above if not field.filled(*point)], GARBAGE)
        elif mark == "bubble":
            return above
        elif mark == "lightning":
            return [(column, y) for column in range(field.width)]
        elif mark == "detonator":
            columns, rows = range(field.width)[max(x - 1, 0) : x + 2], range(len(field.rows))[max(y - 1, 0) : y + 2]
            return [(column, row) for column in columns for row in rows]
        return []

    def _close_up(self, game: Game, rows: Sequence[int]) -> None:
        if not rows:
            return
        game.field = game.field.without_rows(rows)
        if "pit" in game.counters:
            game.counters["pit"] -= sum(y < game.counters["pit"] for y in rows)
        if self.rest:
            lowest = min(y for _, y in self.rest)
            self.rest = tuple((x, y - sum(row < lowest for row in rows)) for x, y in self.rest)

    def on_lock(self, game: Game, lock: Locked) -> None:
        rest = self.rest
        self.rest = ()
        if rest and lock.rows:  # they cannot hang in the air through a clear
            game.insert_piece(cluster(rest))
        elif rest:
            piece = cluster(rest)
            shape = piece.shapes[0]
            x, y = min(x for x, _ in rest) - shape.left, min(y for _, y in rest) - shape.bottom
            while not game.field.fits(shape, x, y):
                y += 1
            game.put_in_play(Falling(piece, x, y, game.frame))
        if lock.lines:
            columns, rows = entry(self.sizes, lock.lines - 1)
            game.insert_piece(cluster(tuple((x, y) for x in range(columns) for y in range(rows))))
            game.say(f"{columns * rows} BOMBS", "good", "cheer")

    def readouts(self, game: Game) -> Iterator[Readout]:
        marks = {cell.mark for cell in game.field.cells().values()}
        yield Readout("A line", "wins bombs", order=61, aside=True, key="a_line")
        for order, (mark, meaning) in enumerate(POWER_UPS.items(), 70):
            if mark in marks:
                yield Readout(f"{{{mark}}}", meaning, order=order, aside=True, key=mark)
