"""Positions and moves as the Tetris Bot Protocol words them."""

from __future__ import annotations

from typing import NamedTuple

from termtetris.bot.outside.process import Fault, Message
from termtetris.bot.search.bitboard import without_rows
from termtetris.engine.centres import CENTRED, cells_around
from termtetris.engine.game import Game
from termtetris.engine.piece_sets import TETROMINOES
from termtetris.engine.pieces import STRIDE, Piece, Point
from termtetris.rules.scoring.clears import ClearScore
from termtetris.text import UserError

WIDTH, HEIGHT = 10, 40
ORIENTATIONS = ("north", "east", "south", "west")
SPINS = ("none", "mini", "full")  # in the order of `rules.twists`
_FULL_ROW = (1 << WIDTH) - 1


class Move(NamedTuple):
    piece: str
    orientation: str
    x: int
    y: int
    spin: str = "none"

    def __str__(self) -> str:
        return f"{self.piece} {self.orientation} at x {self.x}, y {self.y}"

    @property
    def cells(self) -> tuple[Point, ...]:
        return tuple(cells_around(self.piece, ORIENTATIONS.index(self.orientation), self.x, self.y))

    @property
    def bits(self) -> int:
        return sum(1 << y * STRIDE + x for x, y in self.cells)

    def rests_on(self, stack: int) -> bool:
        """Whether it is inside the well, in empty cells, and cannot fall."""
        if not all(0 <= x < WIDTH and 0 <= y < HEIGHT for x, y in self.cells):
            return False
        bits = self.bits
        return not bits & stack and bool(bits & _FULL_ROW or bits >> STRIDE & stack)

    def message(self) -> Message:
        location = {"type": self.piece, "orientation": self.orientation, "x": self.x, "y": self.y}
        return {"type": "play", "move": {"location": location, "spin": self.spin}}


class Position(NamedTuple):
    """What a bot knows. The queue begins with the piece in play."""

    stack: int
    hold: str | None
    queue: tuple[str, ...]

    def after(self, move: Move) -> Position:
        stack, hold, queue = self.stack | move.bits, self.hold, self.queue
        if move.piece != queue[0]:
            hold, queue = queue[0], queue if hold else queue[1:]
        full = sum(1 << y * STRIDE for y in range(HEIGHT) if stack >> y * STRIDE & _FULL_ROW == _FULL_ROW)
        return Position(without_rows(stack, full), hold, queue[1:])

    def leads_to(self, later: Position) -> bool:
        """Whether new pieces are the only difference."""
        return self == later._replace(queue=later.queue[: len(self.queue)])


def check_mode(game: Game) -> None:
    """Refuse a game that the protocol has no words for."""
    rules, seat = game.rules, game.seat
    pieces = filter(None, (seat.falling.piece if seat.falling else None, seat.held, *seat.queue))
    if rules.width != WIDTH:
        fault = f"a well {rules.width} columns wide"
    elif rules.big:
        fault = "big pieces"
    elif rules.piece_set == "all" or any(piece.name not in TETROMINOES or piece.scale != 1 for piece in pieces):
        fault = "pieces that are not tetrominoes"
    else:
        return
    raise UserError(f"an outside bot cannot play with {fault}; choose a mode with 10 columns and the usual pieces")


def swap_for(game: Game) -> Piece | None:
    """The piece that hold would bring in, if hold works now as the protocol has it."""
    rules, seat = game.rules, game.seat
    if not rules.hold or seat.hold_used or rules.hold_style == "next":
        return None
    return seat.held or (seat.queue[0] if rules.previews else None)


def position(game: Game, *, hold: bool) -> Position:
    """The protocol cannot forbid hold. A twin of the piece in play, put in the box, comes to the same."""
    seat = game.seat
    assert seat.falling
    box = seat.held if hold and swap_for(game) else seat.falling.piece
    queue = tuple([piece.name for piece in (seat.falling.piece, *seat.queue[: game.rules.previews])])
    return Position(game.field.bits, box.name if box else None, queue)


def start_message(game: Game, known: Position) -> Message:
    board: list[list[str | None]] = [
        [None if cell is None else cell.name if cell.name in CENTRED else "G" for cell in row]
        for row in game.field.grid[:HEIGHT]
    ]
    score = next((block for block in game.blocks if isinstance(block, ClearScore)), None)
    return {
        "type": "start",
        "hold": known.hold,
        "queue": known.queue,
        "combo": score.run if score else 0,
        "back_to_back": bool(score and score.back_to_back_ready),
        "board": board + [[None] * WIDTH] * (HEIGHT - len(board)),
    }


def read_moves(suggestion: Message) -> list[Move]:
    moves = suggestion.get("moves")
    if not isinstance(moves, list):
        raise Fault("sent a suggestion with no list of moves")
    return [_read_move(move) for move in moves]


def _read_move(move: object) -> Move:
    match move:
        case {"location": {"type": str(piece), "orientation": str(facing), "x": x, "y": y}, "spin": str(spin)}:
            if piece in CENTRED and facing in ORIENTATIONS and spin in SPINS and type(x) is type(y) is int:
                return Move(piece, facing, x, y, spin)
    raise Fault("sent a malformed move: it needs a spin, and a location with a type, an orientation, x and y")
