"""Fumen v115 codes, both ways. docs/fumen.md says what is read and the limits."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from string import ascii_lowercase, ascii_uppercase, digits

from termtetris.catalog.setup import Setup
from termtetris.engine.buttons import Input
from termtetris.storage.fumen.game import game_pages
from termtetris.storage.fumen.page import HEIGHT, WIDTH, FumenPage, Placed
from termtetris.text import UserError, quoted

MAX_LENGTH, MAX_PAGES, MAX_COMMENT = 1_000_000, 10_000, 4095
_DIGITS = ascii_uppercase + ascii_lowercase + digits + "+/"
_LETTERS = ".ILOZTJSG"
_CELLS = WIDTH * (HEIGHT + 1)
_UNCHANGED = 8 * _CELLS + _CELLS - 1  # one run, of no difference, over the whole field
_TURNS = (2, 1, 0, 3)  # from fumen's rotation to clockwise turns, and also back
_RISE, _MIRROR, _GUIDELINE, _COMMENT, _NO_LOCK = 1, 2, 4, 8, 16
# From a piece's centre to the cell that fumen names, by piece and turns.
_OFFSETS = {
    ("I", 2): (-1, 0),
    ("I", 3): (0, 1),
    ("O", 0): (0, 1),
    ("O", 2): (-1, 0),
    ("O", 3): (-1, 1),
    ("S", 0): (0, 1),
    ("S", 1): (1, 0),
    ("Z", 0): (0, 1),
    ("Z", 3): (-1, 0),
}
_AGAIN = "copy the whole code again"


def decode(code: str) -> list[FumenPage]:
    """The pages of a code or link; at least one."""
    return _Reader(_data(code)).pages()


def _data(code: str) -> str:
    if len(code) > MAX_LENGTH:
        raise UserError(f"this fumen code is too long; give at most {MAX_LENGTH:,} characters")
    text = re.sub(r"[\s?]", "", _unescape(code))  # a link may have %40 for its @
    if not (found := re.search(r"[vmdVMD]([0-9]{3})@([^&#]*)", text)):
        raise UserError(f"{quoted(code)} is not a fumen code; give a code or link with v115@ in it")
    version, data = found.groups()
    if version != "115":
        age = "an older" if version < "115" else "a newer"
        raise UserError(f"this fumen code is of {age} version, v{version}; open it in fumen and output it as v115")
    if stray := re.search(r"[^A-Za-z0-9+/]", data):
        raise UserError(f"this fumen code is broken: {quoted(stray[0])} cannot be part of one; {_AGAIN}")
    return data


class _Reader:
    def __init__(self, data: str) -> None:
        self._data, self._at = data, 0
        self._pages: list[FumenPage] = []
        self._repeats = 0  # pages still to come that leave out their field

    def pages(self) -> list[FumenPage]:
        while self._at < len(self._data) or self._repeats or not self._pages:
            _check_count(len(self._pages) + 1)
            self._pages.append(self._action(self._field(self._pages[-1].following() if self._pages else FumenPage())))
        return self._pages

    def _number(self, length: int) -> int:
        text = self._data[self._at : self._at + length]
        if len(text) < length:
            raise UserError(f"this fumen code is cut short on page {len(self._pages) + 1}; {_AGAIN}")
        self._at += length
        return sum(_DIGITS.index(digit) << 6 * place for place, digit in enumerate(text))

    def _broken(self, part: str) -> UserError:
        return UserError(f"this fumen code is broken: page {len(self._pages) + 1} has an impossible {part}; {_AGAIN}")

    def _field(self, page: FumenPage) -> FumenPage:
        if self._repeats:
            self._repeats -= 1
            return page
        before, cells = page.cells(), ""
        while len(cells) < _CELLS:
            run = self._number(2)
            if run == _UNCHANGED and not cells:
                self._repeats = self._number(1)
                return page
            change, last = divmod(run, _CELLS)
            codes = [_LETTERS.index(cell) + change - 8 for cell in before[len(cells) : len(cells) + last + 1]]
            if len(codes) <= last or min(codes) < 0 or max(codes) >= len(_LETTERS):
                raise self._broken("field")
            cells += "".join(_LETTERS[code] for code in codes)
        return page.with_cells(cells)

    def _action(self, page: FumenPage) -> FumenPage:
        rest, kind = divmod(self._number(3), 8)
        rest, rotation = divmod(rest, 4)
        flags, position = divmod(rest, _CELLS)
        name, turns = _LETTERS[kind], _TURNS[rotation]
        dx, dy = _OFFSETS.get((name, turns), (0, 0))
        piece = Placed(name, turns, position % WIDTH - dx, HEIGHT - 1 - position // WIDTH - dy) if kind else None
        if flags >= 2 * _NO_LOCK or (piece and not piece.inside):
            raise self._broken("piece")
        return page._replace(
            piece=piece,
            comment=self._comment() if flags & _COMMENT else page.comment,
            lock=not flags & _NO_LOCK,
            rise=bool(flags & _RISE),
            mirror=bool(flags & _MIRROR),
            guideline=bool(flags & _GUIDELINE),
        )

    def _comment(self) -> str:
        length = self._number(2)
        groups = [self._number(5) for _ in range(0, length, 4)]
        if any(group >= 96**4 for group in groups):
            raise self._broken("comment")
        return _unescape("".join(chr(group // 96**place % 96 + 32) for group in groups for place in range(4))[:length])


def encode(pages: Sequence[FumenPage]) -> str:
    _check_count(len(pages))
    data: list[str] = []
    before, count_at = FumenPage(lock=False), 0  # where the count of unchanged fields stands, while it can rise
    for page in pages:
        carried = before.following()
        runs = _runs(carried, page)
        if runs != [_UNCHANGED]:
            data += [_written(run, 2) for run in runs]
            count_at = 0
        elif count_at and data[count_at] != _DIGITS[-1]:
            data[count_at] = _DIGITS[_DIGITS.index(data[count_at]) + 1]
        else:
            data += [_written(_UNCHANGED, 2), _DIGITS[0]]
            count_at = len(data) - 1
        # Readers differ on how a quiz goes on, so what follows one is always spelt out.
        commented = page.comment != carried.comment or before.comment.startswith("#Q=")
        data.append(_action(page, commented) + (_comment(page.comment) if commented else ""))
        before = page
    text = "v115@" + "".join(data)
    code = "?".join(text[start : start + 47] for start in range(0, len(text), 47))
    if len(code) > MAX_LENGTH:
        raise UserError(f"the fumen code would be over {MAX_LENGTH:,} characters long; export something shorter")
    return code


def replay_code(setup: Setup, inputs: Iterable[Input]) -> str:
    """A whole game: a page for each lock, then one of the field as it was left."""
    return encode(game_pages(setup, inputs))


def _check_count(pages: int) -> None:
    if pages > MAX_PAGES:
        raise UserError(f"this fumen has too many pages; use one of at most {MAX_PAGES:,}")


def _written(number: int, length: int) -> str:
    return "".join(_DIGITS[number >> 6 * place & 63] for place in range(length))


def _runs(before: FumenPage, page: FumenPage) -> list[int]:
    if len(page.rows) > HEIGHT or any(len(row) != WIDTH for row in page.rows):
        raise UserError(f"a fumen is {WIDTH} columns wide and at most {HEIGHT} rows high; export a board that fits")
    old, new = (re.sub(r"[^.ILOZTJS]", "G", each.cells()) for each in (before, page))
    changes = (_LETTERS.index(now) - _LETTERS.index(was) + 8 for was, now in zip(old, new, strict=True))
    return [change * _CELLS + len(list(run)) - 1 for change, run in groupby(changes)]


def _action(page: FumenPage, commented: bool) -> str:
    flags = _RISE * page.rise + _MIRROR * page.mirror + _GUIDELINE * page.guideline
    number = (flags + _COMMENT * commented + _NO_LOCK * (not page.lock)) * _CELLS * 32
    if piece := page.piece:
        dx, dy = _OFFSETS.get((piece.name, piece.turns), (0, 0))
        position = (HEIGHT - 1 - piece.y - dy) * WIDTH + piece.x + dx
        number += _LETTERS.index(piece.name) + 8 * (_TURNS[piece.turns] + 4 * position)
    return _written(number, 3)


def _comment(comment: str) -> str:
    text = escape(comment)
    groups = (text[start : start + 4] for start in range(0, len(text), 4))
    numbers = (sum((ord(char) - 32) * 96**place for place, char in enumerate(group)) for group in groups)
    return _written(len(text), 2) + "".join(_written(number, 5) for number in numbers)


def escape(comment: str) -> str:
    """As JavaScript does it, by UTF-16 units. Refuses a comment that a code has no room for."""

    def escaped(match: re.Match[str]) -> str:
        units = match[0].encode("utf-16-be", "replace").hex(" ", 2).upper().split()
        return "".join(f"%{unit[2:]}" if unit.startswith("00") else f"%u{unit}" for unit in units)

    text = re.sub(r"[^A-Za-z0-9@*_+\-./]", escaped, comment)
    if len(text) > MAX_COMMENT:
        raise UserError(f"this comment takes {len(text)} characters in a fumen code; shorten it to {MAX_COMMENT}")
    return text


def _unescape(text: str) -> str:
    units = re.sub(r"%u([0-9A-Fa-f]{4})|%([0-9A-Fa-f]{2})", lambda match: chr(int(match[1] or match[2], 16)), text)
    return units.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "replace")  # joins surrogate pairs
