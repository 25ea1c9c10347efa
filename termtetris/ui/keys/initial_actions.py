"""IRS and IHS: a rotation or hold that is pressed between two pieces acts on the next one as it enters."""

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
        self._reported = 0  # those of them whose release the terminal reports
        self._helping = 0  # those that were known to be up on the last frame

    def keep(self, button: int, *, typed: bool) -> None:
        """Keep a button. Of several rotations, the last one counts."""
        if button & ROTATIONS:
            self.buttons &= ~ROTATIONS
        self.buttons |= button
        self._reported = self._reported & ~button if typed else self._reported | button

    def note_release(self, button: int) -> None:
        """A terminal's very first release is for a press that was taken as typed."""
        self._reported |= button

    def held(self, really_down: int) -> int:
        """Return the buttons to add to this frame. A rotation key that is really down rules, as on a cabinet."""
        buttons = self.buttons & ~ROTATIONS if really_down & ROTATIONS else self.buttons
        self._helping = buttons & self._reported & ~really_down
        return buttons

    def helped(self, game: Game) -> bool:
        """Whether the piece that has just entered was turned or swapped by a key that had been let go."""
        falling = game.seat.falling
        if falling is None:
            return False
        turned = bool(self._helping & ROTATIONS) and falling.turns > 0
        swapped = bool(self._helping & HOLD) and game.seat.held_at == falling.entered
        return turned or swapped
