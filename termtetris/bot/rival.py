"""The bot as an opponent."""

from __future__ import annotations

from termtetris.bot.player import Bot
from termtetris.engine.buttons import ACTION, Input
from termtetris.engine.game import Game
from termtetris.rules.versus.tricks import mirrored

_FULL_HAND = 4  # orbs
_OPENING = 2  # pieces


class Rival(Bot):
    """It also spends orbs, and reversed keys do not put it off."""

    def take(self, game: Game) -> Input:
        frame_input, orbs = super().take(game), game.counters.get("orbs", 0)
        in_danger = game.field.top > game.rules.height * 3 // 5
        if game.seat.falling and (orbs >= _FULL_HAND or (orbs and in_danger)):
            return Input(ACTION, ACTION)
        return mirrored(frame_input) if game.counters.get("reversed") else frame_input

    def _slip(self, game: Game) -> int:
        """Each seat has its own opening, or two of one skill would play the same pieces alike to the end."""
        return super()._slip(game) if game.counters["pieces"] >= _OPENING else game.player
