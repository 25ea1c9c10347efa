"""A direction that is typed between two pieces, on a terminal that reports no key releases.

An arcade player holds it there to charge DAS, and a beginner taps it too early. Both send the same single byte.
`Habit` decides which of them is playing, and `AssumedHold` keeps the key down for as long as nothing says otherwise.
"""

from __future__ import annotations

from math import inf

from termtetris.engine.buttons import CHARGED
from termtetris.engine.game import Game
from termtetris.terminal.keys.repeat import RepeatDetector

EARLY_TAP_FRAMES = 8  # a direction tapped this long before a piece appears is kept for it
_HOLDER = 2  # the score from which a player is taken to hold at low gravity too
_TAPPER = -2  # the lowest score, at which a player is taken to tap at any gravity below 20G
_HIGHEST_SCORE = 3


def is_near_entry(game: Game) -> bool:
    """Whether the next piece is so close that a tap would be kept for it."""
    return game.seat.spawn_at - game.frame <= EARLY_TAP_FRAMES


class Habit:
    """What a player has shown so far about the directions that they type early. It lasts from game to game.

    Each piece with an early direction is judged by the directions that follow it. A player who tapped has to tap
    again, or walk back from the wall. A player who held needs neither.
    """

    def __init__(self) -> None:
        self._score = 0  # above zero speaks for holding, and below for tapping
        self._direction = 0  # the one that was typed before the present piece
        self._too_early_for_a_tap = False
        self._cut_off = False  # by an IRS or IHS key, so that a hold had no chance to repeat
        self._taps_on = 0  # further taps in that direction
        self._taps_back = 0

    @property
    def is_holder(self) -> bool:
        return self._score >= _HOLDER

    def holds(self, game: Game) -> bool:
        """Whether to take an early direction as held. The faster pieces fall, the less use taps are."""
        rows, frames = game.speed.gravity
        if rows >= 20 * frames:
            return True
        return self._score > _TAPPER if rows >= frames else self.is_holder

    def note_tap(self, direction: int, game: Game) -> None:
        if direction == self._direction:
            self._taps_on += 1
        elif self._direction:
            self._taps_back += 1
        elif not game.seat.falling:
            self._direction = direction
            self._too_early_for_a_tap = not is_near_entry(game)

    def note_initial_action(self) -> None:
        """A direction and then IRS is how an arcade player prepares a piece. If it did not slide, they have to tap."""
        if self._direction and self._too_early_for_a_tap and not self._taps_on:
            self._cut_off = True

    def note_repeat(self, direction: int) -> None:
        """An early direction that goes on to repeat was certainly held. Its first repeat looked like a tap."""
        if direction == self._direction and self._taps_on <= 1:
            self._score = max(self._score, _HOLDER)
            self._taps_on = 0

    def finish_piece(self) -> None:
        tapped_again = self._taps_on > 0 and not self._cut_off
        if self._direction and (tapped_again or self._taps_back > 1):
            self._score = max(self._score - 1, _TAPPER)
        elif self._direction and self._too_early_for_a_tap:
            self._score = min(self._score + 1, _HIGHEST_SCORE)
        self._direction = 0
        self._cut_off = False
        self._taps_on = 0
        self._taps_back = 0


class AssumedHold:
    """A direction that counts as held from its first byte, and charges DAS as a real hold does.

    Its state is immutable values, so that the controller can work on a copy.
    """

    def __init__(self, direction: int, repeats: RepeatDetector, game: Game, now: float) -> None:
        self.direction = direction
        self.pressed_at = game.frame
        self.near_entry = is_near_entry(game)
        self.in_doubt = False  # a second byte has come, which is either the first repeat or a second tap
        self._repeats = repeats
        self._repeating = False
        # Some keyboards never repeat, so silence proves nothing until this one has been heard to.
        self._let_go_at = inf if repeats.delay is None else now + repeats.longest_delay + repeats.longest_silence

    def hear_same_key(self, gap: float, now: float, *, is_repeat: bool) -> bool:
        """Take another byte of the key, and return whether the key may still be down."""
        if is_repeat or self.in_doubt or (self._repeating and gap < inf):
            self._repeating = True
            self.in_doubt = False
        elif self._repeats.is_delay(gap):
            self.in_doubt = True
        else:
            return False
        self._let_go_at = now + self._repeats.longest_silence
        return True

    def hear_other_key(self) -> None:
        """Another key ends the auto-repeat for good, so from now on silence says nothing."""
        self.in_doubt = False
        self._let_go_at = inf

    def was_let_go(self, now: float) -> bool:
        return now > self._let_go_at

    def buttons(self, game: Game) -> int:
        """Return what is held on the next frame. While in doubt, the piece waits."""
        if self.in_doubt:
            return 0
        if game.frame - self.pressed_at >= game.speed.das:  # a doubt may have interrupted the engine's own count
            return self.direction | CHARGED
        return self.direction
