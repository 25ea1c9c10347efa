"""Master's thresholds, just before, on and just after each. The figures are the TGM3 wiki page's."""

import pytest

from termtetris.engine.falling import Falling
from termtetris.engine.field import GARBAGE
from tests.support.games import clear, game_of, hold, reach, said, until_piece

COOL_S = [52, 52, 49, 45, 45, 42, 42, 38, 38]
REGRET_S = [90, 75, 75, 68, 60, 60, 50, 50, 50, 50]
AROUND = pytest.mark.parametrize("late", [-1, 0, 1])


def master(level=0, rotation=None, **fields):
    return game_of(sets={"levels.start_at": level}, rotation=rotation, **fields)


@AROUND
@pytest.mark.parametrize("section", range(9))
def test_cool_baselines(section, late):
    game = master(100 * section)
    reach(game, 100 * section + 70, at=COOL_S[section] * 60 + late)
    assert game.counters["cools"] == 0
    reach(game, 100 * section + 100)
    assert game.counters["cools"] == (late <= 0)


def test_the_last_section_has_no_cool():
    game = master(900)
    reach(game, 970, at=60)
    reach(game, 999)
    assert game.counters["cools"] == 0


@AROUND
def test_after_a_cool_the_limit_is_two_seconds_slower(late):
    game = master()
    reach(game, 70, at=1800)
    reach(game, 100, at=2400)
    reach(game, 170, at=2400 + 1920 + late)
    reach(game, 200)
    assert game.counters["cools"] == 1 + (late <= 0)


def test_a_cool_shows_at_82_and_speeds_up_the_next_section():
    game = master(400)
    assert said(reach(game, 470) + reach(game, 480) + until_piece(game)) == []
    assert said(clear(game, 1)) == ["COOL!!"]
    reach(game, 500)
    assert (game.speed.line_are, game.speed.line_clear) == (18, 16)  # speed level 600


@AROUND
@pytest.mark.parametrize("section", range(10))
def test_regrets(section, late):
    game = master(100 * section)
    reach(game, 100 * section + 70, at=600)
    events = reach(game, min(100 * section + 100, 999), at=REGRET_S[section] * 60 + late)
    assert game.counters["regrets"] == said(events).count("REGRET!") == (late > 0)
    assert game.counters["cools"] == (late <= 0 and section < 9)


@AROUND
def test_the_torikan(late):
    game = master(498)
    clear(game, 4, at=7 * 3600 + late)
    assert (game.over, game.outcome, game.level) == ((True, "torikan", 500) if late > 0 else (False, None, 504))


def test_level_stops():
    for stop in (99, 998):
        game = master(stop - 1)
        for _ in range(3):
            clear(game, 0)
        assert game.level == stop


def into_roll(cools, internal_grade, boosts=15):
    game = master(998)
    game.counters.update(cools=cools, internal_grade=internal_grade, boosts=boosts)
    clear(game, 1)
    return game


@pytest.mark.parametrize(
    ("cools", "internal_grade", "vanish"), [(9, 26, 300), (9, 27, 0), (9, 28, 0), (8, 27, 300), (8, 31, 300)]
)
def test_which_roll_is_played(cools, internal_grade, vanish):
    game = into_roll(cools, internal_grade)
    ended = game.frame
    until_piece(game)
    assert (game.frame - ended, game.rules.vanish.at(999), game.field.text()) == (150, vanish, [])


def outlast(game):
    while not game.over:
        game.set_field(game.field.wiped())
        game.step()


def test_the_roll_lasts_3238_frames_with_clock_level_and_score_stopped():
    game = into_roll(0, 0)
    before = game.clock, game.level, game.counters["score"]
    until_piece(game)
    began = game.frame
    clear(game, 4)
    outlast(game)
    assert (game.frame - began, game.outcome, game.counters["roll"]) == (3238, "cleared", 2)
    assert (game.clock, game.level, game.counters["score"]) == before


@pytest.mark.parametrize(
    ("cools", "lines", "clears", "grades"),
    [
        (8, 1, 25, 1),
        (8, 2, 25, 2),
        (8, 3, 25, 3),
        (8, 4, 4, 1),
        (9, 1, 10, 1),
        (9, 2, 5, 1),
        (9, 3, 10, 3),
        (9, 4, 1, 1),
    ],
)
def test_roll_clears_earn_whole_grades(cools, lines, clears, grades):
    game = into_roll(cools, 27)
    for _ in range(clears - 1):
        clear(game, lines)
    assert game.counters["grade"] == 15 + cools + grades - 1
    clear(game, lines)
    assert game.counters["grade"] == 15 + cools + grades


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cools", "clears", "grade"),
    [(8, [4], "M8"), (8, [4, 4], "M9"), (9, [3], "Master"), (9, [2, 2], "MasterK"), (9, [4] * 9, "MasterM")],
)
def test_surviving_adds_to_the_fraction_and_masterm_is_the_most(cools, clears, grade):
    game = into_roll(cools, 31, boosts=17)
    for lines in clears:
        clear(game, lines)
    outlast(game)
    assert game.labels["grade"] == grade


def test_topping_out_in_the_roll_is_still_a_clear():
    game = into_roll(9, 27)
    hold(game, 3000)
    assert (game.over, game.outcome, game.counters["roll"], game.labels["grade"]) == (True, "cleared", 1, "M7")


@pytest.mark.parametrize(
    ("medal", "lines", "leave", "steps"),
    [("AC", 4, False, [1, 2, 3]), ("SK", 4, True, [10, 20, 35]), ("CO", 2, True, [4, 5, 7])],
)
def test_medals(medal, lines, leave, steps):
    game = master()
    won = {
        n: text for n in range(1, 40) for text in said(clear(game, lines, leave=leave)) if text.startswith(medal + " ")
    }
    assert won == {n: f"{medal} {metal} medal" for n, metal in zip(steps, ("bronze", "silver", "gold"), strict=True)}


def test_singles_keep_a_combo_medal_alive_and_a_miss_ends_it():
    for middle, medals in ((1, "CO bronze"), (0, None)):
        game = master()
        for lines in (2, 2, middle, 2, 2):
            clear(game, lines)
        assert game.labels.get("medals") == medals


@pytest.mark.parametrize(
    ("frames", "medal"),
    [(2999, "ST gold"), (3000, "ST silver"), (3299, "ST silver"), (3300, "ST bronze"), (3600, None)],
)
def test_the_section_medal_is_against_the_record(frames, medal):
    game = master(profile={"records": {"0-99": 3000}})
    reach(game, 100, at=frames)
    assert game.labels.get("medals") == medal


@pytest.mark.parametrize(("rows", "grade"), [(4, None), (5, "5"), (10, "S1"), (18, "S9"), (19, "GM")])
def test_the_secret_grade(rows, grade):
    holes = [*range(10), *range(8, -1, -1)][:rows]
    board = ["#" * hole + "." + "#" * (9 - hole) for hole in holes] + ["#######..#"] * (20 - rows)
    game = master(field=tuple(reversed(board)))
    game.step()
    assert (game.outcome, game.labels.get("secret_grade")) == ("topped_out", grade)


def test_an_uncovered_hole_does_not_count_for_the_secret_grade():
    board = ["#" * hole + "." + "#" * (9 - hole) for hole in range(5)] + ["####..####"] * 15
    game = master(field=tuple(reversed(board)))
    game.step()
    assert (game.outcome, game.labels.get("secret_grade")) == ("topped_out", None)


@pytest.mark.parametrize(("level", "cools_at"), [(0, [3, 6]), (100, [6]), (200, [4])])
def test_tetris_cools(level, cools_at):
    game, shown = master(level), []
    for count in range(1, 8):
        if "COOL!!" in said(clear(game, 4)):
            shown.append(count)
        clear(game, 0)
    assert (shown, game.counters["cools"]) == (cools_at, 0)


def test_a_tetris_across_sections_counts_for_neither():
    game = master(195)
    events = [event for _ in range(4) for event in clear(game, 4) + clear(game, 0)]
    assert said(events).count("COOL!!") == 1  # the section COOL of a game that starts this late
    assert "COOL!!" in said(clear(game, 4))


def test_three_tetrises_running_show_a_cool_two_seconds_later():
    game = master(100)
    for _ in range(3):
        clear(game, 4)
    assert (said(hold(game, 119)), said(hold(game, 1))) == ([], ["COOL!!"])


def t_spin(game, board, x, y, state, button):
    until_piece(game)
    cells = [(x, y) for y, row in enumerate(reversed(board)) for x, char in enumerate(row) if char == "#"]
    game.set_field(game.field.wiped().with_cells(cells, GARBAGE))
    game.put_in_play(Falling(game.system.pieces["T"], x, y, game.frame, state))
    before = game.counters["lines"]
    hold(game, 1, f"{button} hard")
    return game.counters["lines"] - before


def test_a_t_spin_triple_and_a_second_t_spin_give_two_cools():
    game = master(rotation="world")
    assert t_spin(game, ["##........", "#.........", "#.########", "#..#######", "#.########"], 1, 2, 0, "cw") == 3
    assert t_spin(game, ["#.........", "...#######", "#.########"], 0, 0, 1, "cw") == 2
    assert said(hold(game, 130)) == ["COOL!!", "COOL!!"]


@pytest.mark.parametrize(("holes", "messages"), [(7, []), (8, ["REGRET!"])])
def test_the_hole_regret_is_only_a_message(holes, messages):
    game = master(pieces="O", field=("#.........",) + ("..........",) * holes)
    until_piece(game)
    assert (said(hold(game, 1, "hard")), game.counters["regrets"]) == (messages, 0)
