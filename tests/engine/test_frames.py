"""What the reference traces cannot reach: the countdown, ARR, exact ratios, steps and copies."""

import random

import pytest

from termtetris import Input, buttons
from termtetris.engine.buttons import LEFT, SOFT, button_names
from termtetris.engine.events import Ended, Locked
from termtetris.engine.shortcuts import frames_until_fall
from termtetris.rules.progress.speed import SpeedCurve
from termtetris.sim import simulate
from tests.support.games import game_of, hold, inputs_of, left_edge, until_piece


def still(**sets):
    return game_of(sets={"speed.gravity": 0} | {f"speed.{key}": value for key, value in sets.items()}, pieces="T")


def test_the_countdown_charges_das_and_takes_irs_and_ihs():
    game = game_of(pieces="IT", countdown=100)
    hold(game, 100, "left cw hold")
    assert (game.frame, game.clock, game.seat.falling) == (-1, 0, None)
    game.step(Input(buttons("left cw hold")))
    assert (game.frame, game.seat.falling.piece.name, game.seat.falling.state, left_edge(game)) == (0, "T", 1, 3)
    game.step(Input(LEFT))
    game.step(Input(LEFT))
    assert left_edge(game) == 1


@pytest.mark.parametrize(
    ("arr", "edges"), [(1, [4, 4, 4, 5, 6, 7, 7]), (2, [4, 4, 4, 5, 5, 6, 6]), (0, [4, 4, 4, 7, 7, 7, 7])]
)
def test_arr(arr, edges):
    game = still(das=3, arr=arr)
    until_piece(game)
    right = buttons("right")
    assert [(game.step(Input(right, 0 if n else right)), left_edge(game))[1] for n in range(7)] == edges


@pytest.mark.parametrize(("gravity", "frames"), [("1/60G", 60), ("1/48", 48), ("0.25G", 4), (4, 64)])
def test_gravity_is_an_exact_ratio(gravity, frames):
    game = game_of(sets={"speed.gravity": gravity}, pieces="I")
    hold(game, 10 * frames - 1)
    assert game.seat.falling.cells[0][1] == 10
    game.step()
    assert game.seat.falling.cells[0][1] == 9


def test_steps_move_without_a_held_key():
    game = still(soft_drop="1/3G")
    until_piece(game)
    game.step(Input(shift=-1))
    game.step(Input(SOFT, SOFT, drop=1))
    assert sorted(game.seat.falling.cells) == [(2, 18), (3, 17), (3, 18), (4, 18)]


def test_a_charged_direction_skips_das():
    game = still()
    until_piece(game)
    hold(game, 3, "left charged")
    assert left_edge(game) == 0


def test_a_game_that_is_over_stands_still():
    game = game_of(field=("#########.",) * 20)
    assert game.step()[-1] == Ended("topped_out")
    assert (game.step(), game.frame) == ((), 0)


def state(game):
    falling = game.seat.falling
    return game.frame, game.field.grid, game.counters, game.seat.queue, falling and falling.cells, game.readouts()


@pytest.mark.slow
@pytest.mark.parametrize("rotation", ["ars", "classic", "world"])
def test_random_play_keeps_its_invariants_and_copies_stay_apart(rotation):
    rng = random.Random(rotation)
    for seed in range(5):
        game = game_of(sets={"game.width": 4, "levels.start_at": 100 * seed}, rotation=rotation, seed=seed)
        twin, before = game.copy(), 0
        while not game.over:
            held = rng.getrandbits(10) & rng.getrandbits(10)
            game.copy().step(Input(1023 ^ held, 1023 ^ held))
            for each in (game, twin):
                each.step(Input(held, held & ~before))
            before = held
            assert state(game) == state(twin)
            falling = game.seat.falling
            assert not falling or not any(game.field.filled(*cell) for cell in falling.cells)
        assert sum(row.bit_count() for row in game.field.rows) == 4 * (game.counters["pieces"] - game.counters["lines"])


@pytest.mark.parametrize("mode", ["master", "death", "marathon", "lockjaw-chains", "nes"])
def test_sitting_out_a_delay_is_the_same_as_stepping_through_it(mode):
    rng = random.Random(mode)
    runs = [[rng.randint(1, 40), button_names(rng.getrandbits(12) & rng.getrandbits(12))] for _ in range(150)]
    game, locks = game_of(mode), []
    for frame_input in inputs_of((frames, buttons(names)) for frames, names in runs):
        locks += [(game.frame, sorted(e.falling.cells)) for e in game.step(frame_input) if isinstance(e, Locked)]
    result = simulate({"mode": mode, "inputs": runs})
    assert len(locks) > 5
    assert ([(lock["frame"], lock["cells"]) for lock in result["locks"]], result["frames"]) == (locks, game.frame + 1)


@pytest.mark.parametrize("mode", ["master", "tgm1", "death"])
def test_a_glimpse_shows_the_piece_where_the_step_puts_it_and_changes_nothing(mode):
    rng, game, untouched, glimpses = random.Random(mode), game_of(mode), game_of(mode), 0
    for frame_input in inputs_of((rng.randint(1, 20), rng.getrandbits(10) & rng.getrandbits(10)) for _ in range(80)):
        seen = None if game.over else game.glimpse(frame_input)
        game.step(frame_input)
        untouched.step(frame_input)
        if seen:
            glimpses += 1
            assert (seen.frame, seen.clock, seen.seat.falling.cells) == (
                game.frame,
                game.clock,
                game.seat.falling.cells,
            )
    assert glimpses > 20
    assert (game.field.grid, game.counters) == (untouched.field.grid, untouched.counters)


def test_20g_holds_through_spliced_speed_tables():
    game = game_of("hebo-mission-basic", modifiers=["20g"])
    [speed] = [block for block in game.blocks if isinstance(block, SpeedCurve)]
    assert speed.gravity.values == ((20, 1),)


def test_the_frames_until_a_fall_end_on_the_frame_before_the_piece_falls():
    game = game_of("master")  # 4/256 G is a row in 64 frames, and the first of them is the spawn's
    game.step()
    top = game.seat.falling.y
    assert frames_until_fall(game) == 62
    assert [game.step() or game.seat.falling.y for _ in range(63)] == [top] * 62 + [top - 1]
