"""Blocks that pay points at the end of a stage."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked, Split
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, Number, param, required
from termtetris.rules.counters import gained
from termtetris.rules.stages.extras import STAGE_COUNT, require_stages

_ROLL_SURVIVED = 2  # the value of the counter `roll` once the player has lasted through the credit roll


class StageScore(Block):
    """Each stage has a bonus, which runs down while a piece is in play. Clearing the stage scores what is left."""

    reads = ("stage", "stages", "roll")
    writes = ("score",)
    in_roll = True

    bonus = required(COUNT, "The points at which the bonus of the first stage starts.")
    every = param(STAGE_COUNT, 1, "After every so many stages, the starting bonus grows by another `bonus` points.")
    frames_per_point = param(Number(1, 9999), 1, "The bonus drops by `step` points once in this many frames.")
    step = param(Number(1, 9999), 1, "How many points the bonus loses each time that it drops.")
    whole_clock = param(FLAG, False, "The bonus also runs down between pieces, and not only while one is in play.")
    roll = param(COUNT, 0, "The points for lasting through the credit roll.")
    roll_per_stage = param(COUNT, 0, "Lasting through the credit roll also scores this much for each cleared stage.")

    def start(self, game: Game) -> None:
        require_stages(game, "score", "kind")
        game.counters["score"] = 0
        self.stages_cleared = 0
        self.active_frames = 0  # the frames of this stage on which a piece was in play
        self.stage_began_at = 0  # on the game's clock

    def _bonus_left(self, game: Game) -> int:
        multiple = (game.counters["stage"] + self.every - 1) // self.every  # It is 1 for the first `every` stages.
        frames = game.clock - self.stage_began_at if self.whole_clock else self.active_frames
        points_lost = frames // self.frames_per_point * self.step
        return max(self.bonus * multiple - points_lost, 0)

    def on_active(self, game: Game) -> None:
        self.active_frames += 1

    def on_split(self, game: Game, split: Split) -> None:
        if game.counters["stages"] > self.stages_cleared:
            points = self._bonus_left(game)
            game.counters["score"] += points
            game.say(f"BONUS {points:,}", "good")
        self.stages_cleared = game.counters["stages"]
        self.active_frames = 0
        self.stage_began_at = game.clock

    def on_end(self, game: Game) -> None:
        if game.counters.get("roll") == _ROLL_SURVIVED:
            game.counters["score"] += self.roll + self.roll_per_stage * self.stages_cleared

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Score", f"{game.counters['score']:,}", order=40, key="score")
        if game.outcome is None:
            yield Readout("Bonus", f"{self._bonus_left(game):,}", order=41, key="bonus")


class StockBonus(Block):
    """Clearing a stage scores points for the pieces that are still in the stock."""

    reads = ("stages", "stock")
    writes = ("score",)

    per_piece = param(COUNT, 1, "The points for each piece that is left in the stock when a stage is cleared.")

    def required_counters(self) -> tuple[str, ...]:
        return ("stock",)

    def start(self, game: Game) -> None:
        game.counters.setdefault("score", 0)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if gained(game, lock, "stages"):
            points = self.per_piece * game.counters.get("stock", 0)
            game.counters["score"] += points
            game.say(f"PIECES LEFT +{points:,}", "good")

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Score", f"{game.counters['score']:,}", order=40, key="score")


class DelayedScore(Block):
    """Points are held back, and are added to the score only when a stage, a life or the game ends."""

    reads = ("score", "lives")
    writes = ("score",)

    def start(self, game: Game) -> None:
        self.points_paid = 0
        self.points_held = 0
        self.attempt = _current_attempt(game)

    def on_frame(self, game: Game) -> None:
        self._hold_back_new_points(game)
        attempt = _current_attempt(game)
        if attempt != self.attempt:
            self.attempt = attempt
            if self.points_held:
                game.say(f"SCORE +{self.points_held:,}", "good")
            self._pay_out(game)

    def on_end(self, game: Game) -> None:
        self._hold_back_new_points(game)
        self._pay_out(game)

    def _hold_back_new_points(self, game: Game) -> None:
        """Take out of the score whatever other blocks have added to it."""
        self.points_held += game.counters.get("score", 0) - self.points_paid
        game.counters["score"] = self.points_paid

    def _pay_out(self, game: Game) -> None:
        self.points_paid += self.points_held
        self.points_held = 0
        game.counters["score"] = self.points_paid

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            yield Readout("Points", "paid at stage end", order=58, aside=True, key="points")


def _current_attempt(game: Game) -> tuple[int, int | None]:
    """Return a value that changes whenever a stage or a life ends."""
    return len(game.splits), game.counters.get("lives")
