"""Gravity and delays, as tables over a counter."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from termtetris.engine.block import Block, Readout
from termtetris.engine.cloning import clone
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.engine.ruleset import Speed
from termtetris.params import (
    COUNT,
    DELAY,
    FLAG,
    Curve,
    Gravity,
    ListOf,
    Nested,
    Number,
    Ratio,
    Record,
    Steps,
    TableOf,
    optional,
    param,
    required,
    within,
)
from termtetris.rules.counters import Sum, total

DELAYS = {
    "are": "Entry delay: frames from a lock to the next piece.",
    "line_are": "Frames from the vanishing of full rows to the next piece.",
    "line_clear": "Frames from a lock until its full rows vanish.",
    "das": "Frames that a direction is held before it repeats.",
    "lock": "Frames that a piece rests before it locks.",
}


class DelayRow(Record):
    from_ = required(COUNT, "The row applies from here up to the next row.")
    are = optional(DELAY, DELAYS["are"])
    line_are = optional(DELAY, DELAYS["line_are"])
    line_clear = optional(DELAY, DELAYS["line_clear"])
    das = optional(DELAY, DELAYS["das"])
    lock = optional(DELAY, DELAYS["lock"])


class Splice(Record):
    gravity = optional(Curve(Gravity()), "In place of the earlier `gravity`.")
    delays = param(ListOf(Nested(DelayRow)), [], "In place of the earlier `delays`.")

    def check(self) -> None:
        _check_rows(self.delays)


def _check_rows(delays: tuple[DelayRow, ...]) -> None:
    if delays:
        within("delays", Steps, [(row.from_, row) for row in delays])


class SpeedCurve(Block):
    """How fast the game is. A delay's own key replaces its column of `delays`; one given nowhere is TGM1's."""

    reads = ()
    writes = ()
    steady = True

    by = param(Sum(), "level", "What the tables follow.")
    delays_by = optional(Sum(), "What the delays follow, if not the same as gravity.")
    offset = param(COUNT, 0, "Added to that, to start further into the tables.")
    up_to = optional(COUNT, "The tables are read no further than this.")
    gravity = param(Curve(Gravity()), "1/60G", "How fast pieces fall.")
    ramps = param(FLAG, False, "Gravity changes evenly from each row to the next, not in a step.")
    delays = param(ListOf(Nested(DelayRow)), [], "Rows of delays. What a row leaves out stays as it was.")
    later = param(
        TableOf(Nested(Splice)),
        {},
        "`[speed.later.100]`: tables that take over at 100, and count that as their 0. "
        "A `gravity` that is one value holds for the whole game.",
    )
    are = optional(Curve(DELAY), DELAYS["are"])
    line_are = optional(Curve(DELAY), DELAYS["line_are"])
    line_clear = optional(Curve(DELAY), DELAYS["line_clear"])
    das = optional(Curve(DELAY), DELAYS["das"])
    lock = optional(Curve(DELAY), DELAYS["lock"])
    move_reset_lock = optional(Curve(DELAY), "Replaces the `lock` column of `delays` where a move restarts it.")
    line_clear_per_row = param(DELAY, 0, "Frames added to `line_clear` for each row.")
    most_are = optional(
        Number(1, 9999),
        "A cap on `are`, with `line_are` a frame more. Without a table, "
        "it is their value, and `line_clear` is a frame less.",
    )
    most_das = optional(DELAY, "A cap on `das`, and its value without a table.")
    classic_delay = param(FLAG, False, "The classic lockdown keeps the lock delay, and so acts as step reset.")
    arr = param(DELAY, 1, "Frames between the repeats of a held direction; 0 is straight to the wall.")
    soft_drop = param(Gravity(), "1G", "How fast a soft drop falls, where gravity is slower.")
    soft_drop_times = param(Number(1, 100), 1, "A soft drop is at least this many times as fast as gravity.")
    soft_drop_adds = param(FLAG, False, "Soft drop adds its speed to gravity instead.")

    def check(self) -> None:
        _check_rows(self.delays)
        splices = {within("later", COUNT.parse, start): splice for start, splice in self.later.items()}
        for start in sorted(splices):
            self._splice(start, splices[start])

    def _splice(self, start: int, splice: Splice) -> None:
        if (gravity := splice.gravity) and len(self.gravity.starts) > 1:
            earlier = [(at, self.gravity.at(at)) for at in self.gravity.starts if at < start]
            self.gravity = Steps([*earlier, *((start + at, gravity.at(at)) for at in gravity.starts)])
        if rows := [clone(row) for row in splice.delays]:
            for row in rows:
                row.from_ += start
            self.delays = (*(row for row in self.delays if row.from_ < start), *rows)

    def start(self, game: Game) -> None:
        base = Speed(
            arr=self.arr, soft_drop=self.soft_drop, soft_adds=self.soft_drop_adds, soft_times=self.soft_drop_times
        )
        base = base._replace(lock=base.lock * game.system.lock_delay, line_clear_per_row=self.line_clear_per_row)
        if self.most_are is not None:
            base = base._replace(are=self.most_are, line_are=self.most_are + 1, line_clear=self.most_are - 1)
        base = base if self.most_das is None else base._replace(das=self.most_das)
        columns: dict[str, Steps[Any]] = {name: getattr(self, name) or self._column(name, base) for name in DELAYS}
        if self.move_reset_lock and game.system.move_reset:
            columns["lock"] = self.lock or self.move_reset_lock
        starts = sorted({start for column in columns.values() for start in column.starts})
        self.speeds = Steps(
            (start, self._capped(game, base._replace(**{name: column.at(start) for name, column in columns.items()})))
            for start in starts
        )
        self.changes = (*sorted({*starts, *self.gravity.starts}), 1 << 62)
        self.unchanged = range(0)  # the positions that have the present speed
        self.current: object = None
        self.on_spawn(game)

    def _capped(self, game: Game, speed: Speed) -> Speed:
        if self.most_are is not None:
            speed = speed._replace(are=min(speed.are, self.most_are), line_are=min(speed.line_are, self.most_are + 1))
        if self.most_das is not None:
            speed = speed._replace(das=max(min(speed.das, self.most_das), self.arr))
        return speed._replace(lock=0) if game.rules.lockdown == "classic" and not self.classic_delay else speed

    def _gravity_at(self, position: int) -> Ratio:
        starts, values = self.gravity.starts, self.gravity.values
        row = max(bisect_right(starts, position) - 1, 0)
        if not self.ramps or row + 1 == len(starts) or position <= starts[row]:
            return values[row]
        (a, b), (c, d) = values[row : row + 2]
        done, length = position - starts[row], starts[row + 1] - starts[row]
        return a * d * (length - done) + c * b * done, b * d * length

    def _column(self, name: str, base: Speed) -> Steps[int]:
        given = {row.from_: getattr(row, name) for row in self.delays if getattr(row, name) is not None}
        return Steps(({0: getattr(base, name)} | given).items())

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.on_spawn(game)

    def on_spawn(self, game: Game) -> None:
        position = total(self.by, game.counters) + self.offset
        delays_at = position if self.delays_by is None else total(self.delays_by, game.counters)
        if position in self.unchanged and self.delays_by is None:
            return
        if self.up_to is not None:
            position, delays_at = min(position, self.up_to), min(delays_at, self.up_to)
        current = delays, gravity = self.speeds.at(delays_at), self._gravity_at(position)
        if not self.ramps:
            row = bisect_right(self.changes, position)
            self.unchanged = range(self.changes[row - 1], self.changes[row]) if row else range(0)
        if current != self.current:
            self.current = current
            game.set_speed(delays._replace(gravity=gravity))

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            yield Readout("Speed", gravity_text(game.speed.gravity), order=65, aside=True, key="speed")


def gravity_text(gravity: Ratio) -> str:
    return f"{gravity[0] / gravity[1]:.2f}".rstrip("0").rstrip(".") + "G"


def at_least(gravity: Ratio, least: Ratio) -> bool:
    return gravity[0] * least[1] >= least[0] * gravity[1]
