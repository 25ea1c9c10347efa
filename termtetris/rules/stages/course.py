"""A course of stages, each with a goal of its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from termtetris.engine.block import Block, Readout
from termtetris.engine.buttons import ACTION
from termtetris.engine.events import Locked
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.engine.pieces import PAST_THE_END, Piece
from termtetris.engine.seat import Phase
from termtetris.params import (
    COUNT,
    FLAG,
    NAME,
    TIME,
    Choice,
    Curve,
    Invalid,
    ListOf,
    Nested,
    Number,
    OrOff,
    Record,
    optional,
    param,
    required,
)
from termtetris.rules.stages.piece_lists import pieces_left, ration
from termtetris.rules.stages.stage import CLEARS, Stage, scattered
from termtetris.text import clock, quoted

_MOST_STAGES = 1000


class Extra(Record):
    stages = required(COUNT, "How many extra stages are played.")
    cleared = param(COUNT, 0, "The fewest main stages that have to have been cleared.")
    within = optional(TIME, "The most that the main stages may have taken.")


class Stages(Block):
    """The field, the hold box and the pieces start afresh with each stage."""

    reads = ("level", "pieces", "lives", "next_stage")
    writes = ("stage", "stages", "next_stage", "last_stage", "level", "stock", "effect_pieces")

    main = required(
        ListOf(Nested(Stage), 1), "The stages. One that runs out of time or pieces, or is skipped, is failed."
    )
    extra = param(ListOf(Nested(Stage)), [], "Stages after those, with no `stage_time` and no skipping.")
    extras_earned = param(
        ListOf(Nested(Extra)), [], "How many of them are played: the first row that is met says. If none is, it fails."
    )
    noun = param(NAME, "Stage", "What a stage is called on screen.")
    start_at = param(Number(1, _MOST_STAGES), 1, "The stage at which the game starts.")
    loops_to = optional(Number(1, _MOST_STAGES), "After the last stage, the course goes on from this one.")
    failure = param(
        Choice("next", "again", "end"), "next", "What follows a failed stage. With `again`, a top-out only fails it."
    )
    level = param(
        Choice("zero", "kept", "stage"), "zero", "A stage's first level: 0, the last one's, or its place in its round."
    )
    round = optional(Number(1, _MOST_STAGES), "Stages in a round.")
    scatter = param(Curve(Number(0, 36)), 0, "Rows of random cells in a stage without a `field`, by the stage.")
    scatter_cells = param(Number(1, 31), 5, "Cells in each such row.")
    time = param(OrOff(TIME), "3:00", "The main clock at the start. At 0 the game ends.")
    per_jewel = param(TIME, "1s", "Time added for each jewel.")
    quick = param(
        ListOf(ListOf(TIME, 2, 2)), [], "[within, added]: time for a quick stage. The first that fits counts."
    )
    stage_time = param(OrOff(TIME), "60s", "The limit of a main stage.")
    skip_hold = param(TIME, 60, "How long the action button is held to skip a stage.")
    skip_cost = param(OrOff(TIME), "30s", "What a skip takes off the main clock, which has to have more than that.")
    skip_up_to = param(Number(1, _MOST_STAGES), _MOST_STAGES, "The last stage that can be skipped.")
    last_piece = param(FLAG, False, "When a clock runs out, the piece in play can still be placed.")
    linger = param(Number(0, 600), 0, "Frames for which a finished stage stays in view.")
    ready = param(Number(1, 600), 100, "Frames of countdown between stages.")

    def check(self) -> None:
        self.mains = sum(stage.times for stage in self.main)
        self.course = tuple(stage for stage in self.main + self.extra for _ in range(stage.times))
        if len(self.course) > _MOST_STAGES:
            raise Invalid(f"there are more than {_MOST_STAGES} stages; take some out", "main")
        for key in ("start_at", "loops_to"):
            if (getattr(self, key) or 0) > len(self.course):
                raise Invalid(f"there are {len(self.course)} stages; use at most that", key)

    def start(self, game: Game) -> None:
        for key in ("main", "extra"):
            for index, stage in enumerate(getattr(self, key)):
                try:
                    self._vet(game, stage)
                except Invalid as fault:
                    raise Invalid(fault.problem, "stages", key, index, *fault.place) from None
        self.rules = game.rules
        self.runs_out = self.time or 0  # on the game's clock
        self.last = len(self.course)
        game.counters.update(stages=0, last_stage=self.last)
        self._begin(game, self.start_at - 1, game.seat.spawn_at - game.frame)

    def _vet(self, game: Game, stage: Stage) -> None:
        try:
            field = game.field.drawn(stage.field, game.system.palette)
        except Invalid as fault:
            raise Invalid(fault.problem, "field", *fault.place) from None
        scatters = all(self.scatter.values) and game.rules.height > 4  # the top four rows are left free
        if (stage.field or not scatters) and stage.is_won(field, {}):
            raise Invalid("a stage needs a goal; give it a jewel (*), `needs` or `empty`", "field")
        for name in stage.names:
            if name not in game.system.pieces:
                raise Invalid(f"there is no piece {quoted(name)}; use {' '.join(game.system.pieces)}", "pieces")

    def _field(self, game: Game) -> Field:
        stage = self.stage
        field = game.field.drawn(stage.field, game.system.palette)
        rows, jewels = 0 if stage.field else self.scatter.at(self.index + 1), not (stage.needs or stage.empty)
        return scattered(game, field, rows, self.scatter_cells, jewels=jewels)

    def _begin(self, game: Game, index: int, countdown: int) -> None:
        stage, counters = self.course[index], game.counters
        self.index, self.stage, self.is_main = index, stage, index < self.mains
        self.shown_until = 0  # once it is finished
        self.made: Mapping[str, int] = {}  # replaced, never changed
        self.skip_frames = 0  # or a skip that came too late for one stage would throw away the next
        self.lives = counters.get("lives")
        counters.update(stage=index + 1, next_stage=0)
        if stage.level is not None or self.level == "stage":
            counters["level"] = index % (self.round or _MOST_STAGES) if stage.level is None else stage.level
        elif self.level == "zero" and "level" in counters:
            counters["level"] = 0
        if stage.stock:
            counters["stock"] = stage.stock
        name = f"{index // self.round}-{index % self.round}" if self.round else str(index + 1)
        game.section = name if self.is_main else f"EX{index + 1 - self.mains}"
        game.patch(stage.game | ({"ready_hold": False} if stage.names else {}), self.rules)  # it throws pieces away
        self._set_out(game, countdown)
        self._ration(game)
        stage.effects.start(game)

    def _set_out(self, game: Game, countdown: int) -> None:
        game.start_afresh(self._field(game), countdown, self.stage.names)

    def on_deal(self, game: Game, piece: Piece) -> Piece:
        return piece._replace(mark=PAST_THE_END) if game.dealer.dealt > len(self.stage.names) > 0 else piece

    def _ration(self, game: Game) -> None:
        if self.stage.names and not game.seat.falling:
            ration(game, len(self.stage.names))

    def _pieces_left(self, game: Game) -> int:
        length = len(self.stage.names)
        return min(pieces_left(game, length), length - self.made.get("pieces", 0))

    def on_spawn(self, game: Game) -> None:
        self.stage.effects.on_spawn(game)

    def on_active(self, game: Game) -> None:
        self.stage.effects.on_active(game)

    def on_lock(self, game: Game, lock: Locked) -> None:
        pieces = game.counters["pieces"] - lock.counters["pieces"]
        self._count(pieces=pieces, lines=lock.lines, **{CLEARS[min(lock.lines, 4) - 1]: lock.lines > 0})
        self.runs_out += game.field.marked("jewel", lock.rows) * self.per_jewel
        self.stage.effects.on_lock(game, lock)
        self._ration(game)
        self._judge(game)

    def _count(self, **gains: int) -> None:
        self.made = {**self.made, **{name: self.made.get(name, 0) + gain for name, gain in gains.items()}}

    def _is_finished(self, game: Game) -> bool:
        return bool(game.counters["next_stage"])

    def _stack(self, game: Game) -> Field:
        """As it will be once full rows have gone."""
        return game.field.without_rows(game.seat.clearing) if game.seat.clearing else game.field

    def _judge(self, game: Game) -> None:
        self.judged = game.field
        if not self._is_finished(game) and self.stage.is_won(self._stack(game), self.made):
            taken = game.clock - game.section_start
            self.runs_out += self.stage.bonus + next((added for within, added in self.quick if taken <= within), 0)
            game.counters["stages"] += 1
            game.say(f"{self.noun.upper()} CLEAR", "good")
            self._finish(game, "")

    judged: Field | None = None

    def _finish(self, game: Game, failure: str) -> None:
        following = self.index if failure and self.failure == "again" else self.index + 1
        game.end_section()
        game.hold_clock()
        if failure:
            game.judge_section(failure)
            game.say(f"{self.noun.upper()} {failure}", "bad")
        lost = bool(failure)
        if self.is_main and following == self.mains and self.extras_earned:
            earned = self._extras(game)
            self.last, lost = min(self.mains + (earned or 0), len(self.course)), lost or earned is None
        if following >= self.last and self.loops_to:
            following = self.loops_to - 1
        game.counters["next_stage"], self.shown_until = following + 1, game.frame + self.linger
        if following >= self.last or (failure and self.failure == "end"):
            game.end("failed" if lost else "cleared")
        elif self.linger:
            game.stop(self.linger + 1)

    def _extras(self, game: Game) -> int | None:
        for row in self.extras_earned:
            if game.counters["stages"] >= row.cleared and (row.within is None or game.clock <= row.within):
                return row.stages
        return None

    def on_frame(self, game: Game) -> None:
        lives, self.lives = self.lives, game.counters.get("lives")
        if self.lives and self.lives < (lives or 0):  # the stage goes on, from its first field
            game.set_field(self._field(game))
        if game.field is not self.judged:  # another block may have changed it
            self._judge(game)
        self._ration(game)
        if not self._is_finished(game) and game.seat.phase is not Phase.COUNTDOWN and not game.overlays.prompt:
            self._watch_limits(game)
        seen_out = not game.seat.is_clearing and game.frame >= self.shown_until
        if self._is_finished(game) and not game.over and (seen_out or game.seat.phase is Phase.COUNTDOWN):
            self._begin(game, game.counters["next_stage"] - 1, self.ready)

    def on_end(self, game: Game) -> None:
        if game.outcome != "topped_out":
            return
        if self._is_finished(game):  # it was decided before the top-out
            game.revive(game.field, self.linger + 2)
        elif self.failure == "again":
            game.revive(game.field, self.ready)
            self._finish(game, "FAILED")

    def _limit(self) -> int | None:
        return self.stage.time or (self.stage_time if self.is_main else None)

    def _watch_limits(self, game: Game) -> None:
        seat, left, limit, cost = game.seat, self.runs_out - game.clock, self._limit(), self.skip_cost or 0
        self.skip_frames = self.skip_frames + 1 if game.input.held & ACTION else 0
        skips = self.skip_frames >= self.skip_hold if self.skip_hold > 1 else game.input.pressed & ACTION
        timed = not (self.last_piece and seat.falling and seat.spawned_at < game.frame)
        spent = self.stage.names and not seat.is_clearing and self._pieces_left(game) <= 0
        if timed and self.time is not None and left <= 0:
            game.end("time_up")
        elif spent or (timed and limit is not None and game.clock - game.section_start >= limit):
            self._finish(game, "FAILED")
        elif skips and self._may_skip() and (self.time is None or left > cost):
            self.runs_out -= cost
            self._finish(game, "AGAIN" if self.failure == "again" else "SKIPPED")

    def _may_skip(self) -> bool:
        return self.is_main and self.skip_cost is not None and self.index < self.skip_up_to

    def uses_action_key(self) -> bool:
        return self.skip_cost is not None

    def progress_steps(self, game: Game) -> int:
        return game.counters["stage"] - 1

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.over or game.outcome:
            yield Readout(
                f"{self.noun}s", f"{game.counters['stages']} cleared, reached {game.section}", order=10, key="stage"
            )
            return
        yield Readout(self.noun, f"{game.section} {self.stage.title}", order=10, key="stage")
        goals = self.stage.still_to_do(self._stack(game), self.made)
        yield Readout("To clear", ", ".join(goals[:2]), order=11, key="to_clear")
        if goals[2:]:
            yield Readout("And", ", ".join(goals[2:]), order=12, key="and")
        if self.stage.names:
            yield Readout("Pieces left", str(self._pieces_left(game)), order=14, key="pieces_left")
        yield from self._clocks(game)

    def _clocks(self, game: Game) -> Iterator[Readout]:
        if self.time is not None:
            yield Readout("Time left", clock(max(self.runs_out - game.clock, 0), 1), order=25, key="time_left")
        if (limit := self._limit()) is not None:
            left = max(limit - game.clock + game.section_start, 0)
            if self.time is None:
                yield Readout("Time left", clock(left, 1), left / max(limit, 1), order=25, key="time_left")
            else:
                yield Readout(self.noun, f"{clock(left, 0)} left", order=59, aside=True, key="stage_time")
        if self._may_skip():
            cost = f", -{clock(self.skip_cost, 0)}" if self.skip_cost else ""
            how = f"{'hold' if self.skip_hold > 1 else 'press'} {{action}}{cost}"
            yield Readout("Again" if self.failure == "again" else "Skip", how, order=60, aside=True, key="skip")
