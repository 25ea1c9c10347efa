"""Judges whether a link is too slow for full effects, from how late the answers to our queries are.

Lateness is what an answer took beyond the link's best round trip, so distance alone counts for nothing.
"""

from __future__ import annotations

LATE_S = 0.25  # An answer that is later than this has queued. Less may be only jitter.

_SLOW_RATE = 12_500  # bytes a second, which is about 100 kbit/s
_FAST_RATE = 2 * _SLOW_RATE  # Between the two rates the verdict stays as it is.
_JITTER_S = 0.1  # This much of an answer's lateness is not held against the link's rate.
_LEAST_BURST = 1000  # Fewer bytes than this cannot show that a link is fast.
_LATE_ANSWERS_NEEDED = 3
_APART_S = 0.03  # Answers that are closer together than this were held up by the same thing.
_MEMORY_S = 20.0  # A late answer is forgotten after this long.
_RECOVERY_S = 10.0  # A slow link must have had no late answer for this long before it can count as fast.


class LinkSpeed:
    """The verdict, in `is_slow`.

    A busy machine stalls, and then gives all its answers at once. A slow link gives them late one after another.
    """

    def __init__(self) -> None:
        self.is_slow = False
        self._late_at: list[float] = []  # when the last few late answers came

    def note_answer(self, now: float, lateness_s: float, *, on_the_way: int, burst: int, is_quick: bool) -> None:
        """Learn from an answer. Its query followed `on_the_way` bytes, of which `burst` were sent along with it."""
        if lateness_s > LATE_S and on_the_way < _SLOW_RATE * (lateness_s - _JITTER_S):
            self._note_late(now)
        elif not self.is_slow:
            if is_quick or _carries(_SLOW_RATE, burst, lateness_s):
                self._late_at = []
        elif _carries(_FAST_RATE, burst, lateness_s) and now - self._late_at[-1] > _RECOVERY_S:
            self.is_slow = False
            self._late_at = []

    def _note_late(self, now: float) -> None:
        if self._late_at and now - self._late_at[-1] < _APART_S:
            return
        recent = [time for time in self._late_at if now - time < _MEMORY_S]
        self._late_at = [*recent, now][-_LATE_ANSWERS_NEEDED:]
        if len(self._late_at) == _LATE_ANSWERS_NEEDED:
            self.is_slow = True


def _carries(rate: float, burst: int, lateness_s: float) -> bool:
    """Say whether a burst of bytes came soon enough to prove that the link carries at least `rate`."""
    return burst >= _LEAST_BURST and burst > rate * lateness_s
