"""Every rotation system's entry, lock and special moves. The boards and figures are the wiki pages'."""

import pytest

from termtetris import Input, buttons
from termtetris.engine.events import Locked
from termtetris.engine.field import GARBAGE
from tests.support.games import game_of, hold, left_edge, until_piece

SEGA = "red blue orange yellow magenta cyan green"
GUIDELINE = "cyan blue orange yellow green magenta red"
TENGEN = "red orange magenta blue green yellow cyan"
FLAT_DOWN = {"J": "#../###", "L": "..#/###", "T": ".#./###"}
FLAT_UP = {"J": "###/..#", "L": "###/#..", "T": "###/.#."}
OTHERS = {"I": "####", "O": "##/##", "S": ".##/##.", "Z": "##./.##"}

# The edge that is placed and its row, the left columns of I and of J L S T Z, the colours and the shapes.
SPAWNS = {
    "ars ti-ars classic dtet sega gameboy": (max, 19, 3, 3, SEGA, FLAT_UP),
    "cambridge": (max, 19, 3, 3, SEGA, FLAT_DOWN),
    "ace-ars ace-ars2": (max, 21, 3, 3, GUIDELINE, FLAT_UP),
    "srs srs-no-kicks": (min, 19, 3, 3, GUIDELINE, FLAT_DOWN),  # row 20, and the step down on entry
    "ti-srs world srs-x": (max, 19, 3, 3, GUIDELINE, FLAT_DOWN),
    "lockjaw-srs tod": (min, 20, 3, 3, GUIDELINE, FLAT_DOWN),
    "nes": (max, 19, 3, 4, SEGA, FLAT_UP),
    "tengen": (min, 20, 4, 4, TENGEN, FLAT_UP),
}


def play(rotation, pieces, board=(), gravity=0, mode="master", **sets):
    game = game_of(mode, {"speed.gravity": gravity} | sets, rotation=rotation, pieces=pieces, field=tuple(board))
    until_piece(game)
    return game


def press(game, keys):
    """A frame for each word, in which `+` joins buttons, and a frame with none after it."""
    for word in keys.split():
        hold(game, 1, word.replace("+", " "))
        game.step()


def drawing(cells):
    xs, ys = [x for x, _ in cells], [y for _, y in cells]
    rows = range(max(ys), min(ys) - 1, -1)
    return "/".join("".join(".#"[(x, y) in cells] for x in range(min(xs), max(xs) + 1)) for y in rows)


def place(game):
    """The piece's drawing, its left column and its bottom row."""
    cells = game.seat.falling.cells
    return drawing(cells), left_edge(game), min(y for _, y in cells)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rotation", "spawn"), [(name, row) for names, row in SPAWNS.items() for name in names.split()]
)
def test_spawn_cells_and_colours(rotation, spawn):
    edge, row, i_column, column, colors, shapes = spawn
    for name, color in zip("IJLOSTZ", colors.split(), strict=True):
        game = play(rotation, name)
        falling = game.seat.falling
        assert place(game)[:2] == ((shapes | OTHERS)[name], {"I": i_column, "O": 4}.get(name, column))
        assert (edge(y for _, y in falling.cells), falling.piece.color) == (row, color)


@pytest.mark.parametrize("rotation", ["ars", "ti-ars"])
@pytest.mark.parametrize(("keys", "column", "row"), [("cw+right", 6, 3), ("cw right", 5, 0)])
def test_a_synchro_carries_a_piece_over_a_gap_at_20g(rotation, keys, column, row):
    game = play(rotation, "I", ["...#......"] * 2 + ["#####.####"] * 3, "20G")
    press(game, keys)
    assert place(game) == ("#/#/#/#", column, row)


@pytest.mark.parametrize(
    ("rotation", "tucked"), [("ars", True), ("ti-ars", True), ("ace-ars2", True), ("world", False), ("srs", False)]
)
def test_a_zangi_move_tucks_and_locks_in_three_frames_unless_the_drop_key_locks(rotation, tucked):
    game = play(rotation, "O", ["####......", "###.......", "###......."])
    events = game.step(Input(game.drop_button, game.drop_button)) + tuple(hold(game, 1, "left") + hold(game, 1, "soft"))
    assert sum(isinstance(event, Locked) for event in events) == 1
    assert game.field.text()[-1] == ("GGGOO....." if tucked else "GGG.OO....")


RIGHT_SLOT = ["...#..##..", "...#.#####", "...#.....#"]
LEFT_SLOT = ["..##..#...", "#####.##..", "#.....#..."]
ROOFED_SLOT = ["........#.", "..##..#...", "#####.#...", "#.....#..."]


@pytest.mark.parametrize(
    ("rotation", "board", "keys", "column", "row"),
    [
        ("srs", RIGHT_SLOT, "ccw sonic cw", 4, 0),
        ("srs", LEFT_SLOT, "cw sonic ccw", 5, 3),
        ("srs", ROOFED_SLOT, "cw sonic ccw", 2, 0),
        ("srs", LEFT_SLOT, "ccw right sonic ccw", 2, 0),
        ("lockjaw-srs", RIGHT_SLOT, "ccw sonic cw", 4, 0),
        ("lockjaw-srs", LEFT_SLOT, "cw sonic ccw", 2, 0),
    ],
)
def test_i_spins(rotation, board, keys, column, row):
    game = play(rotation, "I", board)
    press(game, keys)
    assert place(game) == ("####", column, row)


def locks_after(game, moves, every=2):
    """The frames until the lock, with a move on the first of them and then at intervals."""
    began, moves = game.frame, list(moves)
    while not game.counters["pieces"]:
        hold(game, 1, moves.pop(0) if moves and (game.frame - began) % every == 0 else "")
    return game.frame - began


SHIFTS, TURNS = ["left", "right"] * 70, ["cw"] * 140


@pytest.mark.parametrize(
    "rotation", ["srs", "srs-no-kicks", "lockjaw-srs", "world", "ars", "cambridge", "dtet", "sega"]
)
def test_a_piece_that_lands_as_it_enters_locks_after_the_lock_delay(rotation):
    assert locks_after(play(rotation, "O", gravity="21G"), []) == 30


@pytest.mark.parametrize("moves", [SHIFTS, TURNS])
@pytest.mark.parametrize("count", [14, 15, 16, 20])
def test_srs_restarts_the_lock_delay_fifteen_times(count, moves):
    assert locks_after(play("srs", "O", gravity="20G"), moves[:count]) == 2 * min(count, 15) - 1 + 30


def test_a_new_lowest_row_restores_all_fifteen():
    game = play("srs", "O", ["....######"], "20G")
    moves = ["right", "left"] * 7 + ["left", "left"] + SHIFTS[:20]
    assert locks_after(game, moves) == 2 * (16 + 15) - 1 + 30


@pytest.mark.parametrize(
    ("rotation", "shifts", "turns"), [("world", 10, 8), ("srs-x", 24, 12), ("cambridge", 24, 12), ("ace-ars", 128, 128)]
)
def test_the_last_move_allowed_locks_the_piece(rotation, shifts, turns):
    for moves, limit in ((SHIFTS, shifts), (TURNS, turns)):
        short, enough = (play(rotation, "O", gravity="21G", **{"speed.lock": 60}) for _ in range(2))
        assert locks_after(short, moves[: limit - 1]) == (60 if rotation == "cambridge" else 2 * limit - 3 + 60)
        assert locks_after(enough, moves) == 2 * limit - 1


@pytest.mark.parametrize(("rotation", "frames"), [("ars", 30), ("dtet", 30), ("lockjaw-srs", 309), ("tod", 309)])
def test_step_reset_ignores_moves_and_lockjaw_has_no_limit(rotation, frames):
    assert locks_after(play(rotation, "O", gravity="20G"), SHIFTS) == frames


@pytest.mark.parametrize("name", "IJLSTZ")
def test_segas_ceiling_blocks_a_turn_until_the_piece_has_fallen_a_row(name):
    sega, ars = play("sega", name), play("ars", name)
    press(sega, "ccw")
    press(ars, "ccw")
    assert (sega.seat.falling.state, ars.seat.falling.state) == (0, 3)
    press(sega, "soft ccw")
    assert sega.seat.falling.state == 3


@pytest.mark.parametrize(
    ("rotation", "state"), [("ars", 1), ("srs", 1), ("sega", 0), ("nes", 0), ("gameboy", 0), ("tengen", 0)]
)
def test_initial_rotation(rotation, state):
    game = game_of(rotation=rotation, pieces="T")
    hold(game, 2, "cw")
    assert game.seat.falling.state == state


@pytest.mark.parametrize("rotation", ["nes", "gameboy", "tengen"])
def test_without_lock_delay_a_piece_locks_as_it_lands_unless_the_mode_gives_one(rotation):
    rows = 20 if rotation == "tengen" else 18
    assert locks_after(play(rotation, "O", gravity="1G", **{"speed.delays": []}), []) == rows - 1
    assert locks_after(play(rotation, "O", gravity="1G"), []) == rows - 1 + 30


def dtet_state(game, *frames):
    """After frames on which these buttons are held."""
    for names in frames:
        game.step(Input(buttons(names), buttons(names) & ~game.input.held))
    return game.seat.falling.state


@pytest.mark.parametrize(
    ("frames", "state"),
    [(["cw ccw"], 2), (["cw", "cw ccw"], 2), (["ccw", "cw ccw"], 2), (["cw", "ccw"], 0), (["cw", "cw", "cw"], 1)],
)
def test_dtet_double_rotation(frames, state):
    assert dtet_state(play("dtet", "T"), *frames) == state
    assert dtet_state(play("ars", "T"), *frames) != 2


@pytest.mark.parametrize(("frames", "dx"), [(["cw ccw"], -1), (["cw", "cw ccw"], -1), (["ccw", "cw ccw"], 1)])
def test_a_dtet_double_rotation_kicks_as_ccw_or_as_the_second_button(frames, dx):
    game = play("dtet", "T")
    dtet_state(game, *frames[:-1])
    game.field = game.field.with_cells([(4, 19)], GARBAGE)  # blocks the turn in place, and leaves both sides free
    assert (dtet_state(game, frames[-1]), left_edge(game)) == (2, 3 + dx)


@pytest.mark.parametrize(("rotation", "held", "state"), [("dtet", "cw", 2), ("dtet", "", 1), ("ars", "cw", 1)])
def test_dtet_tries_a_failed_rotation_again_while_its_button_is_held(rotation, held, state):
    game = play(rotation, "I")
    press(game, "cw sonic")
    game.set_field(game.field.drawn(["#####.####"] * 4, {}))
    assert dtet_state(game, "cw", "cw") == 1
    game.set_field(game.field.wiped())
    assert dtet_state(game, held, held, held) == state
