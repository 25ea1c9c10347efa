"""Learns what is printed on the player's keys, as far as the terminal tells us."""

from __future__ import annotations

# A place on the keyboard is named after the character that it has on a US layout.
LETTER_ROWS = "qwertyuiop[]\\asdfghjkl;'zxcvbnm,./"
PLACES = "`1234567890-=" + LETTER_ROWS
US_UNSHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))


def is_latin(text: str) -> bool:
    """Say whether this is one character of the Latin alphabets or of their punctuation."""
    return len(text) == 1 and text < "\u0250"


class KeyboardLayout:
    """Learns a Latin layout from key reports. The row of digits is left out, because its keys all show their digits."""

    def __init__(self) -> None:
        self.revision = 0  # It rises whenever the answers of the methods below change.
        self._seen: dict[str, str] = {}  # the character that the terminal has reported at each place
        self._moved: dict[str, str] = {}  # the character at each place that differs from a US layout

    def printed_at(self, place: str) -> str:
        return self._moved.get(place, place)

    def place_of(self, char: str) -> str | None:
        """Return the place of a character, if that is known to differ from its place on a US layout."""
        return next((place for place, printed in self._moved.items() if printed == char), None)

    def learn(self, place: str, printed: str) -> None:
        """Note the character at one place, and infer what follows from it for the others."""
        if self._seen.get(place) == printed or len(place) != 1 or place not in LETTER_ROWS:
            return
        if place in self._seen or (printed.isalpha() and printed in self._seen.values()):
            self._seen = {}  # This contradicts what was seen, so the player has switched to another layout.
        self._seen[place] = printed
        known = self._seen
        if any(place != char for place, char in known.items()):
            from termtetris.terminal.keys.latin_layouts import infer

            known = infer(known) | known
        moved = {place: char for place, char in known.items() if place != char}
        if moved != self._moved:
            self._moved = moved
            self.revision += 1
