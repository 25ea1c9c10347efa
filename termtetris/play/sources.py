"""Input sources: whatever decides which buttons a player holds. The keyboard's is `ui.keys.controller.Controller`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from termtetris.engine.buttons import Input
from termtetris.engine.game import Game

if TYPE_CHECKING:
    from termtetris.bot.outside.player import OutsideBot
    from termtetris.bot.player import Bot


class Source(Protocol):
    """The inputs of one player. It stays through all the rounds of a match, each of which is a new game."""

    def take(self, game: Game, now: float) -> Input | None:
        """Return the input of the game's next frame, or None if the game has to wait for it."""
        raise NotImplementedError

    def steady(self, game: Game) -> Input | None:
        """Return the input that every frame will have until a key comes, if that is certain.

        The loop can then sleep through frames that show nothing new.
        """
        return None


class BotSource(Source):
    """Our own bot. Each game gets a new one, seeded by the game and the player, so its play can be repeated."""

    def __init__(self, kind: type[Bot], skill: str) -> None:
        self._kind = kind
        self._skill = skill
        self._game: Game | None = None
        self._bot = kind(skill)

    def take(self, game: Game, now: float) -> Input:
        if game is not self._game:
            self._game = game
            self._bot = self._kind(self._skill, game.seed + game.player)
        return self._bot.take(game)


class OutsideBotSource(Source):
    """A bot in another program. The game stands still while it thinks."""

    def __init__(self, bot: OutsideBot) -> None:
        self._bot = bot

    def take(self, game: Game, now: float) -> Input | None:
        frame_input = self._bot.take(game)
        return None if self._bot.waiting else frame_input
