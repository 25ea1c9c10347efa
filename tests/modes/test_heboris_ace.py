"""Heboris's Ace modes, and its rotation presets."""

from fractions import Fraction

import pytest

from termtetris import UserError
from termtetris.engine.falling import Falling
from tests.support.desk import Desk
from tests.support.games import clear, game_of, hold, said, setup_of, until_piece
from tests.support.heboris import DEFAULT_DELAYS, assert_speeds, listed
from tests.support.program import well_cells

ANOTHER = (
    "18, 14×3, 12×2, 10, 8, 7, 6",
    "14, 8×2, 5×9, 4",
    "28, 24, 22, 20, 18, 14×2, 13",
    "10×2, 9×3, 8×2, 7",
)
ANOTHER_PLUS = (
    "18, 14×3, 12×2, 10, 8, 7, 6, 5×2, 4, 3, 2",
    "14, 8×2, 5×9, 4×2, 3",
    "28, 24, 22, 20, 18, 14×2, 13×3, 12×4, 11",
    ANOTHER[3],
)
BASIC = (
    "26×10, 15, 11×4, 10, 9, 5, 3, 2",
    "40×3, 30×2, 25×5, 20, 15, 12, 10, 6, 5, 4, 3",
    "28×3, 26×5, 25×3, 23×3, 20×2, 18×2, 14, 11",
    "15×10, 10, 9×2, 8×2, 7",
)
VOID = ("2×2, 1×3, 0", "3, 1, 0", "11, 10, 9×13, 8", "7, 5×2, 4×2, 3×10, 2")
TOP = ("2", "3", "11", "7")
SHRINKING = "60×7, 55, 50, 45, 40, 35, 30, 25, 1000/60"
HELL = "30×5, 25×5, 20×3, 17, 15, 20, 17, 15, 14"
# Gravity in 1/60 G, delays, and seconds for each level.
ACES = {
    "ace-normal": ("1, 3, 12, 18, 24, 30, 60, 120, 150, 180, 240, 300, 1200", DEFAULT_DELAYS, "120×2, 90"),
    "ace-normal-plus": ("1, 10, 20, 30, 60, 100, 130, 160, 190, 220, 240, 300, 1200", DEFAULT_DELAYS, "90"),
    "ace-hispeed1": ("20, 30, 60, 120, 180, 240, 300, 1200", DEFAULT_DELAYS, "60"),
    "ace-hispeed2": ("1200", DEFAULT_DELAYS, "60"),
    "ace-another": ("1200", ANOTHER, "60"),
    "ace-another-plus": ("1200", ANOTHER_PLUS, SHRINKING),
    "ace-another2": ("1200", ("6", "4", "13", "7"), "60"),
    "ace-another-plus2": ("1200", TOP, SHRINKING),
    "ace200-basic": ("1, 3, 15, 30, 60, 120, 180, 240, 300×2, 1200", BASIC, "30×5, 25×5, 20×9, 15"),
    "ace200-hell": ("1200", TOP, HELL),
    "ace200-hellx": ("1200", TOP, HELL),
    "ace200-void": ("1200", VOID, "30, 20, 15×3, 14×5, 12×5, 9, 8, 7, 6, 5"),
}


@pytest.mark.parametrize("name", ACES)
def test_each_level_of_ten_lines_has_its_speed_and_its_time(name):
    gravity, delays, seconds = ACES[name]
    game, levels = game_of(f"hebo-{name}"), 20 if "200" in name else 15
    for index in range(levels):
        until_piece(game)
        assert (game.level, game.outcome) == (index + 1, None)
        assert_speeds(game, index, gravity, delays)
        late = game.copy()
        late.clock += int(listed(seconds, index) * 60) - 2
        late.step()
        assert not late.over
        late.step()
        assert late.outcome == "time_up"
        for lines in (4, 4, 2):
            game.step()  # with no entry delay, the drop key has to be let go
            clear(game, lines)
    assert (game.outcome, game.counters["lines"]) == ("cleared", levels * 10)
    assert bool(game.counters.get("roll")) == name.endswith(("hellx", "void"))


@pytest.mark.parametrize(("level", "first", "more"), [(6, 45, 30), (7, 45, 30), (8, 30, 10), (15, 30, 10)])
def test_the_curtain_rises_ever_more_slowly_to_nineteen_rows(level, first, more):
    game = game_of("hebo-ace200-hell", {"levels.start_at": level, "speed.lock": 9999, "time_limit": False})
    until_piece(game)
    for rows in range(19):
        hold(game, first + more * rows - 1)
        assert game.overlays.curtain_rows == rows
        assert said(game.step()) == ["CURTAIN RISING"] * (not rows)
    hold(game, 700)
    assert game.overlays.curtain_rows == 19


def test_hell_has_no_curtain_before_level_6_and_bones_in_its_place_from_16():
    game = game_of("hebo-ace200-hell", {"levels.start_at": 5, "speed.lock": 999})
    hold(game, 100)
    assert game.overlays.curtain_rows == 0
    game.counters["lines"] = 139
    clear(game, 1)
    hold(game, 100)
    assert (game.overlays.curtain_rows, game.seat.queue[-1].mark) == (2, "")
    game.counters["lines"] = 149
    clear(game, 1)
    until_piece(game)
    assert (game.overlays.curtain_rows, game.seat.queue[-1].mark) == (0, "bone")


def test_the_curtain_hides_the_stack_until_the_game_is_over():
    sets = {"levels.start_at": 8, "speed.lock": 999, "time_limit.time": 110}
    desk = Desk().play(setup_of("hebo-ace200-hell", sets, field=("#.........",) * 3, pieces="O"))
    desk.until(lambda: desk.game.overlays.curtain_rows == 2)
    desk.frames(7)
    assert ({y for x, y in well_cells(desk.text()) if x == 0}, len(well_cells(desk.text(), ["░░"]))) == ({2}, 16)
    assert "2 of 19 rows" in desk.text()
    desk.until(lambda: desk.game.over)
    desk.frames(2)
    assert {y for x, y in well_cells(desk.text()) if x == 0} == {0, 1, 2}


def test_hell_x_has_vanishing_bones_and_no_curtain():
    game = game_of("hebo-ace200-hellx", {"levels.start_at": 8})
    hold(game, 60)
    assert (game.overlays.curtain_rows, game.seat.queue[0].mark) == (0, "bone")
    assert [game.rules.vanish.at(level) for level in (5, 6, 15, 16, 19, 20)] == [None, 150, 150, 120, 120, 60]


@pytest.mark.parametrize("name", ["hebo-ace200-hellx", "hebo-ace200-void"])
def test_the_roll_is_an_invisible_minute_with_no_time_limit(name):
    game = game_of(name, {"lines.goal": 1, "speed.lock": 9999})
    clear(game, 1)
    until_piece(game)
    hold(game, 3599)
    assert (game.rules.vanish.at(game.level), game.over, game.field.top) == (0, False, 3)
    game.step()
    assert (game.counters["roll"], game.over) == (2, True)


def test_later_delays_have_to_rise():
    with pytest.raises(UserError, match=r"later.5.delays\[3\]: rows have to rise; start this one above 9"):
        setup_of("hebo-ace-another", {"speed.later.5.delays": [{"from": 0}, {"from": 9}, {"from": 3}]})


def playing(rotation, pieces="T"):
    game = game_of("hebo-ace-normal", rotation=rotation, pieces=pieces)
    until_piece(game)
    return game


@pytest.mark.parametrize(
    ("rotation", "climbs"), [("heboris", 0), ("drs", 1), ("drs-no-climb", 0), ("drs-ace", 1), ("drs-ds", 1)]
)
def test_a_flat_i_climbs_off_the_floor(rotation, climbs):
    game = playing(rotation)
    piece = game.system.pieces["I"]
    game.put_in_play(Falling(piece, 3, -piece.shapes[0].bottom, game.frame))
    hold(game, 1, "cw")
    assert game.seat.falling.state == climbs


@pytest.mark.parametrize(
    ("rotation", "shifts"), [("drs", 3), ("ace-srs", 128), ("drs-ace", 128), ("ds-world", 200), ("drs-ds", 200)]
)
def test_how_many_shifts_keep_a_piece_from_locking(rotation, shifts):
    game, done = playing(rotation), 0
    game.seat.falling.descend(30)
    while not game.counters["pieces"] and done < 200:
        hold(game, 1, "left" if done % 2 else "right")
        hold(game, 9)
        done += 1
    assert done == shifts


@pytest.mark.parametrize(
    ("rotation", "wait", "das", "soft"),
    [
        ("heboris", 25, 16, "1"),
        ("ace-srs", 25, 16, "1/2"),
        ("ds-world", 0, 10, "1/2"),
        ("drs", 1, 8, "3/2"),
        ("drs-no-climb", 1, 8, "3/2"),
        ("drs-ace", 25, 16, "1/2"),
        ("drs-ds", 0, 10, "1/2"),
    ],
)
def test_the_timings_of_a_preset_with_a_move_in_the_entry_delay(rotation, wait, das, soft):
    game = playing(rotation)
    hold(game, 1, "hard")
    if not game.seat.falling:
        hold(game, 1, "left")
        until_piece(game)
    assert (game.seat.spawned_at - game.seat.locked_at, game.speed.das) == (wait, das)
    assert Fraction(*game.speed.soft_drop) == Fraction(soft)
