"""What a clear does to an opponent, and what an opponent's does here."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from termtetris.engine.attacks import Attack, Garbage, SpeedUp
from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.field import GARBAGE, Row
from termtetris.engine.game import Game
from termtetris.params import COUNT, DELAY, FLAG, Choice, Curve, Gravity, ListOf, Number, optional, param
from termtetris.rules.counters import entry, gained
from termtetris.rules.scoring.attack_table import sent_readout

_ROWS = Number(1, 999)


class AttackBlock(Block):
    """The base of the `[attack]` blocks. Whatever the counter `attack` gains is sent to an opponent.

    What it has gained by the time of this block's `on_lock` goes out as that lock's attack. What a block adds later
    goes out at the end of the frame.
    """

    per_clear = optional(
        ListOf(COUNT, 1),
        "What 1, 2, 3 and more lines send, on top of the score's `attack` tables. "
        "A mode with no such tables and no [items] gets 0, 1, 2 and 4.",
    )

    incoming_means = ""  # for the help page

    def required_counters(self) -> Iterable[str]:
        return ("attack",)

    def start(self, game: Game) -> None:
        if self.per_clear:
            game.counters.setdefault("attack", 0)
        self.dealt_with = 0  # how much of the counter has been sent, or used up in another way

    def send(self, game: Game, units: int) -> None:
        """Send this many units of the counter."""
        raise NotImplementedError

    def take_unsent(self, game: Game) -> int:
        """Return what the counter has gained since this was last called."""
        total = game.counters.get("attack", 0)
        units = max(total - self.dealt_with, 0)
        self.dealt_with = total
        return units

    def take_attack_of(self, game: Game, lock: Locked) -> int:
        """Return what this lock is to send."""
        if self.per_clear and lock.lines:
            game.counters["attack"] += entry(self.per_clear, lock.lines - 1)
        return self.take_unsent(game)

    def on_frame(self, game: Game) -> None:
        if game.counters.get("attack", 0) != self.dealt_with and (units := self.take_unsent(game)):
            self.send(game, units)

    def set_incoming(self, game: Game, count: int) -> None:
        """Note how much of what opponents have sent is still to come."""
        game.counters["incoming"] = count
        if count != game.overlays.incoming:
            game.overlays = game.overlays._replace(incoming=count)

    def help_terms(self) -> dict[str, str]:
        return {"Bar": f"Left of a well: {self.incoming_means}."}

    def readouts(self, game: Game) -> Iterator[Readout]:
        if self.per_clear:
            yield sent_readout(game)


class Rows(AttackBlock):
    """Garbage: as many rows as the score's `attack` tables give, or the cleared rows themselves."""

    reads = ("attack", "items", "absorbing")
    writes = ("attack", "incoming")
    incoming_means = "the garbage that is about to rise"
    steady = True

    copies_from = optional(
        _ROWS, "A clear of this many rows sends them, upside down and without the piece; an all clear twice."
    )
    cancels = param(FLAG, True, "An attack first takes rows off those that are waiting, oldest first.")
    blocks = param(FLAG, False, "A lock that clears puts off the waiting rows.")
    most_waiting = param(_ROWS, 999, "Rows beyond this many are dropped.")
    most_rising = param(_ROWS, 999, "Rows that rise before one piece.")
    new_hole = param(
        Choice("rise", "attack", "never"), "rise", "A column is picked for the hole at each rise, each attack, or once."
    )
    messiness = param(Number(0, 100), 0, "The chance in percent that it is picked again for a row.")
    hole_moves = param(FLAG, False, "That never picks the same column.")
    rise_frames = optional(
        Number(1, 999), "Rows rise after the entry delay, one every so many frames. When off, straight after the lock."
    )
    pause = param(DELAY, 0, "Frames between that and the next piece.")

    def required_counters(self) -> Iterable[str]:
        return () if self.copies_from else ("attack",)

    def start(self, game: Game) -> None:
        super().start(game)
        self.hole: int | None = None
        self.attacks = self.risen = self.last_risen = 0
        self.last_chance = -1  # the latest frame on which rows could rise before a piece
        self._keep(game, ())

    def _keep(self, game: Game, waiting: tuple[Row | int, ...]) -> None:
        """A row that has yet to get its hole stands as the number of its attack."""
        self.waiting = waiting
        self.set_incoming(game, len(waiting))

    def on_attack(self, game: Game, attack: Attack) -> None:
        garbage = attack.payload
        if isinstance(garbage, Garbage):
            self.attacks += 1
            rows = garbage.rows or (self.attacks,) * min(garbage.height, self.most_waiting)
            self._keep(game, (*self.waiting, *rows)[: self.most_waiting])

    def send(self, game: Game, units: int, rows: tuple[Row, ...] = ()) -> None:
        """Send the rows that are left after cancelling. With `rows`, they are those very rows."""
        cancelled = min(units, len(self.waiting)) if self.cancels else 0
        self._keep(game, self.waiting[cancelled:])
        if units > cancelled:
            game.send(Attack(Garbage(units - cancelled, rows[cancelled:])))

    def on_lock(self, game: Game, lock: Locked) -> None:
        units = self.take_attack_of(game, lock)
        rows: tuple[Row, ...] = ()
        if self.copies_from:
            rows = self._copies(game, lock)
            units = len(rows)
        if not gained(game, lock, "items"):  # a clear that fires an item sends nothing else
            self.send(game, units, rows)
        if not lock.chain:
            self.risen = self.most_rising if lock.lines and self.blocks else 0
        while self.rise_frames is None and self._may_rise():
            if game.counters.get("absorbing") and game.seat.clearing:
                break
            game.add_garbage(self._next_row(game))

    def _copies(self, game: Game, lock: Locked) -> tuple[Row, ...]:
        if lock.lines < (self.copies_from or 0):
            return ()
        piece, columns = set(lock.falling.cells), range(game.field.width)
        # A row that this piece had no part in would arrive full.
        rows = [y for y in lock.rows if any((x, y) in piece for x in columns)]
        return tuple(tuple(None if (x, y) in piece else GARBAGE for x in columns) for y in rows) * (1 + lock.all_clear)

    def on_frame(self, game: Game) -> None:
        super().on_frame(game)
        seat = game.seat
        if not self.rise_frames or seat.is_clearing:
            return
        if not seat.falling and game.frame >= max(seat.spawn_at - 1, 0):
            self.last_chance = game.frame
            if self._may_rise():
                self._raise(game)
                game.stop(1 + self.rise_frames + (0 if self._may_rise() else self.pause))
        elif seat.spawned_at == game.frame != self.last_chance + 1:
            while self._may_rise():  # there was no delay to do it in
                self._raise(game)

    def _raise(self, game: Game) -> None:
        for row in self._next_row(game):
            game.raise_row(row)

    def _may_rise(self) -> bool:
        return bool(self.waiting) and self.risen < self.most_rising

    def _next_row(self, game: Game) -> tuple[Row, ...]:
        """The row to raise, unless it is absorbed."""
        row, width = self.waiting[0], game.field.width
        self._keep(game, self.waiting[1:])
        first, self.risen = not self.risen, self.risen + 1
        if game.counters.get("absorbing"):
            game.set_field(game.field.without_rows([0]))
            return ()
        if not isinstance(row, int):
            return (row,)
        if self.hole is None or {"rise": first, "attack": row != self.last_risen, "never": False}[self.new_hole]:
            self.hole = game.random("garbage", width)
        elif game.random("garbage", 100) < self.messiness:
            self.hole = (self.hole + self.hole_moves + game.random("garbage", width - self.hole_moves)) % width
        self.last_risen = row
        return (tuple(None if x == self.hole else GARBAGE for x in range(width)),)


class Haste(AttackBlock):
    """Each unit of the score's `attack` speeds up one of the opponent's pieces."""

    reads = ("attack",)
    writes = ("attack", "incoming", "haste")
    incoming_means = "the pieces that will come fast"
    steady = True

    most = param(_ROWS, 20, "Pieces that can be owed at once.")
    gravity = param(Curve(Gravity()), "1G", "How fast they fall, by the units of the biggest attack among them.")

    def start(self, game: Game) -> None:
        super().start(game)
        game.counters.update(incoming=0, haste=0)
        self.hastened = False  # the piece in play
        self.usual = self.imposed = game.speed

    def on_attack(self, game: Game, attack: Attack) -> None:
        if isinstance(attack.payload, SpeedUp):
            counters = game.counters
            self.set_incoming(game, min(counters["incoming"] + attack.payload.pieces, self.most))
            counters["haste"] = max(counters["haste"], attack.payload.pieces)
            game.say("SPEED UP", "bad")

    def on_spawn(self, game: Game) -> None:
        self.hastened = game.counters["incoming"] > 0
        self._set_speed(game)

    def _set_speed(self, game: Game) -> None:
        if game.speed is not self.imposed:
            self.usual = game.speed
        haste = game.counters["haste"]
        self.imposed = self.usual._replace(gravity=self.gravity.at(haste)) if haste else self.usual
        game.set_speed(self.imposed)

    def on_lock(self, game: Game, lock: Locked) -> None:
        counters = game.counters
        if self.hastened:
            self.set_incoming(game, counters["incoming"] - 1)
        self.hastened = False
        if not counters["incoming"]:
            counters["haste"] = 0
        self._set_speed(game)
        if units := self.take_attack_of(game, lock):
            self.send(game, units)

    def send(self, game: Game, units: int) -> None:
        game.send(Attack(SpeedUp(units)))
