"""The fewest keys, and the count of faults, through the real engine."""

import pytest

from termtetris import Input, buttons
from termtetris.engine.buttons import CHARGED, ROTATIONS, button_names
from termtetris.play.solo import SoloRun
from termtetris.rules.finesse.routes import Place, Routes, place_of
from tests.support.games import setup_of


def run_of(piece, rotation="srs", sets=None, mode="sprint", **fields):
    run = SoloRun(setup_of(mode, {"speed.gravity": 0} | (sets or {}), rotation=rotation, pieces=piece, **fields))
    run.step(Input())
    return run


def hold(run, names, frames=1):
    mask = buttons(names)
    for frame in range(frames):
        run.step(Input(mask, 0 if frame else mask))


def play(run, *keys):
    """A key that ends in + is held for long enough to reach the wall or the floor."""
    for key in keys:
        hold(run, key.rstrip("+"), 70 if key == "soft+" else 30 if key.endswith("+") else 1)
        run.step(Input())
    return run.faults, run.judged


def key_name(key):
    """Return a key of a route in the form that `play` takes."""
    name = button_names(key & ~CHARGED)
    return f"{name}+" if key & CHARGED else name


def routes_of(piece, rotation="srs", sets=None):
    game = run_of(piece, rotation, sets).game
    return Routes().of(game, game.seat.falling.piece)


@pytest.mark.slow
@pytest.mark.parametrize("half_turn", ["kicks", "off"])
@pytest.mark.parametrize("rotation", ["srs", "ars"])
@pytest.mark.parametrize(("piece", "places"), list(zip("IOSZTJL", (17, 9, 17, 17, 34, 34, 34), strict=True)))
def test_the_shortest_keys_score_no_fault_and_a_wasted_one_scores_one(piece, places, rotation, half_turn):
    sets = {"game.half_turn": half_turn}
    routes, run = routes_of(piece, rotation, sets), run_of(piece, rotation, sets)
    assert len(routes) == places
    for place, route in routes.items():
        keys = [key_name(key) for key in route]
        for wasted in (0, 1):
            run.game.set_field(run.game.field.wiped())
            before = play(run, *keys)
            if wasted:
                waste(run)
            assert play(run, "hard") == (before[0] + wasted, before[1] + 1), (place, keys)
            assert place_of(run.game.seat.last_lock.falling) == place


def waste(run):
    """A tap that is let go within its frame, and so moves nothing."""
    run.step(Input(0, buttons("left")))


@pytest.mark.parametrize(
    ("piece", "state", "minima"),
    [
        ("O", 0, [1, 2, 2, 1, 0, 1, 2, 2, 1]),
        ("I", 0, [1, 2, 1, 0, 1, 2, 1]),
        ("I", 1, [2, 2, 2, 2, 1, 1, 2, 2, 2, 2]),
        ("T", 0, [1, 2, 1, 0, 1, 2, 2, 1]),
        ("T", 1, [2, 2, 3, 2, 1, 2, 3, 3, 2]),
        ("S", 1, [2, 2, 2, 1, 1, 2, 3, 2, 2]),
    ],
)
def test_the_well_known_srs_minima(piece, state, minima):
    routes = routes_of(piece, sets={"game.half_turn": "off"})
    assert [len(routes[Place(state, column)]) for column in range(len(minima))] == minima


@pytest.mark.parametrize("piece", "IOSZTJL")
def test_srs_never_needs_more_than_two_moves(piece):
    routes = routes_of(piece, sets={"game.half_turn": "off"}).values()
    assert max(sum(not key & ROTATIONS for key in route) for route in routes) <= 2


@pytest.mark.parametrize(
    ("piece", "keys", "faults"),
    [
        ("O", ["left"] * 4, 3),
        ("O", ["cw"], 1),
        ("O", ["left+", "left"], 1),
        ("T", ["cw", "cw"], 1),
        ("T", ["left", "right"], 2),
        ("T", ["left", "right", "hold", "left"], 0),
        ("T", ["left", "hold left"], 0),
        ("O", ["left charged+"], 0),
        ("O", ["left", "left charged+"], 1),
    ],
)
def test_what_counts(piece, keys, faults):
    assert play(run_of(piece), *keys, "hard") == (faults, 1)


@pytest.mark.parametrize(("more", "faults"), [([], 0), (["left"], 1)])
def test_irs_and_a_charged_das_are_one_press_each(more, faults):
    run = run_of("T", "ars", mode="tgm2", countdown=60)
    play(run, "right", "ccw")  # before the piece, these cost nothing
    hold(run, "left cw", 70)
    assert play(run, *more, "hard") == (faults, 1)
    assert place_of(run.game.seat.last_lock.falling) == Place(1, 0)


def test_a_tuck_is_not_judged():
    run = run_of("O", field=("##........", "..........", ".........."))
    assert play(run, "soft+", "left+", "hard") == (0, 0)
    assert run.game.field.text()[1:] == ["OO........"] * 2


def test_a_twist_is_not_judged():
    run = run_of("T", field=("...#......", "###...####", "####.#####"))
    assert play(run, "cw", "soft+", "cw", "hard") == (0, 0)
    assert run.game.counters["lines"] == 2


@pytest.mark.parametrize(("gravity", "verdict"), [(0, (3, 1)), ("20G", (0, 0))])
def test_a_route_that_gravity_and_the_stack_close_is_not_judged(gravity, verdict):
    """At 20G a flat T cannot slide over the post; it has to be kicked up on to it."""
    run = run_of("T", sets={"speed.gravity": gravity}, field=("..#.......",))
    falling = run.game.seat.falling
    play(run, "cw", "left", "ccw")
    hold(run, "left", 20)
    assert falling.x == 0
    assert play(run, "hard") == verdict


def test_at_20g_an_open_route_is_judged():
    assert play(run_of("O", sets={"speed.gravity": "20G"}), *["left"] * 4, "hard") == (3, 1)


def test_the_drill_passes_a_target_reached_with_no_key_to_spare_and_keeps_any_other_for_later():
    def after(*keys):
        run = run_of("O", mode="finesse", seed=1)
        columns = min(run.game.overlays.target)[0] - min(run.game.seat.falling.cells)[0]
        route = {-4: ["left+"], -3: ["left+", "right"], 3: ["right+", "left"], 4: ["right+"]}.get(columns)
        play(run, *keys, *(route or ["right" if columns > 0 else "left"] * abs(columns)), "hard")
        return run.game.counters["clean"], len(run.game.keeps["missed"]), run.game.field.top

    assert after() == (1, 0, 0)
    assert after("left", "right") == (0, 1, 0)
