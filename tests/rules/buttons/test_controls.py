"""Rewired buttons: the game, the hints, the help and the bot."""

import pytest

from termtetris.bot.player import Bot
from termtetris.engine.buttons import CCW, CW
from tests.support.desk import Desk
from tests.support.games import game_of, hold, setup_of, until_piece

SWAPPED = {"controls.buttons": {"soft": "cw", "cw": "hard", "ccw": "hard", "ccw2": "none", "flip": "none"}}


@pytest.mark.parametrize(("turns", "states"), [("both", [1, 3, 3, 2]), ("ccw", [3, 3, 3, 0]), ("cw", [1, 1, 1, 0])])
def test_one_rotation_button(turns, states):
    for button, state in zip(("cw", "ccw", "ccw2", "flip"), states, strict=True):
        game = game_of("marathon", {"controls.turns": turns}, rotation="srs-x", pieces="T")
        until_piece(game)
        hold(game, 1, button)
        assert game.seat.falling.state == state


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sets", "button"), [({"controls.turns": "ccw"}, CW), ({"controls.turns": "cw"}, CCW), (SWAPPED, CW)]
)
def test_the_bot_plays_as_well_with_the_buttons_that_there_are(sets, button):
    game, bot, pressed = game_of("marathon", sets, seed=1), Bot(), 0
    while game.counters["pieces"] < 40:
        game.step(frame_input := bot.take(game))
        pressed |= frame_input.pressed
    assert (game.counters["lines"] >= 12, pressed & button) == (True, 0)


def test_the_hints_and_the_help_name_the_keys_for_what_they_do():
    desk = Desk().play(setup_of("marathon", SWAPPED))
    desk.until_piece()
    text = " ".join(desk.text().split())
    assert ("↓ rotate" in text, "Z X drop" in text, "soft" in text) == (True, True, False)
    desk.tap("?")
    text = " ".join(desk.text().split())
    assert all(words in text for words in ("↓ rotate right", "X ↑ drop and lock", "Z drop and lock"))
    assert not any(words in text for words in ("soft drop", "rotate left"))


def test_keys_that_arrive_together_keep_their_order():
    desk = Desk().play(setup_of("marathon", SWAPPED, pieces="I"))
    desk.until_piece()
    desk.press("down", "left", "x")
    desk.frames(6)
    assert desk.game.field.text() == ["....I....."] * 4
