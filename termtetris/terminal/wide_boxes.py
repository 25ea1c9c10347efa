"""Finds out whether box and block characters are two columns wide, as some terminals for East Asian text have them."""

from collections.abc import Mapping

# This writes two such characters at the start of the second row, asks where the cursor is, and erases them at once.
PROBE = "\x1b[2H─█\x1b[6n\r\x1b[K\x1b[H".encode()
_COLUMN_AFTER_NARROW = 3


def boxes_are_wide(replies: Mapping[str, int]) -> bool:
    """Say whether the terminal's replies to our queries show wide characters. With no reply they count as narrow."""
    return replies.get("cursor", 0) > _COLUMN_AFTER_NARROW
