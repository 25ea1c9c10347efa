"""A step left and a step right, drawn before either key is pressed.

A key finds the processor's caches cold, and all that it runs is several times as slow as usual. So the two commonest
pictures are worked out before the loop sleeps. The true one follows at once, and as a rule changes nothing.
"""

from __future__ import annotations

from termtetris.engine.buttons import LEFT, RIGHT, Input
from termtetris.engine.game import Game
from termtetris.ui.views.well import Sketch, WellView

_MOVES = {"left": Input(LEFT, LEFT), "right": Input(RIGHT, RIGHT)}


class Rehearsal:
    def __init__(self) -> None:
        self.ready = False  # whether the sketches are for the picture on screen, with no key down
        self._well: WellView | None = None
        self._situation: object = None
        self._sketches: dict[str | None, Sketch] = {}

    def rehearse(self, well: WellView, game: Game) -> None:
        falling = game.seat.falling
        situation = well, game.field, falling and (falling.piece, falling.state, falling.x, falling.y)
        if situation != self._situation:
            glimpses = {action: game.glimpse(move) for action, move in _MOVES.items()} if falling else {}
            self._sketches = {action: well.rehearse(ahead) for action, ahead in glimpses.items() if ahead}
        self._well, self._situation, self.ready = well, situation, True

    def show(self, action: str | None) -> bool:
        sketch = self._sketches.get(action) if self.ready else None
        if sketch and self._well:
            self._well.sketch(sketch)
        return bool(sketch)
