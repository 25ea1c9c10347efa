"""Finding the X server, its library and its keys. No server is contacted."""

import ctypes
import ctypes.util

import pytest

from termtetris.terminal.keys import x11
from termtetris.terminal.keys.keyboard import x11_obstacle

XQUARTZ = "/private/tmp/com.apple.launchd.abc/org.xquartz:0"


@pytest.mark.parametrize(
    ("variables", "usable"),
    [
        ({"DISPLAY": ":0", "WAYLAND_DISPLAY": "wayland-0", "WINDOWID": "7"}, True),
        ({"DISPLAY": "localhost:10.0", "WAYLAND_DISPLAY": "wayland-0", "WINDOWID": "7"}, False),
        ({"DISPLAY": XQUARTZ, "WINDOWID": "7"}, True),
        ({"DISPLAY": XQUARTZ}, False),
    ],
)
def test_an_x_window_on_another_desktop_can_use_x11(monkeypatch, variables, usable):
    monkeypatch.delenv("WINDOWID", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert (not x11_obstacle()) == usable


@pytest.mark.parametrize("installed", ["libX11.so.6", "libX11.so", "/opt/X11/lib/libX11.6.dylib", "elsewhere"])
def test_the_library_is_searched_for_only_when_no_usual_name_loads(monkeypatch, installed):
    searches = []

    def load(name):
        if name != installed:
            raise OSError(name)
        return name

    def find(name):
        searches.append(name)
        return installed

    monkeypatch.setattr(ctypes, "CDLL", load)
    monkeypatch.setattr(ctypes.util, "find_library", find)
    assert x11.load_library() == installed
    assert bool(searches) == (installed == "elsewhere")


@pytest.mark.parametrize(
    ("char", "keysym"),
    [("я", 0x6D1), ("і", 0x6A6), ("џ", 0x6AF), ("ω", 0x7F9), ("ז", 0xCE6), ("ئ", 0x5C6), ("ผ", 0xDBC)],
)
def test_letters_are_found_under_their_old_keysyms(char, keysym):
    assert keysym in x11.keysyms_of(char)
