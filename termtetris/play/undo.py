"""The line of play in practice, which can be undone and redone a piece at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from termtetris.catalog.setup import Setup
from termtetris.engine.buttons import Input
from termtetris.engine.events import Event, Locked, Spawned
from termtetris.engine.game import Game


class UndoPoint(NamedTuple):
    setup: Setup
    game: Game  # never stepped
    restart: Setup  # what a restart begins with: the mode, and the player's changes up to here
    inputs: tuple[Input, ...]  # since the mark before
    first: bool = False  # of its setup


class UndoHistory:
    """It keeps a copy of the game as each piece appears."""

    def __init__(self, setup: Setup, game: Game, restart: Setup) -> None:
        self._past: list[UndoPoint] = []
        self._future: list[UndoPoint] = []
        self.begin(setup, game, restart)

    @property
    def mark(self) -> UndoPoint:
        return self._past[-1]

    def begin(self, setup: Setup, game: Game, restart: Setup) -> None:
        """Go on under another setup. Undo leads back to the old one."""
        self._past.append(UndoPoint(setup, game.copy(), restart, (), first=True))
        self._pending: list[Input] = []
        self._forget()

    def _forget(self) -> None:
        self._future.clear()
        self._tip: UndoPoint | None = None  # where the first undo was made, which is the end of redo

    def note(self, frame_input: Input, events: Sequence[Event], game: Game) -> None:
        self._pending.append(frame_input)
        if any(isinstance(event, Locked) for event in events):
            self._forget()
        if not game.over and any(isinstance(event, Spawned) and not event.by_hold for event in events):
            mark = self.mark
            if first := mark.game.seat.falling is None:  # there is no need to sit through the countdown again
                self._past.pop()
            self._past.append(mark._replace(game=game.copy(), inputs=tuple(self._pending), first=first))
            self._pending = []
            self._forget()

    def undo(self, game: Game) -> Game:
        """The game as the last piece that was placed appeared."""
        mark = self.mark
        if self._tip is None:
            self._tip = mark._replace(game=game.copy(), inputs=tuple(self._pending))
        placed = game.over or game.counters["pieces"] > mark.game.counters["pieces"]
        if not placed and self._past[1:]:
            self._future.append(self._past.pop())
        self._pending = []
        return self.mark.game.copy()

    def redo(self) -> Game | None:
        tip = self._tip
        if tip is None:
            return None
        if self._future:
            self._past.append(self._future.pop())
            self._pending = []
            if self._future or tip.game.over or tip.game.counters["pieces"] > self.mark.game.counters["pieces"]:
                return self.mark.game.copy()
        self._tip, self._pending = None, list(tip.inputs)
        return tip.game.copy()

    def inputs(self) -> list[Input]:
        """What leads from the present setup to the present game."""
        start = max(index for index, mark in enumerate(self._past) if mark.first)
        return [*(frame_input for mark in self._past[start:] for frame_input in mark.inputs), *self._pending]
