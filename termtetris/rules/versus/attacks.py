"""What a clear does to an opponent, and what an opponent's does here."""

from __future__ import annotations

from termtetris.engine.block import Block
from termtetris.engine.events import Attack, Locked
from termtetris.engine.field import GARBAGE, Row
from termtetris.engine.game import Game
from termtetris.params import DELAY, FLAG, Choice, Curve, Gravity, Number, optional, param

_ROWS = Number(1, 999)


def earned(game: Game, lock: Locked, counter: str = "attack") -> int:
    """What this lock has added to a counter."""
    return game.counters.get(counter, 0) - lock.counters.get(counter, 0)


class Rows(Block):
    """Garbage: as many rows as the score's `attack` tables give, or the cleared rows themselves."""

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

    def start(self, game: Game) -> None:
        self.hole: int | None = None
        self.attacks = self.risen = self.last_risen = 0
        self.last_chance = -1  # the latest frame on which rows could rise before a piece
        self._keep(game, ())

    def _keep(self, game: Game, waiting: tuple[Row | int, ...]) -> None:
        """A row that has yet to get its hole stands as the number of its attack."""
        self.waiting = waiting
        game.counters["incoming"] = len(waiting)

    def on_attack(self, game: Game, attack: Attack) -> None:
        if attack.kind == "rows":
            self.attacks += 1
            rows = attack.rows or (self.attacks,) * min(attack.amount, self.most_waiting)
            self._keep(game, (*self.waiting, *rows)[: self.most_waiting])

    def on_lock(self, game: Game, lock: Locked) -> None:
        rows = self._copies(game, lock) if self.copies_from else ()
        count = 0 if earned(game, lock, "items") else len(rows) if self.copies_from else earned(game, lock)
        cancelled = min(count, len(self.waiting)) if self.cancels else 0
        self._keep(game, self.waiting[cancelled:])
        if count > cancelled:
            game.send(Attack("rows", count - cancelled, rows[cancelled:]))
        if not lock.chain:
            self.risen = self.most_rising if lock.lines and self.blocks else 0
        while self.rise_frames is None and self._may_rise():
            if game.counters.get("absorbing") and game.seat.clearing:
                break
            game.seat.rising += self._next_row(game)

    def _copies(self, game: Game, lock: Locked) -> tuple[Row, ...]:
        if lock.lines < (self.copies_from or 0):
            return ()
        piece, columns = set(lock.falling.cells), range(game.field.width)
        # A row that this piece had no part in would arrive full.
        rows = [y for y in lock.rows if any((x, y) in piece for x in columns)]
        return tuple(tuple(None if (x, y) in piece else GARBAGE for x in columns) for y in rows) * (1 + lock.all_clear)

    def on_frame(self, game: Game) -> None:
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


class Haste(Block):
    """Each unit of the score's `attack` speeds up one of the opponent's pieces."""

    most = param(_ROWS, 20, "Pieces that can be owed at once.")
    gravity = param(Curve(Gravity()), "1G", "How fast they fall, by the units of the biggest attack among them.")

    def start(self, game: Game) -> None:
        game.counters.update(incoming=0, haste=0)
        self.hastened = False  # the piece in play
        self.usual = self.imposed = game.speed

    def on_attack(self, game: Game, attack: Attack) -> None:
        if attack.kind == "haste":
            counters = game.counters
            counters["incoming"] = min(counters["incoming"] + attack.amount, self.most)
            counters["haste"] = max(counters["haste"], attack.amount)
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
        counters["incoming"] -= self.hastened
        self.hastened = False
        if not counters["incoming"]:
            counters["haste"] = 0
        self._set_speed(game)
        if units := earned(game, lock):
            game.send(Attack("haste", units))
