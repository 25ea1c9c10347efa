"""No scene cuts text off, or writes one text over another."""

import pytest

from tests.support.clipping import WatchedCanvas, assert_nothing_clipped
from tests.support.desk import Desk
from tests.support.tour import TOUR


@pytest.mark.slow
@pytest.mark.parametrize("unicode", [True, False], ids=["unicode", "ascii"])
@pytest.mark.parametrize("name", TOUR)
def test_a_scene_has_room_for_all_its_text(name, unicode):
    with TOUR[name](Desk(unicode=unicode)) as (desk, _wait):
        desk.app.adapt(unicode=unicode, link_is_slow=False)  # Some ways into a scene bring a desk of their own.
        for size in [(80, 23), (120, 35)]:
            desk.resize(*size)
            assert_nothing_clipped(desk)


@pytest.mark.parametrize(
    ("x", "y", "text", "limit", "is_fault"),
    [
        (0, 0, "0123456789", 99, False),
        (0, 0, "blanks       ", 99, False),
        (1, 0, "0123456789", 99, True),
        (-1, 0, "left", 99, True),
        (0, 2, "below", 99, True),
        (0, -1, "above", 99, True),
        (0, 0, "limit", 4, True),
        (9, 0, "漢", 99, True),
    ],
)
def test_the_watched_canvas_finds_what_is_cut_off(x, y, text, limit, is_fault):
    canvas = WatchedCanvas(10, 2)
    canvas.put(x, y, text, limit=limit)
    assert bool(canvas.faults) == is_fault


def test_the_watched_canvas_finds_what_is_written_over():
    canvas = WatchedCanvas(10, 2)
    canvas.put_pair(0, 0, "[]", canvas.styles[0][0])
    canvas.put(0, 0, "SCORE")
    canvas.put(5, 0, "12")
    assert canvas.faults == []
    canvas.put(4, 0, "9")
    assert canvas.faults == ["'9' is written over 'SCORE' at column 4, line 0"]
