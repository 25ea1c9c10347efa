"""Handicaps for the player: effects that come round every few pieces, and a curtain that hides the stack."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import FLAG, TIME, Curve, Number, OrOff, optional, param, required

# A piece that turns by itself does so this often, and by this many clockwise quarter turns, which is one to the left.
AUTO_TURN_FRAMES = 30
AUTO_TURN_QUARTERS = 3
_PIECE_COUNT = Number(1, 999)


class Effects(Block):
    """Handicaps that mirror the field, hide the stack or turn the piece. Each stage can also have its own."""

    reads = ()
    writes = ("effect_pieces",)

    mirror_every = optional(_PIECE_COUNT, "The field is flipped from left to right after every so many pieces.")
    x_ray_every = optional(
        _PIECE_COUNT,
        "Once in this many pieces, the stack is hidden. Only its jewels show, and a column that sweeps across it.",
    )
    auto_turn_every = optional(_PIECE_COUNT, "One piece in this many turns left by itself, every 30 frames.")
    wave = param(FLAG, False, "Bands of darkness travel over the stack, and hide all that they cover except jewels.")

    def start(self, game: Game) -> None:
        game.overlays = game.overlays._replace(veil="wave" if self.wave else "")
        game.counters["effect_pieces"] = 0

    def _is_due(self, game: Game, every: int | None) -> bool:
        """Say whether the present piece gets an effect that comes once in `every` pieces, or never if that is None."""
        return every is not None and (game.counters["effect_pieces"] + 1) % every == 0

    def on_spawn(self, game: Game) -> None:
        veil = "wave" if self.wave else ""
        if self._is_due(game, self.x_ray_every):
            veil = "x-ray"
        game.overlays = game.overlays._replace(veil=veil)

    def on_active(self, game: Game) -> None:
        falling = game.seat.falling
        if not falling or not self._is_due(game, self.auto_turn_every):
            return
        frames_in_play = game.frame - falling.entered
        if frames_in_play % AUTO_TURN_FRAMES == 0:
            falling.turn(game.field, game.system, AUTO_TURN_QUARTERS)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.chain:
            return
        if self._is_due(game, self.mirror_every):
            game.set_field(game.field.mirrored())
        game.counters["effect_pieces"] += 1


class Curtain(Block):
    """A curtain rises from the floor, a row at a time, and hides the stack. It stands still during a line clear."""

    reads = ("level",)
    writes = ("curtain",)

    wait = required(
        Curve(OrOff(TIME)),
        "How long the curtain waits before it covers the next row. It can vary with the level. "
        "At a level where it is false, the curtain is taken away.",
    )
    wait_per_row = param(
        Curve(TIME), 0, "Each row that is already covered makes the wait this much longer. It can vary with the level."
    )
    most = param(Number(1, 40), 19, "The curtain stops rising when it covers this many rows.")

    def start(self, game: Game) -> None:
        game.counters["curtain"] = 0
        self.frames_waited = 0

    def _set_height(self, game: Game, rows: int) -> None:
        game.counters["curtain"] = rows
        game.overlays = game.overlays._replace(curtain_rows=rows)
        self.frames_waited = 0

    def on_frame(self, game: Game) -> None:
        wait = self.wait.at(game.level)
        rows = game.counters["curtain"]
        if wait is None:
            if rows:
                self._set_height(game, 0)
            return
        if game.frame <= 0 or rows >= self.most or game.seat.is_clearing:
            return
        self.frames_waited += 1
        if self.frames_waited >= wait + self.wait_per_row.at(game.level) * rows:
            self._set_height(game, rows + 1)
            if rows == 0:
                game.say("CURTAIN RISING", "bad")

    def readouts(self, game: Game) -> Iterator[Readout]:
        rows = game.counters["curtain"]
        if rows and not game.over:
            yield Readout("Curtain", f"{rows} of {self.most} rows", order=62, aside=True, key="curtain")
