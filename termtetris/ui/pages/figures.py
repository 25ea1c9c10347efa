"""Chooses and names the figure that stands for a result, in the menu and in the results."""

from __future__ import annotations

from termtetris.storage.results import Result

_STATES = ("roll",)  # These rank a game, but their numbers mean nothing to a player.
_LABELS = {"dug": "rows dug", "won": "result"}


def is_race(result: Result) -> bool:
    """Say whether a result's mode has a goal that is the same for all who reach it, so that the time decides."""
    return _figures(result)[1:] == ["time"]


def big_figure(result: Result) -> str:
    """Return the key of the figure to show large. It is the main figure, unless that is a grade that was not won."""
    if is_race(result) and result.reason == "cleared":
        return "time"
    figures = _figures(result)
    return next((key for key in figures if result.figure(key) != "none"), figures[0])


def label_of(key: str) -> str:
    """Return the name of a figure as the player reads it."""
    return _LABELS.get(key, key.replace("_", " "))


def _figures(result: Result) -> list[str]:
    """Return the keys that rank a result and that mean something to a player, each once."""
    keys = list(dict.fromkeys(result.rank_by))
    return [key for key in keys if key not in _STATES] or keys
