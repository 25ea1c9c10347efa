"""Play from a list of pieces that runs out. Beyond its end the queue is filled with blanks, which are not drawn."""

from __future__ import annotations

from termtetris.engine.game import Game
from termtetris.engine.pieces import PAST_THE_END


def pieces_left(game: Game, length: int) -> int:
    """The one in play, the held one and those to come. It looks, and does not count locks: a piece can be lost."""
    seat = game.seat
    in_hand = (seat.falling.piece if seat.falling else None, seat.held, *seat.queue)
    return sum(piece.mark != PAST_THE_END for piece in in_hand if piece) + max(length - game.dealer.dealt, 0)


def ration(game: Game, length: int) -> None:
    """Between pieces: the held piece is the last of a list, and the last piece cannot go into the box."""
    seat = game.seat
    if seat.queue[0].mark == PAST_THE_END and seat.held:
        game.replace_piece(0, seat.held)
        game.set_held(None)
    if pieces_left(game, length) <= 1:
        game.forbid_hold()
