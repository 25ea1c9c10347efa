"""What the search says is in reach, and that the engine agrees with every route."""

import pytest

from termtetris import Input
from termtetris.bot.search.motion import Motion, Step
from termtetris.bot.search.reach import Reach
from termtetris.bot.skills import SKILLS
from termtetris.catalog.finder import ROTATIONS
from termtetris.engine.buttons import HARD, LEFT
from termtetris.engine.events import Locked
from tests.support.games import game_of, until_piece

TUCK = """
##........
**........
**........
"""
UNDER_A_LEDGE = """
###.......
****......
#########.
"""
T_SLOT = """
##........
#***......
##*#######
"""
OVER_A_WALL = """
.##...####
*##...####
*##...####
*##...####
*##...####
"""
FAR_LEFT = """
**........
**........
"""
ROUGH = """
##......#.
#....#..##
#..####.##
##.####..#
"""


def board(picture, piece, rotation="ars", **speed):
    """Return a game in its countdown, and the cells marked * in the picture."""
    rows = picture.split()
    sets = {f"speed.{key}": value for key, value in ({"gravity": "20G"} | speed).items()}
    field = tuple(row.replace("*", ".") for row in rows)
    game = game_of(sets=sets, rotation=rotation, pieces=piece, field=field, countdown=30)
    return game, frozenset((x, y) for y, row in enumerate(rows[::-1]) for x, char in enumerate(row) if char == "*")


def routes(game, skill="perfect"):
    """Return the last step of each route, by the cells where it ends."""
    motion = Motion(game)
    falling = game.seat.falling
    reach = Reach(motion, falling.piece if falling else game.seat.queue[0], SKILLS[skill])
    if falling:
        reach.start_in_play(Step(falling, game.frame, 0, None))
    else:
        reach.start_on_entry(0, game.frame + 1, hold=False)
    steps = filter(None, reach.placements())
    return {frozenset(step.falling.shape.at(step.falling.x, step.falling.landing)): step for step in steps}


def follow(game, last):
    """Play a route on a copy of the game, drop the piece, and return the cells in which it locks."""
    game = game.copy()
    route = last.route()
    before = 0
    while True:
        frame = game.frame + 1
        held = 0
        if frame in route:
            held = route[frame].held
        elif frame > last.frame:
            held = HARD
        for event in game.step(Input(held, held & ~before)):
            if isinstance(event, Locked):
                return frozenset(event.falling.cells)
        before = held


@pytest.mark.parametrize("rotation", ["ars", "ti-srs"])
@pytest.mark.parametrize("gravity", ["1/60G", "20G"])
@pytest.mark.parametrize(("picture", "piece"), [(TUCK, "O"), (UNDER_A_LEDGE, "I")])
def test_a_piece_is_tucked_under_an_overhang(picture, piece, gravity, rotation):
    game, spot = board(picture, piece, rotation, gravity=gravity)
    assert follow(game, routes(game)[spot]) == spot


def test_a_piece_is_spun_into_a_slot():
    game, spot = board(T_SLOT, "T", "ti-srs")
    assert follow(game, routes(game)[spot]) == spot


def test_a_floor_kick_stands_an_i_up_only_in_a_system_that_has_one():
    for rotation, expected in (("ti-ars", True), ("ars", False)):
        game, spot = board(".........*\n" * 4, "I", rotation)
        until_piece(game)
        assert (spot in routes(game)) == expected


def test_an_initial_rotation_reaches_what_a_landed_piece_cannot():
    game, spot = board(".........*\n" * 4, "I")
    assert follow(game, routes(game)[spot]) == spot
    until_piece(game)
    assert spot not in routes(game)


@pytest.mark.parametrize(("gravity", "expected"), [("1/60G", True), ("20G", False)])
def test_a_wall_is_passed_only_at_low_gravity(gravity, expected):
    game, spot = board(OVER_A_WALL, "I", gravity=gravity)
    assert (spot in routes(game)) == expected


def test_a_piece_is_lowered_to_turn_under_a_ceiling():
    game, spot = board(".........*\n" * 4, "I", "sega", gravity="1/60G")
    assert follow(game, routes(game)[spot]) == spot


def test_charged_das_beats_a_lock_delay_that_taps_do_not():
    game, spot = board(FAR_LEFT, "O", lock=4)
    last = routes(game)[spot]
    assert last.route()[-1].held == LEFT
    assert follow(game, last) == spot
    until_piece(game)
    assert spot not in routes(game)


def test_slow_hands_reach_less():
    game, _ = board(FAR_LEFT, "T", lock=15)
    until_piece(game)
    assert routes(game, "clumsy").keys() < routes(game, "perfect").keys()


@pytest.mark.slow
@pytest.mark.parametrize("rotation", ROTATIONS.names())
@pytest.mark.parametrize(
    "speed",
    [{"gravity": "1/8G"}, {"gravity": "2G", "lock": 0}, {"lock": 8}, {"arr": 0, "das": 2}, {"arr": 0, "das": 0}],
    ids=str,
)
def test_every_route_ends_where_it_says(rotation, speed):
    for piece, skill in (("I", "perfect"), ("T", "perfect"), ("S", "master"), ("L", "skilled")):
        game, _ = board(ROUGH, piece, rotation, **speed)
        found = routes(game, skill)
        assert found
        assert [follow(game, last) for last in found.values()] == list(found)
