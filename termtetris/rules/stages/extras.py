"""What only some courses of stages have. These follow the counter `stages`, and steer by `next_stage`."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.buttons import ACTION, DROPS, LEFT, RIGHT
from termtetris.engine.events import Split
from termtetris.engine.game import Game
from termtetris.engine.seat import Phase
from termtetris.params import TIME, Invalid, ListOf, Number, param, required
from termtetris.rules.progress.levels import LEVEL
from termtetris.text import FPS

STAGE = Number(1, 1000)


def need_stages(game: Game, *place: str) -> None:
    if "stage" not in game.counters:
        raise Invalid("this needs a course; add [stages], or take it out", *place)


def _seconds(frames: int) -> int:
    return -(-frames // FPS)


def _ask(game: Game, *lines: str) -> None:
    game.overlays = game.overlays._replace(prompt=lines)


def _stop_asking(game: Game) -> None:
    game.overlays = game.overlays._replace(prompt=())


class Branches(Block):
    """After a cleared stage the player picks the next, with left and right, and sees each before choosing."""

    reads = ("stage", "stages", "last_stage")
    writes = ("next_stage",)

    steps = required(ListOf(STAGE, 1, 4), "How many stages on each choice is. The first is the default.")
    stops = param(ListOf(STAGE), [], "Stages that no choice jumps over. The last stage is one too.")
    time = param(TIME, "10s", "How long the player has to choose.")

    def start(self, game: Game) -> None:
        need_stages(game, "branches")
        self.cleared = self.picked = self.left = self.countdown = 0
        self.choices: tuple[int, ...] = ()

    def on_split(self, game: Game, split: Split) -> None:
        counters = game.counters
        if counters["stages"] > self.cleared:
            stage, self.cleared = counters["stage"], counters["stages"]
            stop = min([counters["last_stage"], *(stop for stop in self.stops if stop > stage)])
            choices = tuple(dict.fromkeys(min(stage + step, stop) for step in self.steps))
            if len(choices) > 1:
                self.choices, self.picked, self.left, self.countdown = choices, 0, self.time, 0

    def on_frame(self, game: Game) -> None:
        if not self.choices or game.seat.phase is not Phase.COUNTDOWN:
            return
        pressed = game.input.pressed
        self.countdown = self.countdown or game.seat.spawn_at - game.frame
        game.schedule_spawn(game.frame + self.countdown + 1)
        self.picked = (self.picked + bool(pressed & RIGHT) - bool(pressed & LEFT)) % len(self.choices)
        stage, self.left = self.choices[self.picked], self.left - 1
        if stage != game.counters["stage"]:
            game.counters["next_stage"] = stage
        row = "".join(f"[{choice}]" if choice == stage else f" {choice} " for choice in self.choices)
        _ask(game, "PICK A STAGE", row, "left, right: look", f"{{action}}: start ({_seconds(self.left)})")
        if pressed & (ACTION | DROPS) or self.left <= 0:
            self.choices = ()
            _stop_asking(game)

    def uses_action_key(self) -> bool:
        return True


class Continues(Block):
    """After a top-out, the action button starts the stage again, for a part of the score."""

    reads = ("stage", "lives", "score")
    writes = ("continues", "score", "next_stage")

    cost = param(Number(0, 100), 50, "The percentage of the score that it takes.")
    time = param(TIME, "6s", "How long the offer stands.")

    def start(self, game: Game) -> None:
        need_stages(game, "continues")
        if "lives" in game.counters:
            raise Invalid("a mode has lives or continues; take one out", "continues")
        game.counters["continues"] = 0
        self.until: int | None = None

    def on_end(self, game: Game) -> None:
        if game.outcome == "topped_out" and self.until is None:
            self.until, self.blocked_out = game.frame + self.time, game.blocked_out
            game.revive(game.field, 2)
            game.hold_clock()
        else:
            _stop_asking(game)

    def on_frame(self, game: Game) -> None:
        if self.until is None:
            return
        counters = game.counters
        game.stop(2)
        if game.input.pressed & ACTION:
            self.until = None
            _stop_asking(game)
            if "score" in counters:
                counters["score"] = counters["score"] * (100 - self.cost) // 100
            counters.update(continues=counters["continues"] + 1, next_stage=counters["stage"])
            game.end_section()
            game.judge_section("FAILED")
        elif game.frame >= self.until:
            game.blocked_out = self.blocked_out
            game.end("topped_out")
        else:
            price = (f"for {self.cost}% of score",) if self.cost and "score" in counters else ()
            _ask(game, f"CONTINUE? {_seconds(self.until - game.frame)}", "press {action}", *price)

    def uses_action_key(self) -> bool:
        return True

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.counters["continues"]:
            yield Readout("Continues", str(game.counters["continues"]), order=45, aside=not game.over, key="continues")


class Relief(Block):
    """The level falls when a stage or a section ends."""

    reads = ("level",)
    writes = ("level",)

    levels = param(LEVEL, 1, "By how much.")
    most = param(LEVEL, 99_999, "The highest that it can be afterwards.")

    def on_split(self, game: Game, split: Split) -> None:
        game.counters["level"] = min(max(game.level - self.levels, 0), self.most)
