"""Scores in fireworks."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, TIME, Curve, ListOf, Number, param, required
from termtetris.rules.counters import entry

_FACTOR = Number(0, 100, places=1)
_FACTORS = ListOf(_FACTOR, 1)
_POSITIVE = Number(1, 99_999)


class Fireworks(Block):
    """A clear earns the product of its factors, rounded down. Fireworks queue, and score as they rise."""

    reads = ("level", "roll")
    writes = ("score",)
    in_roll = True

    lines = required(_FACTORS, "The factors for 1, 2, 3 and 4 lines.")
    combo = param(_FACTORS, [1], "For clears of two or more lines, by how many of them the combo has had.")
    roll_combo = param(_FACTORS, [1], "For every clear in the roll, by the combo (from 0) that reached it.")
    encore = param(_FACTOR, 1, "If a clear's firework rose within `encore_frames`.")
    encore_frames = param(TIME, 100, "See `encore`.")
    split = param(_FACTOR, 1, "If the cleared rows are not adjacent.")
    lucky = param(_FACTOR, 1, "If the level after the clear, less its lines, is one of `lucky_levels`.")
    lucky_levels = param(ListOf(COUNT), [], "See `lucky`.")
    pace = param(_FACTOR, 1, "For the first clear after each `pace_frames` in which `pace_levels` were gained.")
    pace_frames = param(_POSITIVE, 1800, "See `pace`.")
    pace_levels = param(COUNT, 30, "See `pace`.")
    speed_divisor = param(
        _POSITIVE, 100, "(Level - frames since the first piece after the last clear) / this, if above 1."
    )
    finesse_divisor = param(_POSITIVE, 120, "(Level - frames that the piece was active) / this, if above 1.")
    spin = param(ListOf(_FACTOR, 3, 3), [1, 1, 1], "If the last move was a rotation: any piece but O; T; a T triple.")
    interval = param(_POSITIVE, 10, "Frames between fireworks.")
    all_clear = param(COUNT, 0, "Fireworks for an all clear before the roll, from a queue of their own.")
    roll_frames = param(
        TIME, 0, "In the roll, a free one rises every this many frames divided by the score at its start."
    )
    survival = param(COUNT, 0, "Fireworks for surviving the roll, which also pays all that are still queued.")

    def start(self, game: Game) -> None:
        game.counters["score"] = 0
        self.queued = self.queued_extra = self.run = 0
        self.next_rise = self.next_extra = 0
        self.last_rise: int | None = None
        self.first_spawn: int | None = None  # since the last clear
        self.mark_level, self.on_pace = game.level, False
        self.free_every = 0
        self.free_from: int | None = None  # the roll's first piece

    def on_spawn(self, game: Game) -> None:
        if self.first_spawn is None:
            self.first_spawn = game.frame
        if self.free_from is None and game.counters.get("roll"):
            self.free_from, score = game.frame, game.counters["score"]
            self.free_every = max(self.roll_frames // score, 1) if score and self.roll_frames else 0

    def on_lock(self, game: Game, lock: Locked) -> None:
        rolling = bool(game.counters.get("roll"))
        if not rolling:
            self.run = self.run + (lock.lines > 1) if lock.lines else 0
        if not lock.lines:
            return
        earned, scale = 1, 1
        for numerator, denominator in self._factors(game, lock, rolling):
            earned, scale = earned * numerator, scale * denominator
        self.queued += earned // scale
        self.queued_extra += self.all_clear * (lock.all_clear and not rolling)
        self.first_spawn, self.on_pace = None, False

    def _factors(self, game: Game, lock: Locked, rolling: bool) -> Iterator[tuple[int, int]]:
        lines, falling, level = lock.lines, lock.falling, game.level
        name = falling.piece.name
        tenths = [
            (True, entry(self.lines, lines - 1)),
            (rolling, entry(self.roll_combo, self.run)),
            (not rolling and lines > 1, entry(self.combo, self.run - 1)),
            (self.last_rise is not None and game.frame - self.last_rise <= self.encore_frames, self.encore),
            (lock.rows[-1] - lock.rows[0] >= len(lock.rows), self.split),
            (level - lines in self.lucky_levels, self.lucky),
            (self.on_pace, self.pace),
            (falling.last_turn is not None and name != "O", self.spin[(name == "T") * (2 if lines == 3 else 1)]),
        ]
        yield from ((factor, 10) for applies, factor in tenths if applies)
        for since, divisor in ((self.first_spawn or 0, self.speed_divisor), (falling.entered, self.finesse_divisor)):
            yield max(level - (game.frame - since), divisor), divisor

    def on_frame(self, game: Game) -> None:
        frame = game.frame
        if game.outcome is None and game.clock and game.clock % self.pace_frames == 0:
            self.on_pace, self.mark_level = game.level - self.mark_level >= self.pace_levels, game.level
        if self.queued and frame >= self.next_rise:
            self.queued, self.next_rise, self.last_rise = self.queued - 1, frame + self.interval, frame
            self._rise(game)
        if self.queued_extra and frame >= self.next_extra:
            self.queued_extra, self.next_extra = self.queued_extra - 1, frame + self.interval
            self._rise(game)
        rolled = 0 if self.free_from is None else frame - self.free_from
        if rolled and self.free_every and rolled % self.free_every == 0:
            self._rise(game)

    def _rise(self, game: Game) -> None:
        game.counters["score"] += 1
        _launch(game)

    def on_end(self, game: Game) -> None:
        if game.counters.get("roll") == 2:
            game.counters["score"] += self.survival + self.queued + self.queued_extra

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Fireworks", str(game.counters["score"]), order=10, key="fireworks")


class ComboFireworks(Block):
    """A plain single earns one firework. Any other clear earns its lines, plus what the combo's last such clear
    earned, plus the combo's clears of two or more lines. They score at once.
    """

    reads = ("level", "roll")
    writes = ("score",)
    in_roll = True

    t_spin = param(_FACTOR, 1, "A T that was turned last adds its lines to what is carried, and multiplies that.")
    times = param(Curve(_FACTOR), 1, "A multiplier for all but plain singles, by the level before the clear.")
    roll_times = param(_FACTOR, 1, "What takes its place in the roll.")
    all_clear = param(Number(0, 100), 1, "The multiplier for an all clear.")
    roll_every = param(Curve(TIME), 0, "Frames between free fireworks in the roll, by the score at its start.")
    survival = param(COUNT, 0, "Fireworks for surviving the roll.")
    interval = param(_POSITIVE, 10, "Frames between fireworks on the screen.", cosmetic=True)

    def start(self, game: Game) -> None:
        game.counters["score"] = 0
        self.carried = self.run = self.queued = self.next_rise = self.free_every = 0
        self.free_from: int | None = None  # the roll's first piece

    def on_spawn(self, game: Game) -> None:
        if self.free_from is None and game.counters.get("roll"):
            self.free_from, self.free_every = game.frame, self.roll_every.at(game.counters["score"])

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.lines:
            self.carried = self.run = 0
            return
        earned, spun = 1, lock.falling.piece.name == "T" and lock.falling.last_turn is not None
        if spun:
            self.carried = (self.carried + lock.lines) * self.t_spin // 10
        if spun or lock.lines > 1:
            self.run += lock.lines > 1
            self.carried += lock.lines + self.run
            tenths = self.roll_times if game.counters.get("roll") else self.times.at(lock.counters.get("level", 0))
            earned = self.carried * tenths // 10
        self._earn(game, earned * (self.all_clear if lock.all_clear else 1))

    def _earn(self, game: Game, fireworks: int) -> None:
        game.counters["score"] += fireworks
        self.queued += fireworks

    def on_frame(self, game: Game) -> None:
        rolled = 0 if self.free_from is None else game.frame - self.free_from
        if rolled and self.free_every and rolled % self.free_every == 0:
            self._earn(game, 1)
        if self.queued and game.frame >= self.next_rise:
            self.queued, self.next_rise = self.queued - 1, game.frame + self.interval
            _launch(game)

    def on_end(self, game: Game) -> None:
        if game.counters.get("roll") == 2:
            game.counters["score"] += self.survival

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Fireworks", str(game.counters["score"]), order=10, key="fireworks")
        if self.carried and not game.over:
            yield Readout("Combo", f"carries {self.carried}", order=60, aside=True, key="combo")


def _launch(game: Game) -> None:
    game.overlays = game.overlays._replace(fireworks=(*game.overlays.fireworks[-3:], game.frame))
