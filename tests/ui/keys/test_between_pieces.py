"""Keys that are pressed between two pieces mean the same with key releases and without."""

import pytest

from tests.support.desk import Desk
from tests.support.fingers.plans import HOLDER, TAPPER
from tests.support.fingers.terminals import Line, Terminal, play_game
from tests.support.games import game_of, left_edge, setup_of
from tests.support.stored import records

BOTH = pytest.mark.parametrize("kitty", [True, False], ids=["releases", "bytes"])
ENTRY_COLUMN = 3  # of a T's left edge


def between_pieces(kitty=False, gravity="20G", sets=None, **fields):
    """Return a game of Master whose first piece has just locked. The next comes in 27 frames, and DAS is 15."""
    setup = setup_of(sets={"speed.gravity": gravity} | (sets or {}), **({"pieces": "T"} | fields))
    desk = Desk(kitty=kitty).play(setup)
    desk.until_piece()
    next_entry_delay(desk)
    return desk


def next_entry_delay(desk):
    """Lock the piece, and empty the well."""
    desk.press("space", "down")
    desk.until(lambda: not desk.game.seat.falling)
    desk.release("space")
    desk.release("down")
    desk.game.set_field(desk.game.field.wiped())


def edge_after_entry(desk, frames=20):
    """Return the column of the next piece's left edge, so many frames after it has entered."""
    desk.until_piece()
    desk.frames(frames)
    return left_edge(desk.game)


@pytest.mark.slow
@pytest.mark.parametrize("wait", [2, 11, 20, 25])
def test_at_20g_one_byte_charges_das_exactly_as_a_real_hold_does(wait):
    paths = []
    for kitty in (True, False):
        desk = between_pieces(kitty)
        desk.frames(wait)
        desk.press("left")
        desk.until_piece()
        path = []
        for _ in range(20):
            desk.frames(1)
            path.append(left_edge(desk.game))
        paths.append(path)
    assert paths[0] == paths[1]
    assert paths[0].index(0) == max(wait + 15 - 27, 0) + 2
    assert not desk.controller.used_wall


@pytest.mark.parametrize("repeats", [0, 1, 2, 4])
def test_the_hold_outlives_an_irs_key_however_often_it_has_repeated(repeats):
    desk = between_pieces()
    desk.auto_repeat("right", repeats, delay=0.25)
    desk.wait(0.02)
    desk.press("x")
    assert (edge_after_entry(desk), desk.game.seat.falling.state) == (8, 1)


def test_the_hold_ends_at_the_wall():
    desk = between_pieces()
    desk.press("left")
    assert edge_after_entry(desk, 6) == 0
    desk.tap("x", "x", "x", gap=0.1)  # the T now has room on its left
    assert (left_edge(desk.game), desk.game.seat.falling.state) == (1, 3)


def test_the_hold_ends_with_the_lock():
    desk = between_pieces(sets={"speed.arr": 20})
    desk.press("left")
    desk.until_piece()
    next_entry_delay(desk)
    assert edge_after_entry(desk) == ENTRY_COLUMN


def test_another_direction_ends_the_hold_and_between_pieces_replaces_it():
    desk = between_pieces(sets={"speed.das": 40})
    desk.press("left")
    desk.until_piece()
    desk.press("right")
    assert edge_after_entry(desk, 25) == ENTRY_COLUMN + 1
    desk = between_pieces()
    desk.tap("left", "right")
    assert edge_after_entry(desk) == 7


@pytest.mark.parametrize("gap", [0, 0.08, 0.14, 0.2])
def test_a_second_tap_proves_that_the_key_was_let_go(gap):
    desk = between_pieces()
    desk.tap("left", "left", gap=gap)
    assert edge_after_entry(desk) == ENTRY_COLUMN


def test_two_taps_just_before_the_piece_both_count():
    desk = between_pieces()
    desk.frames(20)
    desk.tap("left", "left", gap=0.09)
    assert edge_after_entry(desk) == ENTRY_COLUMN - 2


def test_repeats_that_stop_prove_that_the_key_was_let_go():
    desk = between_pieces(sets={"speed.are": 60})
    desk.auto_repeat("left", 4, delay=0.25)
    assert edge_after_entry(desk) == ENTRY_COLUMN


def test_repeats_that_never_begin_prove_it_only_on_a_keyboard_that_is_known_to_repeat():
    desk = between_pieces(sets={"speed.are": 60})
    desk.press("left")
    assert edge_after_entry(desk) == 0
    desk.keyboard.repeats.delay = 0.25
    next_entry_delay(desk)
    desk.press("left")
    assert edge_after_entry(desk) == ENTRY_COLUMN


def test_a_direction_that_arrives_together_with_the_lock_is_for_the_next_piece():
    desk = between_pieces()
    desk.until_piece()
    desk.wait(0.8)
    desk.until_piece()
    desk.game.set_field(desk.game.field.wiped())
    desk.frames(1)
    desk.press("down", "left")
    desk.frames(3)
    assert desk.game.field.text()[-2] == "...TTT...."
    assert edge_after_entry(desk) == 0


@pytest.mark.parametrize(("wait", "edge"), [(2, ENTRY_COLUMN), (12, ENTRY_COLUMN), (23, ENTRY_COLUMN - 1)])
def test_a_beginner_who_taps_early_is_never_thrown_to_the_wall(wait, edge):
    desk = between_pieces(gravity="1/60G")
    for _ in range(6):
        desk.frames(wait)
        desk.press("left")
        assert edge_after_entry(desk) == edge
        desk.tap("left")
        next_entry_delay(desk)


def early_presses(desk, count):
    """Press left before each of so many pieces, and return the column that each reaches."""
    edges = []
    for _ in range(count):
        desk.frames(6)
        desk.press("left")
        edges.append(edge_after_entry(desk, 10))
        next_entry_delay(desk)
    return edges


def test_a_holder_is_known_at_low_gravity_after_two_pieces_and_in_the_next_game():
    desk = between_pieces(gravity="1/60G")
    assert early_presses(desk, 4) == [ENTRY_COLUMN, ENTRY_COLUMN, 0, 0]
    desk.tap("r")
    desk.until_piece()
    next_entry_delay(desk)
    assert early_presses(desk, 1) == [0]


def test_a_holder_is_known_at_once_if_the_key_repeats():
    desk = between_pieces(gravity="1/60G")
    desk.auto_repeat("left", 6)
    assert edge_after_entry(desk, 10) == 0
    next_entry_delay(desk)
    assert early_presses(desk, 1) == [0]


def test_a_player_who_walks_back_from_the_wall_is_no_longer_taken_for_a_holder():
    desk = between_pieces(gravity="1/60G")
    early_presses(desk, 2)
    desk.press("left")
    assert edge_after_entry(desk) == 0
    desk.tap("right", "right")
    next_entry_delay(desk)
    assert early_presses(desk, 1) == [ENTRY_COLUMN]


@pytest.mark.parametrize(("reading", "gravity", "edge"), [("held", "1/60G", 0), ("tapped", "20G", ENTRY_COLUMN)])
def test_a_setting_forces_either_reading(own, reading, gravity, edge):
    own("config.toml", f'[input]\nearly_direction = "{reading}"')
    assert early_presses(between_pieces(gravity=gravity), 4) == [edge] * 4


def test_where_a_press_between_pieces_has_its_own_meaning_it_stays_one_column():
    desk = between_pieces(sets={"game.buffered": True})
    desk.press("left")
    assert edge_after_entry(desk) == ENTRY_COLUMN - 1


def test_with_releases_a_tapped_direction_charges_nothing():
    desk = between_pieces(True)
    desk.tap("left")
    assert edge_after_entry(desk) == ENTRY_COLUMN


@BOTH
def test_tapped_irs_and_ihs_are_kept_for_one_piece_and_the_last_rotation_counts(kitty):
    desk = between_pieces(kitty, pieces="OIT")
    desk.tap("x", "c", "z")
    desk.until_piece()
    desk.frames(5)
    assert (desk.game.seat.falling.piece.name, desk.game.seat.falling.state) == ("T", 3)
    next_entry_delay(desk)
    desk.until_piece()
    assert (desk.game.seat.falling.state, desk.game.seat.hold_used) == (0, False)


def test_a_rotation_key_that_is_really_down_rules_over_a_tapped_one():
    desk = between_pieces(True)
    desk.press("x")
    desk.tap("z")
    desk.until_piece()
    assert desk.game.seat.falling.state == 1


@pytest.mark.parametrize(("let_go", "state"), [(True, 0), (False, 1)])
def test_the_strict_rule_needs_the_key_held_as_on_a_cabinet(own, let_go, state):
    own("config.toml", "[input]\nstrict_irs = true")
    desk = between_pieces(True)
    desk.press("x", "c")
    desk.frames(3)
    if let_go:
        desk.release("x")
        desk.release("c")
    desk.until_piece()
    assert (desk.game.seat.falling.state, desk.game.seat.hold_used) == (state, not let_go)


@pytest.mark.parametrize("key", ["x", "c"])
@pytest.mark.parametrize("let_go", [True, False])
def test_the_record_notes_a_tap_that_was_kept(key, let_go):
    desk = between_pieces(True)
    desk.press(key)
    desk.frames(3)
    if let_go:
        desk.release(key)
    edge_after_entry(desk, 3)
    desk.tap("q")
    assert records().replay(1).result.tapped_irs == let_go


@pytest.mark.parametrize("rotation_at", [8, 12])
def test_a_rotation_in_doubt_is_played_before_the_piece_locks(rotation_at):
    desk = between_pieces(sets={"speed.lock": 14})
    desk.frames(20)
    desk.press("x")
    desk.until_piece()
    desk.frames(rotation_at)
    desk.press("x")  # it could be the first repeat of the IRS key
    desk.until(lambda: not desk.game.seat.falling)
    assert desk.game.field.text() == ["....T.....", "...TTT...."]
    desk.until_piece()
    assert desk.game.seat.falling.state == 0


@pytest.mark.slow
@pytest.mark.parametrize("line", [Line(), Line(repeat_delay=0.5)], ids=["releases", "bytes"])
@pytest.mark.parametrize("player", [HOLDER, TAPPER], ids=["holder", "tapper"])
def test_human_fingers_reach_999(player, line):
    game = game_of("master", seed=1, countdown=100)
    play_game(game, player, Terminal(line))
    assert (game.outcome, game.level) == ("cleared", 999)


def test_a_holder_who_uses_irs_is_known_though_they_have_to_correct_by_tapping():
    desk = between_pieces(gravity="1/60G")
    for _ in range(2):
        desk.tap("left", "x")
        desk.until_piece()
        desk.tap("left", "left", "left", gap=0.12)
        next_entry_delay(desk)
    assert early_presses(desk, 1) == [0]


def test_early_taps_at_low_gravity_never_cost_the_hold_at_20g():
    desk = between_pieces(sets={"speed.gravity": [[0, "1/60G"], [6, "20G"]]})
    while desk.game.level < 6:
        desk.tap("left")
        desk.until_piece()
        desk.tap("left", gap=0.3)
        next_entry_delay(desk)
    assert early_presses(desk, 1) == [0]


@BOTH
def test_the_next_piece_can_be_prepared_while_the_game_counts_down_to_resume(kitty):
    desk = between_pieces(kitty)
    desk.tap("p", gap=1)
    desk.tap("p", gap=0.8)
    desk.press("right")
    desk.tap("x")
    assert (edge_after_entry(desk), desk.game.seat.falling.state) == (8, 1)


def test_a_tapped_irs_is_noted_when_it_is_the_first_key_of_all():
    desk = Desk().play(setup_of(countdown=30, pieces="T"))
    desk.kitty = True
    desk.keyboard.offer("kitty")
    desk.press("x")
    desk.frames(3)
    desk.release("x")
    edge_after_entry(desk, 3)
    desk.tap("q")
    assert records().replay(1).result.tapped_irs
