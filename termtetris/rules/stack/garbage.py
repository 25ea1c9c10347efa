"""Rows that rise from below."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.field import GARBAGE, Field, Row
from termtetris.engine.game import Game
from termtetris.engine.piece_sets import PIECE_SETS
from termtetris.engine.ruleset import CHANGES
from termtetris.params import (
    COUNT,
    FLAG,
    TIME,
    Choice,
    Curve,
    Gravity,
    ListOf,
    Number,
    OrOff,
    optional,
    param,
    required,
)
from termtetris.rules.progress.goals import towards
from termtetris.rules.progress.levels import SECTION
from termtetris.rules.progress.speed import at_least

_NEW_HOLE = 65  # in 256


class CopiedGarbage(Block):
    """Pieces add up, and at the quota a row rises: a copy of the bottom one, or the next of a cycle."""

    reads = ("level",)
    writes = ()

    quota = required(Curve(OrOff(Number(1, 999))), "The count at which a row rises, by the level.")
    spread = param(Number(0, 999), 0, "Each row's quota is higher by a random number up to this.")
    clears = param(
        Choice("subtract", "ignore", "count"),
        "subtract",
        "A piece that clears takes one off for each line; or does nothing; or counts like any other.",
    )
    restarts = param(FLAG, False, "The count starts afresh at each hundred.")
    holes = param(
        ListOf(ListOf(Number(1, 24), 1)), [], "In place of copies, rows that come in turn: each one's empty columns."
    )
    shown_for = param(TIME, 0, "How much longer than other cells a new row stays visible in a stack that vanishes.")

    def start(self, game: Game) -> None:
        self.risen = 0
        self._restart(game)

    def _restart(self, game: Game) -> None:
        self.count = 0
        self.extra = game.random("garbage", self.spread + 1) if self.spread else 0

    def on_lock(self, game: Game, lock: Locked) -> None:
        quota = self.quota.at(game.level)
        if quota is None:
            return
        if self.restarts and game.level // SECTION != lock.counters.get("level", 0) // SECTION:
            self._restart(game)
        elif lock.lines and self.clears != "count":
            self.count = max(self.count - lock.lines * (self.clears == "subtract"), 0)
        elif not lock.chain:
            self.count += 1
            if self.count >= quota + self.extra:
                self._rise(game, lock.rows)

    def _rise(self, game: Game, full: tuple[int, ...]) -> None:
        field, cell = game.field, GARBAGE._replace(frame=game.frame + self.shown_for)
        if self.holes:
            holes = {(column - 1) % field.width for column in self.holes[self.risen % len(self.holes)]}
            row = tuple(None if x in holes else cell for x in range(field.width))
        else:
            row = tuple(old and cell for old in (field.without_rows(full) if full else field).grid[0])
        if full:  # it waits until they have gone
            game.add_garbage([row])
        else:
            game.set_field(field.raised(row))
        self.risen += 1
        self._restart(game)

    def readouts(self, game: Game) -> Iterator[Readout]:
        if (quota := self.quota.at(game.level)) and game.outcome is None:
            left = quota + self.extra - self.count
            yield Readout(
                "Garbage", f"in {left} pieces" if left > 1 else "in 1 piece", order=62, aside=True, key="garbage"
            )


class Holes(Block):
    """Rows with one hole each: at the start, from a pretend opponent, or as the price of a plain clear."""

    reads = ("pieces", "last_clear")
    writes = ("dug",)

    start_rows = param(Number(-40, 40), 0, "Rows at the start. Below 0, that many fewer than the well's height.")
    pattern = param(
        Choice("random", "moving", "runs", "zigzag"),
        "runs",
        "Where the next hole is: anywhere; anywhere else; mostly above the last; one column on, turning at the walls.",
    )
    total = param(COUNT, 0, "If not 0: new rows keep `start_rows` in the well, and digging this many clears the game.")
    per_stick = param(Number(0, 20), 0, "Rows that rise before each I, or every seventh piece in a set without one.")
    from_piece = param(Number(1, 9999), 7, "The lock at which that starts.")
    derby = param(FLAG, False, "A clear of one to three lines without a twist brings a row for each line.")

    def start(self, game: Game) -> None:
        self.hole: int | None = None
        self.heading = 1
        self.made = self.owed = 0
        self.height = min(
            self.start_rows if self.start_rows >= 0 else game.rules.height + self.start_rows, game.rules.height - 1
        )
        if self.height > 0:
            game.counters["dug"] = 0
        for _ in range(min(self.height, self.total or self.height)):
            game.set_field(game.field.raised(self._row(game)))

    def _row(self, game: Game) -> Row:
        width, last = game.field.width, self.hole
        if (
            last is None
            or self.pattern == "random"
            or (self.pattern == "runs" and game.random("garbage", 256) < _NEW_HOLE)
        ):
            hole = game.random("garbage", width)
        elif self.pattern == "moving":
            hole = (last + 1 + game.random("garbage", width - 1)) % width
        elif self.pattern == "zigzag":
            self.heading *= 1 if 0 <= last + self.heading < width else -1
            hole = last + self.heading
        else:
            hole = last
        self.hole, self.made = hole, self.made + 1
        return tuple(None if x == hole else GARBAGE for x in range(width))

    def _send(self, game: Game, rows: int) -> None:
        game.add_garbage([self._row(game) for _ in range(rows)])

    def _before_stick(self, game: Game) -> None:
        self._send(game, self.per_stick)

    def on_lock(self, game: Game, lock: Locked) -> None:
        counters = game.counters
        if "dug" in counters:
            counters["dug"] += sum(
                any(cell and cell.name == GARBAGE.name for cell in game.field.grid[y]) for y in lock.rows
            )
            if self.total and counters["dug"] >= self.total:
                counters["dug"] = self.total
                game.end("cleared")
            elif self.total and not lock.lines:  # not during a combo
                self._send(game, min(self.height + counters["dug"], self.total) - self.made)
        if self.derby:
            self._charge_for(game, lock)
        if self.per_stick and not lock.chain and counters["pieces"] >= self.from_piece:
            has_stick = "I" in PIECE_SETS[game.rules.piece_set].names
            if game.seat.queue[0].name == "I" if has_stick else counters["pieces"] % 7 == 3:
                self._before_stick(game)

    def _charge_for(self, game: Game, lock: Locked) -> None:
        """A chain counts as one clear, so a later step can take back what an earlier one cost."""
        if not lock.chain:
            self.piece_lines = self.owed = 0
            self.twisted = bool(game.last_clear.twist)
        self.piece_lines += lock.lines
        owed = 0 if self.twisted or self.piece_lines >= 4 else self.piece_lines
        if owed < self.owed:
            game.take_back_garbage(self.owed)
        self._send(game, owed - self.owed)
        self.owed = owed

    def readouts(self, game: Game) -> Iterator[Readout]:
        dug = game.counters.get("dug")
        if dug is not None:
            yield towards("Dug", dug, self.total, order=15, key="dug")


class Pranks(Holes):
    """After a few pieces the rules turn against the player, and each I is announced by garbage or a shuffle."""

    reads = Holes.reads
    writes = Holes.writes

    changes = param(CHANGES, {}, "Keys of [game] that change at lock number `from_piece`.")
    gravity = optional(Gravity(), "The least gravity from then on.")

    def on_spawn(self, game: Game) -> None:
        least = self.gravity
        if least and game.counters["pieces"] >= self.from_piece and not at_least(game.speed.gravity, least):
            game.set_speed(game.speed._replace(gravity=least))

    def on_lock(self, game: Game, lock: Locked) -> None:
        if game.counters["pieces"] == self.from_piece and not lock.chain:
            game.patch(self.changes)
            game.say("ITEMS!", "bad")
        super().on_lock(game, lock)

    def _before_stick(self, game: Game) -> None:
        if game.random("items", 2):
            super()._before_stick(game)
            return
        columns = list(range(game.field.width))
        for last in reversed(range(1, len(columns))):
            other = game.random("items", last + 1)
            columns[last], columns[other] = columns[other], columns[last]
        # Each column gets groups of its own, which cuts the sideways links.
        rows = [[row[x] for x in columns] for row in game.field.grid]
        groups: dict[tuple[int, int], int] = {}
        for row in rows:
            for x, cell in enumerate(row):
                if cell and cell.group:
                    row[x] = cell._replace(group=groups.setdefault((x, cell.group), -len(groups) - 1))
        game.set_field(Field([tuple(row) for row in rows]))
        game.say("SHUFFLE", "bad")
