"""Where a game's time goes."""

from __future__ import annotations

from termtetris.engine.buttons import DIRECTIONS, HOLD, ROTATIONS, SOFT
from termtetris.engine.events import Event, Spawned
from termtetris.engine.game import Game
from termtetris.engine.seat import Phase
from termtetris.rules.progress.levels import Sections

THINKING, MOVING, LEVEL_STOP, DELAYS = "Thinking", "Moving", "Level stops", "Delays"


class Stopwatch:
    """Call `note` after every step. Each frame of the game's clock goes to exactly one of `parts`."""

    def __init__(self, game: Game) -> None:
        self._has_stops = any(isinstance(block, Sections) for block in game.blocks)
        self.parts = dict.fromkeys((THINKING, MOVING, *[LEVEL_STOP] * self._has_stops, DELAYS), 0)
        self._clock, self._level, self._phase = game.clock, game.level, game.seat.phase
        self._acted = self._stopped = False

    def note(self, game: Game, events: tuple[Event, ...]) -> None:
        held, pressed, shift, drop = game.input
        active = self._phase is Phase.ACTIVE
        if active and (pressed or shift or drop or held & (DIRECTIONS | SOFT) & ~game.seat.guarded):
            self._acted = True
        part = LEVEL_STOP if self._stopped else DELAYS if not active else MOVING if self._acted else THINKING
        self.parts[part] += game.clock - self._clock
        if events and any(isinstance(event, Spawned) and not event.by_hold for event in events):
            # With no entry delay, this frame's buttons were meant for the piece before.
            self._acted = not active and bool(held & (DIRECTIONS | ROTATIONS | HOLD))
            self._stopped = self._has_stops and self._phase is not Phase.COUNTDOWN
        self._stopped &= game.level == self._level
        self._clock, self._level, self._phase = game.clock, game.level, game.seat.phase
