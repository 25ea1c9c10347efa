"""Blocks in which the level sets a beat. A player who falls behind it has the piece dropped and locked."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, Number, param
from termtetris.text import FPS

_FRAMES_PER_MINUTE = 60 * FPS
# `Rhythm` counts time in ticks. With this many to a beat, a frame lasts as many ticks as there are beats in a minute,
# and that is the level.
_TICKS_PER_BEAT = _FRAMES_PER_MINUTE
_POSITIVE = Number(1, 9999)


class Rhythm(Block):
    """The level is a tempo, in pieces a minute. Each new piece adds one beat to a bank of time, which drains steadily.
    When the bank is empty, the piece is dropped and locked.
    """

    reads = ("level",)
    writes = ("level",)

    start_at = param(Number(1, _FRAMES_PER_MINUTE), 60, "The game starts at this many pieces a minute.")
    step = param(COUNT, 10, "Each rise in the tempo adds this many pieces a minute.")
    beats = param(_POSITIVE, 64, "The tempo rises each time that this many beats have gone by.")
    bank = param(_POSITIVE, 5, "A new piece adds nothing to the bank if this many beats are already in it.")

    def start(self, game: Game) -> None:
        game.counters["level"] = self.start_at
        self.ticks_banked = 0
        self.ticks_since_rise = 0

    def on_spawn(self, game: Game) -> None:
        if self.ticks_banked < self.bank * _TICKS_PER_BEAT:
            self.ticks_banked += _TICKS_PER_BEAT

    def on_frame(self, game: Game) -> None:
        if game.frame <= 0:
            return
        ticks_per_frame = game.level
        self.ticks_banked = max(self.ticks_banked - ticks_per_frame, 0)
        self.ticks_since_rise += ticks_per_frame
        ticks_between_rises = self.beats * _TICKS_PER_BEAT
        if self.ticks_since_rise >= ticks_between_rises:
            self.ticks_since_rise -= ticks_between_rises
            game.counters["level"] += self.step
            game.say(f"{game.level} A MINUTE", "good", "level-signal")
        if not self.ticks_banked:
            game.drop_and_lock()

    def readouts(self, game: Game) -> Iterator[Readout]:
        meter = None if game.over else self.ticks_banked / (self.bank * _TICKS_PER_BEAT)
        yield Readout("Level", f"{game.level}/min", meter, order=19, key="level")


class Beat(Block):
    """Each piece has exactly one beat. If it locks early, the next piece waits for the beat to end. If it is still in
    play when the beat ends, it is dropped and locked.
    """

    reads = ("level", "pieces")
    writes = ("level",)

    frames = param(_POSITIVE, 60, "At level 1, a beat lasts this many frames.")
    pieces = param(
        _POSITIVE, 6, "Each level lasts this many pieces. A new level shortens the beat by a frame, down to one frame."
    )
    rest = param(FLAG, True, "When the end of a beat has forced a piece to lock, a beat without a piece follows.")

    def start(self, game: Game) -> None:
        game.counters["level"] = 1
        self.beat_frames = self.frames
        self.beat_ends_at = 0

    def on_spawn(self, game: Game) -> None:
        game.counters["level"] = min(1 + game.counters["pieces"] // self.pieces, self.frames)
        self.beat_frames = self.frames + 1 - game.level
        self.beat_ends_at = game.frame + self.beat_frames

    def on_lock(self, game: Game, lock: Locked) -> None:
        game.stop(max(self.beat_ends_at - game.frame, 1))  # The next piece waits for the end of the beat.

    def on_frame(self, game: Game) -> None:
        if game.seat.falling and game.frame + 1 >= self.beat_ends_at:
            if self.rest:
                self.beat_ends_at += self.beat_frames
            game.drop_and_lock()

    def _share_of_beat_left(self, game: Game) -> float | None:
        if game.over:
            return None
        if game.frame < 0:  # The meter stays full during the countdown.
            return 1
        return min((self.beat_ends_at - game.frame) / self.beat_frames, 1)

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Pieces", str(game.counters["pieces"]), order=18, key="pieces")
        unit = "frames" if self.beat_frames > 1 else "frame"
        yield Readout("Beat", f"{self.beat_frames} {unit}", self._share_of_beat_left(game), order=19, key="beat")
