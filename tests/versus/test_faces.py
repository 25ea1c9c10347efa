"""A mark on one cell of a piece, such as an orb, turns with the piece."""

import pytest

from termtetris.catalog.finder import ROTATIONS
from termtetris.engine.pieces import Face
from tests.support.games import game_of
from tests.support.rounds import lock, put, round_of


def marked(piece, cell):
    return piece._replace(faces=(Face(),) * cell + (Face(mark="orb"),))


def drawing(piece, state):
    """Return a picture of the piece in this state, with its top row first. The marked cell is an @."""
    shape = piece.shapes[state]
    chars = {point: "@" if face.mark else "#" for point, face in zip(shape.cells, piece.faces_at(state), strict=True)}
    columns = range(shape.left, shape.left + shape.width)
    rows = range(shape.bottom, shape.bottom + shape.height)
    return ["".join(chars.get((x, y), ".") for x in columns) for y in reversed(rows)]


@pytest.mark.slow
@pytest.mark.parametrize("rotation", ROTATIONS.names())
def test_the_mark_turns_clockwise_with_the_piece_at_either_size(rotation):
    for piece in game_of(rotation=rotation).system.pieces.values():
        for cell in range(4):
            small = marked(piece, cell)
            wanted = drawing(small, 0)
            assert "".join(wanted).replace(".", "") == "#" * cell + "@" + "#" * (3 - cell)
            for state in range(4):
                assert drawing(small, state) == wanted
                doubled = ["".join(char * 2 for char in row) for row in wanted for _ in range(2)]
                assert drawing(small.resized(2, 2), state) == doubled
                wanted = ["".join(column) for column in zip(*reversed(wanted), strict=True)]


def test_the_mark_locks_where_it_was_drawn():
    played = round_of("battle-gaiden")
    game = played.games[0]
    put(game, "T", 0, state=1, faces=(Face(mark="orb"),))
    lock(played)
    assert [point for point, cell in game.field.cells().items() if cell.mark] == [(1, 1)]
