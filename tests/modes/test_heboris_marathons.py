"""Heboris's Marathon family, Original, Simple, Rhythm and Practice."""

import pytest

from termtetris import load_mode
from termtetris.catalog.choices import Choices, pick
from termtetris.catalog.patches import set_layer
from termtetris.engine.events import Locked, Spawned
from termtetris.engine.falling import Falling
from tests.support.games import clear, game_of, hold, said, until_piece
from tests.support.heboris import DEFAULT_DELAYS, assert_speeds
from tests.support.lockjaw import T_SLOT, TRIPLE_SLOT, WALL_SLOT, chain, place, spin, stack

CURVE = "1, 60/48, 60/36, 60/28, 60/22, 60/16, 5, 60/8, 10, 15, 30, 60, 180, 300, 1200"
ONI = (
    "15, 14, 10, 9, 5, 3×4, 2×3, 1, 0",
    "8×2, 5×2, 3×6, 2, 1, 0",
    "30, 26, 20, 19, 17, 14, 12, 11×5, 10×2, 8",
    "12×2, 10×2, 9×2, 6×7, 4, 2",
)


def playing(name, sets=None, **fields):
    game = game_of(f"hebo-{name}", sets, **fields)
    until_piece(game)
    return game


def earned(game):
    return game.counters["score"], game.counters["units"]


@pytest.mark.parametrize(
    ("name", "gravity", "delays", "outcome"),
    [("marathon-normal", CURVE, DEFAULT_DELAYS, "cleared"), ("marathon-oni", "1200", ONI, None)],
)
def test_level_n_takes_five_n_units(name, gravity, delays, outcome):
    game = playing(name)
    for level in range(1, 16):
        game.counters["units"] += 5 * level - 1
        place(game, "O", 0)
        until_piece(game)
        assert (game.level, game.outcome) == (level, None)
        assert_speeds(game, level - 1, gravity, delays)
        assert (game.seat.queue[-1].mark == "bone") == (outcome is None and level >= 10)
        game.step()  # with no entry delay, the drop key has to be let go
        clear(game, 1)
        until_piece(game)
        game.step()
        stack(game, [])
    assert (game.level, game.outcome, game.counters["units"]) == (15, outcome, 600)


@pytest.mark.parametrize(("surplus", "to_go"), [("dropped", "10 to go"), ("carried", "7 to go")])
def test_the_surplus_of_a_tetris(surplus, to_go):
    game = playing("marathon-normal", {"option.surplus": surplus})
    assert "LEVEL 2" in said(clear(game, 4))
    assert {readout.label: readout.value for readout in game.readouts()}["Next level"] == to_go


def test_units_for_back_to_back_combos_and_an_all_clear():
    game = playing("marathon-normal", {"option.level": "15"})
    clear(game, 4)
    assert earned(game) == (800 * 15, 8)
    clear(game, 4)
    assert earned(game) == ((800 + 1200 + 50) * 15, 8 + 12)
    clear(game, 1)
    assert earned(game) == ((2050 + 100 + 100) * 15, 20 + 1 + 1)
    clear(game, 4, leave=False)
    assert earned(game) == ((2250 + 800 + 150 + 5000) * 15, 22 + 8 + 1 + 50)
    assert "attack" not in game.counters


@pytest.mark.parametrize(
    ("slot", "lines", "marathon", "square"),
    [(T_SLOT, 0, 4, 1), (T_SLOT, 1, 8, 3), (T_SLOT, 2, 12, 7), (TRIPLE_SLOT, 3, 16, 6), (WALL_SLOT, 1, 2, 3)],
)
def test_the_value_of_a_t_spin(slot, lines, marathon, square):
    for name, units in (("marathon-normal", marathon), ("square", square)):
        game = playing(name)
        spin(game, slot, lines)
        assert earned(game) == (100 * units, units)


@pytest.mark.parametrize("name", ["vs-standard", "vs-line", "vs-ultra", "vs-endless", "simpleultra"])
def test_the_modes_that_score_as_marathon(name):
    game = playing(name)
    clear(game, 4, leave=False)
    assert game.counters["score"] == 800 + 5000


def test_a_cascade_pays_ten_times_for_its_second_clear():
    game = playing("cascade", {"option.level": "5"})
    chain(game)
    assert (earned(game), game.seat.clear_at - game.frame) == ((500, 4), 20)
    until_piece(game)
    assert earned(game) == (500 + 5000, 4 + 6)


def test_an_all_clear_pays_ten_times_in_cascade_and_ends_the_game_only_after_its_chain():
    game = playing("cascade")
    clear(game, 4, leave=False)
    assert earned(game) == (4000, 100)
    game = playing("cascade", {"levels.last": 1, "levels.per_level": 1})
    chain(game)
    until_piece(game)
    assert (game.outcome, game.counters["lines"]) == ("cleared", 2)


@pytest.mark.parametrize(("top", "strip"), [(["OO..", "OO.."], 10), (["IIII", "iiii"], 5)])
def test_the_rows_of_a_square_pay_by_the_level(top, strip):
    game = playing("square", {"option.level": "10"})
    left = [*top, "oo..", "oo.."] if strip == 10 else ["OO..", "OO..", *top]
    stack(game, [row + "GGGGG." for row in left])
    for row in (0, 2) if strip == 10 else (2,):
        place(game, "O", 2, row=row)
    place(game, "O", 0, row=4)
    assert game.counters["squares"] == 1
    place(game, "I", 9, 1)
    assert earned(game) == ((8 + 4 * strip) * 1000, 8 + 4 * strip)


def test_a_piece_that_clears_makes_no_square():
    game = playing("square")
    stack(game, ["OO..GGGGGG", "OO........", "IIII......", "iiii......"])
    place(game, "O", 2, row=2)
    assert (game.counters["lines"], game.counters.get("squares", 0)) == (1, 0)


@pytest.mark.parametrize("rotation", ["srs", "ds-world"])
def test_a_t_spin_double_brings_the_whole_stack_down_and_its_lines_pay_nothing(rotation):
    game = playing("square", rotation=rotation)
    slot = ["LL........", "L..G......", "GGG...GGGG", "GGGG.GGGGG", "GGG.GGGGGG", "G.GGGGGGGG"]
    spin_in(game, slot, 2)
    until_piece(game)
    assert (game.field.text(), game.counters["lines"], earned(game)) == (["L.........", "L........."], 4, (700, 7))
    assert {cell.color for cell in game.field.cells().values()} == {"gray"}


def test_a_t_spin_single_breaks_only_what_is_below_it():
    game = playing("square")
    spin_in(game, ["LL.G......", "L.G...GGG.", "GGGG.GGGGG", "JJJ.......", "..J......."], 2)
    until_piece(game)
    assert game.field.text() == ["LL.G......", "L.GTTTGGG.", "..J.......", "JJJ......."]
    assert (game.field.grid[3][0].color, game.field.grid[0][0].color) == ("orange", "gray")


def spin_in(game, rows, row):
    """A T turns into a slot whose lowest row is this one."""
    stack(game, rows)
    game.put_in_play(Falling(game.system.pieces["T"], 3, row, game.frame, 1))
    hold(game, 1, "cw")
    assert "AVALANCHE!" in said(hold(game, 1, "hard"))


def test_a_plain_clear_starts_no_avalanche():
    game = playing("square")
    stack(game, ["GGGGGGGG..", "G.GGGGGGGG"])
    place(game, "O", 8, row=1)
    until_piece(game)
    assert game.field.text() == ["........OO", "G.GGGGGGGG"]


BEGINNER = (
    "1, 3, 4, 5, 6, 8, 10, 12, 15, 20×2, 1, 2, 4, 6, 10, 12, 15, 20, 30, 2, 4, 6, 10, 15, 20, 30, 45, 60×6, "
    "10, 20, 30, 60×23, 120×15, 240×15, 300×9, 1200"
)
MASTER = "1, 3, 5, 6, 8, 10, 12, 15, 20, 30×2, 1, 5, 12, 30, 60×5, 120×2, 180×2, 240, 300×2, 240, 180, 1200"
# For every three levels.
LATE = ("29×10, 30×4, 21×2, 19, 18, 17×2, 16", "40×10, 25, 22, 18, 15, 12, 10, 8, 6, 5, 4, 3", "30×19, 24, 17")
DEVIL = (
    "21, 19, 17, 15, 13, 12, 11×2, 10, 9, 8",
    "13, 11, 10, 9, 8, 7×2, 6×2, 5",
    "30, 28, 27, 25, 22, 18, 17, 16, 15",
    "10×3, 9×4, 8, 7",
)


@pytest.mark.parametrize(
    ("name", "gravity", "delays"),
    [
        ("beginner", BEGINNER, ("29", "40", "30", "15")),
        ("master", MASTER, (*LATE, "15×10, 9×4, 8×4, 7")),
        ("20g", "1200", (*LATE, "12×10, 9×4, 8×4, 7")),
        ("devil", "1200", DEVIL),
    ],
)
def test_the_original_speeds(name, gravity, delays):
    game = playing(f"original-{name}")
    for level in range(102):
        game.counters["level"] = level
        stack(game, [])
        place(game, "O", 0)
        assert_speeds(game, game.level, gravity, delays, game.level // 3)


def test_the_original_meter_has_to_pass_each_hundred():
    game, levels = playing("original-beginner"), []
    clear(game, 4)
    for _ in range(120):
        until_piece(game)
        stack(game, [])
        place(game, "O", 0)
        levels.append(game.level)
    assert (81 + levels.index(1) + 1, 81 + levels.index(2) + 1) == (101, 201)


def test_the_original_rate_grows_through_a_combo():
    game, scores = playing("original-beginner"), []
    for lines in (1, 2, 3, 4, 1, 0, 1):
        before = game.counters["score"]
        clear(game, lines)
        scores.append(game.counters["score"] - before)
    assert scores == [100, 4 * 105, 9 * 115, 20 * 145, 195, 0, 100]


@pytest.mark.parametrize(
    ("gravity", "times", "drop"), [(19, 1, 20), (20, 2, 20), (60, 3, 20), (240, 4, 20), (300, 4, 0), (640, 5, 0)]
)
def test_the_original_score_grows_with_the_speed(gravity, times, drop):
    game = playing("original-beginner", {"speed.gravity": f"{gravity}/60G"})
    place(game, "O", 0, row=18)
    assert game.counters["score"] == drop
    clear(game, 4, leave=False)
    assert game.counters["score"] == drop + 2000 * times * 10


def test_the_original_grade_follows_the_score():
    game = playing("original-20g")
    clear(game, 4)
    assert (game.counters["score"], game.labels["grade"]) == (10_000, "6")


@pytest.mark.parametrize(("name", "goal"), [("simple40", 40), ("simple100", 100)])
def test_a_simple_race(name, goal):
    game = playing(name)
    assert_speeds(game, 0, "1", ("25", "25", "30", "16"))
    while not game.over:
        clear(game, 4)
    assert (game.outcome, game.counters["pieces"]) == ("cleared", goal // 4)
    options = {"gravity": "5g", "are": 6, "clear": 0, "lock": 18, "das": 8}
    game = playing(name, {f"option.{key}": value for key, value in options.items()})
    assert_speeds(game, 0, "300", ("6", "0", "18", "8"))


@pytest.mark.parametrize(("most", "minutes"), [("lines", 2), ("score", 3)])
def test_ultra_is_ranked_by_what_it_asks_for(most, minutes):
    assert pick(load_mode("hebo-simpleultra"), Choices(patches=(set_layer(f"option.most={most}"),))).rank_by[0] == most
    game = playing("simpleultra", {"option.most": most})
    game.clock = minutes * 3600 - 2
    assert [(game.step(), game.outcome)[1] for _ in range(2)] == [None, "time_up"]


@pytest.mark.parametrize("rotation", ["ti-ars", "drs", "ds-world"])
def test_an_early_lock_waits_out_a_beat_that_shortens_every_six_pieces(rotation):
    game, beats = playing("rhythm", rotation=rotation), []
    for piece in range(13):
        start = game.frame
        hold(game, piece)
        clear(game, piece % 2)
        hold(game, 1, "left")
        until_piece(game)
        beats.append(game.frame - start)
    assert beats == [60] * 6 + [59] * 6 + [58]


@pytest.mark.parametrize(("late", "second"), [("rest", 120), ("hurry", 60)])
def test_a_piece_is_locked_at_the_end_of_its_beat(late, second):
    game = playing("rhythm", {"option.late": late})
    frames = {type(event): game.frame for _ in range(second) for event in game.step()}
    assert (frames[Locked], frames[Spawned]) == (59, second)


def test_a_beat_is_at_least_a_frame():
    game = playing("rhythm", {"levels.frames": 2, "levels.pieces": 1, "option.late": "hurry"}, pieces="I")
    hold(game, 6)
    assert (game.level, game.counters["pieces"]) == (2, 6)


@pytest.mark.parametrize(("rule", "goal", "tetrises"), [("lines", 5, 10), ("counter", 20, 5), ("variable", 5, 6)])
def test_practice_ends_at_its_goal_under_each_level_rule(rule, goal, tetrises):
    sets = {"option.levels": rule, "option.goal": goal, "option.roll": "visible", "option.combos": "off"}
    game = playing("practice", sets)
    while not game.outcome:
        clear(game, 4)
    assert (game.outcome, game.counters["tetrises"], game.counters["roll"]) == ("cleared", tetrises, 1)


def test_practice_can_turn_off_each_bonus_and_start_over_garbage():
    options = {"t-spins": "off", "combos": "off", "back-to-back": "off", "field": 5, "pieces": "bones"}
    game = playing("practice", {f"option.{key}": value for key, value in options.items()})
    assert (game.field.top, game.seat.falling.piece.mark) == (5, "bone")
    clear(game, 4)
    clear(game, 4)
    spin(game, T_SLOT, 2)
    assert game.counters["score"] == 800 + 800 + 300
