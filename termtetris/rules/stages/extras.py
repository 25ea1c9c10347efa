"""Blocks that only some courses of stages have: a choice of the next stage, continues, and a level that drops.

They learn that a stage was cleared from the counter `stages`, and choose the next one by setting `next_stage`.
"""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, CardNote, Readout
from termtetris.engine.buttons import ACTION, DROPS, LEFT, RIGHT
from termtetris.engine.events import Split
from termtetris.engine.game import Game
from termtetris.engine.seat import Phase
from termtetris.params import TIME, Invalid, ListOf, Number, param, required
from termtetris.rules.progress.levels import LEVEL
from termtetris.text import FPS

STAGE_COUNT = Number(1, 1000)
_PAST_THE_NEXT_FRAME = 2  # A stop of this many frames, renewed on every frame, keeps any piece from entering.


def require_stages(game: Game, *place: str) -> None:
    """Raise `Invalid` if the mode has no stages. `place` is the path of the key that needs them."""
    if "stage" not in game.counters:
        raise Invalid("this needs a course; add [stages], or take it out", *place)


def _seconds_rounded_up(frames: int) -> int:
    return (frames + FPS - 1) // FPS


def _show_prompt(game: Game, *lines: str) -> None:
    game.overlays = game.overlays._replace(prompt=lines)


def _hide_prompt(game: Game) -> None:
    game.overlays = game.overlays._replace(prompt=())


class Branches(Block):
    """After clearing a stage, the player picks the next one with left and right, and sees each before choosing."""

    reads = ("stage", "stages", "last_stage")
    writes = ("next_stage",)

    steps = required(
        ListOf(STAGE_COUNT, 1, 4),
        "For each choice, how many stages it lies ahead of the one just cleared. The first is selected at the start.",
    )
    stops = param(
        ListOf(STAGE_COUNT), [], "The numbers of the stages that no choice can jump over. The last stage is always one."
    )
    time = param(TIME, "10s", "How long the player has to choose. After that, the selected stage starts.")

    def start(self, game: Game) -> None:
        require_stages(game, "branches")
        self.stages_cleared = 0
        self.choices: tuple[int, ...] = ()  # the numbers of the stages on offer; empty when there is no offer
        self.selected = 0  # an index into `choices`
        self.frames_to_choose = 0
        self.countdown_frames = 0  # The countdown stands still at this many frames while the player chooses.

    def on_split(self, game: Game, split: Split) -> None:
        if game.counters["stages"] <= self.stages_cleared:
            return
        self.stages_cleared = game.counters["stages"]
        choices = self._stages_on_offer(game)
        if len(choices) > 1:
            self.choices = choices
            self.selected = 0
            self.frames_to_choose = self.time
            self.countdown_frames = 0

    def _stages_on_offer(self, game: Game) -> tuple[int, ...]:
        """Return the numbers of the stages that may follow the present one, each only once."""
        stage = game.counters["stage"]
        stops_ahead = [stop for stop in self.stops if stop > stage]
        furthest = min([game.counters["last_stage"], *stops_ahead])
        return tuple(dict.fromkeys(min(stage + step, furthest) for step in self.steps))

    def on_frame(self, game: Game) -> None:
        if not self.choices or game.seat.phase is not Phase.COUNTDOWN:
            return
        if not self.countdown_frames:
            self.countdown_frames = game.seat.spawn_at - game.frame
        game.schedule_spawn(game.frame + self.countdown_frames + 1)
        self.frames_to_choose -= 1

        pressed = game.input.pressed
        if pressed & RIGHT:
            self.selected = (self.selected + 1) % len(self.choices)
        if pressed & LEFT:
            self.selected = (self.selected - 1) % len(self.choices)
        stage = self.choices[self.selected]
        if stage != game.counters["stage"]:  # The course begins that stage, which lets the player see it.
            game.counters["next_stage"] = stage

        if pressed & (ACTION | DROPS) or self.frames_to_choose <= 0:
            self.choices = ()
            _hide_prompt(game)
        else:
            self._show_choices(game, stage)

    def _show_choices(self, game: Game, selected_stage: int) -> None:
        row = "".join(f"[{stage}]" if stage == selected_stage else f" {stage} " for stage in self.choices)
        seconds = _seconds_rounded_up(self.frames_to_choose)
        _show_prompt(game, "PICK A STAGE", row, "left, right: look", f"{{action}}: start ({seconds})")

    def uses_action_key(self) -> bool:
        return True


class Continues(Block):
    """After a top-out, the player can press the action key to start the stage again. That costs part of the score."""

    reads = ("stage", "lives", "score")
    writes = ("continues", "score", "next_stage")

    cost = param(Number(0, 100), 50, "The percentage of the score that a continue costs.")
    time = param(TIME, "6s", "How long the player has to accept a continue before the game ends.")

    def start(self, game: Game) -> None:
        require_stages(game, "continues")
        if "lives" in game.counters:
            raise Invalid("a mode has lives or continues; take one out", "continues")
        game.counters["continues"] = 0
        self.offer_ends_at: int | None = None  # a frame; None unless a continue is on offer or has been turned down

    def on_end(self, game: Game) -> None:
        if game.outcome == "topped_out" and self.offer_ends_at is None:
            self.offer_ends_at = game.frame + self.time
            self.blocked_out = game.blocked_out  # It is put back if the game ends after all.
            game.revive(game.field, _PAST_THE_NEXT_FRAME)
            game.hold_clock()
        else:
            _hide_prompt(game)

    def on_frame(self, game: Game) -> None:
        if self.offer_ends_at is None:
            return
        game.stop(_PAST_THE_NEXT_FRAME)
        if game.input.pressed & ACTION:
            self._use_continue(game)
        elif game.frame >= self.offer_ends_at:
            game.blocked_out = self.blocked_out
            game.end("topped_out")
        else:
            lines = [f"CONTINUE? {_seconds_rounded_up(self.offer_ends_at - game.frame)}", "press {action}"]
            if self.cost and "score" in game.counters:
                lines.append(f"for {self.cost}% of score")
            _show_prompt(game, *lines)

    def _use_continue(self, game: Game) -> None:
        """Take the cost from the score, and have the course begin the same stage again."""
        self.offer_ends_at = None
        _hide_prompt(game)
        counters = game.counters
        if "score" in counters:
            counters["score"] = counters["score"] * (100 - self.cost) // 100
        counters["continues"] += 1
        counters["next_stage"] = counters["stage"]
        game.end_section()
        game.judge_section("FAILED")

    def uses_action_key(self) -> bool:
        return True

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.counters["continues"]:
            yield Readout("Continues", str(game.counters["continues"]), order=45, aside=not game.over, key="continues")

    def card_notes(self, game: Game) -> Iterator[CardNote]:
        yield CardNote("If you top out, {action} buys another try.")


class LevelDrop(Block):
    """The level drops whenever a stage or a section ends."""

    reads = ("level",)
    writes = ("level",)

    levels = param(LEVEL, 1, "How many levels are taken off each time. The level never drops below 0.")
    most = param(LEVEL, 99_999, "If the level is still higher than this afterwards, it drops to this.")

    def on_split(self, game: Game, split: Split) -> None:
        lowered = max(game.level - self.levels, 0)
        game.counters["level"] = min(lowered, self.most)
