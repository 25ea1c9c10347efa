"""An incremental parser for the bytes that a terminal sends. It never waits and never fails."""

from __future__ import annotations

from typing import TYPE_CHECKING

from termtetris.terminal.events import Event, Key, KeyForm, Reply
from termtetris.terminal.parsing.paste import OpenPaste
from termtetris.terminal.parsing.scanner import Scanner
from termtetris.terminal.parsing.sequences import Decoded, PasteMark

if TYPE_CHECKING:
    from termtetris.terminal.parsing.scripts import Places

Parsed = Event | Reply

# How long a lone Esc waits for the rest of a sequence before it is taken for the key.
ESCAPE_WAIT_S = 0.1
UNEVEN_ESCAPE_WAIT_S = 0.3


class Parser:
    """Turns bytes into keys, pastes, notices and replies. A letter of a non-Latin layout is named by its place."""

    def __init__(self) -> None:
        self.escape_is_coded = False  # Under the kitty protocol, a lone Esc is only ever the start of a sequence.
        self.uneven = False  # An uneven link may hold back part of a sequence for longer.
        self._scanner = Scanner()
        self._paste: OpenPaste | None = None
        self._places: Places | None = None

    @property
    def tail(self) -> bytes:
        """The bytes of a sequence that is not whole yet."""
        return self._scanner.tail

    def drop_unfinished(self) -> None:
        """Forget any part of a sequence or of a paste."""
        self._scanner = Scanner()
        self._paste = None

    def feed(self, data: bytes, now: float) -> list[Parsed]:
        """Take the next bytes, and return everything that they complete."""
        return self._gather_pastes(self._scanner.feed(data, now), now)

    def deadline(self) -> float | None:
        """Return when `expire` should next be called, or None if there is no need."""
        deadline = self._scanner.deadline(self._key_wait())
        if self._paste is None:
            return deadline
        return self._paste.deadline if deadline is None else min(deadline, self._paste.deadline)

    def expire(self, now: float) -> list[Parsed]:
        """Give up waiting for the rest of a sequence or of a paste, if its time has come."""
        events = self._gather_pastes(self._scanner.expire(now, self._key_wait()), now)
        if self._paste and now >= self._paste.deadline:
            events += self._paste.give_up()
            self.drop_unfinished()
        return events

    def _key_wait(self) -> float | None:
        """Return how long a lone Esc waits before it counts as the key, or None if it never does."""
        if self.escape_is_coded or self._paste:
            return None
        return UNEVEN_ESCAPE_WAIT_S if self.uneven else ESCAPE_WAIT_S

    def _gather_pastes(self, decoded: list[Decoded], now: float) -> list[Parsed]:
        """Pass events on, except the keys inside a paste, which become its text."""
        events: list[Parsed] = []
        for event in decoded:
            if isinstance(event, Key) and self._paste is None:
                events.append(self._named_by_place(event))
            elif isinstance(event, Key) and self._paste:
                if event.form is not KeyForm.TYPED:  # Pasted text says nothing about the player's layout.
                    event = self._named_by_place(event)
                events += self._paste.take(event, now)
            elif not isinstance(event, PasteMark):
                events.append(event)
            elif event is PasteMark.PASTE_START and self._paste is None:
                self._paste = OpenPaste(now)
            elif event is PasteMark.PASTE_END and self._paste:
                events.append(self._paste.finish())
                self._paste = None
        return events

    def _named_by_place(self, key: Key) -> Key:
        """Rename a key of a non-Latin layout after its place on a US keyboard."""
        if key.name.isascii():
            return key
        if self._places is None:
            from termtetris.terminal.parsing.scripts import Places

            self._places = Places()
        return key._replace(name=self._places.name_of(key.name))
