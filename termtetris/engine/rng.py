"""A small random generator of our own, so that a seed gives the same game on every Python and platform."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

_MASK = (1 << 64) - 1  # This keeps the low 64 bits of a number.
_STREAMS = ("pieces", "garbage", "items", "exams")


class Rng:
    """The SplitMix64 generator of Steele, Lea and Flood.

    A seed has several named streams of numbers. Drawing from one does not change what another gives.
    """

    def __init__(self, seed: int, stream: str = "pieces") -> None:
        self.state = seed & _MASK
        # Each stream is seeded with the first number of the stream before it.
        for _ in range(_STREAMS.index(stream)):
            self.state = self.next()

    def next(self) -> int:
        """Draw a 64-bit number."""
        return self.below(_MASK + 1)

    def below(self, limit: int) -> int:
        """Draw a number from 0 up to, but not including, `limit`."""
        # The constants and the shifts are those of SplitMix64.
        value = (self.state + 0x9E3779B97F4A7C15) & _MASK
        self.state = value
        value = ((value ^ (value >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        value = ((value ^ (value >> 27)) * 0x94D049BB133111EB) & _MASK
        value ^= value >> 31
        return (value * limit) >> 64

    def choice(self, options: Sequence[T]) -> T:
        """Draw one of the options."""
        return options[self.below(len(options))]
