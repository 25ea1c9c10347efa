"""Decodes one character, or one whole escape sequence, into the events that it stands for."""

from __future__ import annotations

import re
from enum import Enum

from termtetris.terminal.events import Key, KeyForm, Notice, Reply, Stroke
from termtetris.terminal.keys.layout import is_latin


class PasteMark(Enum):
    """The brackets around pasted text."""

    PASTE_START = "200"
    PASTE_END = "201"


Decoded = Key | Notice | Reply | PasteMark

_CONTROLS = {8: "backspace", 9: "tab", 10: "enter", 13: "enter", 27: "escape", 32: "space", 127: "backspace"}
_IDEOGRAPHIC_SPACE = 0x3000
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_RXVT_ARROWS = {final.lower(): name for final, name in _ARROWS.items()}
# These keys are named by the last character of their sequence.
_FINALS = _ARROWS | {"E": "begin", "F": "end", "H": "home", "P": "f1", "Q": "f2", "S": "f4"}
_SS3_FINALS = _FINALS | {"R": "f3", "M": "enter", "I": "tab"}
_APPLICATION_KEYPAD = dict(zip("jklmnopqrstuvwxyX ", "*+,-./0123456789= ", strict=True))
# These keys are named by a number, in a sequence that ends with "~".
_TILDES = {1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"}
_TILDES |= {code: f"f{n}" for n, code in enumerate((11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24), 1)}
_TILDES[57427] = "begin"
_CONSOLE_TILDES = (1, 4)  # The kitty protocol has other codes for Home and End, so these have no release.
_MODIFY_OTHER_KEYS = 27  # xterm sends a modified character as `CSI 27 ; modifiers ; code ~`.
_KEYPAD = "left right up down pageup pagedown home end insert delete begin"
# The kitty protocol numbers the keys of the keypad and the modifier keys in a private range.
_KITTY = dict(enumerate([*"0123456789./*-+", "enter", "=", ",", *_KEYPAD.split()], 57399))
_KITTY |= {57441: "lshift", 57442: "lctrl", 57443: "lalt", 57447: "rshift", 57448: "rctrl", 57449: "ralt"}
_STROKES = {0: Stroke.TAP, 1: Stroke.TAP, 2: Stroke.REPEAT, 3: Stroke.UP}
# These are the bits of the modifiers.
_SHIFT = 1
_CTRL = 4
_CAPS_LOCK = 64
_UNICODE_END = 0x110000
CTRL_A = 1
CTRL_BACKSLASH = 28
CTRL_OFFSET = 64  # A control character's code is this much less than that of its capital letter.


def text_of(code: int) -> str:
    """Return the character with this code, or "" if it is not safe to print."""
    if code == _IDEOGRAPHIC_SPACE:
        return " "
    if code < _UNICODE_END and chr(code).isprintable():
        return chr(code)
    return ""


def _control_name(code: int) -> str:
    return "space" if code == _IDEOGRAPHIC_SPACE else _CONTROLS.get(code, "")


def character(code: int) -> list[Key]:
    """Return the key that types a character, as a list that is empty if no key does."""
    text = text_of(code)
    if name := _control_name(code):
        return [Key(name, text=text, form=KeyForm.TYPED)]
    if CTRL_A <= code <= CTRL_BACKSLASH:
        letter = chr(code + CTRL_OFFSET).lower()
        return [Key(letter, text=letter, ctrl=True, form=KeyForm.TYPED)]
    # A capital may be Caps Lock as well as Shift, so it counts as the plain letter.
    return [Key(text.lower(), text=text, form=KeyForm.TYPED)] if text else []


def console_function_key(letter: str) -> list[Key]:
    """Decode `ESC [ [ A` to `ESC [ [ E`, which are F1 to F5 on the Linux console."""
    number = ord(letter) - ord("A") + 1
    return [Key(f"f{number}", form=KeyForm.TYPED)]


def rxvt_key(sequence: str) -> list[Key]:
    """Decode a number that rxvt ends with `$` for Shift, `^` for Ctrl or `@` for both, in place of `~`."""
    name = _TILDES.get(int(sequence[:-1]))
    ending = sequence[-1]
    return [Key(name, shift=ending in "$@", ctrl=ending in "^@", form=KeyForm.TYPED)] if name else []


def ss3(sequence: str) -> list[Key]:
    """Decode what follows `ESC O`: a cursor key, a function key or the application keypad."""
    final = sequence[-1]
    if final in _RXVT_ARROWS:
        return [Key(_RXVT_ARROWS[final], ctrl=True, form=KeyForm.TYPED)]
    if final in _APPLICATION_KEYPAD:
        return character(ord(_APPLICATION_KEYPAD[final]))
    match = re.fullmatch(r"(?:1;)?(\d{0,3}).", sequence)
    if not match or final not in _SS3_FINALS:
        return []
    return [_modified(Key(_SS3_FINALS[final], form=KeyForm.TYPED), int(match[1] or 0))]


def csi(fields: str, final: str) -> list[Decoded]:
    """Decode what follows `ESC [`."""
    if fields.startswith("?") or final == "n":
        return [*_reply(fields, final)]
    if final == "R":
        return [*_cursor_report(fields)]
    if not fields and (event := _without_parameters(final)):
        return [event]
    if final == "~" and fields in ("200", "201"):
        return [PasteMark(fields)]
    if not re.fullmatch(r"(\d{0,7}[:;]){0,40}\d{0,7}", fields):
        return []
    # Semicolons divide the fields, and colons divide a field's numbers. The padding makes every missing number 0.
    numbers = [[int(number or 0) for number in (field + "::").split(":")] for field in (fields + ";;").split(";")]
    codes, modifier_field, typed = numbers[:3]
    code = codes[0]
    modifiers = modifier_field[0]
    event_type = modifier_field[1]
    stroke = _STROKES.get(event_type)
    if stroke is None:
        return []
    if final == "u":
        keys = _kitty_keys(codes, modifiers, stroke, typed)
    elif final == "~" and code == _MODIFY_OTHER_KEYS:
        keys = character(typed[0])
    elif final == "~" and code in _TILDES:
        form = KeyForm.TYPED if code in _CONSOLE_TILDES else KeyForm.KITTY
        keys = [Key(_TILDES[code], stroke, form=form)]
    elif final in _FINALS and code <= 1:
        keys = [Key(_FINALS[final], stroke)]
    elif final == "Z" and code <= 1:
        keys = [Key("tab", shift=True, form=KeyForm.TYPED)]
    else:
        keys = []
    return [_modified(key, modifiers) for key in keys]


def _reply(fields: str, final: str) -> list[Reply]:
    """Decode the answer to one of our queries."""
    if final == "n" and fields == "0":
        return [Reply("status")]
    if final == "u" and re.fullmatch(r"\?\d{1,4}", fields):
        return [Reply("kitty", int(fields[1:]))]
    if final == "y" and (mode := re.fullmatch(r"\?(\d{1,5});(\d)\$", fields)):
        return [Reply(mode[1], int(mode[2]))]
    return [Reply("device")] if final == "c" else []


def _cursor_report(fields: str) -> list[Reply]:
    """Decode `CSI row ; column R`. We ask only in the second row, because F3 with a modifier looks like the first."""
    report = re.fullmatch(r"2;(\d{1,4})", fields)
    return [Reply("cursor", int(report[1]))] if report else []


def _without_parameters(final: str) -> Key | Notice | None:
    if final in _ARROWS:
        return Key(_ARROWS[final], form=KeyForm.ARROW)
    if final in _RXVT_ARROWS:
        return Key(_RXVT_ARROWS[final], shift=True, form=KeyForm.TYPED)
    if final == "G":  # the middle of the keypad on the Linux console
        return Key("begin", form=KeyForm.TYPED)
    return Notice.FOCUS_LOST if final == "O" else None


def _modifier_bits(parameter: int) -> int:
    """Return the modifiers in a parameter. A terminal adds 1 to them, and a parameter that is left out is 0."""
    return max(parameter - 1, 0)


def _modified(key: Key, modifiers: int) -> Key:
    bits = _modifier_bits(modifiers)
    return key._replace(shift=key.shift or bool(bits & _SHIFT), ctrl=key.ctrl or bool(bits & _CTRL))


def _kitty_keys(codes: list[int], modifiers: int, stroke: Stroke, typed: list[int]) -> list[Key]:
    """Decode `CSI code : shifted : base ; modifiers : event ; text u`."""
    code, shifted, base = codes[:3]
    reported_text = "".join(map(text_of, typed))
    name = _KITTY.get(code) or _control_name(code) or text_of(base or code).lower()
    if not name:  # This is text that no key typed, such as an input method's.
        if stroke is Stroke.UP:
            return []
        return [key for char in reported_text for key in character(ord(char))]
    bits = _modifier_bits(modifiers)
    shift = bool(bits & _SHIFT)
    text = text_of(shifted if shift and shifted else code)
    if not text and len(name) == 1:  # A key of the keypad has a private code, and types its name.
        text = name
    if text.isalpha():
        is_capital = shift != bool(bits & _CAPS_LOCK)
        text = text.upper() if is_capital else text.lower()
    printed = text_of(code).lower()
    # Some terminals give a symbol's shifted code as the key's own, so without both codes it cannot be trusted.
    maybe_shifted = shift and not shifted and not printed.isalpha()
    if len(name) > 1 or maybe_shifted or not is_latin(printed):
        printed = ""
    # Only the terminal knows what AltGr or a dead key makes of a key, so its own text comes first.
    return [Key(name, stroke, reported_text or text, printed=printed)]
