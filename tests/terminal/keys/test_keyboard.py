import pytest

from termtetris.terminal.canvas import Canvas
from termtetris.terminal.events import Key, Stroke
from termtetris.terminal.keys.keyboard import Keyboard, x11_obstacle
from termtetris.terminal.keys.repeat import RepeatDetector


def strokes(keys):
    return [(key.name, key.stroke.value) for key in keys]


def repeats(gaps_ms, detector=None):
    detector, now = detector or RepeatDetector(), 0
    return [detector.hear("left", now := now + gap / 1000)[0] for gap in (0, *gaps_ms)]


def test_a_hold_needs_three_bytes_and_taps_never_make_one():
    assert repeats([500, 33, 33, 200]) == [False, False, True, True, False]
    assert not any(repeats([40]) + repeats([200, 80, 80, 90]) + repeats([300, 0, 0]))


def test_a_slow_repeat_is_learned():
    detector = RepeatDetector()
    assert repeats([500, 83, 83, 83, 83, 83], detector)[-2:] == [False, True]
    assert (detector.delay, detector.interval) == pytest.approx((0.5, 0.083))
    detector.hear("x", 0)
    assert repeats([510, 83], detector) == [False, False, True]


def test_on_an_uneven_link_bunched_taps_stay_taps_and_only_a_long_run_is_a_hold():
    detector = RepeatDetector()
    detector.far = True
    assert not any(repeats([200, 30, 120, 20, 130, 90], detector))
    detector.hear("x", 0)
    assert detector.hear("x", 0.03) == (False, 0)
    assert repeats([500, 0, 90, 5, 0, 70, 33], detector) == [False] * 6 + [True] * 2


@pytest.mark.parametrize(
    ("gaps_ms", "uneven"),
    [
        ([500, 33, 33, 33, 33, 33], False),
        ([170, 15, 15, 15, 15, 15], False),
        ([90, 110, 75, 300, 80], False),
        ([500, 33, 99, 0, 0, 33], False),  # one stall, which may be this machine's own
        ([500, 33, 66, 0, 33, 66, 0], True),  # as mosh bunches them
        ([500, 80, 10, 20, 90, 12], True),
        ([30, 140, 120, 25], True),  # taps, moved closer together than fingers manage
    ],
)
def test_jitter_is_inferred_from_the_keys(gaps_ms, uneven):
    detector = RepeatDetector()
    repeats(gaps_ms, detector)
    assert detector.uneven == uneven


def test_inferred_jitter_keeps_bunched_taps_taps_until_an_even_run_shows_a_steady_link():
    detector = RepeatDetector()
    repeats([500, 80, 10, 20, 90, 12], detector)
    detector.hear("x", 0)
    assert repeats([200, 30], detector) == [False, False, False]
    detector.hear("x", 0)
    repeats([500, 33, 33, 33, 33, 33], detector)
    detector.hear("x", 0)
    assert repeats([500, 33], detector) == [False, False, True]


def test_a_protocol_is_trusted_only_after_its_first_release():
    keyboard = Keyboard()
    keyboard.offer("kitty")
    assert strokes(keyboard.hear(Key("left"), 0) + keyboard.hear(Key("x"), 0.1)) == [("left", "tap"), ("x", "tap")]
    assert keyboard.source == "repeat"
    assert strokes(keyboard.hear(Key("x", Stroke.UP), 0.2)) == [("x", "up"), ("left", "held")]
    assert (keyboard.source, strokes(keyboard.hear(Key("z"), 0.3))) == ("kitty", [("z", "down")])
    assert strokes(keyboard.hear(Key("z"), 0.8)) == [("z", "held"), ("z", "repeat")]  # as win32 reports a repeat
    assert strokes(keyboard.release_all()) == [("left", "up"), ("z", "up")]


class FakeX:
    alive = True

    def __init__(self):
        self.keys = set()

    def knows(self, name):
        return name != "escape"

    def down(self, names):
        return [name for name in names if name in self.keys]


def test_x11_only_prolongs_keys_whose_bytes_arrived():
    keyboard = Keyboard()
    keyboard.x11 = x11 = FakeX()
    x11.keys = {"left", "p"}
    assert strokes(keyboard.hear(Key("left"), 0) + keyboard.poll(0.1)) == [("left", "down")]
    assert keyboard.source == "x11"
    x11.keys = set()
    assert strokes(keyboard.poll(0.6)) == [("left", "up")]
    assert keyboard.hear(Key("left"), 0.61) == []  # the last repeat, overtaken by the release
    for n in range(4):
        keyboard.hear(Key("escape"), 0.7)
        assert keyboard.source == "x11"
        assert strokes(keyboard.hear(Key("z"), 1 + n)) == [("z", "tap")]
    assert keyboard.source == "repeat"


@pytest.mark.parametrize(
    ("variables", "usable"),
    [
        ({"DISPLAY": ":0"}, True),
        ({}, False),
        ({"DISPLAY": "localhost:10.0"}, False),
        ({"DISPLAY": ":0", "SSH_CONNECTION": "1"}, False),
        ({"DISPLAY": ":0", "WAYLAND_DISPLAY": "wayland-0"}, False),
    ],
)
def test_x11_has_to_be_local(monkeypatch, variables, usable):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert (not x11_obstacle()) == usable


def test_the_canvas_keeps_escapes_out_and_counts_wide_characters():
    canvas = Canvas(9, 1)
    assert canvas.put(0, 0, "\x1b[2J日本語") == 9
    assert canvas.text() == "?[2J日本"
