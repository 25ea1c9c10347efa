"""Decodes the key records of win32-input-mode, which have the form `CSI Vk ; Sc ; Uc ; Kd ; Cs ; Rc _`."""

from __future__ import annotations

import re
from typing import NamedTuple

from termtetris.terminal.events import Key, KeyForm, Stroke
from termtetris.terminal.keys.layout import is_latin
from termtetris.terminal.parsing.sequences import CTRL_A, CTRL_BACKSLASH, CTRL_OFFSET, text_of

_MOST_REPEATS = 32
# These keys are named by their virtual codes.
_NAMES = {8: "backspace", 9: "tab", 13: "enter", 16: "lshift", 17: "lctrl", 18: "lalt", 27: "escape", 45: "insert"}
_NAMES |= dict(enumerate(("space", "pageup", "pagedown", "end", "home", "left", "up", "right", "down"), 32))
_NAMES |= {12: "begin", 46: "delete"}
_NAMES |= {112 + n: f"f{n + 1}" for n in range(12)}
_NAMES |= {96 + n: str(n) for n in range(10)}  # the digits of the keypad
_NO_KEY = (0, 231)  # The second is VK_PACKET, which passes a character as if it were a key.
_RIGHT_SHIFT_SCAN = 54
# The virtual code of a digit or a letter is its ASCII code.
_VIRTUAL_0 = ord("0")
_VIRTUAL_A = ord("A")
_VIRTUAL_Z = ord("Z")
# These are the bits of a record's state.
_RIGHT_ALT = 1
_LEFT_ALT = 2
_CTRL = 4 | 8
_SHIFT = 16
_CAPS_LOCK = 128
_ENHANCED = 256
# UTF-16 sends a character beyond 0xFFFF as a high half and then a low half.
_HIGH_HALVES = 0xD800
_LOW_HALVES = 0xDC00
_HALVES_END = 0xE000
_ASCII_END = 128
# Scan codes name places, whatever the layout.
_SCAN_ROWS = ((2, "1234567890-="), (16, "qwertyuiop[]"), (30, "asdfghjkl;'`"), (43, "\\zxcvbnm,./"))
_PLACES = {start + n: char for start, row in _SCAN_ROWS for n, char in enumerate(row)}


class KeyRecord(NamedTuple):
    """The six fields of a record, in order."""

    virtual: int  # the virtual key code, which says what the key means in the layout
    scan: int  # the scan code, which says where the key is
    code: int  # the UTF-16 unit that it types
    down: int  # 1 for a press and 0 for a release
    state: int  # the modifiers
    repeats: int


class Win32Reader:
    """Reads records. It keeps the first half of a character that takes two UTF-16 units."""

    def __init__(self) -> None:
        self._high_half = 0

    def read(self, fields: str) -> list[Key] | bytes:
        """Return a record's keys, or its bytes if it holds text that no key typed, such as the answer to a query."""
        if not re.fullmatch(r"(\d{0,6};){0,5}\d{0,6}", fields):
            return []
        six_fields = (fields + ";;;;;").split(";")[:6]  # The padding makes every missing field 0.
        record = KeyRecord(*(int(field or 0) for field in six_fields))
        if _HIGH_HALVES <= record.code < _LOW_HALVES:
            self._high_half = record.code
            return []
        if _LOW_HALVES <= record.code < _HALVES_END and self._high_half:
            high_bits = self._high_half - _HIGH_HALVES
            low_bits = record.code - _LOW_HALVES
            record = record._replace(code=0x10000 + (high_bits << 10) + low_bits)
        if record.virtual not in _NO_KEY:
            return _keys(record)
        if not record.down:
            return []
        return bytes([record.code]) if record.code < _ASCII_END else text_of(record.code).encode()


def _keys(record: KeyRecord) -> list[Key]:
    """Return a release, or as many presses as the record counts."""
    state = record.state
    text = text_of(record.code)
    name = _name(record) or text.lower()
    if not name:
        return []
    printed = _printed(record, text)
    # AltGr reports Ctrl as well, and Ctrl+Alt stands in for it where that types something.
    is_alt_gr = state & _RIGHT_ALT or (state & _LEFT_ALT and text)
    ctrl = bool(state & _CTRL) and not is_alt_gr
    if ctrl and CTRL_A <= record.code <= CTRL_BACKSLASH and len(name) == 1:
        text = chr(record.code + CTRL_OFFSET).lower()
    key = Key(name, Stroke.TAP, text, bool(state & _SHIFT), ctrl, form=KeyForm.WIN32, printed=printed)
    if not record.down:
        return [key.struck(Stroke.UP)]
    return [key] * min(record.repeats or 1, _MOST_REPEATS)


def _name(record: KeyRecord) -> str:
    """Return the name of a record's key, or "" if only its text can name it."""
    name = _NAMES.get(record.virtual)
    if name == "lshift" and record.scan == _RIGHT_SHIFT_SCAN:
        return "rshift"
    if name in ("lctrl", "lalt") and record.state & _ENHANCED:
        return "r" + name[1:]
    if name:
        return name
    if record.state & _ENHANCED:  # The key is outside the main block, and only borrows a scan code from it.
        return ""
    if record.scan in _PLACES:
        return _PLACES[record.scan]
    return chr(record.virtual).lower() if _VIRTUAL_0 <= record.virtual <= _VIRTUAL_Z else ""


def _printed(record: KeyRecord, text: str) -> str:
    """Return the unshifted character on the key, or "" if the record does not show it."""
    if record.scan not in _PLACES or record.virtual in _NAMES or record.state & _ENHANCED:
        return ""
    if text and not is_latin(text):
        return ""
    if _VIRTUAL_A <= record.virtual <= _VIRTUAL_Z:  # The virtual code of a letter follows the layout.
        return chr(record.virtual).lower()
    if record.state & (_SHIFT | _CAPS_LOCK | _CTRL | _LEFT_ALT | _RIGHT_ALT):
        return ""
    return text
