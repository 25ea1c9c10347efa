"""A stack as one integer, laid out like `Field.bits`, so that looking ahead builds no grids."""

from __future__ import annotations

from termtetris.engine.field import Field
from termtetris.engine.pieces import STRIDE, Piece
from termtetris.engine.rotation import RotationSystem

ROWS = 64  # more than any field has
COLUMN = sum(1 << y * STRIDE for y in range(ROWS))


def without_rows(bits: int, rows: int) -> int:
    """The stack after a clear. `rows` has one bit set in each row that goes."""
    while rows:
        start = (rows.bit_length() - 1) // STRIDE * STRIDE
        below = (1 << start) - 1
        bits = bits & below | bits >> start + STRIDE << start
        rows &= below
    return bits


class Outline(Field):
    """A field that only knows which cells are filled: enough for `fits` and `landing`."""

    __slots__ = ()

    def __init__(self, bits: int, width: int) -> None:
        self.bits, self.width = bits, width


def easy_placements(field: Field, piece: Piece, system: RotationSystem, height: int, *, heavy: bool) -> list[int]:
    """Where a piece gets by turning first and then sliding one way, falling as it goes if gravity is `heavy`.

    This is a quick, cautious guess for the pieces in the preview. The piece in play gets the real search.
    """
    start, top = system.spawn(piece, field.width, height)
    fits, landing = field.fits, field.landing
    places = []
    for shape in {shape.mask: shape for shape in reversed(piece.shapes)}.values():
        if not fits(shape, start, top):
            continue
        middle = landing(shape, start, top) if heavy else top
        for x, step in ((start, -piece.step), (start + piece.step, piece.step)):
            y = middle
            while fits(shape, x, y):
                rest = landing(shape, x, y)
                places.append(shape.mask << (rest + shape.bottom) * STRIDE + x + shape.left)
                x, y = x + step, rest if heavy else y
    return places
