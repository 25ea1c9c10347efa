"""What a stall of the machine does to each kind of game."""

from termtetris.catalog.choices import Pick
from termtetris.terminal.events import Notice
from termtetris.ui.game.demo import Demo
from tests.support.desk import Desk
from tests.support.games import setup_of
from tests.support.stored import records
from tests.ui.game.test_matches import started

CAUGHT_UP = 6  # frames


def stall(desk, frames):
    """Wake this many frames later than the game asked to."""
    desk.now = desk.scene.wake_at() + (frames + 0.5) / 60
    desk.turn()


def test_a_game_that_was_slowed_says_so_in_its_record():
    desk = Desk().play(setup_of())
    desk.until_piece()
    stall(desk, 30)
    desk.tap("q")
    assert records().replay(1).result.lost_frames == 30 - CAUGHT_UP


def test_a_match_that_was_slowed_says_so_in_its_record():
    desk = started()
    stall(desk, 30)
    desk.tap("q")
    assert records().replay(1).result.lost_frames == 30 - CAUGHT_UP


def test_a_demo_goes_on_from_where_it_was():
    desk = Desk()
    desk.app.push(Demo(desk.app, Pick(setup_of(), "", ("time",)), "skilled", desk.now))
    desk.frames(5.5)
    frame = desk.game.frame
    stall(desk, 600)
    desk.turn(Notice.FOCUS_LOST)
    desk.frames(10.5)
    assert desk.game.frame == frame + 10
