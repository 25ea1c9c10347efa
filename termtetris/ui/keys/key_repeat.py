"""What the bytes of a held key stand for, on a terminal that sends no releases. It moves only on evidence."""

from __future__ import annotations

from termtetris.engine.buttons import ACTION, DIRECTIONS, DROPS, HOLD, ROTATIONS, SOFT
from termtetris.engine.game import Game
from termtetris.engine.moves import guardable
from termtetris.terminal.events import Key
from termtetris.terminal.keys.repeat import RepeatDetector
from termtetris.text import FPS

DOUBT_S = 0.1  # longer than any keyboard's repeat interval
_MAX_OWED = 2.99
_TOO_FAST_S = (0.008, 0.068)  # quicker than fingers; quicker still, and the bytes were bunched on the way
_STALL_S = 0.3


class Streams:
    """Its state is immutable values, so that the controller can work on a copy."""

    def __init__(self, repeats: RepeatDetector) -> None:
        self._repeats = repeats
        self.direction = 0  # the one that is repeating
        self.owed = 0.0  # columns that its repeats have paid for
        self.held = 0  # soft drop or the action button, while it repeats
        self._last_repeat = 0.0
        self._suspect = 0  # a button whose next byte, if it comes quickly, shows that it is being held
        self._tapped = (0, False)  # the last tap: the pieces locked by then, and whether one was in play

    def continues(self, key: Key, button: int) -> bool:
        """Whether a byte that looks like a tap is really part of a hold."""
        if button & DIRECTIONS:
            return False
        too_fast = button != SOFT and _TOO_FAST_S[0] < key.gap < _TOO_FAST_S[1]
        return too_fast or (button == self._suspect and key.gap <= DOUBT_S)

    def cut_off(self, now: float) -> int:
        """The direction that was still held when another key ended its repeat for good."""
        return self.direction if now - self._last_repeat <= self._repeats.patience - 0.02 else 0

    def tap(self, key: Key, button: int, game: Game) -> bool:
        """Note a tap, and say whether it has to wait for a second byte.

        A key's first repeat looks like a tap. That is only worth a wait where it would ruin a piece: a drop held
        over from the last one, or a rotation that has already been used as IRS.
        """
        pieces, was_active = self._tapped
        doubtful = button == self._suspect and key.gap < _STALL_S
        if button & (SOFT | DROPS):
            doubtful |= pieces != game.counters["pieces"] and key.gap <= self._repeats.longest_delay
        elif button & (ROTATIONS | HOLD):
            doubtful |= not was_active and game.seat.falling is not None and self._repeats.is_delay(key.gap)
        self.direction, self.owed = 0, 0.0
        self._suspect = button if doubtful else 0
        if not doubtful:
            self.accept(game)
        return doubtful

    def accept(self, game: Game) -> None:
        self._tapped = (game.counters["pieces"], game.seat.falling is not None)

    def repeat(self, key: Key, button: int, game: Game, now: float) -> None:
        self._last_repeat = now
        if button & DIRECTIONS:  # a repeat pays for the time that the key has already been held
            columns = min(key.gap, self._repeats.patience) * FPS / (game.speed.arr or 0.01)
            self.owed = min(columns + (self.owed if self.direction == button else 0), _MAX_OWED)
            self.direction = button
        else:
            self._suspect = button
            same_piece = self._tapped == (game.counters["pieces"], True)
            guarded = button == SOFT and not same_piece and guardable(game) & SOFT
            self.held = 0 if guarded else button & (SOFT | ACTION)

    def expire(self, now: float) -> None:
        """Silence moves nothing."""
        if now - self._last_repeat > self._repeats.patience:
            self.direction, self.owed, self.held = 0, 0.0, 0
