"""Zen, the mode that cannot be lost."""

from termtetris.catalog.setup import make_game
from termtetris.engine.buttons import HARD, IDLE, Input
from tests.support.desk import Desk
from tests.support.games import setup_of


def test_zen_goes_on_after_every_top_out_at_the_same_speed():
    game = make_game(setup_of("zen"))
    gravity = game.speed.gravity
    messages = []
    for frame in range(6000):
        events = game.step(Input(HARD, HARD) if frame % 2 else IDLE)
        messages += [getattr(event, "text", "") for event in events]
        assert (game.over, game.outcome) == (False, None)
    assert messages.count("A FRESH START") > 20
    assert game.speed.gravity == gravity


def test_leaving_zen_records_the_game():
    desk = Desk().menu().play(setup_of("zen"))
    desk.until_piece()
    desk.tap("space")
    desk.app.close()
    assert desk.app.records.count_played(desk.app.settings.profile, "zen", "") == 1


def test_leaving_zen_shows_the_results_of_a_finished_game():
    desk = Desk().menu().play(setup_of("zen"))
    desk.until_piece()
    desk.tap("space")
    desk.wait(0.5)
    desk.tap("q")
    assert "Finished" in desk.text() and "Your first result." in desk.text()
    assert desk.app.records.best("player", "zen", "") is not None
    assert desk.app.records.replay(1).verify() == ""
