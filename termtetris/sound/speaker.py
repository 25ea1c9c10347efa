"""Sends each cue to the audio device, to the terminal's bell or nowhere, as the settings say."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from termtetris.sound.device import Device

_BELL_CUES = {
    "clear-4",
    "all-clear",
    "level",
    "grade",
    "best",
    "stage",
    "danger",
    "signal",
    "level-signal",
    "cleared",
    "game-over",
}
_BELL_GAP_S = 0.5  # the least time between two rings


class Speaker:
    """Plays cues. When tones are wanted but cannot be played, it rings the bell instead."""

    def __init__(self, ring: Callable[[], None], warn: Callable[[object], None]) -> None:
        self._ring = ring
        self._warn = warn
        self.on = False
        self._rung_at = float("-inf")
        self.device: Device | None = None

    def configure(self, output: str, volume: float) -> None:
        """Apply the settings. `output` is "off", "tones" or "bell", and `volume` is from 0 to 1."""
        self.on = output != "off" and volume > 0
        gain = volume**2  # Squaring makes equal steps of the volume sound about equal.
        if output != "tones" or os.environ.get("SSH_CONNECTION"):  # Over SSH, the loudspeaker is somewhere else.
            self.close()
        elif self.device:
            self.device.gain = gain
        else:
            from termtetris.sound.device import Device

            self.device = Device(self._warn, gain)

    def play(self, cues: Iterable[str], now: float) -> None:
        """Play the cues of one frame. A cue that is listed twice is played once."""
        if not self.on:
            return
        for cue in dict.fromkeys(cues):
            if self.device and not self.device.failed:
                self.device.play(cue)
            elif cue in _BELL_CUES and now >= self._rung_at + _BELL_GAP_S:
                self._rung_at = now
                self._ring()

    def close(self) -> None:
        if self.device:
            self.device.close()
            self.device = None
