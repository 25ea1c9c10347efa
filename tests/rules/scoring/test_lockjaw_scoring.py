"""LOCKJAW's scoring methods. The figures are the manual's, and those of 0.34a where it is silent."""

import pytest

from termtetris.engine.falling import Falling
from termtetris.engine.rotation import Turn
from tests.support.games import clear, game_of, hold, until_piece
from tests.support.lockjaw import T_SLOT, TRIPLE_SLOT, WALL_SLOT, chain, lockjaw, place, spin, stack

METHODS = ["lj", "lj-nerfed", "fibonacci", "hotline", "tds", "nes"]
FIBONACCI = [100, 200, 300, 500, 800, 1300, 2100, 3400, 5500, 8900, 14400, 23300, 37700, 57700, 77700]
FULL = "G" * 10


def earned(game):
    return game.counters["score"], game.counters.get("attack", 0)


def clear_many(game, lines):
    stack(game, [FULL] * lines)
    place(game, "O", 0, row=lines)


@pytest.mark.parametrize("method", ["lj", "lj-nerfed"])
@pytest.mark.parametrize(
    ("lines", "score", "sent"), [(0, 0, 0), (1, 100, 0), (2, 400, 1), (3, 700, 2), (4, 1200, 4), (6, 1400, 4)]
)
def test_lj_clears(method, lines, score, sent):
    game = lockjaw(scoring=method)
    clear_many(game, lines)
    assert earned(game) == (score, sent)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slot", "lines", "lj", "nerfed", "tds"),
    [
        (T_SLOT, 0, (0, 0), (0, 0), 400),
        (WALL_SLOT, 0, (0, 0), (0, 0), 100),
        (T_SLOT, 1, (500, 2), (300, 1), 800),
        (WALL_SLOT, 1, (500, 2), (300, 1), 200),
        (T_SLOT, 2, (1000, 4), (600, 2), 1200),
        (TRIPLE_SLOT, 2, (1000, 4), (600, 2), 1200),
        (TRIPLE_SLOT, 3, (1500, 6), (900, 3), 1600),
    ],
)
def test_t_spins(slot, lines, lj, nerfed, tds):
    plain = {"fibonacci": (100 * lines, 0), "hotline": (0, 0), "nes": ([0, 40, 100, 300][lines], 0)}
    for method, expected in ({"lj": lj, "lj-nerfed": nerfed, "tds": (tds, 0)} | plain).items():
        game = lockjaw(scoring=method)
        spin(game, slot, lines)
        assert earned(game) == expected, method


@pytest.mark.parametrize(("lines", "score"), list(enumerate(FIBONACCI, 1)))
def test_fibonacci(lines, score):
    game = lockjaw(scoring="fibonacci")
    clear_many(game, lines)
    assert earned(game) == (score, 0)


@pytest.mark.parametrize("rows", [*([row] for row in range(3, 21)), [4, 5], [17, 18, 19, 20]])
def test_hotline(rows):
    game = lockjaw(scoring="hotline")
    stack(game, [FULL if row in rows else "" for row in range(20, 0, -1)])
    place(game, "O", 0)
    values = {5: 100, 10: 200, 14: 300, 17: 400, 19: 500, 20: 600}
    assert earned(game) == (sum(values.get(row, 0) for row in rows), 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "tds", "nes"), [(0, 1, 1), (9, 1, 1), (10, 2, 2), (189, 19, 19), (190, 20, 20), (250, 20, 26)]
)
@pytest.mark.parametrize("lines", [1, 2, 3, 4, 5])
def test_tds_and_nes_multiply_by_the_section(lines, before, tds, nes):
    for method, table, section in (("tds", [100, 300, 500, 800, 800], tds), ("nes", [40, 100, 300, 1200, 1200], nes)):
        game = lockjaw(scoring=method)
        game.counters["lines"] = before
        clear_many(game, lines)
        assert earned(game) == (table[lines - 1] * section, 0)


@pytest.mark.parametrize(
    ("method", "plays", "last"),
    [
        ("lj", "4 4", (1400, 5)),
        ("lj", "4 0 4", (1400, 5)),
        ("lj", "4 3 4", (1200, 4)),
        ("lj", "4 1", (100, 0)),
        ("lj", "4 t2", (1200, 5)),
        ("lj", "t1 4", (1400, 5)),
        ("lj", "4 t0 4", (1400, 5)),
        ("lj", "t0 4", (1200, 4)),
        ("lj-nerfed", "t1 t2", (800, 3)),
        ("tds", "4 4", (1200, 0)),
        ("tds", "4 4 4 4", (2400, 0)),
        ("tds", "4 2 4", (800, 0)),
        ("tds", "t1 t2", (1800, 0)),
        ("tds", "4 t0", (400, 0)),
        ("tds", "4 t0 4", (1200, 0)),
        ("tds", "t0 4", (800, 0)),
        ("fibonacci", "4 4", (500, 0)),
        ("hotline", "4 4", (0, 0)),
        ("nes", "4 4", (1200, 0)),
    ],
)
def test_back_to_back(method, plays, last):
    game = lockjaw(scoring=method)
    for play in plays.split():
        score, sent = earned(game)
        spin(game, T_SLOT, int(play[1])) if play[0] == "t" else clear(game, int(play))
    assert earned(game) == (score + last[0], sent + last[1])


@pytest.mark.parametrize(
    ("detection", "counted"),
    [("off", [0, 0, 0]), ("immobile", [1, 0, 1]), ("corners", [1, 1, 1]), ("corners-no-kick", [1, 0, 0])],
)
def test_detections(detection, counted):
    for slot, counts in zip((T_SLOT, WALL_SLOT, TRIPLE_SLOT), counted, strict=True):
        game = lockjaw(score={"twists": detection})
        spin(game, slot, 1)
        assert game.counters["score"] == (500 if counts else 100)


@pytest.mark.parametrize(
    ("detection", "turn", "score"), [("immobile", "cw", 1000), ("immobile", "", 400), ("corners", "cw", 400)]
)
def test_immobile_is_for_any_piece_that_turned(detection, turn, score):
    game = lockjaw("O", score={"twists": detection})
    stack(game, ["GGG", "G..GGGGGGG", "G..GGGGGGG"])
    piece = game.seat.falling.piece
    game.put_in_play(Falling(piece, 1 - piece.shapes[0].left, -piece.shapes[0].bottom, game.frame))
    hold(game, 1, turn)
    hold(game, 1, "hard")
    assert game.counters["score"] == score


def test_two_corners_are_no_t_spin():
    game = lockjaw()
    spin(game, (T_SLOT[0][1:], *T_SLOT[1:]), 1)
    assert game.counters["score"] == 100


@pytest.mark.parametrize(("y", "keys", "twists"), [(0, "cw", 1), (3, "cw left", 0)])
def test_a_fall_after_the_turn_is_no_t_spin(y, keys, twists):
    game = lockjaw()
    stack(game, WALL_SLOT[0])
    game.put_in_play(Falling(game.system.pieces["T"], 0, y, game.frame))
    for name in (*keys.split(), "hard"):
        hold(game, 1, name)
    assert (game.counters["lines"], game.counters["twists"]) == (1, twists)


@pytest.mark.parametrize(("x", "keys", "twists"), [(2, "", 1), (3, "left", 0)])
def test_a_shift_after_the_turn_is_no_t_spin(x, keys, twists):
    """The floor gives two of the corners."""
    game = lockjaw()
    stack(game, ["..G", "GG....GGGG"])
    game.put_in_play(Falling(game.system.pieces["T"], x, -1, game.frame))
    game.seat.falling.last_turn = Turn(0, 0, 0, False)
    for name in (*keys.split(), "hard"):
        hold(game, 1, name)
    assert game.counters["twists"] == twists


# The piece has 20 rows to fall.
@pytest.mark.parametrize(
    ("plays", "scores"),
    [
        ([(1, "hard")], [0, 20, 20, 40]),
        ([(1, "sonic")], [0, 20, 20, 40]),
        ([(20, "soft")], [0, 20, 20, 20]),
        ([(5, "soft"), (1, ""), (15, "soft")], [0, 15, 20, 20]),
        ([(5, "soft"), (1, ""), (1, "hard")], [0, 15, 20, 35]),
    ],
)
def test_drop_scoring(plays, scores):
    for drops, score in zip(("none", "continuous", "rows", "hard-double"), scores, strict=True):
        game = lockjaw("O", score={"drops": drops})
        for frames, names in [*plays, (45, "")]:
            hold(game, frames, names)
        assert (game.counters["pieces"], game.counters["score"]) == (1, score), drops


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("last", "bonus"), [("O", 1000), ("I", 500)])
def test_each_row_of_a_square_earns_a_bonus(method, last, bonus):
    scores = []
    for gluing in ("none", "square"):
        game = lockjaw(scoring=method, gluing=gluing)
        stack(game, ["....GGGGG."] * 2)
        top = [("O", 0, 0, 2), ("O", 2, 0, 2)] if last == "O" else [("I", 0, 0, 2), ("I", 0, 0, 3)]
        for placement in [("O", 0), ("O", 2), *top, ("I", 9, 1)]:
            place(game, *placement)
        until_piece(game)
        place(game, "I", 4)
        place(game, "I", 8, 1)  # what is left of the square keeps its value
        scores.append((game.counters["lines"], game.counters["score"]))
    assert scores[1] == (3, scores[0][1] + 3 * bonus)


@pytest.mark.parametrize(("method", "score"), [("lj", 200), ("tds", 200), ("nes", 80)])
def test_each_step_of_a_chain_is_a_clear_of_its_own(method, score):
    game = lockjaw(scoring=method, clear_gravity="cascade")
    chain(game)
    until_piece(game)
    assert (game.counters["lines"], game.counters["score"]) == (2, score)


def test_fibonacci_counts_a_whole_chain_and_starts_again_with_each_piece():
    game = lockjaw(scoring="fibonacci", clear_gravity="cascade")
    stack(game, ["T", *["GGGGGGGGG."] * 3, ".GGGGGGGG."])
    place(game, "I", 9, 1)
    until_piece(game)
    assert game.counters["score"] == 500
    clear(game, 1)
    assert game.counters["score"] == 600


def test_a_chain_is_scored_to_its_end_before_a_goal_in_lines_ends_the_game():
    sets = {"game.clear_gravity": "cascade", "game.width": 4, "lines.goal": 1, "option.scoring": "fibonacci"}
    game = game_of("lockjaw-40-lines", sets | {"game.entry": "inside"}, pieces="O", field=("#...", "#..#", ".###"))
    hold(game, 1)
    hold(game, 1, "hard")
    hold(game, 60)
    assert (game.outcome, game.counters["score"]) == ("cleared", 200)
