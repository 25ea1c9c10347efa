"""Each option of LOCKJAW's manual changes the game as it says. Figures that it lacks are those of 0.34a."""

import re
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest

from termtetris import Input, load_mode
from termtetris.catalog.choices import knobs
from termtetris.engine.buttons import LEFT, SOFT
from termtetris.engine.events import Chained, Cleared, Locked, Spawned
from termtetris.engine.falling import Falling
from termtetris.storage.settings import SECTIONS
from tests.support.games import clear, game_of, hold, left_edge, said, setup_of, until_piece
from tests.support.lockjaw import T_SLOT, chain, lockjaw, place, spin, stack

PAGE = Path(__file__).parents[2] / "docs" / "lockjaw.md"


def started(*args, **kwargs):
    game = game_of(*args, **kwargs)
    until_piece(game)
    return game


def gravity(game):
    return Fraction(*game.speed.gravity)


def bottom(game):
    return min(y for _, y in game.seat.falling.cells)


def playing(game):
    return game.seat.falling.piece.name


def frames_until(game, kind):
    for frames in range(1, 2000):
        if any(isinstance(event, kind) for event in game.step()):
            return frames
    return None


def tap(game, keys):
    for name in keys.split():
        hold(game, 1, name)


def discard(game, pieces=1):
    """Lock pieces in an empty well."""
    for _ in range(pieces):
        game.set_field(game.field.wiped())
        events = hold(game, 1, "hard") + until_piece(game)
    return events


def holes(game):
    return [row.index(".") for row in reversed(game.field.text()) if row.count("G") == len(row) - 1]


# The well


@pytest.mark.parametrize("width", range(4, 13))
def test_width(width):
    game = lockjaw("I", width=width)
    hold(game, 30, "right")
    assert left_edge(game) == width - 4
    tap(game, "hard")
    assert game.counters["lines"] == (width == 4)


@pytest.mark.parametrize("height", [8, 13, 20])
@pytest.mark.parametrize(("entry", "row"), [("above", 0), ("inside", -2)])
def test_height_and_entry(height, entry, row):
    game = lockjaw("O", height=height, entry=entry)
    assert (left_edge(game), bottom(game)) == (4, height + row)
    while not game.over:
        tap(game, "hard")
        until_piece(game)
    assert (game.outcome, game.counters["pieces"]) == ("topped_out", (height + row) // 2 + 1)


# Speed curves


def test_zero():
    game = lockjaw("O")
    hold(game, 600)
    assert bottom(game) == 20
    tap(game, "sonic")
    assert frames_until(game, Locked) == 40


def test_exponential():
    game = lockjaw(curve="exponential")
    assert gravity(game) == Fraction(1, 60)
    for n in range(1, 2400):
        clear(game, 0)
        expected = 20 if n >= 609 else (259 / 256) ** (n // 30 * 30) / 60
        assert gravity(game) == pytest.approx(expected), n
        assert game.speed.lock == 120 // (3 + Fraction(9, 256) * max(n - 609, 0)), n


@pytest.mark.parametrize(("curve", "row"), [("rhythm", 0), ("rhythm-zero", 20)])
def test_rhythm_locks_a_piece_on_each_beat(curve, row):
    game = lockjaw("O", curve=curve, speed={"lock": 999})
    assert (game.level, bottom(game), frames_until(game, Locked)) == (60, row, 60)
    assert game.field.text() == ["....OO...."] * 2


def test_rhythm_banks_the_time_that_fast_play_saves_up_to_a_limit():
    game = lockjaw("O", curve="rhythm-zero")
    discard(game, 2)
    assert game.frame + frames_until(game, Locked) == 3 * 60
    until_piece(game)
    discard(game, 20)
    assert 4 * 60 < frames_until(game, Locked) <= 6 * 60


def test_rhythm_rises_by_ten_every_64_beats():
    game, rises = lockjaw(curve="rhythm"), {}
    while game.level < 80:
        game.set_field(game.field.wiped())
        game.step()
        rises.setdefault(game.level, game.frame)
    assert (rises[70], rises[80]) == (64 * 60, pytest.approx((64 + 54.9) * 60, abs=3))


def test_rhythms_lock_delay_is_one_beat():
    game = lockjaw(curve="rhythm")
    for level in range(60, 2000, 10):
        until_piece(game)
        game.counters["level"] = level
        clear(game, 0)
        assert game.speed.lock == 3600 // level


MASTER = {  # level: gravity, entry delay, a single's line clear delay, lock delay, DAS
    50: (7 / 120, 31, 41, 30, 15),
    100: (0.1, 26, 41, 30, 15),
    150: (0.3, 26, 41, 30, 15),
    200: (1 / 60, 21, 41, 30, 15),
    250: (61 / 120, 21, 41, 30, 15),
    300: (1, 21, 31, 30, 15),
    350: (2, 21, 31, 30, 15),
    400: (3, 21, 21, 30, 14),
    450: (4, 21, 21, 30, 14),
    500: (20, 21, 16, 30, 13),
    600: (20, 16, 9, 30, 12),
    700: (20, 15, 2, 26, 12),
    800: (20, 15, 2, 22, 11),
    900: (20, 9, 7, 18, 10),
    1000: (20, 8, 6, 15, 8),
    1100: (20, 7, 5, 15, 8),
}


@pytest.mark.parametrize(
    ("curve", "level", "row"),
    [("master", level, level) for level in MASTER]
    + [("death", level - 600, level) for level in MASTER if level >= 600],
)
def test_master_and_death(curve, level, row):
    game = started(
        "lockjaw", {"option.curve": curve, "levels.start_at": level, "speed.most_are": 61, "speed.most_das": 18}
    )
    figures = gravity(game), game.speed.are, game.speed.lock, game.speed.das
    clear(game, 1)
    assert (*figures[:2], frames_until(game, Cleared), *figures[2:]) == pytest.approx(MASTER[row])


def test_death_300():
    game = lockjaw(curve="death-300")
    assert (game.level, gravity(game), game.speed.lock) == (300, 20, 18)


@pytest.mark.parametrize("stop", [99, 999, 1299])
def test_masters_level_counts_pieces_and_lines_and_only_lines_pass_99(stop):
    game = started("lockjaw", {"option.curve": "master", "levels.start_at": stop - 1})
    discard(game, 3)
    assert game.level == stop
    clear(game, 4)
    assert (game.level, game.over) == (stop + 4, False)


NES = [48, 43, 38, 33, 28, 23, 18, 13, 8, 6, 5, 5, 5, 4, 4, 4, 3, 3, 3, *[2] * 10, 1, 1]
GAME_BOY = [53, 49, 45, 41, 37, 33, 28, 22, 17, 11, 10, 9, 8, 7, 6, 6, 5, 5, 4, 4, 3, 3]


@pytest.mark.parametrize(("curve", "table"), [("nes", NES), ("gameboy", GAME_BOY), ("gameboy-heart", GAME_BOY[10:])])
def test_the_8_bit_curves_follow_the_lines(curve, table):
    game = lockjaw(curve=curve)
    for lines in range(10 * len(table)):
        assert (1 / gravity(game), game.speed.lock) == (table[lines // 10], 10)
        clear(game, 1)


# Delays. A setting of v frames in LOCKJAW is `most_are` = v + 1.


@pytest.mark.parametrize("frames", [1, 3, 30, 120])
@pytest.mark.parametrize("lines", [1, 4])
def test_entry_delay(frames, lines):
    game = lockjaw(speed={"most_are": frames + 1})
    clear(game, 0)
    assert frames_until(game, Spawned) == frames + 1
    clear(game, lines)
    assert (frames_until(game, Cleared), frames_until(game, Spawned)) == (frames + lines, frames + 2)


@pytest.mark.parametrize(("most", "are", "das"), [(10, 10, 10), (18, 18, 15), (60, 31, 15)])
def test_master_takes_the_smaller_of_its_table_and_the_option(most, are, das):
    speed = lockjaw(curve="master", speed={"most_are": most, "most_das": most}).speed
    assert (speed.are, speed.das) == (are, das)


@pytest.mark.parametrize(("are", "locks"), [(2, 1), (10, 2)])
def test_with_an_entry_delay_hard_drop_is_an_initial_action(are, locks):
    game = lockjaw(speed={"most_are": are})
    hold(game, 15, "hard")
    assert game.counters["pieces"] == locks


@pytest.mark.parametrize("curve", ["zero", "master", "nes"])
@pytest.mark.parametrize("frames", [3, 120])
def test_constant_lock_and_line_clear_delays(curve, frames):
    game = lockjaw(curve=curve, speed={"lock": frames, "line_clear": frames})
    tap(game, "sonic")
    assert frames_until(game, Locked) == frames
    clear(game, 2)
    assert frames_until(game, Cleared) == frames + 2


@pytest.mark.parametrize(
    ("das", "arr", "moves"),
    [
        (11, 1, [0, 11, 12, 13]),
        (1, 1, [0, 1, 2, 3]),
        (18, 6, [0, 18, 24, 30]),
        (1, 3, [0, 3, 6, 9]),
        (5, 0, [0, 5, 5, 5]),
    ],
)
def test_sideways_delay_and_speed(das, arr, moves):
    game, found = lockjaw("O", speed={"most_das": das, "arr": arr}), []
    for frame in range(40):
        game.step(Input(LEFT, 0 if frame else LEFT))
        found += [frame] * (4 - left_edge(game) - len(found))
    assert found == moves


# Pieces


@pytest.mark.parametrize(
    ("piece_set", "names"),
    [
        ("all", "I J L O S T Z I2 I3 L3"),
        ("tetrominoes", "I J L O S T Z"),
        ("no-sticks", "J L O S T Z"),
        ("szsz", "S Z"),
        ("only-i", "I"),
        ("only-t", "T"),
    ],
)
def test_piece_sets(piece_set, names):
    game, seen = lockjaw(piece_set=piece_set), set()
    for _ in range(10):
        seen.add(playing(game))
        discard(game)
    assert seen == set(names.split())


@pytest.mark.parametrize(
    ("name", "like", "states"),
    [
        ("I2", "O", [{(4, 20), (5, 20)}, {(5, 19), (5, 20)}, {(4, 19), (5, 19)}, {(4, 19), (4, 20)}]),
        ("I3", "I", [{(3, 20), (4, 20), (5, 20)}, {(4, 19), (4, 20), (4, 21)}] * 2),
        ("L3", "J", [{(4, 20), (5, 20), (4, 21), (5, 21)} - {gap} for gap in [(5, 21), (5, 20), (4, 20), (4, 21)]]),
    ],
)
def test_the_small_pieces(name, like, states):
    game = lockjaw(name, piece_set="all")
    assert game.seat.falling.piece.color == game.system.palette[like]
    for cells in states:
        assert set(game.seat.falling.cells) == cells
        tap(game, "cw")


@pytest.mark.parametrize(("name", "state"), [("I2", 0), ("I3", 1)])
def test_the_domino_has_no_kicks_and_i3_has_those_of_j(name, state):
    game = lockjaw(name, piece_set="all")
    tap(game, "sonic cw")
    assert game.seat.falling.state == state


@pytest.mark.parametrize(("rotation", "top"), [("lockjaw-srs", 1), ("tod", 1), ("ars", 2), ("nes", 2), ("tengen", 2)])
def test_l3_enters_upside_down_except_in_srs_and_tod(rotation, top):
    assert [y for _, y in lockjaw("L3", piece_set="all", rotation=rotation).seat.falling.cells].count(21) == top


# Hold


@pytest.mark.parametrize(
    ("keys", "after", "held", "coming"),
    [({}, "J", "T", "L"), ({"hold_style": "next"}, "J", None, "T"), ({"hold": False}, "T", None, "J")],
)
def test_hold(keys, after, held, coming):
    game = lockjaw("TJLOSZI", **keys)
    tap(game, "hold hold")
    assert (playing(game), game.seat.held and game.seat.held.name, game.seat.queue[0].name) == (after, held, coming)


def test_a_random_hold_starts_full():
    seen = set()
    for seed in range(25):
        game = lockjaw("TJ", hold_style="random", piece_set="no-sticks", seed=seed)
        name = game.seat.held.name
        tap(game, "hold")
        assert (playing(game), game.seat.held.name, game.seat.queue[0].name) == (name, "T", "J")
        seen.add(name)
    assert seen == set("JLOSTZ")


@pytest.mark.parametrize("lines", [0, 1])
@pytest.mark.parametrize(("style", "held", "coming"), [("empty", "J", "O"), ("next", None, "J")])
def test_hold_between_pieces_swaps_the_next_one(style, held, coming, lines):
    game = lockjaw("TJLOSZI", hold_style=style, speed={"most_are": 20})
    clear(game, lines)
    tap(game, "hold")
    assert game.seat.queue[0].name == "L"
    until_piece(game)
    assert (playing(game), game.seat.held and game.seat.held.name, game.seat.queue[0].name) == ("L", held, coming)


# Floor kicks, lockdown and deep drop


def floor_kicks(game, tries):
    kicks = 0
    for _ in range(tries):
        while game.seat.falling.state:
            tap(game, "ccw")
        if bottom(game):
            tap(game, "sonic")
        before = game.seat.falling.y
        tap(game, "cw")
        kicks += game.seat.falling.y > before
    return kicks


@pytest.mark.parametrize(("limit", "kicks"), [*((n, n) for n in range(6)), (False, 9)])
@pytest.mark.parametrize("rotation", ["lockjaw-srs", "tod"])
def test_floor_kicks(rotation, limit, kicks):
    assert floor_kicks(lockjaw("T", floor_kicks=limit, rotation=rotation), 9) == kicks


def test_a_hold_gives_no_more_floor_kicks_but_a_new_piece_does():
    game = lockjaw("T", floor_kicks=2)
    assert floor_kicks(game, 1) == 1
    tap(game, "hold")
    assert floor_kicks(game, 5) == 1
    discard(game)
    game.set_field(game.field.wiped())
    assert floor_kicks(game, 5) == 2


@pytest.mark.parametrize(
    ("lockdown", "after_shift", "after_fall"), [("entry", 9, 10), ("step", 9, 40), ("move", 40, 40)]
)
def test_lockdown(lockdown, after_shift, after_fall):
    for keys, left in (("left", after_shift), ("right sonic", after_fall)):
        game = lockjaw("O", lockdown=lockdown)
        stack(game, ["GGGGG"])
        tap(game, "sonic")
        hold(game, 30)
        tap(game, keys)
        assert frames_until(game, Locked) == left


def test_move_reset_never_runs_out():
    game = lockjaw("T")
    tap(game, "sonic" + " left right cw ccw" * 100)
    assert game.counters["pieces"] == 0


def test_a_hold_does_not_refill_the_entry_reset():
    game = lockjaw("O", lockdown="entry")
    tap(game, "sonic")
    hold(game, 30)
    tap(game, "hold sonic")
    assert frames_until(game, Locked) == 10


@pytest.mark.parametrize(
    ("curve", "delay"),
    [("zero", 0), ("exponential", 0), ("rhythm-zero", 60), ("master", 30), ("nes", 10), ("gameboy", 10)],
)
def test_classic_has_no_delay_in_zero_and_exponential_and_is_step_reset_elsewhere(curve, delay):
    game = lockjaw("O", curve=curve, lockdown="classic")
    tap(game, "sonic")
    assert (game.counters["pieces"], game.speed.lock, game.system.move_reset) == (not delay, delay, False)


@pytest.mark.parametrize("keys", [(1, "hard"), (70, "soft")])
@pytest.mark.parametrize(("deep", "row"), [(False, 6), (True, 0)])
def test_deep_drop_finds_the_lowest_hole_that_fits(deep, row, keys):
    game = lockjaw("O", deep_drop=deep)
    stack(game, ["....GG", "", "", "....G", "", ""])
    [lock] = [event for event in hold(game, *keys) if isinstance(event, Locked)]
    assert min(y for _, y in lock.falling.cells) == row


# Clear gravity and gluing


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("naive", ["TTJ.S.I", "G.....I"]),
        ("sticky", ["TTJ...I", "G...S.I"]),
        ("color", ["TT....I", "G.J.S.I"]),
        ("cascade", ["T.....I", "GTJ.S.I"]),
    ],
)
def test_clear_gravity(kind, rows):
    game = lockjaw(clear_gravity=kind, width=7)
    stack(game, ["TtJ.S", "GGGGGG", "G"])
    place(game, "I", 6, 1)
    until_piece(game)
    assert game.field.text() == ["......I", *rows]


def test_in_cascade_a_split_piece_falls_as_two():
    game = lockjaw(clear_gravity="cascade", width=4)
    stack(game, ["JJ", "JGG", "J", "G"])
    place(game, "I", 3, 1)
    until_piece(game)
    assert game.field.text() == ["JJ.I", "J..I", "G..I"]


@pytest.mark.parametrize("kind", ["sticky", "color", "cascade"])
def test_a_chain_waits_five_frames_more_falls_a_row_a_frame_and_clears_again(kind):
    game = lockjaw(clear_gravity=kind, speed={"line_clear": 10})
    chain(game)
    assert frames_until(game, Cleared) == 10 + 1 + 5
    for row in (1, 0):
        game.step()
        assert game.field.grid[row][0].name == "T"
    assert (frames_until(game, Chained), frames_until(game, Cleared)) == (1, 10 + 1 + 5)
    until_piece(game)
    assert (game.counters["lines"], game.counters["pieces"], game.field.text()) == (2, 1, [".........I"] * 2)


def test_naive_gravity_has_no_chains():
    game = lockjaw()
    chain(game)
    until_piece(game)
    assert game.counters["lines"] == 1


@pytest.mark.parametrize(
    ("gluing", "neighbour", "hangs"),
    [("none", "o", False), ("color", "o", True), ("color", "J", False), ("sticky", "J", True), ("sticky", "G", False)],
)
def test_gluing_joins_pieces_for_a_cascade_and_garbage_joins_only_garbage(gluing, neighbour, hangs):
    game = lockjaw(clear_gravity="cascade", gluing=gluing, width=6)
    stack(game, [neighbour, "GGGGG", "G"])
    place(game, "O", 1, row=2)
    place(game, "I", 5, 1)
    until_piece(game)
    assert game.field.filled(1, 0) != hangs


def marks(game, row=0):
    return "".join(cell.mark[:1] or "#" if cell else "." for cell in game.field.grid[row])


@pytest.mark.parametrize(
    ("rows", "made"),
    [
        (["OOoo", "OOoo", "iiii"], "ssss.."),
        (["JJjj", "JTTj", "JTTj"], "ssss.."),
        (["OOGG", "OOGG", "iiii"], "####.."),
        (["OOoo", "OOoo", "Tiiii"], "#####."),
        (["OOoo", "OOoo", "TTtt"], "####.."),
    ],
)
def test_a_square_needs_four_whole_pieces_inside_it(rows, made):
    game = lockjaw(gluing="square", width=6)
    stack(game, rows)
    place(game, "I", 0, row=3)
    assert marks(game) == made


def test_gold_comes_before_silver():
    game = lockjaw(gluing="square")
    stack(game, ["Ii"] * 4)
    for column, row in ((4, 0), (4, 2), (2, 0), (2, 2)):
        place(game, "O", column, row=row)
    assert (marks(game), game.counters["squares"]) == ("##gggg....", 1)


def test_broken_pieces_look_like_garbage():
    game = lockjaw(gluing="square", width=4)
    stack(game, ["T", "OO", "OOG"])
    place(game, "I", 3, 1)
    until_piece(game)
    assert [cell and cell.color for cell in game.field.grid[0]] == ["gray", "gray", None, "gray"]
    assert game.field.grid[1][0].color == game.system.palette["T"]


def test_a_gold_square_is_not_the_colour_of_an_o():
    game = lockjaw(gluing="square", clear_gravity="color", width=8)
    stack(game, ["....OO", "....OO", "GGGGGGG", "G"])
    for row in range(2, 6):
        place(game, "I", 0, row=row)
    place(game, "I", 7, 1)
    until_piece(game)
    assert game.field.text()[-1] == "G...OO.I"


# Garbage


@pytest.mark.parametrize("level", [1, 2, 3, 4])
def test_the_opponent_sends_rows_before_each_i_from_the_seventh_piece(level):
    game, arrivals = lockjaw("OOI", garbage=f"level-{level}"), []
    for _ in range(11):
        discard(game)
        arrivals.append(len(holes(game)))
    assert arrivals == [0] * 7 + [level, 0, 0, level]


def test_without_an_i_it_sends_at_pieces_10_17_and_24():
    game = lockjaw(piece_set="no-sticks", garbage="level-1")
    assert [n for n in range(1, 30) if discard(game) and holes(game)] == [10, 17, 24]


def test_rows_rise_one_a_frame_and_mostly_keep_their_hole():
    game, found = lockjaw("I", garbage="level-4"), []
    discard(game, 7)
    tap(game, "hard")
    assert frames_until(game, Spawned) == 2 + 4
    for _ in range(500):
        discard(game)
        found += reversed(holes(game))
    assert sum(a != b for a, b in pairwise(found)) / len(found) == pytest.approx(65 / 256 * 0.9, abs=0.03)


def test_garbage_can_push_the_stack_out():
    game = lockjaw("I", garbage="level-4")
    discard(game, 7)
    stack(game, ["G"] * 22)
    tap(game, "hard")
    until_piece(game)
    assert game.outcome == "topped_out"


@pytest.mark.parametrize(("lines", "rows"), [(0, 0), (1, 1), (2, 2), (3, 3), (4, 0), ("spin", 0), ("chain", 2)])
def test_home_run_derby(lines, rows):
    game = lockjaw(garbage="home-run-derby", clear_gravity="cascade")
    spin(game, T_SLOT, 2) if lines == "spin" else chain(game) if lines == "chain" else clear(game, lines)
    until_piece(game)
    assert len(holes(game)) == rows


def test_a_chain_of_four_lines_is_a_home_run():
    game = lockjaw(garbage="home-run-derby", clear_gravity="cascade")
    stack(game, ["T", *["GGGGGGGGG."] * 3, ".GGGGGGGG."])
    place(game, "I", 9, 1)
    until_piece(game)
    assert game.field.text() == []


@pytest.mark.parametrize("height", [8, 20])
@pytest.mark.parametrize("style", ["drill", "zigzag"])
def test_drill_and_zigzag_fill_all_but_two_rows_once(style, height):
    game = lockjaw(garbage=style, height=height)
    found = holes(game)
    assert len(found) == len(game.field.text()) == height - 2
    assert ({abs(a - b) for a, b in pairwise(found)} == {1}) == (style == "zigzag")
    if style == "zigzag":
        assert {b for a, b, c in zip(found, found[1:], found[2:], strict=False) if a == c} <= {0, 9}
    discard(game, 10)
    assert holes(game) == []


# Controls


@pytest.mark.parametrize(("on", "column"), [(True, 3), (False, 4)])
def test_initial_sideways_motion_comes_before_gravity(on, column):
    game = lockjaw("O", curve="death", initial_shift=on, speed={"most_are": 15, "most_das": 5})
    tap(game, "hard")
    stack(game, ["...G"] * 10)
    hold(game, 15, "left")
    assert (left_edge(game), bottom(game)) == (column, 10 * on)


@pytest.mark.parametrize("rotation", ["lockjaw-srs", "nes"])
@pytest.mark.parametrize(
    ("setting", "key", "state"), [("on", "cw", 1), ("on", "ccw", 3), ("on", "flip", 2), ("off", "cw", 0)]
)
def test_initial_rotation(setting, key, state, rotation):
    game = lockjaw("T", initial_rotation=setting, rotation=rotation)
    tap(game, "hard")
    hold(game, 2, key)
    assert game.seat.falling.state == state


@pytest.mark.parametrize(("on", "place"), [(True, (3, 19)), (False, (4, 20))])
def test_diagonal_motion(on, place):
    game = lockjaw("O", diagonals=on)
    hold(game, 1, "left soft")
    assert (left_edge(game), bottom(game)) == place


@pytest.mark.parametrize(("speed", "rows"), [("1G", 12), ("1/2G", 6), ("1/3G", 4)])
def test_soft_drop_speed(speed, rows):
    game = lockjaw("O", speed={"soft_drop": speed})
    hold(game, 12, "soft")
    assert bottom(game) == 20 - rows


@pytest.mark.parametrize(
    ("keys", "locks"),
    [
        ({"soft_drop": "locks"}, "landing"),
        ({"soft_drop": "slides"}, "press"),
        ({"soft_drop": "on-release"}, "release"),
        ({"drop": "hard"}, "landing"),
        ({"drop": "sonic"}, "press"),
        ({"drop": "on-release"}, "release"),
    ],
)
def test_when_a_drop_locks(keys, locks):
    game = lockjaw("O", **keys)
    soft = Input(SOFT, SOFT)
    drop = Input(game.drop_button, game.drop_button)
    first, other = (soft, drop) if "soft_drop" in keys else (drop, soft)
    steps = {"landing": [first] + [Input(first.held)] * 21, "release": [Input()], "press": [other]}
    for name, inputs in steps.items():
        for frame_input in inputs:
            game.step(frame_input)
        assert game.counters["pieces"] == (name == locks)
        if name == locks:
            break


@pytest.mark.parametrize(("are", "carries"), [(2, False), (12, True)])
def test_down_has_to_be_released_if_the_entry_delay_is_under_the_sideways_delay(are, carries):
    game = lockjaw("O", soft_drop="locks", speed={"most_are": are})
    hold(game, 36, "soft")
    assert (game.counters["pieces"], bottom(game) < 20) == (1, carries)


def test_rotate_twice_is_two_left_turns_with_their_kicks():
    one, two = lockjaw("T"), lockjaw("T")
    tap(one, "sonic flip")
    tap(two, "sonic ccw ccw")
    assert (one.seat.falling.state, one.seat.falling.cells, left_edge(one)) == (2, two.seat.falling.cells, 4)


# Gimmicks and scenarios


def test_marathon_goes_on():
    game = started("lockjaw")
    for _ in range(80):
        clear(game, 4)
    assert not game.over


@pytest.mark.parametrize("mode", ["lockjaw-40-lines", "lockjaw-squares"])
def test_40_lines(mode):
    game = started(mode)
    for _ in range(13):
        clear(game, 3)
    assert not game.over
    clear(game, 1)
    assert (game.outcome, game.counters["score"]) == ("cleared", 13 * (300 if "squares" in mode else 700) + 100)


@pytest.mark.parametrize("mode", ["lockjaw-180-seconds", "lockjaw-chains"])
def test_180_seconds(mode):
    game = started(mode, {"speed.gravity": 0})
    hold(game, 10_799)
    assert not game.over
    game.step()
    assert game.outcome == "time_up"


def test_a_chain_under_way_is_scored_before_time_is_up():
    game = started("lockjaw-chains")
    game.clock = 10_798
    chain(game)
    until_piece(game)
    assert (game.outcome, game.counters["score"]) == ("time_up", 200)


def test_baboo_ends_on_press_300_which_locks_the_piece():
    game = started("lockjaw-baboo")
    hold(game, 100, "left")
    tap(game, "cw ccw " * 149)
    assert (game.over, bottom(game), game.counters["presses"]) == (False, 20, 299)
    tap(game, "right")
    assert (game.outcome, game.counters["pieces"], game.field.rows[0] > 0) == ("cleared", 1, True)


def test_vs_items_starts_after_seven_pieces():
    game = started("lockjaw-vs-items", pieces="T")
    discard(game, 6)
    tap(game, "cw")
    assert (game.seat.falling.state, gravity(game), game.rules.hidden_previews.at(0)) == (1, Fraction(1, 60), 0)
    states = set()
    for _ in range(40):
        discard(game)
        states.add(state := game.seat.falling.state)
        tap(game, "cw")
        assert (game.seat.falling.state, gravity(game), game.rules.hidden_previews.at(0)) == (state, 1, 8)
    assert states == {0, 1, 2, 3}


def test_vs_items_brings_two_rows_or_a_shuffle_before_each_i():
    game, shuffles = started("lockjaw-vs-items", pieces="OI"), 0
    discard(game, 7)
    for _ in range(60):
        stack(game, ["J", "JT", "JTS"])
        events = place(game, "O", 8) + until_piece(game)
        columns = sorted("".join(column).strip(".") for column in zip(*game.field.text()[:3], strict=True))
        assert columns == [""] * 5 + ["JJJ", "OO", "OO", "S", "TT"]
        shuffled = "SHUFFLE" in said(events)
        assert (len(holes(game)), shuffled) in ([(0, True), (2, False)] if playing(game) == "I" else [(0, False)])
        shuffles += game.field.text()[2] != "JTS.....OO"
    assert 8 <= shuffles <= 22


def test_the_squares_scenario_makes_squares():
    game = started("lockjaw-squares")
    for row in range(4):
        place(game, "I", 0, row=row)
    assert marks(game) == "gggg......"


def test_the_chimney_is_narrow_and_charges_for_a_single():
    game = started("lockjaw-chimney")
    place(game, "I3", 0)
    place(game, "I2", 3)
    until_piece(game)
    assert (game.counters["lines"], len(holes(game))) == (1, 1)


@pytest.mark.parametrize(
    ("mode", "sets", "height", "frames"),
    [
        ("nes", {}, 20, 48),
        *(("nes", {"option.level": level}, 20, NES[level]) for level in (5, 9, 15, 18, 19)),
        *(("gameboy", {"option.level": level}, 18, GAME_BOY[level]) for level in (0, 5, 9)),
        ("gameboy", {"option.level": 5, "option.heart": "on"}, 18, 6),
    ],
)
def test_the_8_bit_modes(mode, sets, height, frames):
    game = started(mode, sets, pieces="OT")
    assert (1 / gravity(game), bottom(game), game.drop_button) == (frames, height - 2, 0)
    tap(game, "hold")
    assert (playing(game), len(game.seat.queue), game.rules.ghost.at(0)) == ("O", 1, False)
    stack(game, ["GGGG..GGGG"])
    game.put_in_play(Falling(game.seat.falling.piece, game.seat.falling.x, game.seat.falling.landing, game.frame))
    tap(game, "soft")
    assert (game.counters["lines"], game.counters["score"]) == (1, 40)


# The page


@pytest.mark.slow
def test_every_key_that_the_page_names_exists():
    text, options = PAGE.read_text(encoding="utf-8"), load_mode("lockjaw").about.option
    declared = {knob.key for knob in knobs(setup_of("lockjaw"))}
    known = {*declared, *(f"option.{name}" for name in options), *(f"input.{key}" for key in SECTIONS["input"].params)}
    named = set(re.findall(r"`([a-z_]+\.[a-z_]+)[` ]", text))
    assert len(named) > 30
    assert named <= known
    for key, values in re.findall(r"^\|[^|]+\| `([a-z_.]+)` \|(.*)\|$", text, re.MULTILINE):
        for value in re.findall(r"`([\w/-]+)`", values):
            setup_of("lockjaw", {key: False if value == "false" else value})


def test_the_pages_mode_file_works(own):
    [text] = re.findall(r"```toml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    own("modes/mine.toml", text)
    game = started("mine")
    clear(game, 4)
    assert (gravity(game), game.counters["score"]) == (Fraction(1, 48), 800)
