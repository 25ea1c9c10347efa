"""Heboris's Master, Devil, Final, Hebo+ and Beginner modes. The figures are those of its scripts."""

from fractions import Fraction
from itertools import pairwise

import pytest

from termtetris.engine.falling import Falling
from termtetris.engine.field import GARBAGE
from termtetris.rules.grading.pace_cools import PaceCools
from termtetris.text import UserError
from tests.support.games import clear, game_of, hold, reach, said, until_piece


def hebo(name, level=0, sets=None, **fields):
    return game_of(f"hebo-{name}", {"levels.start_at": level} | (sets or {}), **fields)


def delays(game):
    speed = game.speed
    assert speed.line_are == speed.are
    return speed.are, speed.line_clear, speed.lock, speed.das


def sixtieths(game):
    return Fraction(*game.speed.gravity) * 60


def survive(game):
    until_piece(game)
    while not game.over:
        game.set_field(game.field.wiped())
        game.step()
    assert game.counters["roll"] == 2


def readout(game, label):
    return next(readout.value for readout in game.readouts() if readout.label == label)


@pytest.mark.parametrize(
    ("name", "level", "expected"),
    [
        ("master-easy", 900, (30, 40, 30, 16)),
        ("master-normal", 600, (25, 16, 30, 10)),
        ("master-normal", 900, (12, 6, 17, 8)),
        ("master-hard", 400, (25, 40, 30, 16)),
        ("master-hard", 900, (14, 6, 18, 9)),
        ("devil-normal", 200, (14, 0, 22, 11)),
        ("devil-hard", 600, (3, 3, 12, 6)),
        ("devil-hard", 1200, (3, 1, 9, 5)),
        ("devil-doom", 1000, (6, 2, 11, 5)),
        ("final", 400, (1, 0, 7, 2)),
        ("final", 900, (0, 0, 4, 0)),
        ("plus", 900, (25, 40, 30, 16)),
    ],
)
def test_delays(name, level, expected):
    assert delays(hebo(name, level)) == expected


@pytest.mark.parametrize("name", ["master-normal", "master-hard", "master-extra", "plus"])
def test_the_20g_option(name):
    assert (sixtieths(hebo(name)) <= 1, sixtieths(hebo(name, sets={"option.gravity": "20g"}))) == (True, 1200)


@pytest.mark.parametrize(
    ("name", "score"),
    [
        ("master-easy", 13 * 4 * 7 * 4),
        ("master-normal", (13 * 4 * 7 + 27 + 7 * 29) * 4),
        ("devil-normal", (13 * 4 * 7 + 27 + 7 * 29) * 4),
        ("beginner-score", (13 * 4 * 7 + 27 + 7 * 29) * 4 * 6),
        ("master-hard", 13 * 4 * 7 + 28 + 29),
    ],
)
def test_an_all_clear_tetris_at_level_51_rounds_down(name, score):
    game = hebo(name, 51)
    clear(game, 4, leave=False)
    assert game.counters["score"] == score


@pytest.mark.parametrize(("name", "points"), [("master-normal", 9), ("master-hard", 4)])
def test_soft_dropped_rows_count_in_full_or_half(name, points):
    game = hebo(name, 0, {"score.speed_bonus": 0}, pieces="I", field=("#.........", "###....###"))
    until_piece(game)
    hold(game, 9, "soft")
    game.seat.falling.descend(20)
    hold(game, 1, "hard")
    assert (game.counters["lines"], game.counters["score"]) == (1, points)


def test_dummy_has_nothing_but_lines():
    game = game_of("hebo-dummy")
    for _ in range(10):
        clear(game, 4)
    assert game.counters == {"lines": 40, "pieces": 10, "tetrises": 10}
    assert (game.over, sixtieths(game), delays(game)) == (False, 1, (25, 40, 30, 16))


# Master-Extra


@pytest.mark.parametrize(("tetrises", "internal", "grade"), [(2, 1, "8"), (5, 1, "8"), (8, 2, "7")])
def test_a_regret_costs_a_grade_only_after_two_internal_grades(tetrises, internal, grade):
    game = hebo("master-extra", 0, {"cools.cool": False})
    for _ in range(tetrises):
        clear(game, 4)
        clear(game, 0)
    assert game.counters["internal_grade"] == {2: 1, 5: 2, 8: 3}[tetrises]
    assert "REGRET!" in said(reach(game, 100, at=90 * 60 + 1))
    assert (game.counters["internal_grade"], game.labels["grade"]) == (internal, grade)


def test_in_extra_a_regret_keeps_the_cool_and_there_is_no_exam():
    game = hebo("master-extra")
    reach(game, 70, at=600)
    reach(game, 100, at=6000)
    assert (game.counters["regrets"], game.labels["grade"], "exam" in game.counters) == (1, "8", False)


@pytest.mark.parametrize(("tetrises", "grades"), [(3, 0), (4, 1)])
def test_extras_fading_roll(tetrises, grades):
    game = hebo("master-extra", 998, {"roll.length": 400})
    reach(game, 999)
    for _ in range(tetrises):
        clear(game, 4)
    survive(game)
    assert game.counters["roll_grades"] == grades  # 0.14 each, and 0.5


# Master-Hard


def hard(level=0, **sets):
    return hebo("master-hard", level, {"speed.gravity": 0} | sets)


def section(game, pace, tetrises=0):
    """Play a section at this pace, as it stands at level 98 of it. Returns what was said."""
    floor, events = game.level // 100 * 100, []
    for _ in range(tetrises):
        events += clear(game, 4)
    events += until_piece(game)
    next(block for block in game.blocks if isinstance(block, PaceCools)).active_frames = pace * 98
    game.counters["level"] = floor + 98
    return said(events + clear(game, 2))


def test_pace_counts_only_frames_with_a_piece_in_play():
    game = hard()
    until_piece(game)
    for _ in range(5):
        hold(game, 19)
        clear(game, 0)
        until_piece(game)
    assert (game.level, game.clock, readout(game, "Pace")) == (5, 5 * (20 + 25), "20 frames/level")


@pytest.mark.parametrize(
    ("pace", "tetrises", "grade", "skips", "verdict"),
    [
        (16, 3, "6", 1, "COOL"),
        (16, 2, "7", 0, "COOL"),
        (17, 3, "7", -1, "COOL"),
        (23, 0, "8", 0, ""),
        (24, 0, "9", -1, "REGRET"),
        (24, 3, "9", -1, "REGRET"),
    ],
)
def test_the_first_section(pace, tetrises, grade, skips, verdict):
    game = hard()
    section(game, pace, tetrises)
    assert (game.labels["grade"], game.counters["skips"], game.splits[0].verdict) == (grade, skips, verdict)


@pytest.mark.parametrize(("level", "cool"), [(80, False), (81, True), (98, True), (99, False)])
def test_where_the_pace_is_taken(level, cool):
    game = hard()
    until_piece(game)
    game.counters["level"] = level
    assert ("PACE COOL!!" in said(clear(game, 1))) == cool


@pytest.mark.parametrize(("level", "cool"), [(93, True), (94, False)])
def test_the_last_tetris_has_to_come_before_94(level, cool):
    game = hard()
    clear(game, 4)
    clear(game, 4)
    until_piece(game)
    game.counters["level"] = level
    assert ("TETRIS COOL!!" in said(clear(game, 4))) == cool


def test_targets_follow_the_rank_and_a_regret_stops_them():
    game, targets = hard(), []
    for pace, tetrises in ((5, 3), (5, 6), (12, 0), (40, 0), (12, 0)):
        section(game, pace, tetrises)
        targets.append(int(readout(game, "COOL").split()[1]))
    assert targets == [15, 13, 10, 10, 10]


def test_skips_and_repeats_move_the_speed():
    game = hebo("master-hard")
    section(game, 20)
    assert sixtieths(game) == 15
    section(game, 30)
    assert sixtieths(game) == 15  # level 200, at the speed of 100
    assert "Speed skips 100" in section(game, 5, 4)
    assert sixtieths(game) == 120
    section(game, 16, 4)  # a tetris COOL alone skips again
    assert (game.counters["skips"], delays(game)) == (1, (25, 29, 28, 10))


@pytest.mark.parametrize(("paces", "gravity"), [((5, 16, 16), 120), ((5, 5, 16), 1200), ((5, 5, 5), 1200)])
def test_pace_cools_bring_20g_forward_but_not_the_delays(paces, gravity):
    game = hebo("master-hard")
    for pace in paces:
        assert sixtieths(game) < 1200
        section(game, pace)
    assert (sixtieths(game), delays(game)) == (gravity, (25, 40, 30, 16))


def finished(first_tetrises):
    game = hard(**{"roll.length": 300})
    for tetrises in (first_tetrises, 6, *[4] * 8):
        section(game, 5, tetrises)
    until_piece(game)
    return game


def test_a_perfect_game_earns_the_invisible_roll_and_gm():
    game = finished(3)
    assert (game.labels["grade"], game.rules.vanish.at(999), delays(game)) == ("MasterV", 0, (10, 2, 15, 7))
    clear(game, 4)
    clear(game, 4)
    assert game.labels["grade"] == "MasterV"
    survive(game)
    assert game.labels["grade"] == "GrandMaster"


@pytest.mark.parametrize(("tetrises", "grade"), [(2, "MasterK"), (3, "MasterV"), (12, "MasterM")])
def test_without_the_first_skip_the_roll_fades_and_stops_short_of_gm(tetrises, grade):
    game = finished(0)
    assert game.rules.vanish.at(999) == 150
    for _ in range(tetrises):
        clear(game, 4)
    survive(game)
    assert game.labels["grade"] == grade


# Devil and Final


def test_devil_normal_has_no_grade_and_its_torikan_gives_the_roll():
    game = hebo("devil-normal", 498)
    reach(game, 500, at=205 * 60 + 1)
    assert (game.outcome, game.counters["roll"], "grade" in game.labels) == ("torikan", 1, False)


@pytest.mark.parametrize("late", [0, 1])
@pytest.mark.parametrize("rotation", ["ti-ars", "ti-srs"])
@pytest.mark.parametrize(("name", "seconds"), [("hard", 240), ("doom", 183), ("quake", 183)])
def test_devil_torikans(name, seconds, rotation, late):
    for times in (1, 2):
        game = hebo(f"devil-{name}", 500 * times - 2, rotation=rotation)
        reach(game, 500 * times, at=seconds * 60 * times + late)
        assert game.over == late


@pytest.mark.parametrize("late", [0, 1])
@pytest.mark.parametrize(
    ("name", "level", "frames"), [("hard", 0, 3690), ("doom", 700, 3690), ("quake", 100, 3600), ("quake", 200, 3000)]
)
def test_a_devil_section_in_time_is_a_grade(name, level, frames, late):
    game = hebo(f"devil-{name}", level)
    reach(game, level + 100, at=frames + late)
    assert game.labels["grade"] == ("1" if late else "S1")


@pytest.mark.parametrize("late", [0, 1])
@pytest.mark.parametrize(("name", "seconds", "top"), [("hard", 350, "GM"), ("doom", 320, "GOD"), ("quake", 320, "GOD")])
def test_the_top_devil_grade(name, seconds, top, late):
    game = hebo(f"devil-{name}", 0, {"roll.length": 30})
    for hundred in range(1, 14):
        reach(game, 100 * hundred, at=seconds * 60 * hundred // 13 + late)
    until_piece(game)
    assert (game.labels["grade"], game.rules.big) == ("S13", True)
    survive(game)
    assert game.labels["grade"] == ("S13" if late else top)


def rises(game, clears):
    """For each lock after which a row rose, its number and the row. The level stays as it is."""
    found, level = [], game.level
    for number, lines in enumerate(clears, 1):
        clear(game, lines)
        until_piece(game)
        game.counters["level"] = level
        if game.field.top > 4 - lines:
            found.append((number, game.field.text()[-1]))
    return found


def test_clears_do_not_put_off_hards_garbage_and_the_copy_is_of_what_is_left():
    assert rises(hebo("devil-hard", 500), [1] * 40) == [(20, "G....G...."), (40, "G....G....")]
    assert rises(hebo("devil-quake", 500), [1] * 40) == []


@pytest.mark.parametrize(("level", "least"), [(500, 25), (900, 5)])
def test_dooms_garbage_comes_at_random(level, least):
    locks = [0, *(number for number, _ in rises(hebo("devil-doom", level), [0, 1] * 200))]
    gaps = {later - earlier for earlier, later in pairwise(locks)}
    assert len(gaps) > 4
    assert gaps <= set(range(least, least + 11))


def test_in_final_a_piece_reaches_999_and_a_clear_ends_it():
    game = hebo("final", 997)
    for _ in range(4):
        clear(game, 0)
        game.step()  # with no entry delay, the drop key has to be let go
    assert (game.level, game.outcome, game.seat.queue[0].mark) == (999, None, "bone")
    clear(game, 1)
    until_piece(game)
    assert (game.outcome, game.rules.vanish.at(999)) == ("cleared", 0)


def test_finals_lock_delay_is_shorter_with_move_reset():
    assert [hebo("final", 300, rotation=name).speed.lock for name in ("ti-ars", "ti-srs", "srs")] == [8, 6, 6]
    assert hebo("final", 300, {"speed.lock": 50}, rotation="srs").speed.lock == 50


# Hebo+ and Beginner


@pytest.mark.parametrize(("level", "lock"), [(0, 25), (500, 15), (900, 7)])
def test_in_hebo_plus_only_locks_without_a_clear_count(level, lock):
    assert rises(hebo("plus", level), [0, 1] * 13)[0] == (lock, ".GGGGGGGGG")


def test_the_holes_of_hebo_plus_go_round():
    rows = [row for _, row in rises(hebo("plus", 900), [0] * 100)]
    holes = " ".join("".join(str(x) for x, cell in enumerate(row) if cell == ".") for row in rows)
    assert holes == "0 0 0 0 9 9 9 9 01 0 0 89 9 9 2 12 1 7 78 8 45 45 4 345 0"


@pytest.mark.parametrize(
    ("level", "after"),
    [(99, ["G.........", "G.........", "GGG...G.GG"]), (199, ["G........G", "GG......G."])],
    ids=["fall", "even"],
)
def test_an_item_piece_comes_at_the_hundred_and_fires_when_cleared(level, after):
    game = hebo("beginner-score", level, pieces="I")
    clear(game, 0)
    assert said(until_piece(game)) == ["Item piece next"]
    clear(game, 0)
    until_piece(game)
    stack = ["#.#.......", "#........#", "......#...", "##......#.", "###....###"]
    game.set_field(game.field.wiped().drawn(stack, game.system.palette))
    falling = game.seat.falling
    falling.y -= falling.cells[0][1]
    falling.find_landing(game.field)
    hold(game, 1, "hard")
    until_piece(game)
    assert (game.counters["items"], list(game.field.text())) == (1, after)


def test_there_are_only_two_items():
    game = hebo("beginner-score")
    messages = [text for _ in range(310) for text in said(clear(game, 0))]
    assert (game.level, messages) == (299, ["Item piece next"] * 2)


def test_an_item_at_a_level_has_to_be_a_trick():
    with pytest.raises(UserError, match=r"items\.at_levels\.laser: unknown key"):
        hebo("beginner-score", 0, {"items.at_levels.laser": 50})


@pytest.mark.parametrize(("clock", "seconds"), [(240 * 60, 60), (240 * 60 + 59, 60), (299 * 60, 1), (301 * 60, 0)])
def test_the_time_bonus_is_paid_once(clock, seconds):
    game = hebo("beginner-score", 298, {"roll.length": 5, "score.times": 0})
    reach(game, 300, at=clock)
    survive(game)
    assert game.counters["score"] == 1253 * seconds


def fireworks(game, *clears, **how):
    earned = []
    for lines in clears:
        until_piece(game)
        before = game.counters["score"]
        clear(game, lines, **how)
        earned.append(game.counters["score"] - before)
    return earned


def test_a_combo_carries_its_fireworks_on():
    assert fireworks(hebo("beginner-tamaya"), 2, 1, 3, 4, 0, 2) == [3, 1, 8, 15, 0, 3]
    assert fireworks(hebo("beginner-tamaya", 150), 2, 1, 3) == [4, 1, 12]
    assert fireworks(hebo("beginner-tamaya"), 4, leave=False) == [20]


def test_a_t_spin_multiplies_what_is_carried():
    game = hebo("beginner-tamaya")
    fireworks(game, 2)
    until_piece(game)
    piece = game.system.pieces["T"]
    falling = Falling(piece, 3, -piece.shapes[0].bottom, game.frame, 1)
    game.set_field(game.field.wiped())
    game.put_in_play(falling)
    hold(game, 1, "ccw")
    game.set_field(game.field.with_cells({(x, 0) for x in range(10)} - set(falling.cells), GARBAGE))
    hold(game, 1, "hard")
    assert game.counters["score"] == 3 + (1 + 10 + 1)


@pytest.mark.parametrize(("score", "free"), [(199, 15), (200, 20), (400, 25)])
def test_the_roll_doubles_and_gives_free_fireworks(score, free):
    game = hebo("beginner-tamaya", 198, {"roll.length": 300})
    game.counters["score"] = score - 1
    reach(game, 200)
    clear(game, 0)
    clear(game, 2)
    survive(game)
    assert game.counters["score"] == score + 6 + free + 30
