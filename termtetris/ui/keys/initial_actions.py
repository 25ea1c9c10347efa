"""Keeps a rotation or hold that is pressed between two pieces, so that it acts on the next one as it enters.

Players call these IRS and IHS, the initial rotation and initial hold systems.
"""

from __future__ import annotations

from termtetris.engine.buttons import HOLD, ROTATIONS
from termtetris.engine.game import Game

INITIAL_ACTIONS = ROTATIONS | HOLD


class KeptButtons:
    """The buttons that were pressed for the next piece. They count as held until it has entered.

    Its state is immutable values, so that the controller can work on a copy.
    """

    def __init__(self) -> None:
        self.buttons = 0
        self._reported = 0  # the kept buttons whose release the terminal reports
        self._helping = 0  # the kept buttons that were known to be up on the last frame

    def keep(self, button: int, *, typed: bool) -> None:
        """Keep a button. Of several rotations, the last one counts."""
        if button & ROTATIONS:
            self.buttons &= ~ROTATIONS
        self.buttons |= button
        if typed:
            self._reported &= ~button
        else:
            self._reported |= button

    def note_release(self, button: int) -> None:
        """Note that a button was let go. A terminal's very first release is for a press that was taken as typed."""
        self._reported |= button

    def held(self, really_down: int) -> int:
        """Return the buttons to add to this frame. A rotation key that is really down wins, as on a cabinet."""
        buttons = self.buttons
        if really_down & ROTATIONS:
            buttons &= ~ROTATIONS
        self._helping = buttons & self._reported & ~really_down
        return buttons

    def helped(self, game: Game) -> bool:
        """Say whether the piece that has just entered was turned or swapped by a key that had been let go."""
        falling = game.seat.falling
        if falling is None:
            return False
        turned = bool(self._helping & ROTATIONS) and falling.turns > 0
        swapped = bool(self._helping & HOLD) and game.seat.held_at == falling.entered
        return turned or swapped
