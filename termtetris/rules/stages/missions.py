"""Missions: stages that are played one after another on the same stack.

A mission's `progress` counts two more things than a stage's: the marked rows that have been cleared, as "marks", and
the fields of `then` that have been put in place, as "fields".
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from termtetris.engine.block import Readout
from termtetris.engine.events import Locked
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.params import Choice, Invalid, ListOf, Nested, Number, Record, optional, param, required
from termtetris.rules.stages.course import Stages
from termtetris.rules.stages.stage import CLEARS, Board, Stage, clear_name, singular

_HEIGHT = Number(1, 36)


class Marks(Record):
    """The goal of clearing lines at marked heights of the well."""

    count = required(Number(1, 99), "How many marked rows the player has to clear.")
    at_once = param(Number(1, 4), 1, "How many rows are marked at a time.")
    heights = param(ListOf(_HEIGHT, 1), [1, 2, 3, 4, 5, 6], "The rows that can be marked. The bottom row is number 1.")
    order = param(
        Choice("fixed", "random"),
        "fixed",
        "With `fixed`, the rows of `heights` are marked in turn. With `random`, they are picked from it at random.",
    )

    def next_rows(self, game: Game, cleared: int) -> tuple[int, ...]:
        """Choose the rows to mark, counted from 0, once the player has cleared this many marked rows."""
        first = cleared % len(self.heights)
        candidates = [*self.heights[first:], *self.heights[:first]]
        wanted = min(self.at_once, self.count - cleared)
        rows: set[int] = set()
        while candidates and len(rows) < wanted:
            index = game.random("garbage", len(candidates)) if self.order == "random" else 0
            rows.add(candidates.pop(index) - 1)
        return tuple(sorted(rows))


class Mission(Stage):
    """A stage whose goal can also be to clear marked rows, or to clear the jewels of several fields."""

    marks = optional(Nested(Marks), "The mission is cleared by clearing lines at marked heights of the well.")
    then = param(
        ListOf(Board()),
        [],
        "More fields, which follow `field` in turn. Each appears when the jewels of the one before are gone.",
    )
    finish = optional(Choice(*CLEARS), "The mission's last clear has to be of this size, or the game ends after it.")
    removes = param(Number(0, 60), 0, "How many rows are taken off the top of the stack after this mission.")

    def check(self) -> None:
        if self.pieces:
            raise Invalid("missions share one queue; take this out, or use game.sequence", "pieces")
        goals = [goal for goal in (self.needs, self.empty, self.marks, self.then) if goal]
        if len(goals) > 1:
            raise Invalid("a mission has one goal; keep one of `needs`, `empty`, `marks` and `then`")
        for index, board in enumerate(self.then):
            if "*" not in "".join(board):
                raise Invalid("this field needs a jewel (*)", "then", index)

    def is_won(self, stack: Field, progress: Mapping[str, int]) -> bool:
        if self.marks:
            return progress.get("marks", 0) >= self.marks.count
        return progress.get("fields", 0) >= len(self.then) and super().is_won(stack, progress)

    def goals_left(self, stack: Field, progress: Mapping[str, int]) -> dict[str, int]:
        if self.marks:
            return {"marked rows": self.marks.count - progress.get("marks", 0)}
        return super().goals_left(stack, progress) | {"more fields": len(self.then) - progress.get("fields", 0)}


def _set_marked_rows(game: Game, rows: tuple[int, ...]) -> None:
    game.overlays = game.overlays._replace(marked_rows=rows)


class Missions(Stages):
    """The game is a series of missions, each with its own goal.

    The stack, the hold box and the queue stay from one mission to the next. The stack is replaced only for a mission
    that has a `field`, or that gets one from `scatter`.
    """

    reads = Stages.reads
    writes = Stages.writes

    main = required(ListOf(Nested(Mission), 1), "The main missions, in order.")
    extra = param(
        ListOf(Nested(Mission)),
        [],
        "Extra missions, which follow the main ones. `stage_time` does not apply to them, and they cannot be skipped.",
    )

    rows_to_remove = 0  # from the top of the stack, when the next mission begins
    last_clear_name = ""  # what the latest lock cleared, such as "doubles"; empty if it cleared nothing

    @property
    def mission(self) -> Mission:
        """The mission that is being played."""
        assert isinstance(self.stage, Mission)
        return self.stage

    def _check_stage(self, game: Game, stage: Stage) -> None:
        assert isinstance(stage, Mission)
        super()._check_stage(game, stage)
        for index, board in enumerate(stage.then):
            try:
                game.field.drawn(board, {})
            except Invalid as fault:
                raise Invalid(fault.problem, "then", index, *fault.place) from None
        if stage.marks and max(stage.marks.heights) > game.rules.height:
            raise Invalid(f"the well has {game.rules.height} rows; use at most that", "marks", "heights")

    def _set_up_well(self, game: Game, countdown: int) -> None:
        mission = self.mission
        if mission.field or self.scatter.at(self.index + 1):
            game.field = self._starting_field(game)
        else:
            top = game.field.top
            game.field = game.field.without_rows(range(max(top - self.rows_to_remove, 0), top))
        game.start_countdown(countdown)
        marked_rows = mission.marks.next_rows(game, cleared=0) if mission.marks else ()
        _set_marked_rows(game, marked_rows)
        self.rows_to_remove = mission.removes

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.last_clear_name = clear_name(lock.lines) if lock.lines else ""
        marked_rows = game.overlays.marked_rows
        cleared_rows = set(marked_rows).intersection(lock.rows)
        if cleared_rows:
            self._add_progress("marks", len(cleared_rows))
            _set_marked_rows(game, tuple(row for row in marked_rows if row not in cleared_rows))
        super().on_lock(game, lock)

    def _check_goal(self, game: Game) -> None:
        if not game.seat.is_clearing and not self._is_finished(game):
            self._bring_next_targets(game)
        super()._check_goal(game)

    def _bring_next_targets(self, game: Game) -> None:
        """Mark the next rows, or put the next field in place, if the player has dealt with the last."""
        mission = self.mission
        if mission.marks and not game.overlays.marked_rows:
            _set_marked_rows(game, mission.marks.next_rows(game, cleared=self.progress.get("marks", 0)))
        fields_shown = self.progress.get("fields", 0)
        if fields_shown < len(mission.then) and not game.field.marked("jewel"):
            game.set_field(game.field.drawn(mission.then[fields_shown], game.system.palette))
            self._add_progress("fields", 1)

    def _finish_stage(self, game: Game, verdict: str = "") -> None:
        """Finish the mission, and end the game if it was cleared with another size of clear than `finish` asks for."""
        super()._finish_stage(game, verdict)
        wanted_clear = self.mission.finish
        if wanted_clear and not verdict and not game.over and self.last_clear_name != wanted_clear:
            game.judge_section("STOPPED")
            game.say(f"NOT A {singular(wanted_clear).upper()}", "bad")
            main_missions_are_done = self.index + 1 >= self.main_count
            game.end("cleared" if main_missions_are_done else "failed")

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield from super().readouts(game)
        if self.mission.finish and game.outcome is None:
            yield Readout("To go on", f"end with a {singular(self.mission.finish)}", order=13, key="to_go_on")
