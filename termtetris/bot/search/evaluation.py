"""How good a stack is."""

from __future__ import annotations

from typing import NamedTuple

from termtetris.bot.search.bitboard import COLUMN
from termtetris.engine.field import cover
from termtetris.engine.pieces import STRIDE


class Taste(NamedTuple):
    """What each feature of a stack is worth. The numbers come from self-play at 20G with rising garbage."""

    holes: float  # empty cells under filled ones
    hole_rows: float
    buried: float  # filled cells above a hole
    overhangs: float  # holes that are open at the side
    climbs: float  # rows of wall met on the way out from the middle, which stop a piece at 20G
    tall_climbs: float  # those after a wall's first row
    slopes: float  # rows dropped on the way out from the middle
    tall_slopes: float  # those after a drop's first row
    cliffs: float  # and after its second
    pits: float  # rows of gaps one column wide
    deep_pits: float  # those after a gap's first row
    shafts: float  # and after its second
    height: float
    danger: float  # the square of the height above half way
    bulk: float  # the sum of the columns' heights
    flats: float  # neighbouring columns of one height
    no_flat: float  # nowhere for an O
    no_step: float  # nowhere for an upright S, or Z
    spare_i: float  # the long piece is in the hold box
    clears: tuple[float, ...] = (0,)  # by lines
    well_cells: float = 0  # the height of the right column, when it is kept open for tetrises
    well_blocked: float = 0
    well_depth: float = 0
    ready_rows: float = 0  # full but for the right column, up to four
    ready: float = 0  # all four


TETRISES = Taste(
    holes=-3.32, hole_rows=-16.6, buried=-2.06, overhangs=0.99, climbs=-1.18, tall_climbs=-0.23, slopes=-0.4,
    tall_slopes=-0.97, cliffs=-0.86, pits=-1.11, deep_pits=-0.78, shafts=-3.51, height=-0.3, danger=-0.72, bulk=-0.05,
    flats=0.61, no_flat=-1.3, no_step=-0.67, spare_i=2.5, clears=(0, -6.69, -10.14, -7.41, 20.51), well_cells=-1.61,
    well_blocked=-2.5, well_depth=-1.14, ready_rows=2.6, ready=0.68,
)  # fmt: skip
WARY_TETRISES = Taste(
    holes=-3.75, hole_rows=-8.55, buried=-0.81, overhangs=-0.38, climbs=-1.57, tall_climbs=-0.3, slopes=-0.45,
    tall_slopes=-0.9, cliffs=-0.68, pits=-1.64, deep_pits=-0.21, shafts=-2.92, height=-0.14, danger=-0.43, bulk=-0.18,
    flats=0.53, no_flat=-1.0, no_step=-0.93, spare_i=2.6, clears=(0, -3.2, -8.88, -10.37, 21.55), well_cells=0.16,
    well_blocked=-2.78, well_depth=-1.83, ready_rows=1.59, ready=-0.2,
)  # fmt: skip
SURVIVAL = Taste(
    holes=-5.81, hole_rows=-9.05, buried=-0.33, overhangs=0.35, climbs=-2.14, tall_climbs=0.53, slopes=-0.96,
    tall_slopes=-1.52, cliffs=0.02, pits=-1.31, deep_pits=-1.99, shafts=-1.87, height=-0.08, danger=-0.37, bulk=-0.03,
    flats=0.79, no_flat=-1.89, no_step=-0.1, spare_i=2.71, clears=(0, -2.1, -2.02, -2.24, -3.44),
)  # fmt: skip

_JEWEL, _OVER_GAP, _GAP = -30.0, -1.0, -1.0


class Evaluator:
    """Scores stacks in a well of one size. Each feature is a few shifts and masks over the whole stack."""

    def __init__(self, width: int, height: int, taste: Taste) -> None:
        self.taste, self._width, self._half_way = taste, width, height // 2
        self._edge = COLUMN & (1 << (height + 8) * STRIDE) - 1
        self._carries = self._edge << width
        self._inside = self._carries - self._edge
        self._well = self._edge << width - 1 if taste.ready_rows else 0
        self._stacked = self._inside ^ self._well
        self._left = (self._edge << width // 2) - self._edge
        self._right = self._stacked & ~self._left
        self._right_edge = self._edge << width - 1

    def full_rows(self, bits: int) -> int:
        """One bit in each full row: adding 1 to such a row carries out of it."""
        return bits + self._edge & self._carries

    def score(self, bits: int) -> float:
        taste, covered = self.taste, cover(bits)
        height = (bits.bit_length() + STRIDE - 1) // STRIDE
        score = taste.height * height + taste.bulk * covered.bit_count() + self._surface(covered)
        if height > self._half_way:
            score += taste.danger * (height - self._half_way) ** 2
        if covered != bits:
            score += self._holes(bits, covered)
        if well := self._well:
            if blocked := covered & well:
                score += taste.well_cells * blocked.bit_count() + taste.well_blocked * bool(blocked & ~bits)
                well ^= blocked
            ready = ((bits & self._stacked) + self._edge & well).bit_count()
            score += taste.ready_rows * ready if ready < 4 else taste.ready_rows * 4 + taste.ready
            score += taste.well_depth * (covered << 1 & well).bit_count()
        return score

    def jewel_score(self, bits: int, jewels: int) -> float:
        """The work left: the jewels themselves, the gaps in their rows, and what covers those gaps."""
        rows = jewels + self._inside & self._carries
        gaps = rows - (rows >> self._width) & ~bits
        return _JEWEL * jewels.bit_count() + _OVER_GAP * (_above(gaps) & bits).bit_count() + _GAP * gaps.bit_count()

    def _surface(self, covered: int) -> float:
        taste, air = self.taste, self._stacked & ~covered
        wall_left, wall_right = covered << 1 & air, covered >> 1 & air
        score = 0.0
        if climbs := wall_left & self._left | wall_right & self._right:
            score += taste.climbs * climbs.bit_count() + taste.tall_climbs * (climbs & climbs >> STRIDE).bit_count()
        slopes = wall_right & self._left | wall_left & self._right
        score += taste.slopes * slopes.bit_count()
        if slopes := slopes & slopes >> STRIDE:
            score += taste.tall_slopes * slopes.bit_count() + taste.cliffs * (slopes & slopes >> STRIDE).bit_count()
        if pits := wall_left & (wall_right | self._right_edge) | wall_right & self._edge:
            score += taste.pits * pits.bit_count()
            if pits := pits & pits >> STRIDE:
                score += taste.deep_pits * pits.bit_count() + taste.shafts * (pits & pits >> STRIDE).bit_count()
        ground = air & (covered << STRIDE | (1 << STRIDE) - 1)
        beside = ground >> 1
        flats = (ground & beside).bit_count()
        score += taste.flats * flats if flats else taste.no_flat
        return score + taste.no_step * ((not ground & beside >> STRIDE) + (not beside & ground >> STRIDE))

    def _holes(self, bits: int, covered: int) -> float:
        taste, holes, air = self.taste, covered ^ bits, self._inside & ~covered
        return (
            taste.holes * holes.bit_count()
            + taste.hole_rows * (holes + self._inside & self._carries).bit_count()
            + taste.buried * (_above(holes) & bits).bit_count()
            + taste.overhangs * (holes & (air << 1 | air >> 1)).bit_count()
        )


def _above(bits: int) -> int:
    """These cells, and those up to 15 rows above one."""
    bits |= bits << STRIDE
    bits |= bits << 2 * STRIDE
    bits |= bits << 4 * STRIDE
    return bits | bits << 8 * STRIDE
