"""Points that come at the end of a stage."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked, Split
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, Number, param, required
from termtetris.rules.counters import gained
from termtetris.rules.stages.extras import STAGE, need_stages


class StageScore(Block):
    """Each stage has a bonus, which runs down while a piece is in play and is paid when the stage is cleared."""

    reads = ("stage", "stages", "roll")
    writes = ("score",)
    in_roll = True

    bonus = required(COUNT, "The bonus of the first stages.")
    every = param(STAGE, 1, "It grows by as much again after every so many stages.")
    frames_per_point = param(Number(1, 9999), 1, "How slowly it runs down.")
    step = param(Number(1, 9999), 1, "The points that it loses each time.")
    whole_clock = param(FLAG, False, "It runs down between pieces too.")
    roll = param(COUNT, 0, "Points for lasting through the credit roll.")
    roll_per_stage = param(COUNT, 0, "What each cleared stage adds to those.")

    def start(self, game: Game) -> None:
        need_stages(game, "score", "kind")
        game.counters["score"] = self.cleared = self.frames = self.since = 0

    def _bonus(self, game: Game) -> int:
        lost = (game.clock - self.since if self.whole_clock else self.frames) // self.frames_per_point * self.step
        return max(self.bonus * -(-game.counters["stage"] // self.every) - lost, 0)

    def on_active(self, game: Game) -> None:
        self.frames += 1

    def on_split(self, game: Game, split: Split) -> None:
        if game.counters["stages"] > self.cleared:
            game.counters["score"] += self._bonus(game)
            game.say(f"BONUS {self._bonus(game):,}", "good")
        self.cleared, self.frames, self.since = game.counters["stages"], 0, game.clock

    def on_end(self, game: Game) -> None:
        if game.counters.get("roll") == 2:
            game.counters["score"] += self.roll + self.roll_per_stage * self.cleared

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Score", f"{game.counters['score']:,}", order=40, key="score")
        if game.outcome is None:
            yield Readout("Bonus", f"{self._bonus(game):,}", order=41, key="bonus")


class StockBonus(Block):
    """The piece that clears a stage scores for the pieces still in the stock."""

    reads = ("stages", "stock")
    writes = ("score",)

    per_piece = param(COUNT, 1, "Points for each.")

    def required_counters(self) -> tuple[str, ...]:
        return ("stock",)

    def start(self, game: Game) -> None:
        game.counters.setdefault("score", 0)

    def on_lock(self, game: Game, lock: Locked) -> None:
        counters = game.counters
        if gained(game, lock, "stages"):
            points = self.per_piece * counters.get("stock", 0)
            counters["score"] += points
            game.say(f"PIECES LEFT +{points:,}", "good")

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Score", f"{game.counters['score']:,}", order=40, key="score")


class Tally(Block):
    """Points join the score only when a stage, a life or the game ends."""

    reads = ("score", "lives")
    writes = ("score",)

    def start(self, game: Game) -> None:
        self.credited = self.owed = 0
        self.stint = _stint(game)

    def on_frame(self, game: Game) -> None:
        self._collect(game)
        if self.stint != _stint(game):
            self.stint = _stint(game)
            if self.owed:
                game.say(f"SCORE +{self.owed:,}", "good")
            self.on_end(game)

    def _collect(self, game: Game) -> None:
        self.owed += game.counters.get("score", 0) - self.credited
        game.counters["score"] = self.credited

    def on_end(self, game: Game) -> None:
        self._collect(game)
        self.credited, self.owed = self.credited + self.owed, 0
        game.counters["score"] = self.credited

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            yield Readout("Points", "at stage end", order=58, aside=True, key="points")


def _stint(game: Game) -> tuple[int, int | None]:
    return len(game.splits), game.counters.get("lives")
