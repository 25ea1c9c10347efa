"""A visitor's home: the host's records, settings kept by name, and no word of where anything is."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress

from termtetris.catalog.files import xdg_folder
from termtetris.catalog.finder import is_path
from termtetris.catalog.patches import Layer, blame, flatten
from termtetris.params import Invalid
from termtetris.storage.disk import write_whole
from termtetris.storage.home import Home
from termtetris.storage.records import Records
from termtetris.storage.settings import FORMAT, InputSettings, Settings, Sound
from termtetris.text import UserError, printable

MAX_VISITORS = 1000
MAX_SETTINGS_BYTES = 16 * 1024
MAX_LOG_BYTES = 256 * 1024
HOSTS_FAULT = "That does not work on this server, and its host has the details; try something else."
_NAME_A_FILE = ("theme", "preset", "rotation", "with")
_PATH = re.compile(r"(?:^|[\s(])[~.]*/\S|\.toml\b", re.IGNORECASE)


def tell_host(text: str) -> None:
    """Add to kiosk.log, of which one full file is kept."""
    path = os.path.join(xdg_folder("DATA"), "kiosk.log")
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if os.path.exists(path) and os.path.getsize(path) > MAX_LOG_BYTES:
            os.replace(path, f"{path}.old")
        with open(path, "a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {text}\n")


def _names_a_path(place: tuple[str, ...], value: object) -> bool:
    names = value if isinstance(value, list) else [value]
    return place[-1] in _NAME_A_FILE and any(isinstance(name, str) and is_path(name) for name in names)


class VisitorSettings(Settings):
    """The host's config.toml, which is only read, until a name has changed something and has a file of its own."""

    def __init__(self, warn: Callable[[object], None]) -> None:
        self.folder = os.path.join(xdg_folder("DATA"), "visitors")
        self._file = ""  # until there is a name
        super().__init__(warn)
        self._drop_paths(self)

    def become(self, name: str) -> None:
        # Names are one profile whatever their ASCII case, and hex makes any of them a safe file name.
        self._file, self.writable = os.path.join(self.folder, f"{name.encode().lower().hex()}.toml"), True
        if os.path.exists(self._file):
            own, log = Settings(self._warn, self._file), self.log
            self.table, self.writable = own.table, own.writable
            self._drop_paths(own)
            self.override(("log",), log)
            with suppress(OSError):
                os.utime(self._file)  # those who stay away longest are forgotten first
        self.override(("profile",), name)

    def layer(self, *under: str) -> Layer:
        layer = super().layer(*under)
        return layer._replace(source="Your settings", text="") if self._file else layer

    def _drop_paths(self, source: Settings) -> None:
        for place, value in list(flatten(self.table)):
            if _names_a_path(place, value):
                fault = Invalid("a kiosk shows no paths; put the file in its folder, and give its name", *place)
                self._warn(blame([source.layer()], fault))
                self.override(place, None)

    def _derive(self) -> None:
        """The loudspeaker and the X server belong to the host."""
        super()._derive()
        if self.sound.output == "tones":
            self.sound = Sound.parse(self.table["sound"] | {"output": "bell"})
        if self.input.source == "x11":
            self.input = InputSettings.parse(self.table["input"] | {"source": "auto"})

    def change(self, place: tuple[str, ...], value: object) -> None:
        if not self._file or place[0] in ("log", "profile") or _names_a_path(place, value):
            raise UserError("Only the host can set that; choose from those on offer.")
        super().change(place, value)

    def _write(self, place: tuple[str, ...], value: object) -> None:
        import tomlkit

        kept = {key: item for key, item in self.table.items() if key not in ("log", "version")}
        data = tomlkit.dumps({"version": FORMAT} | kept).encode()
        if len(data) > MAX_SETTINGS_BYTES:
            raise UserError("Your settings are too many to keep, and last until you leave; reset some modes' options.")
        try:
            is_new = not os.path.exists(self._file)
            write_whole(self._file, data)
        except OSError as error:
            tell_host(f"{self.folder}: cannot be written ({error.strerror}); check its permissions and room")
            raise UserError("This server cannot keep your settings, so they last until you leave.") from None
        if is_new:
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        with suppress(OSError), os.scandir(self.folder) as entries:
            for entry in sorted(entries, key=lambda entry: -entry.stat().st_mtime)[MAX_VISITORS:]:
                os.remove(entry.path)


class SharedRecords(Records):
    def whereabouts(self, number: int | None) -> str:
        return super().whereabouts(number) if number or self.waiting else "kept until the rankings work again"


class KioskHome(Home):
    """A fault that names a file is the host's to mend, so it goes whole to the host's log instead of the screen."""

    kiosk = True
    settings: VisitorSettings

    def __init__(self) -> None:
        self.warnings = []
        self._told: set[str] = set()
        self.settings = VisitorSettings(self.warn)
        self.records = SharedRecords(self.warn)

    def warn(self, problem: object) -> None:
        if (line := self.shown(problem)) != HOSTS_FAULT:
            super().warn(line)

    def shown(self, problem: object) -> str:
        line = printable(str(problem))
        if not _PATH.search(line):
            return line
        if line not in self._told:
            self._told.add(line)
            tell_host(line)
        return HOSTS_FAULT
