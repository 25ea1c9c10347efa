"""Telling auto-repeat from tapping, on a terminal that sends only bytes."""

from __future__ import annotations

from math import inf

INTERVAL_S = 0.033  # assumed until measured
DELAY_RANGE_S = (0.15, 0.72)  # accepted until measured
_DELAY_TOLERANCE_S = 0.04
_JITTER_S = 0.035  # how far even a steady link may move a byte
_UNEVEN_S = 0.12  # how far an uneven link may move it
_BURST_S = 0.005  # bytes this close were bunched on the way; no keyboard repeats so fast
_FASTER_THAN_FINGERS_S = 0.05
_EVEN_GAPS = 5
_SIGNS_OF_JITTER = 2  # one may have been a stall of this machine


class RepeatDetector:
    """A held key sends one byte, waits a delay, then repeats at an interval. This learns both as it listens.

    A hold needs three bytes, so two taps can never be taken for one. It also learns whether the link moves the bytes
    about, because tmux, screen and mosh answer our queries themselves and so hide the link behind them.
    """

    def __init__(self) -> None:
        self.delay: float | None = None
        self.interval: float | None = None
        self.far = False  # the terminal is slow to answer, and a long link is taken to be an uneven one
        self._signs_of_jitter = 0  # since the last even run of repeats
        self._name = ""
        self._time = 0.0
        self._gaps: list[float] = []
        self._repeating = False

    @property
    def uneven(self) -> bool:
        """Whether the link has so much jitter that a single gap means nothing."""
        return self.far or self._signs_of_jitter >= _SIGNS_OF_JITTER

    @property
    def patience(self) -> float:
        """The longest gap between two repeats on a steady link."""
        return (self.interval or INTERVAL_S) + _JITTER_S

    @property
    def longest_silence(self) -> float:
        """The longest gap between two repeats on this link."""
        return self.patience + _UNEVEN_S if self.uneven else self.patience

    @property
    def longest_delay(self) -> float:
        return DELAY_RANGE_S[1] if self.delay is None else self.delay + _DELAY_TOLERANCE_S

    def hear(self, name: str, now: float) -> tuple[bool, float]:
        """Note a key, and return whether it is a repeat and the time since its last byte."""
        gap = now - self._time if name == self._name else inf
        self._name = name
        self._time = now
        if gap == inf:
            self._gaps = []
            self._repeating = False
            return False, gap
        after_delay = bool(self._gaps) and self.is_delay(self._gaps[-1]) and gap >= _BURST_S
        if self._shows_jitter(gap):
            self._signs_of_jitter += 1
        self._gaps = [*self._gaps[-_EVEN_GAPS:], gap]
        even_run = self._learn()
        if self.uneven:
            return self._hear_unevenly(gap)
        self._repeating = gap <= self.patience and (self._repeating or after_delay or even_run)
        return self._repeating, gap

    def is_delay(self, gap: float) -> bool:
        """Whether a byte after this gap could be a held key's first repeat."""
        if self.delay is None:
            return DELAY_RANGE_S[0] <= gap <= DELAY_RANGE_S[1]
        return abs(gap - self.delay) <= (_UNEVEN_S if self.uneven else _DELAY_TOLERANCE_S)

    def _shows_jitter(self, gap: float) -> bool:
        """Whether neither fingers nor auto-repeat could have sent the same key after this gap."""
        before = self._gaps[-1] if self._gaps else inf
        if gap < _BURST_S:
            return before >= _BURST_S  # a whole bunch is one sign
        if gap >= _FASTER_THAN_FINGERS_S:
            return False
        return before == inf or self.patience < before < DELAY_RANGE_S[0]

    def _hear_unevenly(self, gap: float) -> tuple[bool, float]:
        """Only a run that is too quick for fingers is a hold. Two taps close together were bunched on the way."""
        run = self._gaps[-_EVEN_GAPS:]
        self._repeating = len(run) == _EVEN_GAPS and sum(run) <= _EVEN_GAPS * (self.interval or INTERVAL_S) + _UNEVEN_S
        return self._repeating, gap if self._repeating or gap > self.patience else 0.0

    def _learn(self) -> bool:
        """Return whether the latest gaps are more even than fingers manage, and learn from them if they are.

        Such a run shows that the link is steady. With the pause before it, it gives the delay and the interval.
        """
        if len(self._gaps) <= _EVEN_GAPS:
            return False
        first, *run = self._gaps
        mean = sum(run) / len(run)
        if not (_BURST_S <= mean <= 0.1 and max(run) - min(run) <= 0.008):
            return False
        self._signs_of_jitter = 0
        if DELAY_RANGE_S[0] <= first <= 1.2:
            self.delay = first
            self.interval = mean
        return True
