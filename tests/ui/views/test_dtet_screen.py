"""A long queue and an outline stack on screen."""

import pytest

from tests.support.desk import Desk
from tests.support.games import setup_of

FIELD = ("###.......", "####......", "##.#######", "#########.")


def playing(mode, sets=None, desk=None, **fields):
    desk = (desk or Desk()).play(setup_of(mode, sets, **fields))
    desk.until_piece()
    return desk


def cut(desk):
    """Each line's part in the well, and what follows it."""
    lines = desk.text().split("\n")
    floor = next(n for n, line in enumerate(lines) if "└" in line or "+--" in line)
    left, right = (
        (lines[floor].index("└"), lines[floor].index("┘"))
        if "└" in lines[floor]
        else (lines[floor].index("+"), lines[floor].rindex("+"))
    )
    return [line[left + 1 : right] for line in lines[:floor]], [line[right + 1 : right + 16] for line in lines]


def test_all_25_previews_are_drawn_beside_both_panels():
    desk = playing("dtet-score", pieces="O")
    beside = "\n".join(cut(desk)[1]).split()
    assert (beside.count("████") // 2, beside.count("████") // 2 + beside.count("██")) == (2, 25)
    assert all(words in desk.text() for words in ("LIVES", "Z+X 180", "hurry"))


def test_without_half_blocks_the_later_previews_are_letters_in_order():
    desk = playing("dtet-score", desk=Desk(unicode=False))
    beside = [line.ljust(15) for line in cut(desk)[1]]
    letters = "".join(char for column in zip(*beside, strict=True) for char in column if char.isalpha())
    drawn = sum(line.count("#") + line.count("[") * 2 for line in beside) // 8
    assert letters == "".join(piece.name for piece in desk.game.seat.queue[drawn:])


@pytest.mark.parametrize("mode", ["dtet-joker", "dtet-furthest"])
def test_the_final_modes_show_only_the_stacks_edges(mode):
    desk = playing(mode, {"speed.gravity": 0, "game.ghost": False}, field=FIELD)
    assert cut(desk)[0][-4:] == [
        "▀▀▀▀▀▜              ",
        "    ▄▄▀▜            ",
        "   ▐  ▌ ▀▀▀▀▀▀▀▀▀▀██",
        "    ▀▀           ▐  ",
    ]


def test_the_outline_is_as_thin_at_double_size():
    desk = playing("dtet-joker", {"speed.gravity": 0, "game.ghost": False}, Desk(size=(120, 50)), field=(".#........",))
    assert [line.strip() for line in cut(desk)[0][-2:]] == ["▛▀▀▜", "▌  ▐"]


def test_a_meter_is_whole_in_a_narrow_panel():
    assert "1:00.0  ━━━━━━━━" in Desk().play(setup_of("dtet-score", {"option.difficulty": "advance"})).text()
