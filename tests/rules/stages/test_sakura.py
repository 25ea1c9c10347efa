"""Sakura: every stage can be solved, and its limits just before, on and just after each."""

import json
from pathlib import Path

import pytest

from termtetris import buttons
from termtetris.engine.falling import Falling
from termtetris.engine.field import GARBAGE, JEWEL
from termtetris.engine.seat import Phase
from termtetris.rules.stages.course import Stages
from tests.support.games import game_of, hold, inputs_of, said, until_piece

# For each stage, the buttons held from the frame after its first piece appears.
SOLUTIONS = json.loads(Path(__file__).with_name("sakura-solutions.json").read_text())
STAGES = [*map(str, range(1, 21)), *(f"EX{n}" for n in range(1, 8))]
EX1 = 21
SECOND = 60
AROUND = pytest.mark.parametrize("late", [-1, 0, 1])


def sakura(stage=1, time=None, **fields):
    return game_of("sakura", {"stages.start_at": stage} | ({"stages.time": time} if time else {}), **fields)


def course(game):
    return next(block for block in game.blocks if isinstance(block, Stages))


def time_left(game):
    return course(game).time_up_at - game.clock


def solve(game):
    until_piece(game)
    for frame_input in inputs_of((frames, buttons(names)) for frames, names in SOLUTIONS[game.section]):
        game.step(frame_input)


def wind(game, at):
    """Set the clock so that the next frame is frame `at` of it."""
    until_piece(game)
    game.clock = at - 1


def take(game, jewels, at=None):
    """Clear one row that holds so many of the stage's 7 jewels. The others are left in the row above."""
    until_piece(game)
    wind(game, at or game.clock + 1)
    field = game.field.wiped().with_cells([(x, 0) for x in range(1, 10)], GARBAGE)
    game.set_field(field.with_cells([(1 + n, int(n >= jewels)) for n in range(7)], JEWEL))
    piece = game.system.pieces["I"]
    game.put_in_play(Falling(piece, -piece.shapes[1].left, -piece.shapes[1].bottom, game.frame, 1))
    return hold(game, 1, "hard")


def drop(game):
    """Lock a piece on an empty field, so that nothing clears and the stack never grows."""
    until_piece(game)
    game.set_field(game.field.wiped().with_cells([(0, 0)], JEWEL))
    hold(game, 1, "hard")


def upcoming(game):
    return "".join(piece.name for piece in (game.seat.falling.piece, *game.seat.queue))


def sequence(game):
    return "".join(game.rules.sequence.split())


def test_the_course_and_its_pieces():
    game = sakura()
    stages = course(game)
    assert (len(stages.main), len(stages.extra), len(sequence(game))) == (20, 7, 255)
    assert {"".join(stage.field).count("*") for stage in stages.course} == {7}
    assert len({stage.field for stage in stages.course}) == len({stage.title for stage in stages.course}) == 27
    assert all(0 < len(stage.title) <= 16 for stage in stages.course)


@pytest.mark.slow
@pytest.mark.parametrize("name", STAGES)
def test_each_stage_can_be_solved(name):
    game = sakura(STAGES.index(name) + 1)
    solve(game)
    assert game.counters["stages"] == 1
    assert game.splits[0].name == name
    assert game.clock < 60 * SECOND


def test_the_whole_course_can_be_solved_in_one_game():
    game = sakura()
    for _ in STAGES:
        solve(game)
    assert (game.over, game.outcome, game.counters["stages"]) == (True, "cleared", 27)
    assert [split.name for split in game.splits] == STAGES


# The clocks.


@pytest.mark.parametrize("jewels", [0, 1, 6])
def test_each_jewel_adds_a_second(jewels):
    game = sakura()
    take(game, jewels, at=100)
    assert time_left(game) == (180 + jewels) * SECOND - 100
    assert not game.splits


@AROUND
@pytest.mark.parametrize(("within", "bonus", "otherwise"), [(10, 10, 5), (20, 5, 0)])
def test_a_quick_stage_adds_time(within, bonus, otherwise, late):
    game = sakura()
    take(game, 7, at=50 * SECOND)  # so that the stage's time differs from the game's
    assert "STAGE CLEAR" in said(take(game, 7, at=(50 + within) * SECOND + late))
    assert time_left(game) == (180 + 14 + (bonus if late <= 0 else otherwise)) * SECOND - game.clock


@pytest.mark.parametrize(("stage", "bonus"), [(19, 0), (20, 60), (EX1, 0)])
def test_stage_20_adds_a_minute(stage, bonus):
    game = sakura(stage)
    take(game, 7, at=30 * SECOND)
    assert time_left(game) == (180 - 30 + 7 + bonus) * SECOND


def test_the_clock_stands_between_stages():
    game = sakura()
    take(game, 7, at=100)
    until_piece(game)
    assert (game.section, game.clock) == ("2", 100)


@AROUND
@pytest.mark.parametrize("stage", [1, 20, EX1])
def test_a_main_stage_is_failed_after_a_minute(stage, late):
    game = sakura(stage)
    wind(game, 60 * SECOND + late)
    failed = late >= 0 and stage != EX1
    assert said(game.step()) == ["STAGE FAILED"] * failed
    assert (game.counters["stage"], game.counters["stages"], game.over) == (stage + failed, 0, False)
    assert time_left(game) == 120 * SECOND - late


def test_a_clear_on_the_last_frame_of_a_stage_counts():
    assert said(take(sakura(), 7, at=60 * SECOND)) == ["STAGE CLEAR"]


@AROUND
@pytest.mark.parametrize(("stage", "time", "seconds"), [(1, "40s", 40), (EX1, None, 180)])
def test_the_main_clock_ends_the_game(stage, time, seconds, late):
    game = sakura(stage, time)
    wind(game, seconds * SECOND + late)
    game.step()
    assert game.outcome == ("time_up" if late >= 0 else None)


def test_a_top_out_ends_the_game():
    game = sakura()
    while not game.over:
        until_piece(game)
        hold(game, 1, "hard")
    assert (game.outcome, game.section) == ("topped_out", "1")


# Skipping.


@AROUND
def test_a_skip_is_held_for_60_frames_and_costs_30_seconds(late):
    game = sakura()
    until_piece(game)
    skipped = late >= 0
    assert said(hold(game, 60 + late, "action")) == ["STAGE SKIPPED"] * skipped
    assert (game.counters["stage"], game.counters["stages"]) == (1 + skipped, 0)
    assert time_left(game) == (180 - 30 * skipped) * SECOND - game.clock


def test_letting_go_starts_the_skip_over():
    game = sakura()
    until_piece(game)
    assert not said(hold(game, 59, "action") + hold(game, 1) + hold(game, 59, "action"))


def test_a_skip_begun_in_one_stage_does_not_carry_into_the_next():
    game = sakura()
    wind(game, 60 * SECOND - 58)
    assert said(hold(game, 59, "action")) == ["STAGE FAILED"]
    assert not said(hold(game, game.seat.spawn_at - game.frame + 30, "action"))


@AROUND
def test_a_skip_needs_more_than_30_seconds(late):
    game = sakura(time="40s")
    wind(game, 10 * SECOND - 59 + late)
    assert said(hold(game, 60, "action")) == (["STAGE SKIPPED"] if late < 0 else [])


def test_an_extra_stage_cannot_be_skipped():
    game = sakura(EX1)
    until_piece(game)
    assert not said(hold(game, 120, "action"))


# Extra stages.


def extras_played(game):
    while not game.over:
        take(game, 7)
        until_piece(game)
    assert game.outcome == "cleared"
    return game.counters["stage"] - 20


@AROUND
def test_seven_extra_stages_need_the_main_ones_within_five_minutes(late):
    game = sakura()
    for stage in range(1, 21):
        take(game, 7, at=stage * 15 * SECOND + late)
    assert extras_played(game) == (7 if late <= 0 else 5)


@pytest.mark.parametrize("skipped", [1, 20])
def test_one_failed_stage_leaves_three_extra_stages(skipped):
    game = sakura()
    for stage in range(1, 21):
        until_piece(game)
        if stage == skipped:
            hold(game, 60, "action")
        else:
            take(game, 7)
    assert extras_played(game) == 3
    assert game.counters["stages"] == 22


# What starts afresh.


def test_the_level_and_the_speed_restart():
    game = sakura()
    until_piece(game)
    speed = game.speed
    game.counters["level"] = 300
    take(game, 7)
    assert game.speed != speed
    until_piece(game)
    assert (game.level, game.speed) == (0, speed)


def test_the_hold_box_is_emptied_and_the_pieces_restart():
    game = sakura()
    until_piece(game)
    hold(game, 1, "hold")
    assert game.seat.held
    take(game, 7)
    until_piece(game)
    assert (game.seat.held, upcoming(game)) == (None, sequence(game)[:4])


@pytest.mark.parametrize("presses", [1, 2, 5])
@pytest.mark.parametrize("first_stage", [True, False])
def test_each_press_of_hold_during_ready_takes_the_next_piece(first_stage, presses):
    game = sakura(countdown=100)
    if not first_stage:
        take(game, 7)
    while game.seat.phase is not Phase.COUNTDOWN:
        game.step()
    for _ in range(presses - 1):
        hold(game, 3, "hold")
    hold(game, game.seat.spawn_at - game.frame, "hold")  # still down at the spawn, where it must not swap again
    assert game.seat.held.name + upcoming(game) == sequence(game)[presses - 1 : presses + 4]


# Effects.


def test_only_the_listed_stages_have_effects():
    keys = ("mirror_every", "x_ray_every", "wave", "auto_turn_every")
    found = {
        (name, key)
        for name, stage in zip(STAGES, course(sakura()).course, strict=True)
        for key in (*stage.game, *(key for key in keys if getattr(stage.effects, key)))
    }
    assert found == {
        ("4", "mirror_every"),
        ("8", "x_ray_every"),
        ("12", "wave"),
        ("13", "mirror_every"),
        ("16", "auto_turn_every"),
        ("EX3", "big"),
    }


@pytest.mark.parametrize("stage", [4, 13])
def test_the_field_is_mirrored_after_every_third_piece(stage):
    game = sakura(stage - 1)
    take(game, 7)  # this piece must not count in the next stage
    mirrored = []
    for _ in range(7):
        until_piece(game)
        game.set_field(game.field.wiped().with_cells([(0, 0)], JEWEL))
        hold(game, 1, "hard")
        mirrored.append(game.field.grid[0][9] == JEWEL)
    assert mirrored == [False, False, True, False, False, True, False]


@pytest.mark.parametrize(("stage", "veils"), [(8, ["", "x-ray", "", "x-ray", ""]), (12, ["wave"] * 5)])
def test_a_veil_covers_its_pieces_and_ends_with_its_stage(stage, veils):
    game = sakura(stage)
    for veil in veils:
        until_piece(game)
        assert game.overlays.veil == veil
        drop(game)
    take(game, 7)
    while game.seat.phase is not Phase.COUNTDOWN:
        game.step()
    assert game.overlays.veil == ""


@pytest.mark.parametrize("piece", [3, 4, 5, 8])
def test_every_fourth_piece_rotates_by_itself_each_30_frames(piece):
    game = sakura(16, pieces="T")
    for _ in range(piece - 1):
        drop(game)
    until_piece(game)
    turned_on = []
    for frame in range(1, 62):
        state = game.seat.falling.state
        game.step()
        if game.seat.falling.state != state:
            turned_on.append(frame)
    assert turned_on == ([30, 60] if piece % 4 == 0 else [])


def test_pieces_are_big_in_ex3_only():
    game = sakura(EX1 + 1)
    for scale in (1, 2, 1):
        until_piece(game)
        assert len(game.seat.falling.cells) == 4 * scale**2
        assert {piece.scale for piece in game.seat.queue} == {scale}
        solve(game)
