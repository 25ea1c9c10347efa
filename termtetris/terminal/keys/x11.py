"""Asks the local X server whether a key is still down.

X sees keys typed in every window, so it is only ever asked about a key whose bytes reached our terminal.
"""

from __future__ import annotations

import ctypes
import os
from contextlib import suppress
from ctypes import CFUNCTYPE, byref, c_char_p, c_int, c_ubyte, c_uint, c_ulong, c_void_p

_CORE_KEYBOARD = 0x100
_STDERR = 2
_KEYMAP_BYTES = 32  # The keymap has a bit for each of 256 keycodes.
_LATIN_1_END = 256  # Below this, a character's keysym is its own code.
_UNICODE_KEYSYMS = 0x1000000  # Any other character has a keysym at this offset from its code.
# A keysym is X's number for what a key means, and a keycode is its number for the key itself.
# Where a key has two keysyms here, the second is that of the keypad.
_KEYSYMS = {
    "left": (0xFF51, 0xFF96),
    "up": (0xFF52, 0xFF97),
    "right": (0xFF53, 0xFF98),
    "down": (0xFF54, 0xFF99),
    "space": (0x20,),
    "tab": (0xFF09,),
    "enter": (0xFF0D, 0xFF8D),
    "backspace": (0xFF08,),
    "home": (0xFF50, 0xFF95),
    "end": (0xFF57, 0xFF9C),
    "pageup": (0xFF55, 0xFF9A),
    "pagedown": (0xFF56, 0xFF9B),
    "insert": (0xFF63, 0xFF9E),
    "delete": (0xFFFF, 0xFF9F),
    "begin": (0xFF9D,),
} | {str(digit): (0x30 + digit, 0xFFB0 + digit) for digit in range(10)}
# X keeps these alphabets under keysyms that are older than Unicode. Each run starts at the keysym given.
_OLD_KEYSYMS = {
    0x6A1: "ђѓёєѕіїјљњћќґўџ",
    0x6C0: "юабцдефгхийклмнопярстужвьызшэщчъ",
    0x7E1: "αβγδεζηθικλμνξοπρσςτυφχψω",
    0xCE0: "".join(map(chr, range(0x5D0, 0x5EB))),  # Hebrew
    0x5C1: "".join(map(chr, range(0x621, 0x653))),  # Arabic
    0xDA1: "".join(map(chr, range(0xE01, 0xE5A))),  # Thai
}
_LIBRARIES = (
    "libX11.so.6",  # Linux and FreeBSD
    "libX11.so",  # OpenBSD, whose loader picks the version
    "libX11.so.7",  # NetBSD
    "/usr/X11R7/lib/libX11.so",
    "/usr/X11R6/lib/libX11.so",
    "/opt/X11/lib/libX11.6.dylib",  # XQuartz
    "libX11.6.dylib",
)


class X11Keys:
    """A connection to the X server. Making one raises `OSError` if there is no library or no server."""

    def __init__(self) -> None:
        lib = load_library()
        lib.XOpenDisplay.argtypes = [c_char_p]
        lib.XOpenDisplay.restype = c_void_p
        lib.XKeysymToKeycode.argtypes = [c_void_p, c_ulong]
        lib.XKeysymToKeycode.restype = c_ubyte
        self._lib = lib
        self._display = c_void_p(_open_quietly(lib))
        if not self._display:
            raise OSError("the X server refused the connection")
        self.alive = True
        self._keycodes: dict[str, set[int]] = {}
        self._keymap = (c_ubyte * _KEYMAP_BYTES)()
        # Left to itself, Xlib prints an error and exits the process when the server dies. These handlers prevent that.
        # They are kept as attributes, because Xlib would otherwise be left pointing at freed memory.
        self._error_handler = CFUNCTYPE(c_int, c_void_p)(self._note_server_lost)
        self._exit_handler = CFUNCTYPE(None, c_void_p, c_void_p)(lambda *_: None)
        lib.XSetIOErrorHandler(self._error_handler)
        if hasattr(lib, "XSetIOErrorExitHandler"):
            lib.XSetIOErrorExitHandler(self._display, self._exit_handler, None)

    def _note_server_lost(self, _display: int) -> int:
        self.alive = False
        return 0

    def repeat_rate(self) -> tuple[float, float] | None:
        """Return the keyboard's repeat delay and interval in seconds, or None if X does not say."""
        delay_ms = c_uint()
        interval_ms = c_uint()
        if self._lib.XkbGetAutoRepeatRate(self._display, _CORE_KEYBOARD, byref(delay_ms), byref(interval_ms)):
            return delay_ms.value / 1000, interval_ms.value / 1000
        return None

    def down(self, names: list[str]) -> list[str]:
        """Return those of `names` that are down now."""
        if self.alive:
            self._lib.XQueryKeymap(self._display, self._keymap)
        # The server may have been lost during that call, so `alive` is tested again.
        found = [name for name in names if self.alive and self._is_in_keymap(name)]
        ctypes.memset(self._keymap, 0, _KEYMAP_BYTES)  # It also holds keys that were typed in other windows.
        return found

    def _is_in_keymap(self, name: str) -> bool:
        for keycode in self._codes(name):
            byte, bit = divmod(keycode, 8)
            if self._keymap[byte] & (1 << bit):
                return True
        return False

    def knows(self, name: str) -> bool:
        """Say whether the keyboard has a key of this name, as far as X can tell."""
        return self.alive and bool(self._codes(name))

    def note_character(self, name: str, char: str) -> None:
        """Also look for the key `name` wherever the layout has `char`. A layout may have no Latin letters at all."""
        if self.alive:
            self._codes(name).update(self._codes(char))

    def _codes(self, name: str) -> set[int]:
        """Return the keycodes of the keys that have this name."""
        if name not in self._keycodes:
            codes = {self._lib.XKeysymToKeycode(self._display, keysym) for keysym in keysyms_of(name)}
            self._keycodes[name] = codes - {0}  # X answers 0 for a keysym that no key has.
        return self._keycodes[name]


def keysyms_of(name: str) -> tuple[int, ...]:
    """Return the keysyms under which X may know a named key or a character."""
    if name in _KEYSYMS:
        return _KEYSYMS[name]
    if len(name) > 1:
        return ()
    if ord(name) < _LATIN_1_END:
        return (ord(name),)
    old = [start + letters.index(name) for start, letters in _OLD_KEYSYMS.items() if name in letters]
    return (*old, _UNICODE_KEYSYMS + ord(name))


def load_library() -> ctypes.CDLL:
    """Load libX11 under one of its usual names, or else search for it. Raise `OSError` if it is not installed."""
    for name in _LIBRARIES:
        with suppress(OSError):
            return ctypes.CDLL(name)
    from ctypes.util import find_library  # This comes last because it is slow: it runs other programs.

    if found := find_library("X11"):
        return ctypes.CDLL(found)
    raise OSError("libX11 is not installed")


def _open_quietly(lib: ctypes.CDLL) -> int | None:
    """Open the display with standard error shut off, because Xlib would report a refusal on our screen."""
    saved = os.dup(_STDERR)
    null = os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(null, _STDERR)
        display: int | None = lib.XOpenDisplay(None)
        return display
    finally:
        os.dup2(saved, _STDERR)
        os.close(saved)
        os.close(null)
