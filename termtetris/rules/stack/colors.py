"""Pieces whose colour matters, and can be changed."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.field import SPECIAL, Cell
from termtetris.engine.game import Game
from termtetris.engine.pieces import Piece
from termtetris.params import COUNT, DELAY, Number, param

COLORS = ("red", "green", "blue")  # each is its own mark too, so that it has a glyph
WILD, PEBBLE = SPECIAL["?"], SPECIAL["-"]


def _solid(row: tuple[Cell | None, ...]) -> tuple[str, ...]:
    """The marks that a full row is wholly made of. One of wild cells alone is every colour."""
    marks = {cell.mark for cell in row if cell} - {WILD.mark}
    return tuple(marks & {*COLORS, PEBBLE.mark}) if len(marks) == 1 else () if marks else COLORS


class Colors(Block):
    """Pieces are red, green, blue, wild or grey. A line of one colour erases every cell of it, and the rest cascade.

    Wild cells count as any colour. Grey ones outlast other clears, until a line of one colour turns them that colour.
    In a text board `?` is wild and `-` grey.
    """

    reads = ()
    writes = ("score",)

    turns = param(Number(1, 99), 4, "Turns in one direction that change a piece's colour.")
    wild = param(Number(0, 100), 0, "How many pieces in 100 are wild.")
    gray = param(Number(0, 100), 0, "How many are grey.")
    points = param(COUNT, 0, "Points for each cell that a line of one colour erases.")
    blast_frames = param(DELAY, 30, "How long the erasing is seen.")

    def start(self, game: Game) -> None:
        self.watched = (-1, 0)  # the frame on which the piece entered, and its state
        self.run = 0  # turns in one direction; counter-clockwise is negative

    def on_deal(self, game: Game, piece: Piece) -> Piece:
        luck = game.random("items", 100)
        if luck < self.wild + self.gray:
            cell = WILD if luck < self.wild else PEBBLE
            return piece._replace(color=cell.color, mark=cell.mark)
        color = COLORS[game.random("items", len(COLORS))]
        return piece._replace(color=color, mark=color)

    def on_spawn(self, game: Game) -> None:
        """Cells that came from elsewhere, such as a starting stack, keep their colour or are given one."""
        changes = {}
        for point, cell in game.field.cells().items():
            if not cell.mark:
                color = cell.color if cell.color in COLORS else COLORS[game.random("garbage", len(COLORS))]
                changes[point] = cell._replace(color=color, mark=color)
        game.field = game.field.edited(changes)

    def on_frame(self, game: Game) -> None:
        if not (falling := game.seat.falling):
            return
        (entered, state), self.watched = self.watched, (falling.entered, falling.state)
        if entered != falling.entered:
            self.run = 0
        elif quarters := (falling.state - state) % 4:
            way = 2 - quarters  # a half turn has no direction
            self.run = way + self.run * (way * self.run > 0)
            if abs(self.run) == self.turns and falling.piece.mark in COLORS:
                color = COLORS[(COLORS.index(falling.piece.mark) + way) % len(COLORS)]
                falling.piece, self.run = falling.piece._replace(color=color, mark=color), 0

    def on_lock(self, game: Game, lock: Locked) -> None:
        marks = [mark for y in lock.rows for mark in _solid(game.field.grid[y])]
        if not marks:
            return
        cells = game.field.cells()
        gone = [
            (x, y)
            for (x, y), cell in cells.items()
            if cell.mark in marks or (y in lock.rows and cell.mark != PEBBLE.mark)
        ]
        game.blow_up({(x, y): min(abs(y - row) for row in lock.rows) for x, y in gone}, self.blast_frames)
        if PEBBLE.mark not in marks:
            pebbles = {point: cell for point, cell in cells.items() if cell.mark == PEBBLE.mark}
            game.field = game.field.edited({at: c._replace(color=marks[0], mark=marks[0]) for at, c in pebbles.items()})
        game.loosen("cascade")
        if self.points:
            game.counters["score"] = game.counters.get("score", 0) + self.points * len(gone)
        for mark in dict.fromkeys(marks):
            game.say(f"ALL {'GREY' if mark == PEBBLE.mark else mark.upper()}!", "good", "cheer")

    def on_clear(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        kept = [y for y in rows if game.field.marked(PEBBLE.mark, [y])]
        cells = game.field.cells().items()
        game.field = game.field.edited({(x, y): None for (x, y), c in cells if y in kept and c.mark != PEBBLE.mark})
        return tuple(y for y in rows if y not in kept)

    def readouts(self, game: Game) -> Iterator[Readout]:
        falling = game.seat.falling
        if not game.over:
            left = self.turns - abs(self.run) * bool(falling)
            fixed = falling and falling.piece.mark not in COLORS
            yield Readout(
                "New colour",
                "not this piece" if fixed else f"in {left} turn{'s' * (left != 1)}",
                order=22,
                key="new_colour",
            )
        yield Readout("Aim", "one-colour line", order=61, aside=True, key="aim")
        yield Readout("{wild}", "any colour", order=62, aside=True, key="wild")
        yield Readout("{pebble}", "outlasts lines", order=63, aside=True, key="pebble")
