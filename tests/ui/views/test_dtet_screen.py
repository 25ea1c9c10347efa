"""A long queue and an outline stack on screen."""

import pytest

from tests.support.desk import Desk
from tests.support.games import setup_of

FIELD = ("###.......", "####......", "##.#######", "#########.")


def playing(mode, sets=None, desk=None, **fields):
    desk = (desk or Desk(theme="native")).play(setup_of(mode, sets, **fields))
    desk.until_piece()
    return desk


def find_well(lines):
    """Return the line of the well's floor, and the columns of its walls."""
    floor = next(y for y, line in enumerate(lines) if "└" in line or "+--" in line)
    if "└" in lines[floor]:
        return floor, lines[floor].index("└"), lines[floor].index("┘")
    return floor, lines[floor].index("+"), lines[floor].rindex("+")


def inside_well(desk):
    lines = desk.text().split("\n")
    floor, left, right = find_well(lines)
    return [line[left + 1 : right] for line in lines[:floor]]


def beside_well(desk):
    """Return the part of each line in which the previews stand."""
    lines = desk.text().split("\n")
    _, _, right = find_well(lines)
    return [line[right + 1 : right + 16] for line in lines]


def test_all_25_previews_are_drawn_beside_both_panels():
    desk = playing("dtet-score", pieces="O")
    beside = "\n".join(beside_well(desk)).split()
    full_size = beside.count("████") // 2  # Each takes two lines.
    half_size = beside.count("██")
    assert (full_size, full_size + half_size) == (2, 25)
    assert all(words in desk.text() for words in ("LIVES", "Z+X 180", "hurry"))


def test_without_half_blocks_the_later_previews_are_letters_in_order():
    desk = playing("dtet-score", desk=Desk(unicode=False))
    beside = [line.replace("NEXT", "").ljust(15) for line in beside_well(desk)]
    letters = "".join(char for column in zip(*beside, strict=True) for char in column if char.isalpha())
    drawn = sum(line.count("#") + line.count("[") * 2 for line in beside) // 8
    assert letters == "".join(piece.name for piece in desk.game.seat.queue[drawn:])


@pytest.mark.parametrize("mode", ["dtet-joker", "dtet-furthest"])
def test_the_final_modes_show_only_the_stacks_edges(mode):
    desk = playing(mode, {"speed.gravity": 0, "game.ghost": False}, field=FIELD)
    assert inside_well(desk)[-4:] == [
        "▀▀▀▀▀▜              ",
        "    ▄▄▀▜            ",
        "   ▐  ▌ ▀▀▀▀▀▀▀▀▀▀██",
        "    ▀▀           ▐  ",
    ]


def test_the_outline_is_as_thin_at_double_size():
    desk = playing(
        "dtet-joker",
        {"speed.gravity": 0, "game.ghost": False},
        Desk(theme="native", size=(120, 50)),
        field=(".#........",),
    )
    assert [line.strip() for line in inside_well(desk)[-2:]] == ["▛▀▀▜", "▌  ▐"]


def test_the_time_left_has_its_meter_beside_a_long_queue():
    desk = Desk(theme="native").play(setup_of("dtet-score", {"option.difficulty": "advance"}))
    assert desk.shows("1:00")
    assert "TIME LEFT  ━━━━━━━━" in desk.text()
