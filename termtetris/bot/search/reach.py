"""Where a piece can really go: a search over button presses, soonest first."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush

from termtetris.bot.search.bitboard import ROWS
from termtetris.bot.search.motion import Motion, Step, das_steps
from termtetris.bot.skills import Skill
from termtetris.engine.buttons import HOLD, LEFT, RIGHT, SONIC, quarter_turns
from termtetris.engine.falling import Falling
from termtetris.engine.field import cover
from termtetris.engine.pieces import STRIDE, Piece

_SHIFTS = ((LEFT, -1), (RIGHT, 1))
_LONGEST_FALL = 60  # frames that a lower row is worth waiting for


def landed(falling: Falling) -> int:
    """The cells that the piece would lock in if it were dropped now, as bits of a stack."""
    shape = falling.shape
    return shape.mask << (falling.landing + shape.bottom) * STRIDE + falling.x + shape.left


class Reach:
    """The routes of one piece. Say how it can start, then read `placements`.

    Only the soonest way to each position is followed, so a route that depends on arriving late is missed.
    """

    def __init__(self, motion: Motion, piece: Piece, skill: Skill) -> None:
        self._motion, self._piece, self._skill = motion, piece, skill
        self._turns, self._das = _useful_turns(piece, motion.turns), das_steps(motion.speed)
        looks = [shape.cells for shape in piece.shapes]
        self._alike = [looks.index(cells) for cells in looks]
        self._overhangs = cover(motion.field.bits) != motion.field.bits
        # Under a ceiling, the highest y at which every turn has room.
        self._turning_row = ROWS if piece.ceiling is None else piece.ceiling - piece.shapes[0].box
        self._soonest: dict[tuple[int, ...], int] = {}
        self._open: list[tuple[int, int, Step]] = []
        self._offers = 0

    def start_in_play(self, step: Step) -> None:
        """The piece is in the well, and buttons can go down on the frame after `step`."""
        self._offer(step)
        for direction, sign in _SHIFTS:
            if not step.held & direction and self._das_pays(0):
                self._slide(step, direction, sign, 0)

    def start_on_entry(self, frame: int, ready: int, *, hold: bool, before: Step | None = None) -> None:
        """The piece enters on `frame`, turned or not. DAS can be charged from the frame `ready`."""
        motion = self._motion
        charge = min(frame - ready + 1, motion.speed.das) if motion.early_das else 0
        irs = self._turns if motion.irs else ()
        for turn in (0, *irs):
            entry = motion.enter(self._piece, frame, turn | HOLD * hold, before)
            if entry is None:
                continue
            self._offer(entry)
            for direction, sign in _SHIFTS if charge and self._das_pays(charge) else ():
                step = before
                for early in range(frame - charge + 1, frame):
                    step = Step(entry.falling, early, direction, step)
                self._slide(Step(entry.falling, frame, entry.held | direction, step), direction, sign, charge)

    def placements(self) -> Iterator[Step | None]:
        """The last step before the drop, once for each place to lock. A None is only a chance to pause."""
        found: set[int] = set()
        while self._open:
            step = heappop(self._open)[2]
            if self._soonest[self._key(step)] < step.frame:
                continue
            cells = landed(step.falling)
            yield None if cells in found else step
            found.add(cells)
            if not step.locked:
                self._try_moves(step)

    def _key(self, step: Step) -> tuple[int, ...]:
        falling = step.falling
        rests, cramped = falling.y == falling.landing, falling.y > self._turning_row
        return self._alike[falling.state], falling.x, falling.landing, rests, cramped, step.locked

    def _offer(self, step: Step) -> None:
        key = self._key(step)
        if step.frame < self._soonest.get(key, step.frame + 1):
            self._soonest[key] = step.frame
            self._offers += 1
            heappush(self._open, (step.frame, self._offers, step))

    def _das_pays(self, charge: int) -> bool:
        """Whether DAS would start before taps had reached the wall."""
        return self._motion.speed.das - charge < max(self._skill.tap_frames, 2) * (self._motion.field.width // 2 - 2)

    def _slide(self, step: Step, direction: int, sign: int, charge: int) -> None:
        """Keep a direction held until the piece is stopped. It can be let go at any column on the way."""
        for steps in self._das[charge:]:
            if step.locked:
                return
            x, step = step.falling.x, self._motion.after(step, direction, sign * steps)
            if step.falling.x != x:
                self._offer(step)
            elif steps:
                return

    def _try_moves(self, step: Step) -> None:
        motion, falling = self._motion, step.falling
        if step.held:
            step = motion.wait(step, self._skill.tap_frames - 1)
        for direction, sign in _SHIFTS:
            if motion.field.fits(falling.shape, falling.x + sign * self._piece.step, step.falling.y):
                moved = self._tap(step, direction, sign)
                if motion.system.shift_first and self._synchro_helps(step, moved):
                    for turn in self._turns:
                        self._tap(step, direction | turn, sign)
        for turn in self._turns:
            moved = self._tap(step, turn, 0)
            if not motion.system.shift_first and self._synchro_helps(step, moved):
                for direction, sign in _SHIFTS:
                    self._tap(step, direction | turn, sign)
        if falling.y > self._turning_row > falling.landing:
            self._lower(step, self._turning_row)
        if self._overhangs and falling.y > falling.landing:
            self._land(step)

    def _tap(self, step: Step, buttons: int, sign: int) -> Step:
        if step.held & buttons:  # a button has to come up before it can be pressed again
            step = self._motion.wait(step, 1)
        if not step.locked:
            step = self._motion.after(step, buttons, sign * self._das[0])
            self._offer(step)
        return step

    def _synchro_helps(self, step: Step, moved: Step) -> bool:
        """Two moves on one frame go further than two taps only if the piece would fall between them."""
        return self._skill.synchros and moved.falling.y < step.falling.y

    def _land(self, step: Step) -> None:
        """Bring the piece down without locking it, for a tuck or a spin."""
        if self._motion.drop_button == SONIC:
            self._tap(step, SONIC, 0)
        elif self._motion.speed.lock and self._beside_overhang(step.falling):
            self._lower(step, step.falling.landing)

    def _lower(self, step: Step, y: int) -> None:
        """Soft drop to this row, letting go for the last of the way if it would lock the piece."""
        motion, falling, last = self._motion, step.falling, step.frame + _LONGEST_FALL
        physics = motion.physics
        while falling.y > y and step.frame < last and not step.locked:
            would_land = falling.gravity_progress + physics.soft_fall >= (falling.y - falling.landing) * physics.row
            step = motion.after(step, 0 if would_land and physics.soft_locks else motion.soft)
            falling = step.falling
        self._offer(step)

    def _beside_overhang(self, falling: Falling) -> bool:
        bits, cells = self._motion.field.bits, landed(falling)
        return bool((cover(bits) ^ bits) & (cells << 1 | cells >> 1))


def _useful_turns(piece: Piece, buttons: tuple[int, ...]) -> tuple[int, ...]:
    """The rotation buttons that the piece answers to, leaving out one that does just what another does."""
    turns: dict[object, int] = {}
    for button in buttons:
        ends = [(state, (state + quarter_turns(button)) % 4) for state in range(4)]
        effect = tuple([(piece.shapes[after].cells, piece.kicks.get((state, after))) for state, after in ends])
        if any(kicks and cells != shape.cells for (cells, kicks), shape in zip(effect, piece.shapes, strict=True)):
            turns.setdefault(effect, button)
    return tuple(turns.values())
