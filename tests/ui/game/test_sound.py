"""Sound in the scenes, and the settings for focus and restart."""

import pytest

from termtetris.catalog.choices import Pick
from termtetris.storage.home import Home
from termtetris.terminal.events import Notice
from termtetris.ui.app import App
from termtetris.ui.game.demo import Demo
from termtetris.ui.game.replay import Viewer
from termtetris.ui.game.scene import State
from termtetris.ui.navigation import Navigation
from termtetris.ui.settings.forms import SoundForm
from tests.support.desk import Desk
from tests.support.games import left_edge, setup_of

SETUP = setup_of(sets={"game.announce_next": False, "game.drop": "hard", "game.restart_countdown": 7})


class Ear:
    """Stands in for the speaker, and notes what it is asked to play."""

    on = True

    def __init__(self):
        self.cues = []

    def configure(self, output, volume):
        self.setting = output, volume

    def play(self, cues, now):
        self.cues += cues


def listening():
    """Return a desk, and the ear that hears its sounds."""
    desk = Desk(kitty=True)
    ear = Ear()
    desk.app = App(desk.app.home, desk.keyboard, Navigation, speaker=ear)
    return desk, ear


def test_a_drop_sounds_once_though_the_picture_runs_ahead_and_again_in_the_replay():
    desk, ear = listening()
    desk.play(SETUP).until_piece()
    desk.press("space")
    assert ear.cues == ["go"]
    desk.frames(5)
    assert ear.cues == ["go", "drop"]
    desk.scene.record()
    desk.app.replace(Viewer(desk.app, desk.scene.receipt.replay, desk.now))
    desk.wait(5)
    assert ear.cues == ["go", "drop"] * 2


def test_the_demo_has_sound():
    desk, ear = listening()
    desk.app.push(Demo(desk.app, Pick(SETUP, "", ("time",), fixed_seed=True), "skilled", desk.now))
    desk.until(lambda: desk.game.counters["pieces"])
    assert ear.cues == ["go", "drop"]


def test_the_settings_apply_at_once_and_are_kept():
    desk, ear = listening()
    assert ear.setting == ("off", 0.7)
    desk.app.push(SoundForm(desk.app))
    desk.tap("right", "down", "left", "down", "enter")
    assert (ear.setting, ear.cues, Home().settings.sound.output) == (("tones", 0.6), ["clear-4"], "tones")


@pytest.mark.parametrize(
    ("config", "notice", "state"),
    [
        ("", Notice.FOCUS_LOST, State.PAUSED),
        ("input.pause_unfocused = false", Notice.FOCUS_LOST, State.PLAYING),
        ("input.pause_unfocused = false", Notice.SUSPENDED, State.PAUSED),
    ],
)
def test_losing_the_focus_lets_go_of_keys_and_may_pause(own, config, notice, state):
    own("config.toml", config)
    desk = Desk(kitty=True).play(SETUP)
    desk.until_piece()
    desk.press("left")
    desk.frames(2)
    column = left_edge(desk.game)
    desk.turn(*desk.keyboard.release_all(), notice)
    desk.frames(60)
    assert (desk.game_scene.state, left_edge(desk.game)) == (state, column)


def test_a_restart_has_the_countdown_of_the_rules():
    desk = Desk().play(SETUP)
    first = desk.scene.run.setup.countdown
    desk.tap("r")
    assert (first, desk.scene.run.setup.countdown) == (100, 7)
