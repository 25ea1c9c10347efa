"""Handicaps: those that come round every few pieces, and a curtain."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import FLAG, TIME, Curve, Number, OrOff, optional, param, required

AUTO_TURN_FRAMES = 30
_EVERY = Number(1, 999)


class Effects(Block):
    """Tricks played on the field and the piece. A stage can have its own."""

    reads = ()
    writes = ("effect_pieces",)

    mirror_every = optional(_EVERY, "The field is mirrored after every so many pieces.")
    x_ray_every = optional(
        _EVERY, "During every so-manyth piece, only a sweeping column of the stack and its jewels show."
    )
    auto_turn_every = optional(_EVERY, "Every so-manyth piece turns left by itself, every 30 frames.")
    wave = param(FLAG, False, "A wave of darkness runs over the stack.")

    def start(self, game: Game) -> None:
        game.overlays = game.overlays._replace(veil="wave" if self.wave else "")
        game.counters["effect_pieces"] = 0

    def _due(self, game: Game, every: int | None) -> bool:
        return every is not None and (game.counters["effect_pieces"] + 1) % every == 0

    def on_spawn(self, game: Game) -> None:
        veil = "wave" if self.wave else ""
        if self._due(game, self.x_ray_every):
            veil = "x-ray"
        game.overlays = game.overlays._replace(veil=veil)

    def on_active(self, game: Game) -> None:
        falling = game.seat.falling
        if falling and self._due(game, self.auto_turn_every) and (game.frame - falling.entered) % AUTO_TURN_FRAMES == 0:
            falling.turn(game.field, game.system, 3)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.chain:
            return
        if self._due(game, self.mirror_every):
            game.set_field(game.field.mirrored())
        game.counters["effect_pieces"] += 1


class Curtain(Block):
    """A curtain rises over the stack from the floor, a row at a time. It stands still during a clear."""

    reads = ("level",)
    writes = ("curtain",)

    wait = required(Curve(OrOff(TIME)), "How long until it covers the next row, by the level. False takes it away.")
    wait_per_row = param(Curve(TIME), 0, "What each row that is covered already adds to that.")
    most = param(Number(1, 40), 19, "The rows at which it stops.")

    def start(self, game: Game) -> None:
        game.counters["curtain"] = self.waited = 0

    def _cover(self, game: Game, rows: int) -> None:
        game.counters["curtain"], self.waited = rows, 0
        game.overlays = game.overlays._replace(curtain_rows=rows)

    def on_frame(self, game: Game) -> None:
        wait, rows = self.wait.at(game.level), game.counters["curtain"]
        if wait is None:
            if rows:
                self._cover(game, 0)
        elif game.frame > 0 and rows < self.most and not game.seat.is_clearing:
            self.waited += 1
            if self.waited >= wait + self.wait_per_row.at(game.level) * rows:
                self._cover(game, rows + 1)
                if not rows:
                    game.say("CURTAIN RISING", "bad")

    def readouts(self, game: Game) -> Iterator[Readout]:
        if (rows := game.counters["curtain"]) and not game.over:
            yield Readout("Curtain", f"{rows} of {self.most} rows", order=62, aside=True, key="curtain")
