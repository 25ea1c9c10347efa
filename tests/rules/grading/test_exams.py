"""Master's qualified grade. The rules are the TGM3 wiki page's and, where it is silent, NullpoMino's."""

import pytest

from termtetris import make_game
from tests.modes.test_master import AROUND, master, outlast
from tests.support.games import clear, hold, setup_of, until_piece

MASTER_M, GM = 31, 32


def sitting(level=0, **profile):
    """A game that is an exam if one is due."""
    return master(level, profile={"exam": True} | profile)


def exam(game):
    return next(((r.label, r.value) for r in game.readouts() if r.label.endswith(" exam")), None)


def finish(game, grade):
    until_piece(game)
    game.counters["boosts"] = grade
    game.set_field(game.field.drawn(["#########."] * 18, {}))
    hold(game, 600, "soft")
    assert game.outcome == "topped_out"
    return game.keeps


def test_a_new_profile_is_qualified_9_and_keeps_its_result():
    game = master()
    assert (exam(game), game.labels["qualified"], game.keeps) == (None, "9", {})
    assert finish(game, 12) == {"qualified": 0, "results": [12], "demotion_points": 0}


def test_the_last_seven_results_are_kept():
    assert finish(master(profile={"results": [1, 2, 3, 4, 5, 6, 7]}), 8)["results"] == [2, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("qualified", "results", "target"),
    [
        (0, [9] * 6, None),
        (0, [9] * 7, "S1"),
        (9, [3, 20, 10, 1, 15, 2, 18], "S2"),
        (10, [3, 20, 10, 1, 15, 2, 18], None),
        (11, [3, 20, 10, 1, 15, 2, 18], None),
        (30, [GM] * 7, "MasterM"),
        (MASTER_M, [GM] * 3 + [MASTER_M] * 4, None),
        (MASTER_M, [GM] * 4 + [0] * 3, "GrandMaster"),
        (GM, [GM] * 7, None),
    ],
)
def test_a_promotion_exam_is_for_the_fourth_best_of_seven(qualified, results, target):
    assert exam(sitting(qualified=qualified, results=results)) == (target and ("Promotion exam", target))


@AROUND
def test_passing_qualifies_for_the_target_and_clears_the_points(late):
    game = sitting(qualified=5, results=[10] * 7, demotion_points=40)
    keeps = finish(game, 10 + late)
    assert (keeps["qualified"], keeps["demotion_points"]) == ((10, 0) if late >= 0 else (5, 40))
    assert exam(game) == ("Promotion exam", "S2, passed" if late >= 0 else "S2, failed")


@pytest.mark.parametrize(("result", "points"), [(20, 0), (14, 0), (13, 0), (12, 1), (0, 13)])
def test_falling_more_than_seven_grades_short_earns_demotion_points(result, points):
    keeps = finish(sitting(qualified=20, demotion_points=3), result)
    assert (keeps["qualified"], keeps["demotion_points"]) == (20, 3 + points)


@AROUND
def test_a_demotion_exam_is_due_at_30_points(late):
    assert exam(sitting(qualified=20, demotion_points=30 + late)) == (("Demotion exam", "M3") if late >= 0 else None)


@pytest.mark.parametrize(("result", "qualified"), [(0, 19), (19, 19), (20, 20), (21, 20)])
def test_a_demotion_exam_costs_one_grade_at_most_and_clears_the_points(result, qualified):
    keeps = finish(sitting(qualified=20, demotion_points=30), result)
    assert (keeps["qualified"], keeps["demotion_points"]) == (qualified, 0)


@pytest.mark.parametrize(("standard", "share"), [(True, 1 / 3), (False, 0)])
def test_one_standard_game_in_three_is_the_exam(standard, share):
    setup = setup_of(profile={"standard": standard, "results": [9] * 7})
    exams = [make_game(setup._replace(seed=seed)).counters["exam"] for seed in range(150)]
    assert sum(exams) / 150 == pytest.approx(share, rel=0.25)


@pytest.mark.parametrize(
    ("profile", "outcome"),
    [({}, "torikan"), ({"results": [9] * 7}, None), ({"qualified": 9, "demotion_points": 30}, None)],
)
def test_an_exam_has_no_torikan(profile, outcome):
    game = sitting(499, **profile)
    clear(game, 1, at=7 * 3600 + 1)
    assert game.outcome == outcome


@pytest.mark.slow
@pytest.mark.parametrize(
    ("qualified", "results", "tetrises", "survives", "grade", "worth", "after"),
    [
        (0, [], 5, True, "MasterM", GM, 0),
        (30, [GM] * 7, 5, True, "MasterM", GM, MASTER_M),
        (MASTER_M, [], 5, True, "MasterM", GM, MASTER_M),
        (MASTER_M, [GM] * 7, 4, True, "MasterM", MASTER_M, MASTER_M),
        (MASTER_M, [GM] * 7, 9, False, "MasterM", MASTER_M, MASTER_M),
        (MASTER_M, [GM] * 7, 5, True, "GrandMaster", GM, GM),
        (GM, [], 5, True, "GrandMaster", GM, GM),
        (GM, [], 9, False, "MasterM", MASTER_M, GM),
    ],
)
def test_grandmaster_takes_an_exam_and_a_survived_roll(qualified, results, tetrises, survives, grade, worth, after):
    game = sitting(998, qualified=qualified, results=results)
    game.counters.update(cools=9, internal_grade=31, boosts=17)
    for lines in [1] + [4] * tetrises:
        clear(game, lines)
    assert game.keeps == {}
    outlast(game) if survives else hold(game, 2000)
    assert (game.labels["grade"], game.keeps["results"][-1], game.keeps["qualified"]) == (grade, worth, after)


def test_a_grandmaster_can_be_demoted():
    game = sitting(qualified=GM, demotion_points=30)
    assert (finish(game, MASTER_M)["qualified"], game.labels["qualified"]) == (MASTER_M, "MasterM")
