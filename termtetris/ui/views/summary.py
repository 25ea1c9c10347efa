"""Says in words how a game ended."""

from __future__ import annotations

from termtetris.engine.game import Game
from termtetris.ui.views.panels.readouts import key_of, main_readouts


def ending(game: Game) -> str:
    """Return a few words on how the game ended, or on where the player left it."""
    if game.frame < 0:  # This comes first, because a game that starts in its credit roll counts as cleared already.
        return "Left before the start"
    at_level = ""
    has_stages = "stage" in map(key_of, game.readouts())  # The stage then says more than the level does.
    if "level" in game.counters and not has_stages:
        at_level = f" at level {game.level}"
    words_by_outcome = {
        "cleared": "Cleared",
        "topped_out": f"Topped out{at_level}",
        "torikan": f"Stopped by the torikan at {game.level}",
        "time_up": "Time up",
        "failed": "Failed",
        None: f"Left{at_level}",
    }
    return words_by_outcome[game.outcome]


def summary(title: str, game: Game) -> str:
    """Return the result in one line. The level is not among its figures, since the ending's words may name it."""
    game = game.copy()
    game.over = True  # Figures that are hidden in play show once the game is over.
    figures = main_readouts(game, game.readouts(), places=2)
    facts = [f"{figure.label.lower()} {figure.value}" for figure in figures if key_of(figure) != "level"]
    return f"{title} ({game.system.title}): {ending(game).lower()}, {', '.join(facts)}"
