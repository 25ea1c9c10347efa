import os
import sys
import time
from itertools import pairwise

import pytest

from termtetris.engine.piece_sets import PIECE_SETS
from termtetris.sound import device
from termtetris.sound.mixer import Mixer
from termtetris.sound.speaker import Speaker
from termtetris.sound.tunes import RATE, TUNES


def samples(*cues, gain=1.0, chunk=441):
    mixer = Mixer()
    mixer.gain = gain
    for cue in cues:
        mixer.play(cue)
    return [sample for _ in range(RATE // chunk) for sample in mixer.pull(chunk)]


def hertz(wave):
    rises = [n for n, (a, b) in enumerate(pairwise(wave)) if a < 0 <= b]
    return (len(rises) - 1) * RATE / (rises[-1] - rises[0])


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Room:
    def __init__(self):
        self.rings, self.warnings = [], []
        self.speaker = Speaker(lambda: self.rings.append(1), self.warnings.append)


@pytest.fixture
def room(monkeypatch):
    monkeypatch.setattr(device, "BACKENDS", ("NULL",))
    room = Room()
    yield room
    room.speaker.close()


def test_a_triple_is_the_chord_of_c():
    wave, note = samples("clear-3"), RATE * TUNES["clear-3"].note_ms // 1000
    pitches = [hertz(wave[n * note : (n + 1) * note - 50]) for n in range(3)]
    assert pitches == pytest.approx([523.25, 659.26, 783.99], rel=0.01)
    assert not any(wave[3 * note :])


@pytest.mark.slow
def test_no_two_cues_sound_alike_and_none_is_silent():
    mixer, waves = Mixer(), set()
    for cue in TUNES:
        mixer.play(cue)
        wave = mixer.pull(RATE)
        assert max(wave) > 1000, cue
        waves.add(wave.tobytes())
    assert len(waves) == len(TUNES)


@pytest.mark.slow
def test_every_shipped_piece_has_a_tune_and_any_other_a_plain_one():
    assert {f"next-{name}" for name in PIECE_SETS["all"].names} <= TUNES.keys()
    assert samples("next-X") == samples("plain")


@pytest.mark.slow
def test_cues_add_up_whatever_the_size_of_the_buffer():
    assert samples("go", "lock", chunk=50) == [a + b for a, b in zip(samples("go"), samples("lock"), strict=True)]


@pytest.mark.slow
def test_the_gain_scales_and_a_crowd_is_clipped():
    assert max(samples("go", gain=0.25)) == max(samples("go")) // 4
    assert max(samples(*["go"] * 50)) == 32767


@pytest.mark.slow
def test_the_device_pulls_the_tone_at_the_chosen_volume(room, monkeypatch):
    pulled, pull = [], Mixer.pull
    monkeypatch.setattr(Mixer, "pull", lambda self, count: pulled.extend(wave := pull(self, count)) or wave)
    room.speaker.configure("tones", 1)
    room.speaker.configure("tones", 0.5)
    until(lambda: room.speaker.device.mixer)
    room.speaker.play(["grade"], 0)
    until(lambda: any(pulled) and not any(pulled[-RATE // 10 :]))
    assert (max(pulled), room.rings, room.warnings) == (max(samples("grade", gain=0.25)), [], [])


@pytest.mark.parametrize("missing", ["audio device", "miniaudio"])
def test_what_is_missing_costs_one_warning_and_the_bell_stands_in(room, monkeypatch, missing):
    monkeypatch.setattr(device, "BACKENDS", ("WASAPI",))  # only on Windows
    if missing == "miniaudio":
        monkeypatch.setitem(sys.modules, "miniaudio", None)
    room.speaker.configure("tones", 1)
    until(lambda: room.speaker.device.failed)
    room.speaker.configure("tones", 0.5)
    room.speaker.play(["level"], 0)
    assert ([missing in warning for warning in room.warnings], room.rings) == ([True], [1])


def test_standard_error_is_shut_only_while_tones_are_on(room, capfd):
    room.speaker.configure("tones", 1)
    os.write(2, b"ALSA lib pcm.c: underrun")
    room.speaker.configure("off", 1)
    os.write(2, b"ours")
    assert capfd.readouterr().err == "ours"


def test_over_ssh_tones_are_the_bell(room, monkeypatch):
    monkeypatch.setenv("SSH_CONNECTION", "a b c d")
    room.speaker.configure("tones", 1)
    room.speaker.play(["grade"], 0)
    assert (room.speaker.device, room.rings, room.warnings) == (None, [1], [])


def test_the_bell_is_for_important_cues_and_not_too_often(room):
    room.speaker.configure("bell", 1)
    counts = []
    for cues, now in [(["lock", "clear-1", "next-T"], 0), (["clear-4", "level"], 1), (["grade"], 1.2), (["grade"], 2)]:
        room.speaker.play(cues, now)
        counts.append(len(room.rings))
    assert counts == [0, 1, 1, 2]


@pytest.mark.parametrize("setting", [("off", 1), ("bell", 0)])
def test_off_is_silent(room, setting):
    room.speaker.configure(*setting)
    room.speaker.play(["game-over"], 0)
    assert room.rings == []
