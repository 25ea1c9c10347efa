"""How the bytes of taps and held keys become moves, on a simulated clock."""

import itertools

import pytest

from termtetris.terminal.events import Key
from tests.support.desk import Desk
from tests.support.games import left_edge, setup_of

BOTH = pytest.mark.parametrize("kitty", [True, False], ids=["releases", "bytes"])


def start(kitty=False, sets=None, *, keys=None, **fields):
    """Return a desk in the countdown of a game of T pieces with no gravity."""
    desk = Desk(kitty=kitty, keys=keys)
    return desk.play(setup_of(sets={"speed.gravity": 0} | (sets or {}), **({"pieces": "T"} | fields)))


def playing(*args, **kwargs):
    """Return the same desk as `start`, once the first piece is in play."""
    desk = start(*args, **kwargs)
    desk.until_piece()
    return desk


WIDE = {"game.width": 24}  # a T enters at column 10


@BOTH
@pytest.mark.parametrize("gap", [0, 0.02, 0.08, 0.2])
def test_each_tap_is_one_column(kitty, gap):
    desk = playing(kitty, WIDE)
    desk.tap("left", "left", "left", gap=gap)
    desk.wait(1)
    assert left_edge(desk.game) == 7


def test_a_held_key_follows_das_exactly():
    desk = playing(True, WIDE)
    desk.press("left")
    desk.frames(15)
    assert left_edge(desk.game) == 9
    desk.frames(2)
    desk.release("left")
    desk.frames(9)
    assert left_edge(desk.game) == 7


def test_repeats_pay_for_time_held_and_silence_moves_nothing():
    desk = playing(False, WIDE)
    desk.auto_repeat("left", 3, interval=0.034)
    desk.wait(1)
    assert left_edge(desk.game) == 10 - 2 - 2 * 2


def test_a_hold_outlives_the_rotation_that_ends_its_repeat():
    for pause, edge in ((0.02, 0), (0.2, 6)):
        desk = playing(False, WIDE)
        desk.auto_repeat("left", 2, interval=0.034)
        desk.wait(pause)
        desk.tap("x", gap=1)
        assert (left_edge(desk.game), desk.game.seat.falling.state) == (edge, 1)


@BOTH
def test_a_wall_key_is_latched_survives_rotation_and_ends_at_the_wall(kitty):
    desk = start(kitty, WIDE)
    desk.tap("s")
    desk.until_piece()
    desk.frames(3)
    assert left_edge(desk.game) == 7
    desk.tap("x", gap=0.3)
    desk.tap("x")
    desk.tap("x")
    assert (left_edge(desk.game), desk.game.seat.falling.state, desk.controller.used_wall) == (1, 3, True)


def test_the_stack_does_not_end_a_wall_key_but_a_lock_and_a_direction_do():
    desk = playing(sets={"speed.gravity": "20G"}, field=("..#.......",) * 2, pieces="I")
    desk.tap("s")
    assert left_edge(desk.game) == 3
    desk.tap("x")
    assert left_edge(desk.game) == 3  # it stood up at column 5 and slid back
    desk.tap("right", gap=0.2)
    assert left_edge(desk.game) == 4
    desk.tap("s", "down")
    desk.until_piece()
    desk.frames(5)
    assert left_edge(desk.game) == 3


@pytest.mark.parametrize(
    ("keys", "bottom"), [(["left", "left", "space"], ".TTT......"), (["d", "space"], ".......TTT")]
)
def test_keys_that_arrive_together_all_count_in_order(keys, bottom):
    desk = playing(rotation="world")
    desk.press(*keys)
    desk.wait(0.3)
    assert desk.game.field.text()[-1] == bottom


@BOTH
def test_two_keys_within_a_frame_share_it_and_the_picture_does_not_wait(kitty):
    desk = playing(kitty)
    frame = desk.game.frame
    before = desk.text()
    desk.press("left")
    assert (desk.game.frame, left_edge(desk.game)) == (frame, 3)
    assert desk.text() != before
    desk.wait(0.003)
    desk.press("x")
    desk.frames(1)
    assert (desk.game.frame, left_edge(desk.game), desk.game.seat.falling.state) == (frame + 1, 2, 1)


def test_a_held_rotate_or_drop_key_does_not_spin_or_lock_piece_after_piece():
    desk = playing()
    desk.auto_repeat("x", 30)
    assert desk.game.seat.falling.state == 2  # the first repeat cannot be told from a tap
    desk.auto_repeat("down", 90)
    assert desk.game.counters["pieces"] == 1


@pytest.mark.parametrize("interval", [0.033, 0.083])
@pytest.mark.parametrize(("key", "rotation"), [("down", "classic"), ("space", "world")])
def test_a_drop_held_into_the_next_piece_does_not_lock_it(key, rotation, interval):
    desk = playing(sets={"speed.gravity": "20G"}, rotation=rotation)
    desk.auto_repeat(key, 4, interval=interval)
    desk.wait(0.12)
    assert desk.game.counters["pieces"] == 1


def test_a_drop_tapped_again_at_the_repeat_delay_still_counts():
    desk = playing(sets={"speed.gravity": "20G"})
    desk.auto_repeat("down", 1)
    desk.wait(0.13)
    assert desk.game.counters["pieces"] == 2


def test_rotate_held_for_irs_turns_once_even_through_a_stall():
    desk = playing(sets={"speed.gravity": "20G", "speed.lock": 200})
    desk.tap("down")
    desk.auto_repeat("x", 4)
    desk.wait(0.15)
    desk.press("x", "x", "x")
    desk.wait(0.3)
    assert desk.game.seat.falling.state == 1


def test_a_quick_double_tap_counts_after_a_slow_repeat_has_been_learned():
    desk = playing()
    desk.auto_repeat("left", 8, interval=0.083)
    desk.wait(0.3)
    desk.tap("x", "x", gap=0.11)
    assert desk.game.seat.falling.state == 2


@pytest.mark.parametrize("gap", [0, 0.03, 0.08])
def test_a_tap_back_from_a_wall_key_lands_one_column_off_the_wall(gap):
    desk = playing()
    desk.tap("d", "left", gap=gap)
    desk.wait(0.3)
    assert left_edge(desk.game) == 6


def test_the_first_key_under_a_protocol_not_yet_trusted_moves_once_and_then_by_das():
    desk = playing(sets=WIDE)
    desk.kitty = True
    desk.keyboard.offer("kitty")
    desk.press("left")
    desk.frames(2)
    desk.tap("x", "z", gap=0.05)
    assert left_edge(desk.game) == 9
    desk.wait(0.5)
    assert left_edge(desk.game) == 0


def test_modifiers_do_not_disturb_a_held_key(own):
    own("config.toml", '[keys]\nccw = "lctrl"')
    desk = playing(True, WIDE, keys=None)
    desk.send(b"\x1b[57442;5u\x1b[1;5D\x1b[57441;6u\x1b[1;6:2D")
    desk.wait(0.6)
    assert (left_edge(desk.game), desk.game.seat.falling.state) == (0, 3)


def test_the_arcade_preset():
    desk = playing(keys="arcade")
    desk.tap("c", "up")
    assert (desk.game.seat.falling.state, min(y for _, y in desk.game.seat.falling.cells)) == (3, 0)


GAP_S = 0.08


def try_keys(desk, early, late):
    """Return a copy of the game after `early` is typed in the entry delay, and `late` once the piece is there."""
    game = desk.game.copy()
    controller = desk.controller.copy()
    now = 0.0
    pieces = game.counters["pieces"]
    for key in early:
        controller.key(Key(key), desk.app.keymap.action(Key(key)), game, now)
    late = list(late)
    due = None
    while game.counters["pieces"] == pieces and not game.over:
        now += 1 / 60
        game.step(controller.take(game, now))
        if due is None and game.seat.falling:
            due = now + GAP_S
        if late and due is not None and now + 1 / 120 >= due - 1e-9:
            key = late.pop(0)
            due += GAP_S
            controller.key(Key(key), desk.app.keymap.action(Key(key)), game, now)
    return game


def cost(game):
    """Return how bad a stack is at 20G, where pieces cannot climb out of a low middle."""
    full_row = 2**10 - 1
    rows = [row for row in game.field.rows if row != full_row]
    heights = [max((y + 1 for y, row in enumerate(rows) if row >> x & 1), default=0) for x in range(10)]
    holes = sum(heights) - sum(row.bit_count() for row in rows)
    bumps = sum(abs(a - b) for a, b in itertools.pairwise(heights))
    pit = max(max(heights[:4]) - heights[4], 0) + max(max(heights[6:]) - heights[5], 0)
    top_out = 1000 if game.over else 0
    return top_out + 9 * holes + bumps + sum(heights) / 4 + 1.5 * pit


# Each of these is the keys to type before the piece enters, and those to type after it has.
TURNS = [([], []), (["x"], []), (["z"], []), (["x"], ["x"]), (["z"], ["z"]), ([], ["x"]), ([], ["z"])]
MOVES = [
    ([], ["left"]),
    ([], ["left", "left"]),
    ([], []),
    ([], ["right"]),
    ([], ["right", "right"]),
    (["s"], []),
    (["d"], []),
    (["s"], ["right"]),
    (["d"], ["left"]),
]


def plans_ending_with(lock_key):
    """Return every way to turn, move and lock a piece, as its early keys and its late keys."""
    plans = []
    for (early_turn, late_turn), (early_move, late_move) in itertools.product(TURNS, MOVES):
        plans.append((early_turn + early_move, [*late_turn, *late_move, lock_key]))
    return plans


@pytest.mark.slow
@pytest.mark.parametrize(("rotation", "seed"), [("classic", 1), ("world", 2)])
def test_a_player_who_can_only_tap_gets_through_a_section_at_20g(rotation, seed):
    desk = Desk().play(setup_of(sets={"levels.start_at": 500}, rotation=rotation, seed=seed))
    game = desk.game
    assert game.speed.gravity == (20, 1)
    plans = plans_ending_with("space" if rotation == "world" else "down")
    while game.level < 600:
        assert not game.over, desk.text()
        early, late = min(plans, key=lambda plan: cost(try_keys(desk, *plan)))
        pieces = game.counters["pieces"]
        desk.tap(*early, gap=GAP_S)
        desk.until(lambda: game.seat.falling or game.over)
        desk.wait(GAP_S)
        desk.tap(*late, gap=GAP_S)
        desk.until(lambda pieces=pieces: game.counters["pieces"] > pieces or game.over)
    assert desk.keyboard.source == "repeat"


@pytest.mark.parametrize("key", ["left", "right"])
def test_a_move_is_drawn_at_once_as_its_frame_will_draw_it(key):
    desk = Desk().play(setup_of("master"))
    desk.until_piece()
    before = desk.text()
    frame = desk.game.frame
    desk.press(key)
    at_once = desk.text()
    assert desk.game.frame == frame
    desk.frames(1)
    assert before != at_once == desk.text()
