"""The placement that is suggested to a person."""

from termtetris.bot.guide import Guide
from tests.support.games import game_of, hold, until_piece


def suggestions(game, guide, frames, names=""):
    """Hold the named buttons for some frames, and return what the guide suggested on each."""
    said = []
    for _ in range(frames):
        said.append(guide.think(game))
        hold(game, 1, names)
    return said


def test_it_suggests_the_obvious_place_soon_and_keeps_to_it():
    game = game_of(pieces="OT", field=("#######..#",) * 2, countdown=5)
    guide = Guide()
    assert suggestions(game, guide, 6) == [None] * 6
    answer = suggestions(game, guide, 6)[-1]
    assert set(answer) == {(7, 0), (8, 0), (7, 1), (8, 1)}
    assert set(suggestions(game, guide, 20, "left")) == {answer}


def test_it_never_suggests_the_piece_in_the_hold_box():
    game = game_of(pieces="IO", field=("#########.",) * 4)
    guide = Guide()
    until_piece(game)
    assert {x for x, _ in suggestions(game, guide, 8)[-1]} == {9}
    hold(game, 1, "hold")
    assert len({x for x, _ in suggestions(game, guide, 8)[-1]}) == 2


def test_it_has_nothing_to_say_between_pieces():
    game = game_of()
    guide = Guide()
    assert suggestions(game, guide, 8)[-1]
    hold(game, 1, "hard")
    assert guide.think(game) is None
