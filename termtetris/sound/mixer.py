"""Mixes the tunes that are sounding at the same time into one stream of samples."""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Generator
from itertools import zip_longest

from termtetris.sound.tunes import TUNES, synthesise

_MOST_VOICES = 8
_LOUDEST_SAMPLE = 32767  # Samples have 16 bits.


class Mixer:
    """Adds up voices, each of which is one playing of a tune.

    The game's thread calls `play`, and the audio thread calls the rest.
    """

    def __init__(self) -> None:
        self.gain = 1.0
        self._samples = {cue: synthesise(tune) for cue, tune in TUNES.items()}
        # The queue has a limit, so that a device that stalls builds up no backlog.
        self._new_cues: deque[str] = deque(maxlen=_MOST_VOICES)
        self._voices: list[memoryview] = []  # the samples that each voice has yet to play

    def play(self, cue: str) -> None:
        self._new_cues.append(cue)

    def pull(self, count: int) -> array[int]:
        """Return the next `count` samples. They are zeros where nothing is sounding."""
        while self._new_cues:
            cue = self._new_cues.popleft()
            # A player's rotation system can have pieces with no tune of their own.
            samples = self._samples.get(cue, self._samples["plain"])
            self._voices.append(memoryview(samples))
        voices = self._voices[-_MOST_VOICES:]
        self._voices = [voice[count:] for voice in voices if len(voice) > count]
        due_now = [voice[:count] for voice in voices]
        totals = map(sum, zip_longest(*due_now, fillvalue=0))
        mixed = array("h", [max(-_LOUDEST_SAMPLE, min(int(total * self.gain), _LOUDEST_SAMPLE)) for total in totals])
        silence = array("h", [0]) * (count - len(mixed))
        return mixed + silence

    def stream(self) -> Generator[array[int], int, None]:
        """Return the generator that miniaudio plays from. It is sent a count, and yields that many samples."""
        count = 0
        while True:
            count = yield self.pull(count)
