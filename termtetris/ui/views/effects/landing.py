"""Draws how a piece lands: the streaks or the trail of a drop, and the flash of a lock."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from termtetris.engine.buttons import HARD
from termtetris.engine.events import Event, Locked
from termtetris.engine.field import Cell
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.ui.views.effects.effect import NEVER, Effect, Picture

_LOCK_FRAMES = 4  # A lock's flash and a drop's trail last this long.
_TRAIL_ROWS = 3
_STREAK_ROWS = 6
_STREAK_STEPS = 3
_STREAK_STEP_FRAMES = 3


class DropStreak(Effect):
    """Draws thin streaks above a piece that was dropped hard. They shorten towards the piece, and fade."""

    def __init__(self) -> None:
        self._began = 0
        self._color = ""
        self._tops: tuple[Point, ...] = ()  # the piece's highest cell in each of its columns
        self._rows = 0

    def note(self, events: Sequence[Event], game: Game) -> None:
        if game.rules.trails or not game.input.pressed & HARD:  # Rules with trails have a look of their own.
            return
        for event in events:
            if isinstance(event, Locked) and event.falling.longest_drop:
                self._began = game.frame
                self._color = event.falling.piece.color
                self._tops = tuple(dict(sorted(event.falling.cells)).items())
                self._rows = min(event.falling.longest_drop, _STREAK_ROWS)

    def draw(self, picture: Picture, frame: int) -> int:
        look = picture.look
        step = (frame - self._began) // _STREAK_STEP_FRAMES
        if not self._tops or step >= _STREAK_STEPS or not look.sparkles:
            return NEVER
        rows = self._rows * (_STREAK_STEPS - step) // _STREAK_STEPS
        color = look.colors.cell(self._color, locked=False, background=look.background)
        tile = look.mark("││", "||", look.colors.faded(color, 0.5))
        for x, top in self._tops:
            for y in range(top + 1, min(top + 1 + rows, picture.game.rules.height)):
                picture.tiles[x, y] = tile
        return self._began + (step + 1) * _STREAK_STEP_FRAMES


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
        if not picture.look.moves or picture.game.over:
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

    def __init__(self) -> None:
        self._has_played = False  # After a seek or an undo time may stand still, and a flash would stay for good.

    def note(self, events: Sequence[Event], game: Game) -> None:
        self._has_played = True

    def draw(self, picture: Picture, frame: int) -> int:
        if not self._has_played:
            return NEVER
        game = picture.game
        stack_vanishes = not game.over and game.rules.vanish.at(game.level) is not None
        # Where the stack vanishes, the flash may be all that is ever seen of it. So every look keeps it there.
        if not picture.look.sparkles and not stack_vanishes:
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
