"""Levels that set a beat, which each piece has to keep."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, Number, param
from termtetris.text import FPS

_MINUTE = 60 * FPS
_COUNT = Number(1, 9999)


class Rhythm(Block):
    """The level is pieces a minute. Each piece banks a beat, and time drains the bank. At nothing, it locks."""

    reads = ("level",)
    writes = ("level",)

    start_at = param(Number(1, _MINUTE), 60, "The level at the start.")
    step = param(COUNT, 10, "What it rises by.")
    beats = param(_COUNT, 64, "Beats of time between rises.")
    bank = param(_COUNT, 5, "A piece banks nothing when this many beats are there already.")

    def start(self, game: Game) -> None:
        game.counters["level"] = self.start_at
        self.banked = self.played = 0  # in 1/3600 beats, so that a frame is `level` of them

    def on_spawn(self, game: Game) -> None:
        self.banked += _MINUTE * (self.banked < self.bank * _MINUTE)

    def on_frame(self, game: Game) -> None:
        if game.frame <= 0:
            return
        self.banked = max(self.banked - game.level, 0)
        self.played += game.level
        if self.played >= self.beats * _MINUTE:
            self.played -= self.beats * _MINUTE
            game.counters["level"] += self.step
            game.say(f"{game.level} A MINUTE", "good", "level-signal")
        if not self.banked:
            game.drop_and_lock()

    def readouts(self, game: Game) -> Iterator[Readout]:
        meter = None if game.over else self.banked / (self.bank * _MINUTE)
        yield Readout("Level", f"{game.level}/min", meter, order=19, key="level")


class Beat(Block):
    """Each piece has exactly one beat: an early lock waits it out, and at its end the piece is dropped and locked."""

    reads = ("level", "pieces")
    writes = ("level",)

    frames = param(_COUNT, 60, "The length of the first beats.")
    pieces = param(_COUNT, 6, "Pieces for each level. A level takes a frame off the beat, down to one.")
    rest = param(FLAG, True, "An empty beat follows a piece that was locked by force.")

    def start(self, game: Game) -> None:
        game.counters["level"] = 1
        self.length, self.ends_at = self.frames, 0

    def on_spawn(self, game: Game) -> None:
        game.counters["level"] = min(1 + game.counters["pieces"] // self.pieces, self.frames)
        self.length = self.frames + 1 - game.level
        self.ends_at = game.frame + self.length

    def on_lock(self, game: Game, lock: Locked) -> None:
        game.stop(max(self.ends_at - game.frame, 1))

    def on_frame(self, game: Game) -> None:
        if game.seat.falling and game.frame + 1 >= self.ends_at:
            self.ends_at += self.length * self.rest
            game.drop_and_lock()

    def readouts(self, game: Game) -> Iterator[Readout]:
        left = None if game.over else min((self.ends_at - game.frame) / self.length, 1) if game.frame >= 0 else 1
        yield Readout("Pieces", str(game.counters["pieces"]), order=18, key="pieces")
        yield Readout("Beat", f"{self.length} frame{'s' * (self.length > 1)}", left, order=19, key="beat")
