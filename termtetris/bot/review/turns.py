"""A game cut into turns: the position that each piece met, and where it went."""

from __future__ import annotations

from typing import NamedTuple

from termtetris.bot.review.mistakes import Placement
from termtetris.engine.cloning import clone
from termtetris.engine.events import Event, Locked, Spawned
from termtetris.engine.game import Game
from termtetris.engine.seat import Phase

_RUN_UP = 30  # frames before a piece enters, for a retry to charge DAS and IRS in


class PieceTurn(NamedTuple):
    game: Game  # as the piece is about to enter; only for looking at
    played: Placement
    retry_at: int  # inputs to play for another go at this piece

    @property
    def number(self) -> int:
        return self.game.counters["pieces"] + 1


class Turns:
    """Call `note` after every step."""

    def __init__(self, game: Game) -> None:
        self._steps = self._locked_at = 0
        self._open: tuple[Game, int] | None = None
        self._field, self._queue, self._box = game.field, game.seat.queue, game.seat.held

    def note(self, game: Game, events: tuple[Event, ...]) -> PieceTurn | None:
        """The turn that this frame ended, unless the stack changed under the piece: then nothing compares with it."""
        self._steps += 1
        turn = None
        for event in events:
            if isinstance(event, Locked):
                if self._open and self._open[0].field.bits == self._field.bits:
                    before, retry_at = self._open
                    by_hold = game.seat.held_at > before.frame
                    turn = PieceTurn(before, Placement.of(event.falling, event.falling.y, by_hold), retry_at)
                self._open, self._locked_at = None, self._steps
            elif isinstance(event, Spawned) and not event.by_hold and game.seat.falling:
                self._open = self._before_entry(game, event), max(self._steps - _RUN_UP, self._locked_at)
        self._field, self._queue, self._box = game.field, game.seat.queue, game.seat.held
        return turn

    def _before_entry(self, game: Game, spawned: Spawned) -> Game:
        """The game with its new piece put back, and any initial hold undone.

        No earlier frame will do: with no entry delay, one piece locks and the next enters on the same one.
        """
        before = game.copy()
        seat = before.seat
        dealt = [spawned.piece]
        if seat.held_at == game.frame:
            dealt = [self._queue[0]] if self._box else [self._queue[0], spawned.piece]
            seat.queue = seat.queue[game.rules.hold_style == "next" :]
            seat.held, seat.hold_used = self._box, False
        seat.queue = (*dealt, *seat.queue)
        seat.falling, seat.phase, seat.spawn_at = None, Phase.ENTRY, game.frame
        before.frame -= 1
        before.rules = clone(game.rules)
        before.rules.previews += 1  # the piece itself, and all that the player saw behind it
        return before
