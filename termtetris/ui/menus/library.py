"""The modes that the menu offers. A shipped one is read when it is first shown, since reading them all is slow."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable

from termtetris.catalog.finder import MODES
from termtetris.catalog.modes import Mode, read_mode
from termtetris.text import UserError


class Library:
    def __init__(self, warn: Callable[[UserError], None]) -> None:
        self.files, self._warn = MODES.paths(), warn
        self._read: dict[str, Mode | None] = {}
        self.families: dict[str, list[str]] = {}  # the names in each
        for name, path in self.files.items():
            above, folder = os.path.split(os.path.dirname(path))
            family = folder if above == MODES.shipped else "own"
            # The player's own are read at once, so that a fault is heard of.
            if not name.startswith("_") and (family != "own" or self._mode(name)):
                self.families.setdefault(family, []).append(name)
        for path in MODES.hidden():
            try:
                MODES.refuse_if_hidden(path)
            except UserError as fault:
                warn(fault)

    def modes(self, names: Iterable[str] | None = None) -> list[Mode]:
        """Those of these names, or of all, that can be read."""
        return [mode for name in (self.files if names is None else names) if (mode := self._mode(name))]

    def _mode(self, name: str) -> Mode | None:
        if name in self.files and name not in self._read and not name.startswith("_"):
            self._read[name] = None
            try:
                self._read[name] = read_mode(self.files[name])
            except UserError as fault:
                self._warn(fault)
        return self._read.get(name)
