"""Works out which cues a frame calls for. A cue is the name of a sound, such as "lock" or "clear-4"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from termtetris.engine.events import Event, Spawned
from termtetris.engine.game import Game


def cues(of_moments: Iterable[str], events: Iterable[Event], game: Game) -> Iterator[str]:
    """Yield the cues for the frame that the game has just played: those of its moments, and one for the next piece."""
    yield from of_moments
    if any(isinstance(event, Spawned) for event in events) and _announces_next_piece(game):
        yield f"next-{game.seat.queue[0].name}"


def _announces_next_piece(game: Game) -> bool:
    """Say whether a tone is to announce the next piece. It never gives away a piece that the player cannot see."""
    rules = game.rules
    if not rules.announce_next or game.over:
        return False
    return rules.previews > 0 and not rules.hidden_previews.at(game.level)
