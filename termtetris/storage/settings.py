"""config.toml. A bad setting costs one warning, and the others still apply."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from termtetris.catalog.files import parse_toml, read_text, xdg_folder
from termtetris.catalog.keymaps import ACTIONS, KEYS, Bindings, conflicts, load_keymap
from termtetris.catalog.patches import Layer, blame, flatten, merge, nest
from termtetris.catalog.themes import DEFAULT, load_theme
from termtetris.params import (
    FLAG,
    NAME,
    Anything,
    Choice,
    Gravity,
    Invalid,
    Kind,
    ListOf,
    Number,
    Record,
    Table,
    TableOf,
    Text,
    Version,
    optional,
    param,
)
from termtetris.text import UserError, printable, suggest

FORMAT = 1
PROFILE = Text(16, shortest=1)
LOUDEST = 10
MAX_SETTINGS = 2000
_MAX_BAD_LINES = 10
_MAX_SEARCH_LINES = 100


class FilePath(Kind[str]):
    """Not `Text`, which would change the spaces in it."""

    allows = "the path of a file"

    def parse(self, value: object) -> str:
        if not isinstance(value, str) or not value.strip() or "\0" in value:
            raise self.refuse(value)
        return value


class General(Record):
    version = param(Version(FORMAT), FORMAT, "The version of the settings format.")
    profile = param(PROFILE, "player", "Whose records the games go to.")
    log = optional(FilePath(), "A file that gets a line of JSON for each game.")


class Handling(Record):
    das = param(Number(0, 30), 10, "Frames (1/60 s) that a direction is held before it repeats.")
    arr = param(Number(0, 10), 2, "Frames between the repeats; 0 goes straight to the wall.")
    soft_drop = param(Gravity(), "1/2G", "Rows a frame that a soft drop falls; 20G is instant.")


class Looks(Record):
    theme = param(Text(500), DEFAULT, "Glyphs and colours. Your own go in the themes folder.")
    size = param(
        Choice("auto", "double", "normal", "half"), "auto", "The largest cells to use, if the window fits them."
    )
    reduced_motion = param(FLAG, False, "No animation of locks, clears or top-outs.")


class InputSettings(Record):
    source = param(
        Choice("auto", "kitty", "win32", "x11", "repeat"),
        "auto",
        "Where key state comes from, from the next start. `termtetris doctor` explains each.",
    )
    early_direction = param(
        Choice("auto", "held", "tapped"),
        "auto",
        "Without key releases: whether left or right, pressed between two pieces, is held and charges DAS, or is only "
        "tapped. On auto it is held at 20G, and at lower speeds the game learns which you mean.",
    )
    strict_irs = param(
        FLAG,
        False,
        "With key releases: rotate and hold act on an entering piece only if they are still down, as in the arcade. "
        "When this is off, a tap between two pieces is enough.",
    )
    coast = param(
        FLAG, True, "Without key releases: keep sliding for 0.3 s when another key cuts a held direction off."
    )
    pause_unfocused = param(FLAG, True, "Pause when the window loses the focus.")
    leave_tmux = param(
        FLAG,
        False,
        "Inside tmux, play on the terminal outside it and come back afterwards, because tmux hides key releases. "
        "It applies from the next start.",
    )


class Sound(Record):
    output = param(
        Choice("off", "tones", "bell"),
        "off",
        "`tones` needs the [sound] extra; without it, or over SSH, the terminal's bell marks the important moments.",
    )
    volume = param(Number(0, LOUDEST), 7, "How loud the tones are. 0 silences the bell too.")


class ModeSettings(Record):
    rotation = optional(Text(500), "The rotation system.")
    with_ = param(ListOf(NAME, 0, 20), [], "Modifiers.")
    set = param(TableOf(Anything()), {}, "Keys of the mode file, as `--set` takes them.")


SECTIONS: dict[str, type[Record]] = {"handling": Handling, "looks": Looks, "input": InputSettings, "sound": Sound}


def settings_path() -> str:
    return os.path.join(xdg_folder("CONFIG"), "config.toml")


class Settings:
    def __init__(self, warn: Callable[[object], None], path: str | None = None) -> None:
        self.path, self._warn = path or settings_path(), warn
        self.table: Table = {}  # the values that passed, as they were written
        self._text = ""
        self.writable = True
        self.keys_overridden = False  # by --keys, so that they say nothing about the file's
        for place, value in _entries(self._read()):
            try:
                _check(place, value)
                self.table = merge(self.table, nest(place, value))
            except (Invalid, UserError) as fault:
                warn(blame([self.layer()], Invalid(getattr(fault, "problem", str(fault)), *place)))
        self._derive()
        for key, actions in conflicts(self.bindings()).items():
            mine = next((action for action in actions if action in self.table.get("keys", {})), None)
            problem = f"'{key}' is the key of both {' and '.join(actions)}; take it off one"
            warn(blame([self.layer()], Invalid(problem, "keys", mine or "preset")))

    def layer(self, *under: str) -> Layer:
        return Layer(self.path, self.get(*under) or {}, self._text, under)

    def get(self, *place: str) -> Any:
        value: Any = self.table
        for key in place:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def _read(self) -> Table:
        if not os.path.lexists(self.path):
            return {}
        try:
            self._text = read_text(self.path)
            table = self._parse(self._text.split("\n"))
            version = str(table.get("version", FORMAT)).strip()
            if version.isdecimal() and (len(version) > 9 or int(version) > FORMAT):
                raise UserError(
                    f"{self.path}: format {version[:9]} is from a newer termtetris, and is not used; upgrade"
                )
            if sum(1 for _ in _entries(table)) > MAX_SETTINGS:
                raise UserError(f"{self.path}: it has over {MAX_SETTINGS:,} settings, and is not used; take some out")
        except UserError as error:
            self._warn(error)
            self.writable = False
            return {}
        return table

    def _parse(self, lines: list[str]) -> Table:
        """Leave out each line that is not TOML. Such a file is never written to."""
        for _ in range(_MAX_BAD_LINES):
            try:
                return parse_toml("\n".join([*lines, ""]), self.path)
            except UserError as error:
                number = _first_bad_line(lines, str(error))
                if number is None:
                    raise
                problem = re.sub(r" \(at [^)]*\)", "", str(error).removeprefix(printable(self.path)))
            self._warn(f"{self.path}, line {number + 1}{problem}{_allowed_on(lines[number])}")
            self.writable = False
            header, lines[number] = lines[number].lstrip().startswith("["), ""
            while header and (number := number + 1) < len(lines) and not lines[number].lstrip().startswith("["):
                lines[number] = ""
        raise UserError(f"{self.path}: too many lines are not TOML, so it is not used; mend it or move it away")

    def _derive(self) -> None:
        general = General.parse({k: v for k, v in self.table.items() if k in General.params})
        self.profile = general.profile
        self.log = general.log and os.path.join(os.path.dirname(self.path), os.path.expanduser(general.log))
        self.handling = Handling.parse(self.table.get("handling", {}))
        self.looks = Looks.parse(self.table.get("looks", {}))
        self.input = InputSettings.parse(self.table.get("input", {}))
        self.sound = Sound.parse(self.table.get("sound", {}))

    def handling_patch(self) -> Layer:
        speed = {name: declared.default for name, declared in Handling.params.items()} | self.table.get("handling", {})
        if self.get("handling", "soft_drop") is not None:  # a speed that the player chose holds at every level
            speed["soft_drop_times"] = 1
        return Layer(self.path, {"speed": speed})

    def preset(self) -> str:
        return str(self.get("keys", "preset") or "default").strip()

    def bindings(self) -> Bindings:
        """A key that the player has given to an action is taken from wherever the preset had it."""
        own = {action: KEYS.parse(keys) for action, keys in self.table.get("keys", {}).items() if action in ACTIONS}
        taken = {key for keys in own.values() for key in keys}
        preset = load_keymap(self.preset())
        return {action: tuple(key for key in keys if key not in taken) for action, keys in preset.items()} | own

    def override(self, place: tuple[str, ...], value: object) -> None:
        """Change a setting until the program ends. None puts it back to its default."""
        self.table = _without(self.table, place)
        if value is not None:
            self.table = merge(self.table, nest(place, value))
        self._derive()

    def change(self, place: tuple[str, ...], value: object) -> None:
        """Change a setting, in the file too."""
        if place[0] == "keys" and self.keys_overridden:
            raise UserError("These keys come from --keys; start without it to change your own.")
        if value is not None:
            _check(place, value)
        self.override(place, value)
        try:
            if not self.writable:
                raise UserError(f"{self.path}: it has a fault, so it is left alone; mend it to keep your changes")
            self._write(place, value)
        except UserError as error:
            self._warn(error)

    def _write(self, place: tuple[str, ...], value: object) -> None:
        from termtetris.storage.editing import edit_toml

        edit_toml(self.path, place, value, f"# termtetris settings. Your comments are kept.\nversion = {FORMAT}\n")


def _entries(table: Table) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each setting on its own, so that each can fail on its own."""
    for key, value in table.items():
        if key == "modes" and isinstance(value, dict):
            yield from ((("modes", *place), item) for place, item in flatten(value))
        elif (key in SECTIONS or key == "keys") and isinstance(value, dict):
            yield from (((key, name.replace("-", "_")), item) for name, item in value.items())
        else:
            yield (key,), value


def _check(place: tuple[str, ...], value: Any) -> None:
    section, *rest = place
    if section in General.params:
        General.parse_some({section: value})
    elif section not in (*SECTIONS, "keys", "modes"):
        homes = [name for name, record in SECTIONS.items() if section in record.params]
        remedy = (
            f"put it under [{homes[0]}]" if homes else suggest(section, [*General.params, *SECTIONS, "keys", "modes"])
        )
        raise Invalid(f"unknown key; {remedy}")
    elif len(rest) < (2 if section == "modes" else 1):
        raise Invalid(f"this has to be a table; write it as [{'.'.join(place)}]")
    elif section == "modes":
        ModeSettings.parse_some(nest(rest[1:], value))
    elif place == ("keys", "preset"):
        load_keymap(Text(500).parse(value))
    elif section == "keys":
        TableOf(KEYS, [*ACTIONS, "preset"]).parse({rest[0]: [] if value is False else value})
        KEYS.parse(value)
    else:
        parsed = SECTIONS[section].parse_some({rest[0]: value})
        if "theme" in parsed:
            load_theme(parsed["theme"])


def _first_bad_line(lines: list[str], error: str) -> int | None:
    """The one after the longest start that is TOML. An unclosed bracket is noticed only some lines later."""
    noticed = re.search(r"at line (\d+)", error)
    last = min(int(noticed[1]), len(lines)) if noticed else len(lines)
    for number in reversed(range(max(last - _MAX_SEARCH_LINES, 0), last)):
        with suppress(UserError):
            parse_toml("\n".join([*lines[:number], ""]), "")
            return number
    return None


def _allowed_on(line: str) -> str:
    key = line.partition("=")[0].strip().lower()
    records: list[type[Record]] = [General, *SECTIONS.values()]
    kinds = [record.params[key].kind for record in records if key in record.params]
    return f"; {key} takes {kinds[0].allows}" if kinds else ""


def _without(table: Table, place: tuple[str, ...]) -> Table:
    key, rest = place[0], place[1:]
    if not rest:
        return {name: value for name, value in table.items() if name != key}
    return table | {key: _without(table[key], rest)} if isinstance(table.get(key), dict) else table
