"""How the modern modes answer the keys, on a simulated clock."""

import random

import pytest

from termtetris import Input, buttons, load_mode
from termtetris.catalog.choices import Choices
from tests.support.desk import Desk
from tests.support.games import game_of, hold, left_edge, setup_of

BOTH = pytest.mark.parametrize("kitty", [True, False], ids=["releases", "bytes"])
DELAYS = pytest.mark.parametrize("are", [0, 6, 30])
KEYS = {"left": "left", "right": "right", "cw": "x", "ccw": "z", "flip": "a", "hold": "c", "hard": "space"}


def still(are=0):
    """Return the keys for a game with no gravity, and with this entry delay."""
    return {"speed.gravity": 0, "speed.are": are, "speed.line_are": are}


def playing(kitty, sets=None, mode="sprint", **fields):
    desk = Desk(kitty=kitty).play(setup_of(mode, sets or still(), **({"pieces": "T"} | fields)))
    desk.until_piece()
    return desk


def configured(own, handling, kitty=True, mode="sprint"):
    """Return a desk with a piece in play, for a player whose settings have these lines under [handling]."""
    own("config.toml", f"version = 1\n[handling]\n{handling}")
    desk = Desk(kitty=kitty)
    desk.play(desk.app.home.pick(load_mode(mode), Choices()).setup._replace(pieces="T"))
    desk.until_piece()
    return desk


def bottom(game):
    return min(y for _, y in game.seat.falling.cells)


def outcome(game):
    """Return all that the keys can have changed: the count of pieces, the stack, the hold and the piece in play."""
    seat = game.seat
    stack = [[cell and cell.name for cell in row] for row in game.field.grid]
    return game.counters["pieces"], stack, seat.held and seat.held.name, seat.falling and seat.falling.cells


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["sprint", "marathon", "new-century-40", "kiwamemichi"])
@pytest.mark.parametrize(
    ("das", "arr", "columns"),
    [(4, 2, [4, 4, 4, 4, 5, 5, 6, 6]), (2, 1, [4, 4, 5, 6, 7]), (3, 0, [4, 4, 4, 7]), (0, 0, [7])],
)
def test_the_players_das_and_arr_apply(own, mode, das, arr, columns):
    desk = configured(own, f"das = {das}\narr = {arr}", mode=mode)
    seen = []
    desk.press("right")
    for _ in columns:
        desk.frames(1)
        seen.append(left_edge(desk.game))
    assert seen == columns


def test_arr_0_without_releases_goes_to_the_wall_once_the_key_repeats(own):
    desk = configured(own, "arr = 0", kitty=False)
    desk.auto_repeat("right", 2)
    desk.frames(1)
    assert left_edge(desk.game) == 7


@BOTH
def test_an_instant_soft_drop_lands_without_locking(own, kitty):
    desk = configured(own, 'soft_drop = "20G"', kitty)
    desk.tap("down", gap=1 / 60)
    assert (bottom(desk.game), desk.game.counters["pieces"]) == (0, 0)


def test_arcade_modes_keep_their_own_handling(own):
    speed = configured(own, 'das = 1\narr = 0\nsoft_drop = "20G"', mode="master").game.speed
    assert (speed.das, speed.arr, speed.soft_drop) == (15, 1, (1, 1))


@pytest.mark.parametrize(("mode", "with_both"), [("sprint", 21), ("master", 0)])
def test_the_last_direction_wins_only_in_modern_modes(mode, with_both):
    desk = playing(True, {"speed.gravity": 0, "game.width": 24}, mode)
    for event, key, edge in [
        (desk.press, "left", 0),
        (desk.press, "right", with_both),
        (desk.release, "right", 0),
    ]:
        event(key)
        desk.frames(70)
        assert left_edge(desk.game) == edge


def test_releasing_the_earlier_direction_leaves_the_later_one_charged():
    game = game_of("sprint", still() | {"game.width": 24, "speed.arr": 1}, pieces="T")
    game.step()
    hold(game, 1, "left")
    for frame in range(12):
        game.step(Input(buttons("left right"), 0 if frame else buttons("right")))
    before = left_edge(game)
    for _ in range(3):
        game.step(Input(buttons("right")))
    assert left_edge(game) == before + 3


@DELAYS
def test_a_charged_direction_carries_over(are):
    desk = playing(True, still(are) | {"speed.arr": 0})
    desk.press("left")
    desk.frames(15)
    desk.tap("space", gap=(are + 2) / 60)
    assert (desk.game.counters["pieces"], left_edge(desk.game)) == (1, 0)


@BOTH
@DELAYS
def test_a_held_soft_drop_carries_over(kitty, are):
    desk = playing(kitty, still(are) | {"speed.soft_drop": "1G"})
    desk.press("down")
    desk.wait(0.3)
    while not (desk.game.counters["pieces"] and desk.game.seat.falling):
        desk.frames(2)
        if not kitty:
            desk.press("down")
    for _ in range(5):
        desk.frames(2)
        if not kitty:
            desk.press("down")
    assert bottom(desk.game) <= 10


@BOTH
@DELAYS
def test_a_held_hard_drop_drops_one_piece(kitty, are):
    desk = playing(kitty, still(are))
    desk.auto_repeat("space", 0 if kitty else 40)
    desk.wait(2)
    assert desk.game.counters["pieces"] == 1
    desk.release("space")
    desk.tap("space", gap=0.2)
    assert desk.game.counters["pieces"] == 2


@DELAYS
def test_the_engine_guards_a_held_hard_drop_through_a_hold(are):
    game = game_of("sprint", still(are))
    game.step()
    hold(game, 40, "hard")
    game.step(Input(buttons("hard hold"), buttons("hold")))
    for _ in range(40):
        game.step(Input(buttons("hard")))
    assert (game.counters["pieces"], game.seat.hold_used) == (1, True)


def burst(seed, *, twice=True, length=28):
    """Return random keys. Without `twice` no key follows itself, because as bare bytes that would be a held key."""
    rng = random.Random(seed)
    keys = []
    while len(keys) < length:
        key = rng.choice([*KEYS, "left", "left", "right", "hard"])
        if twice or [key] != keys[-1:]:
            keys.append(key)
    return keys


def slowly(keys, sets, seed):
    """Return the outcome of pressing these keys with a long wait after each."""
    game = game_of("sprint", sets, seed=seed)
    game.step()
    for key in keys:
        hold(game, 1, key)
        hold(game, 40)
    return outcome(game)


NARROW = {"game.width": 6, "game.height": 40, "speed.lock": 999}  # near a wall, the order of a turn and a move shows


@pytest.mark.slow
@pytest.mark.parametrize("are", [0, 6])
@pytest.mark.parametrize("seed", range(10))
def test_the_engine_takes_a_press_on_every_frame(seed, are):
    keys = burst(seed, length=12)
    sets = still(are) | NARROW
    game = game_of("sprint", sets, seed=seed)
    game.step()
    for key in keys:
        hold(game, 1, key)
        hold(game, are // 3)
    hold(game, 200)
    assert outcome(game) == slowly(keys, sets, seed)


@pytest.mark.slow
@DELAYS
@pytest.mark.parametrize("style", ["bytes", "taps", "rolled"])
@pytest.mark.parametrize("seed", range(8))
def test_a_burst_places_what_the_same_keys_place_slowly(seed, style, are):
    keys = burst(seed, twice=style == "taps")
    sets = still(are) | NARROW
    rng = random.Random(seed)
    desk = playing(style != "bytes", sets, seed=seed, pieces="")
    for before, key in zip([None, *keys], keys, strict=False):
        desk.press(KEYS[key])
        if style == "rolled" and before:  # a key comes up only when the next is down
            desk.release(KEYS[before])
        gap = rng.uniform(0, 0.01)
        desk.wait(gap)
        if style == "taps":
            desk.release(KEYS[key])
        desk.wait(gap)
    desk.release(KEYS[keys[-1]])
    desk.wait(1 + keys.count("hard") * are / 60)
    assert outcome(desk.game) == slowly(keys, sets, seed)


@BOTH
def test_restart_has_no_countdown(kitty):
    desk = playing(kitty)
    desk.tap("space", "r", gap=2 / 60)
    assert desk.game.seat.falling
    assert desk.game.counters["pieces"] == 0
