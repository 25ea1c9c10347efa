"""Courses of stages: lists of pieces and retries, and Heboris's Puzzle, Tomoyo and Mission modes."""

from pathlib import Path

import pytest
import tomli

from termtetris import UserError
from termtetris.engine.seat import Phase
from termtetris.rules.stages.course import Stages
from tests.support.games import clear, game_of, hold, said, until_piece
from tests.support.moves import move, play

SOLUTIONS = tomli.loads(Path(__file__).with_name("stage-solutions.toml").read_text())
SECOND = 60
SLOT = "*###..#### ####..###*"  # an O in column 4 clears it


def course(game):
    return next(block for block in game.blocks if isinstance(block, Stages))


def shown(game):
    return {readout.label: readout.value for readout in game.readouts()}


def until_ready(game):
    while game.seat.phase is not Phase.COUNTDOWN:
        game.step()


def top_out(game):
    until_piece(game)
    game.set_field(game.field.drawn(["*########."] * 19, {}))
    events = hold(game, 1, "hard")
    return events + hold(game, game.seat.spawn_at - game.frame)


def solve(game, solutions):
    """Play a whole course, each stage by its own solution."""
    for number, moves in enumerate(solutions, 1):
        until_piece(game)
        play(game, moves)
        assert (game.counters["stages"], game.splits[-1].verdict) == (number, "")
    assert game.outcome == "cleared"


# Puzzles.


def puzzle(*stages, **sets):
    game = game_of("hebo-puzzle", {"stages.main": [{"field": SLOT} | stage for stage in stages]} | sets)
    until_piece(game)
    return game


def test_all_fifteen_puzzles_can_be_solved_with_all_their_pieces():
    game = game_of("hebo-puzzle")
    solve(game, SOLUTIONS["puzzle"])
    stages = course(game).course
    assert [len(stage.piece_list) for stage in stages] == [len(moves.split()) for moves in SOLUTIONS["puzzle"]]
    assert (len(stages), len({(bool(stage.needs), stage.empty) for stage in stages})) == (15, 3)


@pytest.mark.parametrize("are", [0, 25])
def test_running_out_of_pieces_shows_the_board_and_starts_again(are):
    game = puzzle({"pieces": "TO"}, **{"speed.are": are})
    assert said(play(game, "00 07") + hold(game, 40)) == ["PUZZLE FAILED"]
    assert (len(game.field.cells()), game.seat.falling) == (24, None)
    until_piece(game)
    assert (len(game.field.cells()), game.seat.falling.piece.name, shown(game)["Pieces left"]) == (16, "T", "2")


def test_a_top_out_or_the_action_button_is_a_free_retry():
    game = puzzle({"pieces": "OOO"})
    top_out(game)
    until_piece(game)
    hold(game, 300, "action")  # one press, however long, is one retry
    move(game, "04")
    assert ([split.verdict for split in game.splits], game.outcome) == (["FAILED", "AGAIN", ""], "cleared")


@pytest.mark.slow
@pytest.mark.parametrize("style", ["empty", "next"])
@pytest.mark.parametrize("previews", [0, 1, 8])
@pytest.mark.parametrize("early", [False, True])
@pytest.mark.parametrize("pieces", ["T", "TI", "TIJL"])
def test_however_hold_is_hammered_each_piece_is_played_once(pieces, early, previews, style):
    rules = {"hold": True, "previews": previews, "hold_style": style, "ready_hold": True, "early_hold": early}
    game, played = game_of("hebo-puzzle", {"stages.main": [{"field": SLOT, "pieces": pieces, "game": rules}]}), []
    for _ in pieces:
        while not game.seat.falling:
            hold(game, 1, "hold")
        hold(game, 1, "hold")
        played.append((game.seat.falling.piece.name, game.seat.falling.piece.mark))
        hold(game, 1, "hard")
    assert (sorted(played), game.splits[-1].verdict) == ([(name, "") for name in sorted(pieces)], "FAILED")


def test_a_piece_that_is_lost_is_not_made_up_for():
    game = puzzle({"pieces": "TI"}, **{"lives.count": 2})
    top_out(game)
    assert said(game.step()) == ["PUZZLE FAILED"]


def test_an_all_clear_takes_more_than_the_jewels_and_can_start_from_an_empty_well():
    game = puzzle({"pieces": "OT", "empty": True, "field": f"#......... {SLOT}"})
    assert said(move(game, "04")) == []
    game = puzzle({"pieces": "OOOOO", "empty": True, "field": ""})
    assert said(play(game, "00 02 04 06 08")) == ["PUZZLE CLEAR"]


def test_a_stage_that_is_won_stays_won_if_the_next_piece_has_no_room():
    tall = " ".join(["...###...."] * 22)
    game = puzzle({}, {}, **{"stages.linger": 0, "speed.line_are": 0})
    move(game, "04")
    game.field = game.field.drawn(f"{tall} ########## ##########".split(), {})
    until_piece(game)
    assert ([split.verdict for split in game.splits], game.section, game.over) == ([""], "2", False)


# Tomoyo-Normal.


def tomoyo(**sets):
    stages = {"stages.main": [{"field": "*........."}] * 20, "stages.extra": [{"field": "*........."}] * 7}
    game = game_of("hebo-tomoyo-normal", stages | {f"stages.{key}": value for key, value in sets.items()})
    until_piece(game)
    return game


def test_tomoyo_normal_can_be_solved():
    solve(game_of("hebo-tomoyo-normal"), SOLUTIONS["tomoyo"])


@pytest.mark.parametrize(("frames", "bonus"), [(599, 10), (600, 5), (1199, 5), (1200, 0)])
def test_a_quick_stage_is_one_under_the_limit(frames, bonus):
    game = tomoyo()
    clear(game, 1, at=frames)
    assert course(game).time_up_at == (180 + bonus) * SECOND


@pytest.mark.parametrize(("time", "outcome"), [("3:00", None), ("60s", "time_up")])
def test_the_piece_in_play_can_be_finished_when_time_is_up(time, outcome):
    game = tomoyo(time=time)
    game.clock = 60 * SECOND
    assert (said(hold(game, 100)), game.over) == ([], False)
    assert "STAGE CLEAR" in said(clear(game.copy(), 1))
    messages = [] if outcome else ["STAGE FAILED"]
    assert (said(hold(game, 1, "hard")), game.outcome) == (messages, outcome)


@pytest.mark.parametrize("stage", [19, 20])
def test_stage_20_cannot_be_skipped(stage):
    assert said(hold(tomoyo(start_at=stage), 60, "action")) == (["STAGE SKIPPED"] if stage == 19 else [])


@pytest.mark.parametrize(
    ("cleared", "frames", "last"), [(17, 9000, 20), (18, 9000, 23), (19, 9000, 23), (20, 18000, 25), (20, 17999, 27)]
)
def test_the_extra_stages_that_are_earned(cleared, frames, last):
    game = tomoyo(start_at=20, time="9:00")
    game.counters["stages"] = cleared - 1
    clear(game, 1, at=frames)
    while not game.over:
        clear(game, 1)
    assert (game.counters["stage"], game.outcome) == (last, "failed" if last == 20 else "cleared")


# Tomoyo-Flash.


def flash(stage=1, **sets):
    game = game_of("hebo-tomoyo-flash", {"stages.start_at": stage} | sets)
    until_piece(game)
    return game


@pytest.mark.slow
def test_all_hundred_stages_can_be_solved_in_one_game():
    game = flash(**{"branches.time": 1, "stages.ready": 1})
    solve(game, SOLUTIONS["flash"])
    assert len({stage.field for stage in course(game).course}) == 100


def test_every_stage_has_the_same_pieces_whatever_the_seed():
    game, other = flash(), game_of("hebo-tomoyo-flash", seed=5)
    clear(game, 1)
    until_ready(game)
    assert game.seat.queue == other.seat.queue


@pytest.mark.parametrize(("stage", "active", "bonus"), [(1, 3, 1000), (4, 4, 999), (5, 401, 1900), (100, 40, 24_990)])
def test_the_stage_bonus(stage, active, bonus):
    game = flash(stage, **{"speed.gravity": 0})
    hold(game, active - 1)
    clear(game, 1)
    assert game.counters["score"] == bonus


@pytest.mark.parametrize(
    ("stage", "keys", "reached"),
    [
        (1, "", 2),
        (1, "right", 4),
        (1, "right right", 6),
        (1, "left", 8),
        (86, "left", 90),
        (90, "left", 97),
        (97, "left", 100),
    ],
)
def test_the_next_stage_is_picked(stage, keys, reached):
    game = flash(stage)
    clear(game, 1)
    until_ready(game)
    hold(game, 300)
    for key in keys.split():
        hold(game, 2, key)
    assert (f"[{reached}]" in game.overlays.prompt[1], game.clock) == (True, 1)
    hold(game, 102, "action")
    assert (game.counters["stage"], game.overlays.prompt, bool(game.seat.falling)) == (reached, (), True)


@pytest.mark.parametrize(("level", "after"), [(0, 0), (4, 3), (7, 6), (15, 6)])
def test_a_new_stage_lowers_the_level_once(level, after):
    game = flash()
    game.counters["level"] = level
    clear(game, 1)
    until_ready(game)
    hold(game, 2, "right")
    until_piece(game)
    assert (game.section, game.level) == ("4", after)


def test_a_continue_halves_the_score_and_starts_the_stage_again():
    game = flash(7)
    board, game.counters["score"] = game.field.text(), 3001
    top_out(game)
    declined = game.copy()
    hold(game, 1, "action")
    until_piece(game)
    assert (game.counters["score"], game.section, game.field.text(), game.overlays.prompt) == (1500, "7", board, ())
    until_piece(declined)
    assert (declined.outcome, declined.counters["score"], declined.overlays.prompt) == ("topped_out", 3001, ())


@pytest.mark.parametrize("survives", [True, False])
def test_the_roll_pays_for_each_stage_cleared(survives):
    game = flash(99, **{"speed.gravity": 0})
    clear(game, 1)
    clear(game, 1)
    until_piece(game)
    hold(game, 3600) if survives else top_out(game)
    assert (game.over, game.outcome, game.counters["score"]) == (True, "cleared", 50_000 + 102_000 * survives)


# Missions.

ROADS = {"big": 5, "tricky": 5, "grand": 10, "star": 10, "another": 20}


def missions(*main, extra=(), **fields):
    game = game_of("hebo-mission-basic", {"stages.main": list(main), "stages.extra": list(extra)}, **fields)
    until_piece(game)
    return game


@pytest.mark.slow
@pytest.mark.parametrize(("road", "length"), ROADS.items())
def test_a_road_can_be_driven_to_the_end_of_its_ex_mission(road, length):
    game = game_of("hebo-mission-basic", {"option.road": road})
    solve(game, SOLUTIONS[road])
    assert [split.name for split in game.splits] == [*map(str, range(1, length + 1)), "EX1"]
    assert [n for n, stage in enumerate(course(game).course, 1) if stage.finish] == list(range(5, length + 1, 5))


def test_the_stack_the_queue_and_the_hold_box_stay_but_for_the_rows_removed():
    stack = "L......... JJ........ SSS....... ######...."
    game = missions({"needs": {"lines": 1}, "field": stack, "removes": 1}, {"needs": {"lines": 1}}, pieces="TIOSZ")
    move(game, "h06")
    until_piece(game)
    assert (game.section, game.field.text()) == ("2", ["JJ........", "SSS......."])
    assert (game.seat.held.name, game.seat.falling.piece.name) == ("T", "O")


@pytest.mark.parametrize(
    ("level", "gravity", "delays"),
    [(3, 12 / 60, (25, 40, 30, 16)), (13, 20, (25, 40, 30, 16)), (101, 20, (18, 14, 28, 10)), (113, 20, (6, 4, 13, 7))],
)
def test_a_mission_has_the_speed_of_an_ace_level(level, gravity, delays):
    game = missions({"needs": {"lines": 1}, "level": 202}, {"needs": {"lines": 1}, "level": level})
    clear(game, 1)
    until_piece(game)
    speed = game.speed
    assert (speed.gravity[0] / speed.gravity[1], speed.are, speed.line_clear, speed.lock, speed.das) == (
        gravity,
        *delays,
    )


def test_a_mission_that_runs_out_of_time_ends_the_game():
    game = missions({"needs": {"lines": 1}, "time": 100, "times": 2})
    clear(game, 1, at=90)
    until_piece(game)
    assert (said(hold(game, 99)), said(hold(game, 1)), game.outcome) == ([], ["MISSION FAILED"], "failed")


def test_a_cycle_takes_one_clear_of_each_size():
    game = missions({"needs": dict.fromkeys(("singles", "doubles", "triples", "tetrises"), 1)})
    assert (shown(game)["To clear"], shown(game)["And"]) == ("1 single, 1 double", "1 triple, 1 tetris")
    for lines in (4, 4, 1, 3, 1):
        clear(game, lines)
    assert (shown(game)["To clear"], said(clear(game, 2))) == ("1 double", ["MISSION CLEAR"])


@pytest.mark.parametrize("lines", [1, 2, 3])
@pytest.mark.parametrize(("mains", "outcome"), [(2, "failed"), (1, "cleared")])
def test_only_a_double_opens_the_way_on(mains, outcome, lines):
    plain = {"needs": {"lines": 1}}
    game = missions(plain | {"finish": "doubles"}, *[plain] * (mains - 1), extra=[plain])
    clear(game, lines)
    assert (game.outcome, game.counters["stages"]) == (None if lines == 2 else outcome, 1)


def test_only_lines_at_the_marked_heights_count():
    game = missions({"marks": {"count": 3, "at_once": 2, "heights": [2, 4, 1]}})
    for lines, marked in ((1, (1, 3)), (2, (3,)), (3, (3,)), (4, (0,))):
        clear(game, lines)
        until_piece(game)
        assert game.overlays.marked_rows == marked
    assert said(clear(game, 1)) == ["MISSION CLEAR"]


def test_random_marks_follow_the_seed():
    marks = {"count": 4, "at_once": 4, "order": "random"}
    dealt = {missions({"marks": marks}, seed=seed).overlays.marked_rows for seed in range(5)}
    assert (len(dealt) > 1, {len(rows) for rows in dealt}) == (True, {4})


def test_a_target_mission_brings_one_field_after_another():
    game = missions({"field": "*#####....", "then": ["....*#####"]}, pieces="I")
    assert said(move(game, "06") + until_piece(game)) == []
    assert (game.field.text(), said(move(game, "00"))) == (["....*GGGGG"], ["MISSION CLEAR"])


@pytest.mark.parametrize(
    ("mode", "sets", "message"),
    [
        ("hebo-mission-basic", {"stages.main": [{"title": "x"}]}, "a stage needs a goal"),
        ("hebo-mission-basic", {"stages.main": [{"then": ["*.."]}]}, r"then\[1\]\[1\]: this row has 3 cells"),
        ("hebo-mission-basic", {"stages.main": [{"marks": {"count": 1, "heights": 21}}]}, "the well has 20 rows"),
        ("hebo-mission-basic", {"speed.later.soon.gravity": 1}, "speed.later: 'soon' is not allowed"),
        ("sprint", {"branches.steps": [1, 2]}, "branches: this needs a course"),
        ("hebo-tomoyo-flash", {"lives.count": 2}, "lives or continues"),
    ],
)
def test_a_course_that_cannot_be_played_is_refused(mode, sets, message):
    with pytest.raises(UserError, match=message):
        game_of(mode, sets)


@pytest.mark.parametrize(("base", "message"), [("_ace-anohter-speed", "did you mean"), ("mine", "cycle")])
def test_a_table_that_extends_the_wrong_file_names_its_line(own, base, message):
    own("modes/mine.toml", f'extends = "hebo-mission-basic"\n\n[speed.later.100]\nextends = "{base}"')
    with pytest.raises(UserError, match=rf"mine.toml, line 4: speed.later.100.extends: .*{message}"):
        game_of("mine")
