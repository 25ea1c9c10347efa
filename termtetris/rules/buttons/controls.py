"""Buttons that do something other than their name says."""

from __future__ import annotations

from collections.abc import Mapping

from termtetris.engine.block import Block
from termtetris.engine.buttons import BITS, CCW, CCW2, CW, FLIP, IDLE, SOFT, Input
from termtetris.engine.game import Game
from termtetris.params import FLAG, Choice, TableOf, param

_BUTTONS = ("soft", "hard", "sonic", "cw", "ccw", "ccw2", "flip")
_ONE_WAY: dict[str, dict[int, int]] = {"both": {}, "ccw": {CW: CCW, FLIP: 0}, "cw": {CCW: CW, CCW2: CW, FLIP: 0}}


def rewired(buttons: int, wiring: Mapping[int, int]) -> int:
    """What these buttons do."""
    done = buttons & ~sum(wiring)
    for button, does in wiring.items():
        done |= does if buttons & button else 0
    return done


class Controls(Block):
    """Rewires the buttons. The key hints, the help and the bot follow."""

    reads = ()
    writes = ()
    in_roll = True

    turns = param(Choice(*_ONE_WAY), "both", "With `ccw` or `cw`, every rotation button turns that way, and none 180.")
    buttons = param(
        TableOf(Choice(*_BUTTONS, "none"), _BUTTONS), {}, 'What buttons do instead, such as { soft = "ccw" }.'
    )
    early_das = param(FLAG, True, "DAS charges between pieces too.")

    def start(self, game: Game) -> None:
        game.early_das = self.early_das
        one_way = _ONE_WAY[self.turns]
        does = {BITS[name]: rewired(BITS.get(self.buttons.get(name, name), 0), one_way) for name in _BUTTONS}
        game.wiring = {button: done for button, done in does.items() if done != button}

    def on_input(self, game: Game, frame_input: Input) -> Input:
        if frame_input is IDLE:
            return IDLE
        if not (self.early_das or game.seat.falling):
            game.skip_das_charge()
        held, pressed, shift, drop = frame_input
        return Input(rewired(held, game.wiring), rewired(pressed, game.wiring), shift, drop * (SOFT not in game.wiring))
