"""Helps a stage to play from a list of pieces that runs out.

Beyond the end of the list, the queue is filled with blanks. They have the mark `PAST_THE_END`, and are not drawn.
"""

from __future__ import annotations

from termtetris.engine.game import Game
from termtetris.engine.pieces import PAST_THE_END


def pieces_left(game: Game, list_length: int) -> int:
    """Count the piece in play, the held piece and those of the list that are still to come.

    This looks at the pieces and does not count locks, because a piece can be lost without locking.
    """
    real_pieces = [piece for piece in game.seat.all_pieces() if piece.mark != PAST_THE_END]
    not_yet_dealt = max(list_length - game.dealer.dealt, 0)
    return len(real_pieces) + not_yet_dealt


def prepare_last_piece(game: Game, list_length: int) -> None:
    """Make sure that the last piece of a list gets played. Call this between pieces.

    Once the queue has only blanks, the held piece comes next. The last piece cannot go into the hold box.
    """
    seat = game.seat
    if seat.queue[0].mark == PAST_THE_END and seat.held:
        game.replace_piece(0, seat.held)
        game.set_held(None)
    if pieces_left(game, list_length) <= 1:
        game.forbid_hold()
