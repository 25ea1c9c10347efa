"""The key records of win32-input-mode: `CSI Vk ; Sc ; Uc ; Kd ; Cs ; Rc _`."""

from __future__ import annotations

import re
from typing import NamedTuple

from termtetris.terminal.events import Key, KeyForm, Stroke
from termtetris.terminal.keys.layout import is_latin
from termtetris.terminal.parsing.sequences import text_of

_MOST_REPEATS = 32
_NAMES = {8: "backspace", 9: "tab", 13: "enter", 16: "lshift", 17: "lctrl", 18: "lalt", 27: "escape", 45: "insert"}
_NAMES |= dict(enumerate(("space", "pageup", "pagedown", "end", "home", "left", "up", "right", "down"), 32))
_NAMES |= {12: "begin", 46: "delete"}
_NAMES |= {112 + n: f"f{n + 1}" for n in range(12)}
_NAMES |= {96 + n: str(n) for n in range(10)}
_NO_KEY = (0, 231)  # the second is VK_PACKET, which passes a character as if it were a key
_RIGHT_SHIFT_SCAN = 54
_RIGHT_ALT = 1
_LEFT_ALT = 2
_CTRL = 4 | 8
_SHIFT = 16
_CAPS_LOCK = 128
_ENHANCED = 256
# Scan codes name places, whatever the layout.
_SCAN_ROWS = ((2, "1234567890-="), (16, "qwertyuiop[]"), (30, "asdfghjkl;'`"), (43, "\\zxcvbnm,./"))
_PLACES = {start + n: char for start, row in _SCAN_ROWS for n, char in enumerate(row)}


class KeyRecord(NamedTuple):
    virtual: int
    scan: int
    code: int
    down: int
    state: int
    repeats: int


class Win32Reader:
    """Reads records. It keeps the first half of a character that takes two UTF-16 units."""

    def __init__(self) -> None:
        self._high_half = 0

    def read(self, fields: str) -> list[Key] | bytes:
        """Return a record's keys, or its bytes if it holds text that no key typed, such as the answer to a query."""
        if not re.fullmatch(r"(\d{0,6};){0,5}\d{0,6}", fields):
            return []
        record = KeyRecord(*(int(field or 0) for field in (fields + ";;;;;").split(";")[:6]))
        if 0xD800 <= record.code < 0xDC00:
            self._high_half = record.code
            return []
        if 0xDC00 <= record.code < 0xE000 and self._high_half:
            record = record._replace(code=0x10000 + ((self._high_half - 0xD800) << 10) + record.code - 0xDC00)
        if record.virtual not in _NO_KEY:
            return _keys(record)
        if not record.down:
            return []
        return bytes([record.code]) if record.code < 128 else text_of(record.code).encode()


def _keys(record: KeyRecord) -> list[Key]:
    state = record.state
    text = text_of(record.code)
    name = _name(record) or text.lower()
    if not name:
        return []
    printed = _printed(record, text)
    # AltGr reports Ctrl as well, and Ctrl+Alt stands in for it where that types something.
    ctrl = bool(state & _CTRL) and not (state & _RIGHT_ALT or (state & _LEFT_ALT and text))
    if ctrl and 1 <= record.code <= 28 and len(name) == 1:
        text = chr(record.code + 64).lower()
    key = Key(name, Stroke.TAP, text, bool(state & _SHIFT), ctrl, form=KeyForm.WIN32, printed=printed)
    if not record.down:
        return [key.struck(Stroke.UP)]
    return [key] * min(record.repeats or 1, _MOST_REPEATS)


def _name(record: KeyRecord) -> str:
    name = _NAMES.get(record.virtual)
    if name == "lshift" and record.scan == _RIGHT_SHIFT_SCAN:
        return "rshift"
    if name in ("lctrl", "lalt") and record.state & _ENHANCED:
        return "r" + name[1:]
    if name:
        return name
    if record.state & _ENHANCED:  # it is off the main block, with a scan code borrowed from there
        return ""
    return _PLACES.get(record.scan) or (chr(record.virtual).lower() if 48 <= record.virtual <= 90 else "")


def _printed(record: KeyRecord, text: str) -> str:
    """The unshifted character on the key, where the record shows it."""
    if record.scan not in _PLACES or record.virtual in _NAMES or record.state & _ENHANCED:
        return ""
    if text and not is_latin(text):
        return ""
    if 65 <= record.virtual <= 90:  # the virtual code of a letter follows the layout
        return chr(record.virtual).lower()
    if record.state & (_SHIFT | _CAPS_LOCK | _CTRL | _LEFT_ALT | _RIGHT_ALT):
        return ""
    return text
