"""Colours that split and fuse, in The Next Tetris and Hebo Sticky; and the Commodore 64's, which are only for show."""

import pytest

from termtetris.bot.player import Bot
from termtetris.engine.field import GARBAGE, JEWEL, Cell
from termtetris.engine.pieces import Face
from tests.support.games import clear, game_of, hold, said, until_piece
from tests.support.rounds import put, shown

COLORS = {"r": "red", "y": "yellow", "b": "blue"}
CELLS = {".": None, "#": GARBAGE, "*": JEWEL} | {char: Cell("T", color, group=-1) for char, color in COLORS.items()}
BOTH = pytest.mark.parametrize("mode", ["next-tetris", "hebo-sticky"])


def on_board(mode, *rows, **sets):
    game = game_of(mode, {"speed.gravity": 0} | sets)
    until_piece(game)
    cells = {(x, y): CELLS[char] for y, row in enumerate(reversed(rows)) for x, char in enumerate(row)}
    game.set_field(game.field.wiped().edited(cells))
    return game


def drop(game, colors, x):
    """A flat I of these colours. Returns what was said until all is still."""
    put(game, "I", x, 15, faces=tuple(Face(COLORS[char]) for char in colors))
    events = hold(game, 1, "hard")
    while game.seat.is_clearing:
        events += game.step()
    return said(events)


def board(game):
    chars = {cell.color: char for char, cell in CELLS.items() if cell}
    rows = reversed(game.field.grid[: game.field.top])
    return tuple("".join(chars[cell.color] if cell else "." for cell in row) for row in rows)


@BOTH
@pytest.mark.parametrize(
    ("colors", "after"),
    [
        ("rrrr", ("rrrr......", "##........", "**........")),
        ("rryy", ("rr........", "##........", "**yy......")),
        ("rrry", ("rrr.......", "##........", "**.y......")),
    ],
)
def test_a_piece_splits_by_colour_without_a_clear(mode, colors, after):
    game = on_board(mode, "##........", "**........")
    drop(game, colors, 0)
    assert board(game) == after


def test_the_loose_part_falls_a_row_a_frame_before_the_next_piece():
    game = on_board("next-tetris", *["*........."] * 9)
    put(game, "I", 0, 15, faces=(Face("red"), *[Face("blue")] * 3))
    hold(game, 4, "hard")
    assert (board(game)[4], game.seat.falling) == ("*bbb......", None)


@BOTH
def test_a_part_fuses_with_its_colour_and_hangs_there(mode):
    game = on_board(mode, "....y.....", "##..#.....", "**..*.....")
    drop(game, "rryy", 0)
    assert board(game) == ("rryyy.....", "##..#.....", "**..*.....")


@BOTH
def test_garbage_does_not_fall_even_after_a_clear(mode):
    game = on_board(mode, ".....#b...", "....######", ".........*")
    game.set_field(game.field.with_cells([(0, 0)], GARBAGE))
    drop(game, "rrrr", 0)
    assert (game.counters["lines"], board(game)) == (1, (".....#....", "..........", "#.....b..*"))


def test_what_falls_after_a_clear_makes_a_chain():
    game = on_board("next-tetris", ".........b", "....######", "#########.", "*.#######*")
    assert drop(game, "rrrr", 0) == ["SINGLE", "CHAIN 2 SINGLE"]
    assert (board(game), game.counters["score"]) == (("*.#######*",), 300)


def test_a_row_that_a_loose_part_completes_is_no_chain():
    game = on_board("next-tetris", "#.######..", "#.########", "*.#######.")
    game.set_field(game.field.with_cells([(1, 0)], GARBAGE))
    assert (drop(game, "ryrr", 0), game.counters["score"]) == (["SINGLE"], 100)


@BOTH
def test_a_broken_off_cell_can_finish_the_bottom_row_and_the_stage(mode):
    game = on_board(mode, "#.########", "#.######.#", "*.********")
    game.set_field(game.field.edited({(9, 2): None}))
    assert "STAGE CLEAR" in drop(game, "ryrr", 0)
    assert (game.counters["stages"], game.counters["stage"]) == (1, 2)


@pytest.mark.parametrize(
    ("mode", "colors", "gone"),
    [("hebo-sticky", "rrrr", True), ("hebo-sticky", "rrry", False), ("next-tetris", "rrrr", False)],
)
def test_twenty_five_of_a_colour_vanish_in_sticky(mode, colors, gone):
    game = on_board(mode, "......b...", *["rrrrrrr..."] * 3, "*********.")
    assert ("25 CELLS BURST" in drop(game, colors, 0)) == gone
    assert (board(game) == ("......b...", "*********.")) == gone


def test_the_cell_that_makes_twenty_five_may_have_to_fall_first():
    game = on_board("hebo-sticky", *[".........#"] * 3, *["rrrrrrrr.#"] * 3, "********.*", **{"speed.line_are": 0})
    game.set_field(game.field.edited({(8, 1): GARBAGE, (9, 1): None}))
    assert "25 CELLS BURST" in drop(game, "rbbb", 6)


@pytest.mark.parametrize("stage", [1, 8, 15])
def test_sticky_starts_level_n_with_n_plus_one_rows_of_five(stage):
    game = game_of("hebo-sticky", {"stages.start_at": stage})
    assert [row.bit_count() for row in game.field.rows if row] == [5] * (stage + 1)
    assert (game.field.marked("jewel"), game.field.marked("jewel", [0])) == (5, 5)
    assert game.speed.gravity == {1: (1, 60), 8: (1, 8), 15: (20, 1)}[stage]


@pytest.mark.parametrize(("frames", "score"), [(1200, 9 * 6000), (7199, 9), (9000, 0)])
def test_sticky_scores_only_the_time_of_each_stage(frames, score):
    game = game_of("hebo-sticky")
    clear(game, 1, at=frames)
    clear(game, 1, at=2 * frames)
    assert (game.counters["stages"], game.counters["score"]) == (2, 2 * score)


def test_the_next_tetris_is_against_the_clock():
    game = game_of("next-tetris")
    until_piece(game)
    assert shown(game, "Time left").value == "3:00.0"
    game.clock = 3 * 3600 - 1
    game.step()
    assert game.outcome == "time_up"


def dealt(mode, **options):
    game = game_of(mode, **options)
    for _ in range(1000):
        game.set_queue(())
        piece = game.seat.queue[0]
        yield piece, [face.color for face in piece.faces_at(0)]


def test_a_fifth_of_stickys_cells_are_of_another_colour():
    assert 720 < sum(color != piece.color for piece, colors in dealt("hebo-sticky") for color in colors) < 880


def test_half_of_the_next_tetris_pieces_are_of_two_colours():
    counts = [len(set(colors)) for _, colors in dealt("next-tetris")]
    assert set(counts) == {1, 2} and 450 < counts.count(2) < 550


def test_a_c64_piece_is_of_any_one_colour():
    assert len({(piece.name, *set(colors)) for piece, colors in dealt("c64")}) == 7 * 7
    assert {color for _, colors in dealt("c64", modifiers=["mono"]) for color in colors} == {"white"}


def test_the_c64_has_one_button_and_no_hard_drop():
    game = game_of("c64", pieces="T")
    until_piece(game)
    for key in ("cw", "ccw", "flip"):
        hold(game, 1, key)
    assert (game.seat.falling.state, game.drop_button) == (2, 0)


@pytest.mark.parametrize(("level", "times"), [(0, 1), (9, 9)])
def test_the_c64_pays_for_placing_and_for_clearing(level, times):
    game = game_of("c64", {"option.level": level})
    clear(game, 0)
    assert (game.level, game.counters["score"]) == (level, 10 * times)
    clear(game, 2)
    assert game.counters["score"] == 220 * times


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "first", "last"), [("next-tetris", 1, 10), ("hebo-sticky", 13, 15)])
def test_the_bot_can_win_the_stages_that_are_dealt_up_to_the_deepest(mode, first, last):
    game, bot = game_of(mode, {"stages.start_at": first}), Bot("master")
    while not game.over and game.frame < 30_000:
        game.step(bot.take(game))
    assert (game.outcome, game.counters["stages"]) == ("cleared", last - first + 1)
