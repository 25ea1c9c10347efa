"""Finds the press that a release belongs to, when a terminal reports the two under different codes."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.terminal.events import Key, KeyForm
from termtetris.terminal.keys.layout import US_UNSHIFTED


def press_of(key: Key, down: Sequence[Key]) -> Key | None:
    """Choose the press for a release or a repeat whose name is not that of any key that is `down` (oldest first).

    Shift or AltGr can change between the two reports, so that `?` goes down and `/` comes up. What a symbol pairs
    with depends on the layout. So the last resort is the latest symbol, since an early release is better than none.
    """
    if len(key.name) > 1 or key.form is not KeyForm.KITTY:
        return None
    characters = [press for press in reversed(down) if len(press.name) == 1]
    related = [press for press in characters if _spellings(press) & _spellings(key)]
    symbols = [press for press in characters if not _is_letter(press)]
    candidates = related or symbols
    if not candidates and not _is_letter(key):
        candidates = characters
    return candidates[0] if candidates else None


def _spellings(key: Key) -> set[str]:
    """Return the characters that may stand for this key in another report."""
    return {US_UNSHIFTED.get(key.name, key.name), key.text.lower() or key.name}


def _is_letter(key: Key) -> bool:
    text = key.text or key.name
    return text.isascii() and text.isalpha()
