"""Super Tetris: the stock, the bombs, the pit, the power-ups and the keypad."""

import pytest

from termtetris import Input, buttons
from termtetris.rules.stack.bombs import cluster
from tests.support.games import game_of, hold, left_edge, said, setup_of, until_piece
from tests.support.placing import place, play_out, solutions

BASE = "#........."  # a row that keeps the pit from being done


def pit(*boards, pieces="IO", **sets):
    stages = [{"field": board, "empty": True, "stock": 50} for board in boards]
    return game_of("super-tetris", {"stages.main": stages, "speed.gravity": "1/60G"} | sets, pieces=pieces)


def bomb(game, column, cells=((0, 0),)):
    game.seat.queue = (cluster(cells), *game.seat.queue)
    place(game, 0, column)
    return game


def stack(game):
    return " ".join(game.field.text())


@pytest.mark.slow
@pytest.mark.parametrize(("stage", "seed", "moves"), solutions("super-tetris"))
def test_each_pit_can_be_dug_out(stage, seed, moves):
    game = game_of("super-tetris", {"option.level": stage}, seed=seed)
    play_out(game, moves)
    assert game.counters["stages"] == 1


def test_there_are_ten_pits_with_every_power_up_among_them():
    fields = [stage["field"] for stage in setup_of("super-tetris").rules["stages"]["main"]]
    assert len(set(fields)) == len(solutions("super-tetris")) == 10
    assert set("123!%^~+|") <= set("".join(fields))


@pytest.mark.parametrize(("lines", "bombs"), [(1, 2), (2, 4), (3, 8), (4, 12)])
def test_a_line_wins_two_pieces_and_bombs_that_come_before_the_next_piece_and_cost_nothing(lines, bombs):
    game = pit("#########. " * lines + "..######## " * 4)
    place(game, 1, 9)
    assert game.counters["stock"] == 49 + 2 * lines
    until_piece(game)
    assert (len(game.seat.falling.cells), game.seat.falling.piece.mark, game.seat.queue[0].name) == (bombs, "bomb", "O")
    before = game.field.bits.bit_count()
    place(game, 0, 3)
    assert (game.counters["stock"], game.field.bits.bit_count()) == (49 + 2 * lines, before - bombs)
    assert game.counters["pieces"] == 1


def test_running_out_of_pieces_ends_the_game():
    game = pit(BASE)
    game.counters["stock"] = 2
    place(game, 0, 2)
    assert not game.over
    place(game, 0, 2)
    assert game.outcome == "failed"


def test_each_bomb_takes_one_cell_and_the_others_fall_on_and_can_be_steered():
    game = pit("#.#....... #.#....... #.#..##...")
    game.seat.queue = (cluster(((0, 0), (1, 0))),)
    until_piece(game)
    hold(game, 1, "left"), hold(game, 4), hold(game, 1, "left")
    while not game.overlays.blast:
        game.step()
    assert (stack(game), game.seat.falling.cells) == ("G......... G.G....... G.G..GG...", ((3, 3),))
    place(game, 0, 5)
    assert stack(game) == "G......... G.G....... G.G...G..."


def test_a_line_in_the_pit_raises_its_floor_and_one_above_does_not():
    game = pit("######.... " + BASE, pieces="I")
    assert (game.counters["pit"], game.rules.height) == (2, 16)
    game.set_field(game.field.drawn(["######....", "#.....####", BASE], {}))
    place(game, 0, 6)
    assert (game.counters["lines"], game.counters["pit"], game.rules.height) == (1, 2, 16)
    game = pit("######.... #.....####", pieces="I")
    place(game, 0, 6)
    until_piece(game)
    assert (game.counters["pit"], game.rules.height, max(y for _, y in game.seat.falling.cells)) == (1, 15, 14)


def test_a_row_that_bombs_empty_closes_up():
    game = bomb(pit("#......... ...#...... " + BASE), 3)
    assert (stack(game), game.counters["pit"]) == ("G......... G.........", 2)


def test_a_finished_pit_pays_its_bonuses_and_passes_the_bombs_and_the_next_piece_on():
    game = pit("#########.", f"{BASE} {BASE}")
    events = place(game, 1, 9)
    assert {"LOW STACK +550", "PIECES LEFT +5,100", "STAGE CLEAR"} <= set(said(events))
    assert [piece.name for piece in game.seat.queue] == ["B2", "O"]
    assert (stack(game), game.counters["pit"], game.counters["stock"]) == ("G......... G.........", 2, 50)


@pytest.mark.parametrize(("sign", "pieces"), [("1", 5), ("2", 10), ("3", 15)])
def test_a_bomb_collects_pieces_and_a_line_only_destroys_them(sign, pieces):
    assert bomb(pit(f"#...{sign}....."), 4).counters["stock"] == 50 + pieces
    game = pit(f"####{sign}#.... #.....####")
    place(game, 0, 6)
    assert game.counters["stock"] == 51


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("..##.##... ..##!##... ..##1##...", "..G...G... ..G...G... ..G...G..."),
        ("#.#.~.##.# ##........", "GG........"),
        ("#......... #......... #...+.....", "G...G..... G......... G........."),
    ],
)
def test_the_detonator_the_lightning_and_the_box(before, after):
    game = bomb(pit(before), 4)
    assert (stack(game), game.counters["stock"]) == (after, 50)


def test_a_diagonal_drop_reaches_a_covered_bubble_which_empties_the_pit_above_it():
    game = pit("#...#..... #...#..... #......... #..#^.....")
    game.seat.queue = (cluster(((0, 0),)),)
    until_piece(game)
    game.seat.falling.x, game.seat.falling.y = 3, 2
    game.seat.falling.find_landing(game.field)
    hold(game, 1, "soft right")
    assert stack(game) == "G......... G......... G......... G..G......"


def test_the_next_piece_becomes_bombs_or_an_i_comes_first():
    game = bomb(pit("#...%..... ######....", pieces="TO"), 4)
    until_piece(game)
    assert (game.seat.falling.piece.name, game.seat.falling.piece.mark) == ("T", "bomb")
    place(game, 0, 6)
    assert (stack(game), game.counters["stock"]) == ("G......... GGGGGG....", 49)
    assert [piece.name for piece in bomb(pit("#...|.....", pieces="TO"), 4).seat.queue] == ["I", "T"]


@pytest.mark.parametrize("keys", [["soft left"], ["action", "left"]])
def test_a_diagonal_drop_is_one_step_however_long_the_key_is_held(keys):
    game = pit(BASE)
    until_piece(game)
    x, y = game.seat.falling.x, game.seat.falling.y
    for names in keys:
        hold(game, 1, names)
    for _ in range(20):
        game.step(Input(buttons("left")))
    assert (game.seat.falling.x, game.seat.falling.y) == (x - 1, y - 1)


def test_pieces_turn_only_left_without_kicks_and_lock_as_they_land():
    game = pit(BASE, pieces="T")
    until_piece(game)
    hold(game, 130)
    hold(game, 1, "cw")
    falling = game.seat.falling
    assert falling.state == 3
    hold(game, 40, "left")
    hold(game, 1, "ccw")
    assert (falling.state, left_edge(game)) == (3, 0)
    while falling.y != falling.landing:
        game.step()
    assert game.counters["pieces"] == 1


def test_a_held_turn_repeats_and_taps_are_no_faster():
    held, tapped = pit(BASE, pieces="O"), pit(BASE, pieces="O")
    until_piece(held), until_piece(tapped)
    hold(held, 27, "ccw")
    for _ in range(12):
        hold(tapped, 1, "ccw"), hold(tapped, 1)
    assert held.seat.falling.turns == tapped.seat.falling.turns == 4
