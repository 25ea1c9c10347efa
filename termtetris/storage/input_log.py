"""A game's inputs, frame by frame, kept as runs."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from termtetris.engine.buttons import Input, button_names, buttons
from termtetris.params import MAX_FRAMES, Invalid, Kind
from termtetris.text import UserError

_names, _mask = lru_cache(4096)(button_names), lru_cache(4096)(buttons)


class InputLog:
    def __init__(self) -> None:
        self._inputs: list[Input] = []
        self._starts: list[int] = []
        self.length = 0

    def append(self, frame_input: Input, frames: int = 1) -> None:
        if not self._inputs or self._inputs[-1] != frame_input:
            self._inputs.append(frame_input)
            self._starts.append(self.length)
        self.length += frames

    def at(self, position: int) -> Input:
        return self._inputs[bisect_right(self._starts, position) - 1]

    def runs(self) -> Iterator[tuple[int, Input]]:
        for start, end, frame_input in zip(self._starts, [*self._starts[1:], self.length], self._inputs, strict=False):
            yield end - start, frame_input

    def __iter__(self) -> Iterator[Input]:
        for frames, frame_input in self.runs():
            for _ in range(frames):
                yield frame_input

    def plain(self) -> list[list[int | str]]:
        """Rows of [frames, held, pressed, shift, drop], without what is nothing at their ends."""
        rows = []
        for frames, (held, pressed, shift, drop) in self.runs():
            row: list[int | str] = [frames, _names(held), _names(pressed), shift, drop]
            while len(row) > 2 and not row[-1]:
                row.pop()
            rows.append(row)
        return rows


class InputRows(Kind[InputLog]):
    allows = 'rows of [frames, "held", "pressed", shift, drop]'

    def parse(self, value: object) -> InputLog:
        if not isinstance(value, list):
            raise self.refuse(value)
        inputs = InputLog()
        for index, row in enumerate(value):
            match [*row, *("", 0, 0)[len(row) - 2 :]] if isinstance(row, list) and len(row) >= 2 else None:
                case [int(frames), str(held), str(pressed), -1 | 0 | 1 as shift, 0 | 1 as drop] if frames > 0:
                    try:
                        inputs.append(Input(_mask(held), _mask(pressed), int(shift), int(drop)), frames)
                    except UserError as error:
                        raise Invalid(str(error), index) from None
                case _:
                    raise Invalid(f"this row is damaged; use {self.allows}", index)
        if inputs.length > MAX_FRAMES:
            raise Invalid("they last longer than the limit of 24 hours")
        return inputs
