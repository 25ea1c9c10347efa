"""The hint in practice: where a bot would put the piece."""

from __future__ import annotations

from typing import Protocol

from termtetris.bot.guide import Guide
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.text import UserError


class Adviser(Protocol):
    def think(self, game: Game) -> tuple[Point, ...] | None: ...


class Hint:
    """An outside adviser was asked for by name, so its hint starts on."""

    def __init__(self, adviser: Adviser | None) -> None:
        self.on = adviser is not None
        self.cells: tuple[Point, ...] = ()
        self._adviser = adviser or Guide()

    def think(self, game: Game) -> None:
        """A bot that fails is switched off, so that its error is raised only once."""
        self.cells = ()
        try:
            if self.on:
                self.cells = self._adviser.think(game) or ()
        except UserError:
            self.on = False
            raise

    def is_awaited(self, game: Game) -> bool:
        return self.on and not self.cells and game.seat.falling is not None and not game.over
