"""Settings and records for a kiosk, where a host lets visitors play on the host's machine.

All visitors share the host's records, and each has settings that are kept under their name. A visitor is never shown
where a file is, and cannot make the game open one.
"""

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
_KEYS_THAT_TAKE_PATHS = ("theme", "preset", "rotation", "with")
_MENTIONS_A_FILE = re.compile(r"(?:^|[\s(])[~.]*/\S|\.toml\b", re.IGNORECASE)


def tell_host(text: str) -> None:
    """Add a line to kiosk.log. When that is full it becomes kiosk.log.old, and a new one is begun."""
    path = os.path.join(xdg_folder("DATA"), "kiosk.log")
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if os.path.exists(path) and os.path.getsize(path) > MAX_LOG_BYTES:
            os.replace(path, f"{path}.old")
        with open(path, "a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {text}\n")


def _names_a_path(keys: tuple[str, ...], value: object) -> bool:
    """Say whether a setting gives the path of a file, where a kiosk allows only a name."""
    names = value if isinstance(value, list) else [value]
    return keys[-1] in _KEYS_THAT_TAKE_PATHS and any(isinstance(name, str) and is_path(name) for name in names)


class VisitorSettings(Settings):
    """A visitor's settings. They start as the host's config.toml, which is never written to.

    A visitor who changes something gets a file of their own, which is used from then on.
    """

    def __init__(self, warn: Callable[[object], None]) -> None:
        self.folder = os.path.join(xdg_folder("DATA"), "visitors")
        self._visitor_file = ""  # It stays empty until the visitor has given a name.
        super().__init__(warn)
        self._drop_paths(self)

    def become(self, name: str) -> None:
        """Switch to the visitor with this name, and load their settings if they have any."""
        # Names that differ only in ASCII case are one profile. Hex digits make any name safe as a file name.
        self._visitor_file = os.path.join(self.folder, f"{name.encode().lower().hex()}.toml")
        self.writable = True
        if os.path.exists(self._visitor_file):
            hosts_log = self.log
            saved = Settings(self._warn, self._visitor_file)
            self.table = saved.table
            self.writable = saved.writable
            self._drop_paths(saved)
            self.override(("log",), hosts_log)
            with suppress(OSError):
                os.utime(self._visitor_file)  # This marks the visit, for `_forget_oldest`.
        self.override(("profile",), name)

    def layer(self, *under: str) -> Layer:
        """Return the settings as a patch that does not give away the file's path."""
        layer = super().layer(*under)
        if self._visitor_file:
            return layer._replace(source="Your settings", text="")
        return layer

    def _drop_paths(self, source: Settings) -> None:
        """Remove each setting that gives a path, with a warning that points into the file of `source`."""
        for keys, value in list(flatten(self.table)):
            if _names_a_path(keys, value):
                fault = Invalid("a kiosk shows no paths; put the file in its folder, and give its name", *keys)
                self._warn(blame([source.layer()], fault))
                self.override(keys, None)

    def _update_attributes(self) -> None:
        """Also keep the visitor away from the loudspeaker and the X server, which belong to the host."""
        super()._update_attributes()
        if self.sound.output == "tones":
            self.sound = Sound.parse(self.table["sound"] | {"output": "bell"})
        if self.input.source == "x11":
            self.input = InputSettings.parse(self.table["input"] | {"source": "auto"})

    def change(self, keys: tuple[str, ...], value: object) -> None:
        if not self._visitor_file or keys[0] in ("log", "profile") or _names_a_path(keys, value):
            raise UserError("Only the host can set that; choose from those on offer.")
        super().change(keys, value)

    def _write(self, keys: tuple[str, ...], value: object) -> None:
        """Write all the visitor's settings to their own file, not only the one that has changed."""
        import tomlkit

        kept = {key: item for key, item in self.table.items() if key not in ("log", "version")}
        data = tomlkit.dumps({"version": FORMAT} | kept).encode()
        if len(data) > MAX_SETTINGS_BYTES:
            raise UserError("Your settings are too many to keep, and last until you leave; reset some modes' options.")
        try:
            is_new = not os.path.exists(self._visitor_file)
            write_whole(self._visitor_file, data)
        except OSError as error:
            tell_host(f"{self.folder}: cannot be written ({error.strerror}); check its permissions and room")
            raise UserError("This server cannot keep your settings, so they last until you leave.") from None
        if is_new:
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        """If there are too many visitors' files, remove those of the visitors who have stayed away longest."""
        with suppress(OSError), os.scandir(self.folder) as entries:
            newest_first = sorted(entries, key=lambda entry: entry.stat().st_mtime, reverse=True)
            for entry in newest_first[MAX_VISITORS:]:
                os.remove(entry.path)


class SharedRecords(Records):
    """The host's records, as a visitor sees them."""

    def whereabouts(self, number: int | None) -> str:
        """Say what became of the game that was just saved, without naming a folder."""
        if number or self.waiting:
            return super().whereabouts(number)
        return "kept until the rankings work again"


class KioskHome(Home):
    """A visitor's home. A fault that names a file is the host's to mend, so it goes to kiosk.log, not to the screen."""

    kiosk = True
    settings: VisitorSettings

    def __init__(self) -> None:
        self.warnings = []
        self._told_host: set[str] = set()
        self.settings = VisitorSettings(self.warn)
        self.records = SharedRecords(self.warn)

    def warn(self, problem: object) -> None:
        line = self.shown(problem)
        if line != HOSTS_FAULT:
            super().warn(line)

    def shown(self, problem: object) -> str:
        line = printable(str(problem))
        if not _MENTIONS_A_FILE.search(line):
            return line
        if line not in self._told_host:
            self._told_host.add(line)
            tell_host(line)
        return HOSTS_FAULT
