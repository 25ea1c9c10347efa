"""Cuts a stream of bytes into characters and escape sequences, however the bytes are split on the way."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from termtetris.terminal.events import Key, KeyForm
from termtetris.terminal.parsing import sequences
from termtetris.terminal.parsing.sequences import Decoded

if TYPE_CHECKING:
    from termtetris.terminal.parsing.win32 import Win32Reader

MAX_TAIL = 256  # bytes
_SEQUENCE_WAIT_S = 1.0  # An unfinished sequence is given up after this long.
_MOST_CACHED = 256
_LONGEST_CACHED = 32  # bytes

# This matches one character in UTF-8, other than Esc.
_CHARACTER = rb"[\x00-\x1a\x1c-\x7f]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
_PART_OF_CHARACTER = rb"[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2}"
# A string has to start as a terminal's reports do. Otherwise Alt with ], P or _ would swallow the keys after it.
_STRING = rb"(?:\][0-9]|P[!-?]|_G)[^\x07\x1b\x03]*"
_PART_OF_SEQUENCE = rb"\[\[|\[M[^\x1b\x03]{0,2}|\[[ -?]*|O[0-9;]*|%s|[P\]_]" % _STRING
# The first alternative that matches wins. One that has no named group is dropped without an event.
_TOKEN = b"|".join(
    (
        rb"\x1b\[\[(?P<console>[A-E])",  # a function key of the Linux console
        rb"\x1b\[(?P<rxvt>[0-9]{1,2}[$^@])",  # a key with Shift or Ctrl in rxvt
        rb"\x1b\[M[^\x1b\x03]{3}",  # an X10 mouse report
        rb"\x1b\[(?!M)(?P<fields>[0-?]*[ -/]*)(?P<final>[@-Z\\-~])",  # a control sequence (CSI)
        rb"\x1bO(?P<ss3>[0-9;]*[ @-~])",  # a cursor, function or keypad key
        rb"\x1b%s(?:\x07|\x1b\\)" % _STRING,  # a whole string, such as a report of a colour
        rb"\x1b(?=\x1b(?:\[[A-Da-d]|\[[0-9]{1,2}[~$^@]|O[@-~]))",  # rxvt's Alt, before a key's sequence
        # The tail is a sequence or a character that is still unfinished at the end of the data.
        rb"(?P<tail>(?:\x1b(?:%s|%s\x1b|\x1b(?:\[[0-9]{0,2}|O)?)?|\x1b?(?:%s))\Z)"
        % (_PART_OF_SEQUENCE, _STRING, _PART_OF_CHARACTER),
        rb"\x1b(?:%s)" % _PART_OF_SEQUENCE,  # a sequence that was broken off by another byte
        rb"(?P<back_tab>\x1b\t)",  # Shift+Tab on the Linux console
        rb"\x1b?(?P<char>%s)" % _CHARACTER,  # Esc before a character is Alt, which changes nothing
        rb"(?P<escape>\x1b)",
        rb".",  # a byte that is not UTF-8
    )
)
# These start a sequence, but they are also all that Esc, or Alt with some keys, sends.
_MAYBE_A_KEY = re.compile(rb"\x1b\x1b?[\[\]OP_]?")
_ESCAPE = Key("escape", form=KeyForm.TYPED)


@cache
def _token_pattern() -> re.Pattern[bytes]:
    """Compile `_TOKEN`. That takes milliseconds, so it waits for the first input, which follows the first picture."""
    return re.compile(_TOKEN, re.DOTALL)


class Scanner:
    """Decodes what is whole, and keeps the rest as its `tail`."""

    def __init__(self) -> None:
        self.tail = b""
        self._tail_since = 0.0
        # A game is played with the same few keys, and each should reach the screen quickly, so they are cached.
        self._cache: dict[bytes, Decoded] = {}
        self._win32: Win32Reader | None = None  # Few terminals need it.
        self._wrapped: Scanner | None = None  # for the bytes that arrive inside win32 records

    def feed(self, data: bytes, now: float) -> list[Decoded]:
        """Take the next bytes, and return everything that they complete."""
        if self.tail:
            return self._scan(data, now)
        if cached := self._cache.get(data):
            return [cached]
        events = self._scan(data, now)
        if len(events) == 1 and len(self._cache) < _MOST_CACHED and _can_be_cached(data):
            self._cache[data] = events[0]
        return events

    def _scan(self, data: bytes, now: float) -> list[Decoded]:
        events: list[Decoded] = []
        continues_sequence = len(self.tail) > 1
        data = self.tail + data
        self.tail = b""
        for token in _token_pattern().finditer(data):
            if token.lastgroup == "tail":
                # Only a new tail restarts the wait. Otherwise one could swallow keys for as long as they kept coming.
                if token.start() > 0 or not continues_sequence:
                    self._tail_since = now
                # An endless sequence is cut down to its start and some digits that make it mean nothing.
                # It stays a tail, so that its end is still dropped with it.
                self.tail = token[0] if len(token[0]) <= MAX_TAIL else token[0][:3] + b"9" * 12
            elif token["final"] == b"_":
                events += self._read_win32(token["fields"].decode(), now)
            else:
                events += _decode(token)
        return events

    def _read_win32(self, fields: str, now: float) -> list[Decoded]:
        """Decode a win32 record. If it carries bytes and no key, those are scanned as a stream of their own."""
        if self._win32 is None:
            from termtetris.terminal.parsing.win32 import Win32Reader

            self._win32 = Win32Reader()
        content = self._win32.read(fields)
        if not isinstance(content, bytes):
            return [*content]
        if self._wrapped is None:
            self._wrapped = Scanner()
        events = self._wrapped.feed(content, now)
        return [event._replace(form=KeyForm.TYPED) if isinstance(event, Key) else event for event in events]

    def deadline(self, key_wait: float | None) -> float | None:
        """Return when `expire` should next be called, or None if there is no need.

        A tail that may be a key by itself waits for `key_wait` seconds. With None, no tail is a key.
        """
        if not self.tail:
            return self._wrapped.deadline(key_wait) if self._wrapped else None
        if key_wait is not None and _MAYBE_A_KEY.fullmatch(self.tail):
            return self._tail_since + key_wait
        return self._tail_since + _SEQUENCE_WAIT_S

    def expire(self, now: float, key_wait: float | None) -> list[Decoded]:
        """Give up a tail that has waited long enough. Return the presses of Esc in it."""
        if not self.tail:
            return self._wrapped.expire(now, key_wait) if self._wrapped else []
        deadline = self.deadline(key_wait)
        if deadline is None or now < deadline:
            return []
        tail = self.tail
        self.tail = b""
        if key_wait is None or tail not in (b"\x1b", b"\x1b\x1b"):
            return []
        return [_ESCAPE] * len(tail)


def _can_be_cached(data: bytes) -> bool:
    """Say whether these bytes are one whole token that always means the same. A win32 record may not."""
    if len(data) > _LONGEST_CACHED or data.endswith(b"_"):
        return False
    token = _token_pattern().match(data)
    return token is not None and token.end() == len(data) and token.lastgroup != "tail"


def _decode(token: re.Match[bytes]) -> list[Decoded]:
    """Return the events for one match of `_TOKEN`."""
    kind = token.lastgroup
    text = token[kind].decode(errors="ignore") if kind else ""
    if not text:
        return []
    if kind == "final":
        return sequences.csi(token["fields"].decode(), text)
    if kind == "char":
        return [*sequences.character(ord(text))]
    if kind == "ss3":
        return [*sequences.ss3(text)]
    if kind == "rxvt":
        return [*sequences.rxvt_key(text)]
    if kind == "console":
        return [*sequences.console_function_key(text)]
    if kind == "back_tab":
        return [Key("tab", shift=True, form=KeyForm.TYPED)]
    return [_ESCAPE]
