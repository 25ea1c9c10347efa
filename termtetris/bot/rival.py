"""The bot as an opponent in a match."""

from __future__ import annotations

from termtetris.bot.player import Bot
from termtetris.engine.buttons import ACTION, Input
from termtetris.engine.game import Game
from termtetris.rules.versus.tricks import mirrored

_ORBS_TO_SAVE_UP = 4
_OPENING_PIECES = 2


class Rival(Bot):
    """A bot that also spends its orbs, and that presses the opposite keys while a trick has reversed them."""

    def take(self, game: Game) -> Input:
        frame_input = super().take(game)
        orbs = game.counters.get("orbs", 0)
        in_danger = game.field.top > game.rules.height * 3 // 5
        wants_to_spend = orbs >= _ORBS_TO_SAVE_UP or (orbs and in_danger)
        if game.seat.falling and wants_to_spend:
            return Input(held=ACTION, pressed=ACTION)
        if game.counters.get("reversed"):
            return mirrored(frame_input)
        return frame_input

    def _placements_to_skip(self, game: Game) -> int:
        """Open differently in each seat: the first player takes the best placements, the second the next best.

        Otherwise two bots of one skill, who get the same pieces, would play alike to the end.
        """
        if game.counters["pieces"] < _OPENING_PIECES:
            return game.player
        return super()._placements_to_skip(game)
