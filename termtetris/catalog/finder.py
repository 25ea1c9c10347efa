"""Finding a file by name, among those shipped and the player's own, and following its `extends`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import count

from termtetris.catalog.files import parse_toml, read_text, xdg_folder
from termtetris.catalog.patches import Layer, blame, flatten, merge, merged, nest
from termtetris.params import Invalid, ListOf, Table, Text, within
from termtetris.text import UserError, quoted, suggest

MAX_EXTENDS = 32
MAX_READS = 200  # with those that tables inside blocks extend, which can double at each step
_NOT_INHERITED = ("extends", "title", "summary", "aliases")
_BASES = ListOf(Text(500), 0, MAX_EXTENDS)


def _data_folder(name: str) -> str:
    """Inside the package once installed, beside it in a checkout. importlib.resources is too slow to import."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    inside = os.path.join(package, name)
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(package), name)


def config_file(name: str) -> str:
    return os.path.join(_data_folder("config"), name)


def menu_layout() -> Table:
    path = config_file("menu.toml")
    return parse_toml(read_text(path), path)


def name_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0].strip().lower()


def is_path(name: str) -> bool:
    return os.sep in name or name.strip().lower().endswith(".toml")


class FileFinder:
    """All the files of one kind. A file whose name starts with _ can only be extended."""

    def __init__(self, noun: str, folder: str, shipped: str = "") -> None:
        self.noun, self.folder = noun, folder
        self.shipped = shipped or config_file(folder)

    @property
    def own(self) -> str:
        return os.path.join(xdg_folder("CONFIG"), self.folder)

    def paths(self) -> dict[str, str]:
        """By name. A shipped file wins over the player's own, so that a name always means the same rules."""
        found: dict[str, str] = {}
        for root in (self.shipped, self.own):
            for path in _toml_files(root):
                found.setdefault(name_of(path), path)
        return found

    def names(self) -> list[str]:
        return [name for name in self.paths() if not name.startswith("_")]

    def find(self, name: str, folder: str = "") -> str:
        """The path for a name, an alias or a path. `folder` holds the file that asks."""
        if is_path(name):
            return os.path.join(folder, os.path.expanduser(name))
        wanted, paths = name.strip().lower(), self.paths()
        if wanted in paths:
            return paths[wanted]
        for path in _toml_files(folder, depth=0) if folder else ():
            if name_of(path) == wanted:
                return path
        aliases = self._aliases(paths)
        if wanted in aliases:
            return aliases[wanted]
        raise UserError(f"no {self.noun} is called {quoted(name)}; {suggest(wanted, [*self.names(), *aliases])}")

    def refuse_if_hidden(self, path: str) -> None:
        """Raise if this is one of the player's own files, and another of the same name wins over it."""
        winner = self.paths().get(name_of(path), path)
        if os.path.abspath(path).startswith(self.own + os.sep) and not os.path.samefile(winner, path):
            raise UserError(f"{path}: there is already a {self.noun} called '{name_of(path)}'; rename the file")

    def hidden(self) -> list[str]:
        winners = set(self.paths().values())
        return [path for path in _toml_files(self.own) if path not in winners]

    def _aliases(self, paths: dict[str, str]) -> dict[str, str]:
        aliases: dict[str, str] = {}
        for path in paths.values():
            with suppress(UserError, Invalid):  # one broken file never stops the rest
                text = read_text(path)
                if "aliases" in text.lower():
                    for alias in _BASES.parse(parse_toml(text, path).get("aliases", [])):
                        aliases.setdefault(alias.lower(), path)
        return aliases

    def layers(self, path: str) -> list[Layer]:
        """The file's own layer, after those of the files that it extends."""
        layers: list[Layer] = []
        self._gather(path, (), layers, count())
        return layers

    def with_bases(self, patch: Layer, folder: str) -> list[Layer]:
        """The same for a patch inside a file, such as an option's."""
        layers: list[Layer] = []
        self._add(patch, (os.path.join(folder, "(patch)"),), layers, count())
        return layers

    def _gather(self, path: str, children: tuple[str, ...], layers: list[Layer], reads: Iterator[int]) -> None:
        text = read_text(path)
        self._add(Layer(path, parse_toml(text, path), text), (*children, os.path.realpath(path)), layers, reads)

    def _add(self, layer: Layer, chain: tuple[str, ...], layers: list[Layer], reads: Iterator[int]) -> None:
        try:
            bases = [
                self._base(name, chain) for name in within("extends", _BASES.parse, layer.table.get("extends", []))
            ]
            if bases and len(layers) + len(chain) + len(bases) > MAX_EXTENDS:
                raise Invalid(f"more than {MAX_EXTENDS} files are extended; merge some", "extends")
            if any(next(reads) >= MAX_READS for _ in bases):
                raise Invalid(f"with those inside blocks, over {MAX_READS} files are extended; merge some", "extends")
        except Invalid as fault:
            raise blame([layer], fault) from None
        for base in bases:
            self._gather(base, chain, layers, reads)
        if layer.text.count("extends") > bool(bases):
            layer = self._with_inner_bases(layer, chain, reads)
        dropped = _NOT_INHERITED if chain[1:] else ("extends",)
        layers.append(layer._replace(table={key: value for key, value in layer.table.items() if key not in dropped}))

    def _with_inner_bases(self, layer: Layer, chain: tuple[str, ...], reads: Iterator[int]) -> Layer:
        """A table inside a block can extend too. It takes the keys that those files give that block."""
        for (block, *inside), names in list(flatten(layer.table)):
            if inside[1:] and inside[-1] == "extends" and block not in ("option", "rotation"):
                bases: list[Layer] = []
                inner = layer._replace(table={"extends": names}, under=(*layer.under, block, *inside[:-1]))
                self._add(inner, chain, bases, reads)
                table = merge(nest([block, *inside[:-1]], merged(bases).get(block, {})), layer.table)
                reduce(lambda outer, key: outer.get(key, {}), inside[:-1], table[block]).pop("extends", None)
                layer = layer._replace(table=table)
        return layer

    def _base(self, name: str, chain: tuple[str, ...]) -> str:
        try:
            path = self.find(name, os.path.dirname(chain[-1]))
        except UserError as error:
            raise Invalid(str(error), "extends") from None
        if not os.path.isfile(path):
            raise Invalid(f"there is no file {quoted(name)}; give a {self.noun}'s name or a path", "extends")
        if os.path.realpath(path) in chain:
            cycle = " -> ".join(map(name_of, (*chain, path)))
            raise Invalid(f"this goes round in a cycle ({cycle}); take one link out", "extends")
        return path


def _toml_files(folder: str, depth: int = 1) -> list[str]:
    paths = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith((".", "__")):
                continue
            if entry.name.lower().endswith(".toml") and entry.is_file():
                paths.append(entry.path)
            elif depth and entry.is_dir():
                paths += _toml_files(entry.path, depth - 1)
    return sorted(paths)


MODES = FileFinder("mode", "modes", _data_folder("modes"))
ROTATIONS = FileFinder("rotation system", "rotations")
MODIFIERS = FileFinder("modifier", "modifiers")
THEMES = FileFinder("theme", "themes")
KEYMAPS = FileFinder("key preset", "keymaps")
