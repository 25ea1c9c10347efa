"""A guide that is shown only for a while."""

from tests.support.desk import Desk
from tests.support.games import setup_of
from tests.support.program import well_cells


def test_the_guide_goes_after_a_second():
    desk = Desk().play(setup_of("hebo-beginner-tamaya", {"game.ghost": False}, pieces="TIO"))
    desk.until_piece()
    desk.frames(55)
    assert len(well_cells(desk.text(), ["()"])) == 4
    desk.frames(10)
    assert not well_cells(desk.text(), ["()"])
