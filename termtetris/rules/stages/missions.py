"""Stages that are played one after another on the same stack."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from termtetris.engine.block import Readout
from termtetris.engine.events import Locked
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.params import Choice, Invalid, ListOf, Nested, Number, Record, optional, param, required, within
from termtetris.rules.stages.course import Stages
from termtetris.rules.stages.stage import CLEARS, Board, Stage, one_of

_HEIGHT = Number(1, 36)


class Marks(Record):
    count = required(Number(1, 99), "How many marked rows have to be cleared.")
    at_once = param(Number(1, 4), 1, "How many are marked at a time.")
    heights = param(ListOf(_HEIGHT, 1), [1, 2, 3, 4, 5, 6], "The rows to be marked, in turn. The floor's is 1.")
    order = param(Choice("fixed", "random"), "fixed", "With `random`, they are drawn from `heights`.")

    def deal(self, game: Game, done: int) -> tuple[int, ...]:
        turn = done % len(self.heights)
        free, rows = [*self.heights[turn:], *self.heights[:turn]], set[int]()
        while free and len(rows) < min(self.at_once, self.count - done):
            rows.add(free.pop(game.random("garbage", len(free)) if self.order == "random" else 0) - 1)
        return tuple(sorted(rows))


class Mission(Stage):
    """Its goal can also be marked rows, or the jewels of several fields."""

    marks = optional(Nested(Marks), "Rows of the well at which lines have to be cleared.")
    then = param(ListOf(Board()), [], "Fields that follow `field`, each when the jewels of the last are gone.")
    finish = optional(Choice(*CLEARS), "Its last clear has to be one of these, or the course stops there.")
    removes = param(Number(0, 60), 0, "Rows that are taken off the top of the stack afterwards.")

    def check(self) -> None:
        if self.pieces:
            raise Invalid("missions share one queue; take this out, or use game.sequence", "pieces")
        if sum(map(bool, (self.needs, self.empty, self.marks, self.then))) > 1:
            raise Invalid("a mission has one goal; keep one of `needs`, `empty`, `marks` and `then`")
        for index, board in enumerate(self.then):
            if "*" not in "".join(board):
                raise Invalid("this field needs a jewel (*)", "then", index)

    def is_won(self, stack: Field, made: Mapping[str, int]) -> bool:
        if self.marks:
            return made.get("marks", 0) >= self.marks.count
        return made.get("fields", 0) >= len(self.then) and super().is_won(stack, made)

    def left_to_do(self, stack: Field, made: Mapping[str, int]) -> dict[str, int]:
        if self.marks:
            return {"marked rows": self.marks.count - made.get("marks", 0)}
        return super().left_to_do(stack, made) | {"more fields": len(self.then) - made.get("fields", 0)}


def _mark_rows(game: Game, rows: tuple[int, ...]) -> None:
    game.overlays = game.overlays._replace(marked_rows=rows)


class Missions(Stages):
    """The stack, the hold box and the queue stay from one to the next. Only a `field` replaces the stack."""

    reads = Stages.reads
    writes = Stages.writes

    main = required(ListOf(Nested(Mission), 1), "The missions.")
    extra = param(ListOf(Nested(Mission)), [], "Missions after those, with no `stage_time` and no skipping.")

    removing = last_lines = 0

    @property
    def mission(self) -> Mission:
        assert isinstance(self.stage, Mission)
        return self.stage

    def _vet(self, game: Game, stage: Stage) -> None:
        assert isinstance(stage, Mission)
        super()._vet(game, stage)
        for index, board in enumerate(stage.then):
            try:
                within(index, lambda rows: game.field.drawn(rows, {}), board)
            except Invalid as fault:
                raise Invalid(fault.problem, "then", *fault.place) from None
        if stage.marks and max(stage.marks.heights) > game.rules.height:
            raise Invalid(f"the well has {game.rules.height} rows; use at most that", "marks", "heights")

    def _set_out(self, game: Game, countdown: int) -> None:
        field = game.field
        mission = self.mission
        if mission.field or self.scatter.at(self.index + 1):
            game.field = self._field(game)
        else:
            game.field = field.without_rows(range(max(field.top - self.removing, 0), field.top))
        game.start_countdown(countdown)
        _mark_rows(game, mission.marks.deal(game, 0) if mission.marks else ())
        self.removing = mission.removes

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.last_lines = min(lock.lines, len(CLEARS))
        if hit := set(game.overlays.marked_rows).intersection(lock.rows):
            self._count(marks=len(hit))
            _mark_rows(game, tuple(row for row in game.overlays.marked_rows if row not in hit))
        super().on_lock(game, lock)

    def _judge(self, game: Game) -> None:
        mission, shown = self.mission, self.made.get("fields", 0)
        if not (game.seat.is_clearing or self._is_finished(game)):
            if mission.marks and not game.overlays.marked_rows:
                _mark_rows(game, mission.marks.deal(game, self.made.get("marks", 0)))
            if shown < len(mission.then) and not game.field.marked("jewel"):
                game.set_field(game.field.drawn(mission.then[shown], game.system.palette))
                self._count(fields=1)
        super()._judge(game)

    def _finish(self, game: Game, failure: str) -> None:
        super()._finish(game, failure)
        finish = self.mission.finish
        if finish and not failure and not game.over and self.last_lines != CLEARS.index(finish) + 1:
            game.judge_section("STOPPED")
            game.say(f"NOT A {one_of(finish).upper()}", "bad")
            game.end("cleared" if self.index + 1 >= self.mains else "failed")

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield from super().readouts(game)
        if self.mission.finish and game.outcome is None:
            yield Readout("To go on", f"end with a {one_of(self.mission.finish)}", order=13, key="to_go_on")
