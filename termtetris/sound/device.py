"""Plays tones on the audio device, through miniaudio."""

from __future__ import annotations

import os
from collections.abc import Callable
from threading import Event, Thread

from termtetris.sound.mixer import Mixer
from termtetris.sound.tunes import RATE

# If miniaudio were left to choose, it could take its null backend, which plays nothing and reports no error.
BACKENDS = ("COREAUDIO", "PULSEAUDIO", "ALSA", "JACK", "SNDIO", "AUDIO4", "OSS")
_BUFFER_MS = 20
_CLOSE_WAIT_S = 1
_STDERR = 2


class Device:
    """The audio device. It is opened on a thread of its own, because that can take seconds."""

    def __init__(self, warn: Callable[[object], None], gain: float) -> None:
        self.gain = gain
        self.failed = False
        self.mixer: Mixer | None = None  # It is None until the device is running.
        self._warn = warn
        self._closing = Event()
        # ALSA may write to standard error at any time, which would spoil the picture. So that is shut off for now.
        self._saved_stderr = os.dup(_STDERR)
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        """Open the device, and keep it open until `close` is called."""
        try:
            import miniaudio
        except ImportError:
            self._fail("tones need miniaudio; install termtetris with its [sound] extra")
            return
        backends = [miniaudio.Backend[name] for name in BACKENDS]
        try:
            with miniaudio.PlaybackDevice(
                nchannels=1, sample_rate=RATE, buffersize_msec=_BUFFER_MS, backends=backends, app_name="termtetris"
            ) as device:
                mixer = Mixer()
                stream = mixer.stream()
                next(stream)  # miniaudio needs a generator that has been started.
                device.start(stream)
                self.mixer = mixer
                self._closing.wait()
        except miniaudio.MiniaudioError:
            self._fail("no audio device can be opened; connect one")

    def _fail(self, problem: str) -> None:
        self._warn(f"Sound: {problem}, or choose the bell in Settings")
        self.failed = True

    def play(self, cue: str) -> None:
        """Start a cue's tune. A cue that comes before the device is ready is dropped, because it would sound late."""
        if self.mixer:
            self.mixer.gain = self.gain
            self.mixer.play(cue)

    def close(self) -> None:
        self._closing.set()
        self._thread.join(_CLOSE_WAIT_S)
        os.dup2(self._saved_stderr, _STDERR)
        os.close(self._saved_stderr)
