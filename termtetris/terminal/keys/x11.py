"""Asking the local X server whether a key is still down.

X sees keys typed in every window, so it is only ever asked about a key whose bytes reached our terminal.
"""

from __future__ import annotations

import ctypes
import os
from contextlib import suppress
from ctypes import CFUNCTYPE, byref, c_char_p, c_int, c_ubyte, c_uint, c_ulong, c_void_p

_CORE_KEYBOARD = 0x100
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
    """Raises `OSError` if there is no library or no server."""

    def __init__(self) -> None:
        self._lib = lib = _load_library()
        lib.XOpenDisplay.argtypes, lib.XOpenDisplay.restype = [c_char_p], c_void_p
        lib.XKeysymToKeycode.argtypes, lib.XKeysymToKeycode.restype = [c_void_p, c_ulong], c_ubyte
        self._display = c_void_p(_open_quietly(lib))
        if not self._display:
            raise OSError("the X server refused the connection")
        self.alive = True
        self._keycodes: dict[str, set[int]] = {}
        self._keymap = (c_ubyte * 32)()
        # Left to itself, Xlib prints an error and exits the process when the server dies.
        self._handlers = CFUNCTYPE(c_int, c_void_p)(self._lost), CFUNCTYPE(None, c_void_p, c_void_p)(lambda *_: None)
        lib.XSetIOErrorHandler(self._handlers[0])
        if hasattr(lib, "XSetIOErrorExitHandler"):
            lib.XSetIOErrorExitHandler(self._display, self._handlers[1], None)

    def _lost(self, _display: int) -> int:
        self.alive = False
        return 0

    def repeat_rate(self) -> tuple[float, float] | None:
        """The keyboard's repeat delay and interval, in seconds."""
        delay, interval = c_uint(), c_uint()
        if self._lib.XkbGetAutoRepeatRate(self._display, _CORE_KEYBOARD, byref(delay), byref(interval)):
            return delay.value / 1000, interval.value / 1000
        return None

    def down(self, names: list[str]) -> list[str]:
        """Those of `names` that are down now."""
        if self.alive:
            self._lib.XQueryKeymap(self._display, self._keymap)
        found = [n for n in names if self.alive and any(self._keymap[k >> 3] >> (k & 7) & 1 for k in self._codes(n))]
        ctypes.memset(self._keymap, 0, 32)
        return found

    def knows(self, name: str) -> bool:
        return self.alive and bool(self._codes(name))

    def note_character(self, name: str, char: str) -> None:
        """Also look for the key `name` wherever the layout has `char`. A layout may have no Latin letters at all."""
        if self.alive:
            self._codes(name).update(self._codes(char))

    def _codes(self, name: str) -> set[int]:
        if name not in self._keycodes:
            self._keycodes[name] = {self._lib.XKeysymToKeycode(self._display, sym) for sym in _keysyms(name)} - {0}
        return self._keycodes[name]


def _keysyms(name: str) -> tuple[int, ...]:
    if name in _KEYSYMS or len(name) > 1:
        return _KEYSYMS.get(name, ())
    if ord(name) < 256:
        return (ord(name),)
    old = [start + letters.index(name) for start, letters in _OLD_KEYSYMS.items() if name in letters]
    return (*old, 0x1000000 + ord(name))


def _load_library() -> ctypes.CDLL:
    for name in _LIBRARIES:
        with suppress(OSError):
            return ctypes.CDLL(name)
    from ctypes.util import find_library  # it is slow, because it runs other programs

    if found := find_library("X11"):
        return ctypes.CDLL(found)
    raise OSError("libX11 is not installed")


def _open_quietly(lib: ctypes.CDLL) -> int | None:
    """A refused connection makes Xlib write to standard error, which is our screen."""
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(null, 2)
        display: int | None = lib.XOpenDisplay(None)
        return display
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)
