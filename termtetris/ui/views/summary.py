"""How a game ended, in words."""

from __future__ import annotations

from termtetris.engine.game import Game
from termtetris.ui.views.panels import main_readouts


def ending(game: Game) -> str:
    if game.frame < 0:  # one that starts in its roll counts as cleared already
        return "Left before the start"
    at_level = f" at level {game.level}" if "level" in game.counters and "stage" not in game.counters else ""
    return {
        "cleared": "Cleared",
        "topped_out": f"Topped out{at_level}",
        "torikan": f"Stopped by the torikan at {game.level}",
        "time_up": "Time up",
        "failed": "Failed",
        None: f"Left{at_level}",
    }[game.outcome]


def summary(title: str, game: Game) -> str:
    """The result in one line."""
    game = game.copy()
    game.over = True  # so that hidden figures show
    readouts = main_readouts(game, game.readouts(), 2)
    figures = [f"{r.label.lower()} {r.value}" for r in readouts if r.label != "Level"]
    return f"{title} ({game.system.title}): {ending(game).lower()}, {', '.join(figures)}"
