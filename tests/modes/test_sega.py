"""Sega's arcade game and the two built on it, against their sources."""

import pytest

from termtetris import load_mode
from termtetris.bot.player import Bot
from termtetris.catalog.choices import Choices, pick
from termtetris.catalog.patches import set_layer
from tests.support.games import clear, game_of, hold, until_piece

FRAMES_PER_ROW = {
    "light": "48 32 24 18 14 12 10 8 6 4 12 10 8 6 4 2",
    "standard": "48 24 18 15 12 10 8 6 4 2 10 8 6 4 2 1",
    "heavy": "40 20 16 12 10 8 6 4 2 1 10 8 6 4 2 1",
    "oni": "30 15 12 10 8 6 4 2 1 1 8 6 4 2 1 1",
}
CLASSIC = {"option.game": "classic"}


def sega(level=0, mode="sega", sets=None, **fields):
    """With a hard drop, which `clear` needs."""
    return game_of(mode, {"levels.start_at": level, "game.drop": "hard"} | (sets or {}), **fields)


@pytest.mark.slow
@pytest.mark.parametrize("difficulty", FRAMES_PER_ROW)
def test_the_speeds(difficulty):
    table = [int(frames) for frames in FRAMES_PER_ROW[difficulty].split()]
    speeds = [sega(level, sets={"option.difficulty": difficulty}).speed for level in (*range(16), 99)]
    assert [speed.gravity for speed in speeds] == [(1, frames) for frames in (*table, table[-1])]
    assert {(s.are, s.line_clear, s.das, s.lock, s.soft_drop) for s in speeds} == {(30, 42, 20, 30, (1, 1))}


@pytest.mark.parametrize(("level", "ticks"), [(0, 14), (1, 9), (8, 9), (9, 14), (10, 14), (11, 9), (14, 9), (15, 14)])
def test_the_level_timer(level, ticks):
    for lines, late, gain in ((0, -1, 0), (0, 0, 1), (1, 0, 0)):
        game = sega(level)
        clear(game, lines, at=ticks * 256 + late)
        assert game.level == level + gain


def test_four_lines_raise_the_level_and_start_the_count_and_the_timer_afresh():
    game = sega()
    clear(game, 3)
    clear(game, 3, at=3000)
    clear(game, 3)
    clear(game, 0, at=3000 + 9 * 256 - 1)
    assert game.level == 1


@pytest.mark.parametrize("button", ["cw", "ccw"])
def test_pieces_turn_only_left_and_not_against_the_ceiling(button):
    game = game_of("sega", pieces="T")
    until_piece(game)
    hold(game, 1, button)
    assert game.seat.falling.state == 0
    hold(game, 1, "soft")
    hold(game, 1, "hard")
    hold(game, 1, button)
    assert game.seat.falling.state == 3


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "sets"), [("sega", {}), ("tetris-s", CLASSIC)])
@pytest.mark.parametrize(("level", "times"), [(0, 1), (1, 1), (2, 2), (7, 4), (8, 5), (30, 5)])
def test_the_score(mode, sets, level, times):
    for lines, leave, points in ((1, True, 100), (2, True, 400), (3, True, 900), (4, True, 2000), (4, False, 20_000)):
        game = sega(level, mode, sets)
        clear(game, lines, leave=leave)
        assert game.counters["score"] == points * times
    game = sega(level, mode, sets | {"speed.gravity": 0}, pieces="O")
    until_piece(game)
    hold(game, 18, "soft")
    assert (game.counters["pieces"], game.counters["score"]) == (1, 18 * times)


def test_the_score_stops_at_999999():
    game = sega()
    game.counters["score"] = 999_000
    clear(game, 4)
    assert game.counters["score"] == 999_999


def test_the_power_on_pattern():
    def dealt(pieces, seed):
        game = game_of("sega", {"option.pieces": pieces, "game.previews": 25}, seed=seed)
        return "".join(piece.name for piece in game.seat.queue)

    assert dealt("power-on", 1) == dealt("power-on", 2) == "TITIIJILSJOZZJLSJISLZZZJI"
    assert dealt("random", 1) != dealt("random", 2)


def test_semipro_is_20g_unless_set_otherwise():
    for sets, bottom in (({}, 0), ({"option.gravity": "levels"}, 18)):
        game = game_of("semipro", sets, pieces="O")
        until_piece(game)
        assert min(y for _, y in game.seat.falling.cells) == bottom


@pytest.mark.parametrize(("width", "previews"), [(4, 2), (10, 0), (32, 1)])
def test_the_bot_clears_lines_in_any_of_semipros_wells(width, previews):
    sets = {"option.width": width, "option.previews": previews, "option.gravity": "levels"}
    game, bot = game_of("semipro", sets, pieces="IOOO", countdown=30, field=("#" * (width - 1) + ".",) * 4), Bot()
    while not game.counters["pieces"]:
        game.step(bot.take(game))
    assert (game.counters["lines"], game.field.width, game.rules.previews) == (4, width, previews)


def test_tetris_s_classic_is_for_one_and_ranked_by_score():
    duel, classic = (
        pick(load_mode("tetris-s"), Choices(patches=(set_layer(f"option.game={g}"),))) for g in ("versus", "classic")
    )
    assert (duel.players, duel.rank_by[0], classic.players, classic.rank_by[0]) == (2, "won", 1, "score")


def test_a_level_gained_under_attack_sets_the_speed_after_it():
    game = sega(mode="tetris-s")
    game.counters.update(incoming=2, haste=5)
    clear(game, 4)
    assert game.speed.gravity == (20, 1)
    clear(game, 0)
    assert game.speed.gravity == (1, 24)
