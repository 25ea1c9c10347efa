"""Draws the short animations: fireworks, a drop, a lock, a top-out and a line clear."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from termtetris.engine.events import Event, Locked
from termtetris.engine.field import Cell
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.ui.views.effects.effect import NEVER, Effect, Picture

_LOCK_FRAMES = 4  # A lock's flash and a drop's trail last this long.
_LONGEST_SWEEP_FRAMES = 20
_TRAIL_ROWS = 3
_GRAY_FRAMES_PER_ROW = 2
_BURST_STEP_FRAMES = 8
_BURST_STEPS = 3
_RAYS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]  # the eight directions
_SPARK_COLORS = ("yellow", "cyan", "magenta", "green", "orange")


class FireworkBursts(Effect):
    """Draws each firework as a ring that widens, somewhere in the upper half of the well."""

    def draw(self, picture: Picture, frame: int) -> int:
        if picture.look.reduced_motion or picture.game.over:
            return NEVER
        next_change = NEVER
        for rose_on in picture.game.overlays.fireworks:
            radius = (frame - rose_on) // _BURST_STEP_FRAMES
            if 0 <= radius < _BURST_STEPS:
                self._draw_ring(picture, rose_on, radius)
                next_change = min(next_change, rose_on + (radius + 1) * _BURST_STEP_FRAMES)
        return next_change

    def _draw_ring(self, picture: Picture, rose_on: int, radius: int) -> None:
        width, height = picture.game.rules.width, picture.game.rules.height
        # Two primes scramble the frame number. The result looks random, and is the same in a replay.
        scatter = rose_on * 7919 % 1009
        centre_x = scatter % width
        centre_y = height - 2 - scatter // 10 % (height // 2)
        tile = picture.look.tile("spark", _SPARK_COLORS[scatter % len(_SPARK_COLORS)])
        for dx, dy in _RAYS:
            x, y = centre_x + dx * radius, centre_y + dy * radius
            if 0 <= x < width and 0 <= y < height:
                picture.tiles[x, y] = tile


class _Trail(NamedTuple):
    """The trail of one dropped piece."""

    gone_on: int  # a frame
    cells: tuple[Point, ...]


class DropTrails(Effect):
    """Draws a trail for a moment above a piece that was dropped and cleared nothing."""

    def __init__(self) -> None:
        self._trails: tuple[_Trail, ...] = ()

    def note(self, events: Sequence[Event], game: Game) -> None:
        if not game.rules.trails:
            return
        for event in events:
            if isinstance(event, Locked) and not event.lines:
                length = min(event.falling.longest_drop, _TRAIL_ROWS)
                cells = tuple((x, y + up) for x, y in event.falling.cells for up in range(length + 1))
                running = [trail for trail in self._trails if game.frame < trail.gone_on]
                self._trails = (*running, _Trail(game.frame + _LOCK_FRAMES, cells))

    def draw(self, picture: Picture, frame: int) -> int:
        if picture.look.reduced_motion or picture.game.over:
            return NEVER
        next_change = NEVER
        for gone_on, cells in self._trails:
            if frame < gone_on:
                picture.tiles |= dict.fromkeys(cells, picture.look.tile("ghost", "gray"))
                next_change = min(next_change, gone_on)
        return next_change


class LockFlash(Effect):
    """Makes cells flash as they join the stack.

    Each cell knows its own age, so the flash moves with its row, and a partner's piece in a shared well has it too.
    """

    def draw(self, picture: Picture, frame: int) -> int:
        game = picture.game
        stack_vanishes = not game.over and game.rules.vanish.at(game.level) is not None
        # Where the stack vanishes, the flash may be all that is ever seen of it. So reduced motion keeps it there.
        if picture.look.reduced_motion and not stack_vanishes:
            return NEVER
        next_change = NEVER
        too_old = frame - _LOCK_FRAMES  # Comparing with this first spares a call for nearly every cell.
        for y, row in enumerate(game.field.grid):
            if not game.field.rows[y]:
                continue
            for x, cell in enumerate(row):
                if cell is not None and cell.frame > too_old and _is_flashing(cell, frame):
                    picture.tiles[x, y] = picture.look.tile("lock", cell.color, cell.mark)
                    next_change = min(next_change, cell.frame + _LOCK_FRAMES)
        return next_change


def _is_flashing(cell: Cell, frame: int) -> bool:
    return frame < cell.frame + _LOCK_FRAMES and cell.mark != "jewel"


class TopOutGray(Effect):
    """Turns the stack grey after a top-out, from the floor up."""

    def draw(self, picture: Picture, frame: int) -> int:
        game = picture.game
        if not game.blocked_out or picture.look.reduced_motion:
            return NEVER
        gray_rows = (frame - game.frame) // _GRAY_FRAMES_PER_ROW
        for (x, y), cell in game.field.cells().items():
            if y < gray_rows:
                role = "lock" if _is_flashing(cell, frame) else "stack"
                picture.tiles[x, y] = picture.look.tile(role, "gray", cell.mark)
        return frame + 1 if gray_rows < len(game.field.rows) else NEVER


class LineSweep(Effect):
    """Sweeps full rows away from the middle outward, within the line clear delay. Bones go without a flash."""

    def draw(self, picture: Picture, frame: int) -> int:
        seat = picture.game.seat
        field = picture.game.field
        if not seat.clearing:
            return NEVER
        swept = 0.0  # how many columns have gone
        next_change = NEVER
        if not picture.look.reduced_motion:
            duration = max(min(seat.clear_at - seat.locked_at, _LONGEST_SWEEP_FRAMES), 1)
            swept = (frame - seat.locked_at) * field.width / duration
            if swept < field.width:
                next_change = frame + 1
        flash = picture.look.tile("clear", "white")
        for y in seat.clearing:
            for x, cell in enumerate(field.grid[y]):
                half_cells_from_middle = abs(2 * x + 1 - field.width)
                if half_cells_from_middle < swept or (cell and cell.mark == "bone"):
                    picture.tiles.pop((x, y), None)
                else:
                    picture.tiles[x, y] = flash
        return next_change
