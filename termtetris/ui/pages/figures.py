"""Names the figures that rank a result, for the menu and the results."""

from __future__ import annotations

_LABELS = {"dug": "rows dug", "won": "result"}


def label_of(key: str) -> str:
    """Return the name of a figure as the player reads it."""
    return _LABELS.get(key, key.replace("_", " "))
