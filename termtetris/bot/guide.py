"""A suggestion for a person who is playing."""

from __future__ import annotations

from termtetris.bot.search.placement import Search
from termtetris.bot.skills import SKILLS
from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point

# It suggests only what a person's hands can reach, and plain stacking rather than waiting for tetrises.
_ADVISER = SKILLS["skilled"]._replace(tetrises=False)


class Guide:
    """Call `think` once a frame."""

    def __init__(self) -> None:
        self._subject: object = None
        self._search: Search | None = None
        self._cells: tuple[Point, ...] | None = None

    def think(self, game: Game) -> tuple[Point, ...] | None:
        """The cells suggested for the piece in play, or None while there is no answer.

        The answer stands for as long as the piece does, unless the stack changes under it.
        """
        falling = game.seat.falling
        if falling is None or game.over:
            return None
        subject = falling.entered, falling.piece.name, game.field.bits
        if subject != self._subject:
            self._subject, self._cells = subject, None
            self._search = Search(game, _ADVISER, game.frame + 1, hold=False)
        if search := self._search:
            search.run()
            if search.done:
                self._search, self._cells = None, _dropped(search.best.falling) if search.best else None
        return self._cells


def _dropped(falling: Falling) -> tuple[Point, ...]:
    return falling.shape.at(falling.x, falling.landing)
