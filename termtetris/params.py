"""Declared parameters: the one description of each key in a mode, rotation, theme or settings file.

A `Record` lists its keys with `param`, `optional` and `required`. Each has a `Kind`, which turns what a
person wrote into a checked value and can say what it allows.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from keyword import iskeyword
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from termtetris.text import FPS, printable, quoted, suggest

T = TypeVar("T")
R = TypeVar("R", bound="Record")
Table = dict[str, Any]
Ratio = tuple[int, int]
Place = tuple[str | int, ...]

MAX_FRAMES = 24 * 3600 * FPS


class Invalid(Exception):
    """A value that its declaration does not allow. `place` is the path of keys that leads to it."""

    def __init__(self, problem: str, *place: str | int) -> None:
        super().__init__(problem)
        self.problem = problem
        self.place: Place = place

    def __str__(self) -> str:
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part[:60]}" for part in self.place)
        return f"{key.lstrip('.')}: {self.problem}" if key else self.problem


def within(place: str | int, parse: Callable[[Any], T], value: object) -> T:
    """Parse `value`, and add `place` to the path of any fault."""
    try:
        return parse(value)
    except Invalid as fault:
        fault.place = (place, *fault.place)
        raise


class Kind(Generic[T]):
    """A type of value. `allows` completes the sentence "Use ..."."""

    allows: str

    def parse(self, value: object) -> T:
        raise NotImplementedError

    def refuse(self, value: object) -> Invalid:
        return Invalid(f"{quoted(value)} is not allowed; use {self.allows}")


class Flag(Kind[bool]):
    allows = "true or false"
    _WORDS: ClassVar = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

    def parse(self, value: object) -> bool:
        found = self._WORDS.get(value.strip().lower()) if isinstance(value, str) else value
        if not isinstance(found, bool):
            raise self.refuse(value)
        return found


class Number(Kind[int]):
    """A number with at most `places` decimals, kept as a whole count of the last place so that sums are exact."""

    def __init__(self, low: int, high: int, places: int = 0) -> None:
        self.low, self.high, self.places = low, high, places
        self.allows = f"a {'' if places else 'whole '}number from {low} to {high}"
        self.allows += f" with at most {places} decimals" if places else ""

    def parse(self, value: object) -> int:
        if type(value) is int and self.low <= value <= self.high:
            return value * int(10**self.places)
        number = value
        if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,20}(\.[0-9]{1,9})?\s*", value):
            number = float(value) if "." in value else int(value)
        if isinstance(number, int | float) and not isinstance(number, bool) and self.low <= number <= self.high:
            scaled: float = number * 10**self.places
            if abs(scaled - round(scaled)) < 1e-6:
                return round(scaled)
        raise self.refuse(value)


class Version(Number):
    """A file format's version. One that is newer than `newest` is refused."""

    def __init__(self, newest: int) -> None:
        super().__init__(1, 999_999)
        self.newest, self.allows = newest, f"{newest}"

    def parse(self, value: object) -> int:
        if (version := super().parse(value)) > self.newest:
            raise Invalid(f"format {version} is from a newer termtetris, which reads it; upgrade")
        return version


class Time(Kind[int]):
    """A length of time, kept in frames."""

    allows = 'a number of frames, or a time such as "2:28" or "41.5s", up to 24 hours'

    def parse(self, value: object) -> int:
        frames = value
        if isinstance(value, str):
            if match := re.fullmatch(r"\s*(?:(\d{1,4}):([0-5]\d(?:\.\d+)?)|(\d{1,5}(?:\.\d+)?) ?[sS])\s*", value):
                frames = round((int(match[1] or 0) * 60 + float(match[2] or match[3])) * FPS)
            elif re.fullmatch(r"\s*[0-9]{1,9}\s*", value):
                frames = int(value)
        if not isinstance(frames, int) or isinstance(frames, bool) or not 0 <= frames <= MAX_FRAMES:
            raise self.refuse(value)
        return frames


class Gravity(Kind[Ratio]):
    """Rows per frame, as a ratio of integers. A bare number counts 1/256 G, as the arcade's tables do."""

    allows = 'rows per frame such as "20G", "0.5G" or "1/60G", or a whole number of 1/256 G, up to 100G'

    def parse(self, value: object) -> Ratio:
        text = str(value) if isinstance(value, int) and 0 <= value < 10**6 else value
        pattern = r"(\d{1,6})(?:\.(\d{1,6})|/([1-9]\d{0,5}))?\s*([gG]?)"
        if isinstance(text, str) and (match := re.fullmatch(pattern, text.strip())):
            whole, decimals, divisor, unit = match.groups("")
            rows, frames = int(whole + decimals), int(divisor or 10 ** len(decimals))
            if not (unit or divisor):
                frames = 0 if decimals else 256
            if frames and rows <= 100 * frames:
                return rows, frames
        raise self.refuse(value)


class Text(Kind[str]):
    def __init__(self, longest: int = 60, *, shortest: int = 0) -> None:
        self.shortest, self.longest = shortest, longest
        self.allows = f"text of {f'{shortest} to' if shortest else 'at most'} {longest} characters"

    def parse(self, value: object) -> str:
        if not isinstance(value, str) or not self.shortest <= len(text := " ".join(value.split())) <= self.longest:
            raise self.refuse(value)
        return printable(text)


class Choice(Kind[str]):
    def __init__(self, *choices: str) -> None:
        self.choices = choices
        self.allows = "one of " + ", ".join(choices)

    def parse(self, value: object) -> str:
        word = str(value).strip().lower() if isinstance(value, str) else None
        if word not in self.choices:
            if word and len(self.choices) > 8:
                raise Invalid(f"{quoted(value)} is not allowed; {suggest(word, self.choices)}")
            raise self.refuse(value)
        return word


class ListOf(Kind[tuple[T, ...]]):
    """A list. One value on its own stands for a list of one."""

    def __init__(self, item: Kind[T], shortest: int = 0, longest: int = 500) -> None:
        self.item, self.shortest, self.longest = item, shortest, longest
        size = f"{shortest}" if shortest == longest else f"{shortest} to {longest}"
        self.allows = f"a list of {size} values, each {item.allows}"

    def parse(self, value: object) -> tuple[T, ...]:
        items = value if isinstance(value, list) else [value]
        if not self.shortest <= len(items) <= self.longest:
            raise self.refuse(value)
        if not isinstance(value, list):
            return (self.item.parse(value),)
        return tuple(within(index, self.item.parse, item) for index, item in enumerate(items))


class TableOf(Kind[dict[str, T]]):
    """A table whose keys are free, or limited to `keys`. A key that is false is left out."""

    def __init__(self, item: Kind[T], keys: Iterable[str] | None = None, *, most: int | None = None) -> None:
        self.item, self.keys, self.most = item, keys, most
        self.allows = f"a table of values, each {item.allows}"

    def parse(self, value: object) -> dict[str, T]:
        if not isinstance(value, dict):
            raise self.refuse(value)
        if self.most is not None and len(value) > self.most:
            raise Invalid(f"there are more than {self.most} of these; take some out")
        for key in value:
            if self.keys is not None and key not in self.keys:
                raise Invalid(f"unknown key; {suggest(key, self.keys)}", key)
        return {key: within(key, self.item.parse, item) for key, item in value.items() if item is not False}


class OrOff(Kind[T | None]):
    """A value, or false for none."""

    def __init__(self, item: Kind[T]) -> None:
        self.item = item
        self.allows = f"{item.allows}, or false"

    def parse(self, value: object) -> T | None:
        return None if value is False else self.item.parse(value)


class Steps(Generic[T]):
    """A value that changes in steps: each applies from its start up to the next."""

    def __init__(self, rows: Iterable[tuple[int, T]]) -> None:
        self.starts: tuple[int, ...]
        self.values: tuple[T, ...]
        self.starts, self.values = zip(*rows, strict=True)
        if self.starts[0] != 0:
            raise Invalid("the first row has to start from 0", 0)
        for index in range(1, len(self.starts)):
            if self.starts[index] <= self.starts[index - 1]:
                raise Invalid(f"rows have to rise; start this one above {self.starts[index - 1]}", index)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Steps) and vars(self) == vars(other)

    def at(self, position: int) -> T:
        return self.values[bisect_right(self.starts, position, 1) - 1]


class Curve(Kind[Steps[T]]):
    """One value for the whole game, or rows of [from, value]."""

    def __init__(self, item: Kind[T]) -> None:
        self.item = item
        self.allows = f"{item.allows}; or rows of [from, value]"

    def parse(self, value: object) -> Steps[T]:
        if isinstance(value, list) and value and isinstance(value[0], list):
            return Steps([within(index, self._row, row) for index, row in enumerate(value)])
        return Steps([(0, self.item.parse(value))])

    def _row(self, row: object) -> tuple[int, T]:
        if not isinstance(row, list) or len(row) != 2:
            raise Invalid("a row has to be [from, value]")
        return COUNT.parse(row[0]), self.item.parse(row[1])


class Anything(Kind[Any]):
    """A value that is checked later, by whatever uses it."""

    allows = "any value"

    def parse(self, value: object) -> Any:
        return value


class Param(NamedTuple):
    kind: Kind[Any]
    default: object
    doc: str
    required: bool = False
    cosmetic: bool = False  # changes only what is shown, so the game still ranks as standard


def param(kind: Kind[T], default: object, doc: str, *, cosmetic: bool = False) -> T:
    """Declare a key, with its default as it would be written in a file."""
    return cast(T, Param(kind, default, doc, cosmetic=cosmetic))


def optional(kind: Kind[T], doc: str) -> T | None:
    """Declare a key that is None when it is left out or false."""
    return cast(T, Param(kind, None, doc))


def required(kind: Kind[T], doc: str) -> T:
    return cast(T, Param(kind, None, doc, required=True))


class Record:
    """A table with declared keys, which become its attributes."""

    params: ClassVar[dict[str, Param]] = {}

    def __init_subclass__(cls) -> None:
        declared = {name: value for name, value in vars(cls).items() if isinstance(value, Param)}
        cls.params = cls.params | declared
        for name in declared:
            delattr(cls, name)

    @classmethod
    def parse(cls: type[R], table: object) -> R:
        record = cls()
        given = cls.parse_some(table)
        for name, declared in cls.params.items():
            if name in given:
                setattr(record, name, given[name])
            elif declared.required:
                raise Invalid(f"this key is missing; give it {declared.kind.allows}", name.rstrip("_"))
            else:
                setattr(record, name, None if declared.default is None else declared.kind.parse(declared.default))
        record.check()
        return record

    @classmethod
    def parse_some(cls, table: object) -> Table:
        """Check the keys that `table` has, and no others."""
        if not isinstance(table, dict):
            raise Invalid(f"{quoted(table)} is not allowed; use a table")
        values: Table = {}
        for key, value in sorted(table.items(), key=lambda item: item[0] != "version"):  # a newer one explains the rest
            name = f"{key}_" if iskeyword(key) else key.replace("-", "_")
            declared = cls.params.get(name)
            if declared is None:
                raise Invalid(f"unknown key; {suggest(key, (name.rstrip('_') for name in cls.params))}", key)
            unset = value is False and declared.default is None and not declared.required
            values[name] = None if unset else within(key, declared.kind.parse, value)
        return values

    @classmethod
    def part_of(cls: type[R], whole: Record) -> R:
        """Make a record from the values of another, which has all of this one's keys among its own."""
        record = cls()
        for name in cls.params:
            setattr(record, name, getattr(whole, name))
        return record

    def check(self) -> None:
        """Raise `Invalid` if the keys do not agree with each other, and work out what follows from them."""


class Nested(Kind[R]):
    allows = "a table"

    def __init__(self, record: type[R]) -> None:
        self.record = record

    def parse(self, value: object) -> R:
        return self.record.parse(value)


class Changes(Kind[Table]):
    """Some of a record's keys, to be patched in later."""

    allows = "a table of keys to change"

    def __init__(self, record: type[Record]) -> None:
        self.record = record

    def parse(self, value: object) -> Table:
        return self.record.parse_some(value)


FLAG = Flag()
COUNT = Number(0, 999_999_999)
DELAY = Number(0, 9999)
TIME = Time()
NAME = Text(40)
