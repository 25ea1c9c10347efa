"""The credit roll: play that goes on after the outcome is decided."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import REASONS, Locked
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.engine.ruleset import CHANGES
from termtetris.params import (
    COUNT,
    DELAY,
    FLAG,
    NAME,
    TIME,
    Choice,
    ListOf,
    Number,
    Table,
    TableOf,
    optional,
    param,
    required,
)
from termtetris.rules.counters import NEEDS, entry, reached
from termtetris.rules.progress.speed import DELAYS
from termtetris.text import clock

_GRADES = Number(0, 100, places=2)
_LINES = ("none", "green", "orange")


class CreditRoll(Block):
    """The clock and the level stop, and the player tries to last. Of several rolls, the first one earned is played."""

    reads = ()
    writes = ("roll", "earned_roll", "roll_grades", "line")
    in_roll = steady = True

    title = param(NAME, "Credit roll", "Its name on screen.")
    after = param(
        ListOf(Choice(*(r for r in REASONS if r != "topped_out"))), ["cleared"], "The endings that lead to it."
    )
    needs = param(NEEDS, {}, "What the counters have to be.")
    ordinary = param(FLAG, False, "It does not count as an earned roll, whatever it needs.")
    within = optional(TIME, "The most that the game may have taken.")
    at_once = param(FLAG, False, "The game starts in this roll, earned or not.")
    wipe = param(FLAG, False, "Empty the well first.")
    wipe_frames = param(DELAY, 0, "Frames for each row of the wipe, from the bottom; 0 is all at once.")
    pause = param(TIME, 0, "From the ending to the roll's first piece.")
    length = required(TIME, "How long the player has to last.")
    game = param(CHANGES, {}, "Keys of [game] that change for the roll.")
    delays = param(TableOf(DELAY, DELAYS), {}, "Delays of [speed] that change for the roll.")
    per_clear = param(ListOf(_GRADES, 1), [0], "Grades for clearing 1, 2, 3 and 4 lines. A fraction left is lost.")
    survival = param(_GRADES, 0, "Grades for lasting to the end.")
    all_or_nothing = param(FLAG, False, "The grades for clears are paid only for lasting to the end.")
    orange_lines = param(COUNT, 0, "Reaching the roll is a green line; lasting, with this many lines in it, is orange.")

    def start(self, game: Game) -> None:
        game.counters.update(roll=0, roll_grades=0, line=0)
        game.labels["line"] = _LINES[0]
        self.ends_at: int | None = None
        self.wiping_since: int | None = None
        self.prepared = False
        self.hundredths = self.lines = 0
        game.pause_on_frame(self, not self.at_once)

    def on_end(self, game: Game) -> None:
        counters = game.counters
        in_time = self.within is None or game.clock <= self.within
        earned = self.at_once or (in_time and reached(self.needs, counters))
        if not counters["roll"] and game.outcome in self.after and earned:
            counters.update(roll=1, earned_roll=int(bool(self.needs) and not self.ordinary))
            self._give_line(game, 1)
            wipe_frames = self.wipe * self.wipe_frames * game.rules.height
            game.play_on(max(self.pause, game.seat.clear_at - game.frame + wipe_frames + 1))
            game.pause_on_frame(self, False)
            game.say(self.title, "good")
            self.ends_at = game.seat.spawn_at + self.length

    def _give_line(self, game: Game, line: int) -> None:
        game.counters["line"], game.labels["line"] = line, _LINES[line]

    def on_frame(self, game: Game) -> None:
        if self.ends_at is None:
            if self.at_once and self.after and game.outcome is None:
                game.end(self.after[0])
            return
        if not self.prepared and not game.seat.is_clearing:  # the last clear is seen out first
            self._prepare(game)
        if game.frame >= self.ends_at:
            game.counters["roll"] = 2
            self._give_line(game, 1 + (self.lines >= self.orange_lines))
            self._earn(game, self.survival)
            game.end("cleared")

    def _prepare(self, game: Game) -> None:
        if self.wiping_since is None:
            self.wiping_since = game.frame
        field, wiped = game.field, game.field.wiped()
        rows = (game.frame - self.wiping_since) // self.wipe_frames if self.wipe and self.wipe_frames else None
        if rows is None or rows >= game.rules.height or game.seat.falling:
            self.prepared = True
            game.patch(self.game)
            if self.delays:
                delays: Table = self.delays
                game.set_speed(game.speed._replace(**delays))
            game.set_field(wiped if self.wipe else field)
        elif any(field.rows[:rows]):
            game.set_field(Field(wiped.grid[:rows] + field.grid[rows:]))

    def on_lock(self, game: Game, lock: Locked) -> None:
        if self.ends_at is not None and lock.lines:
            self.lines += lock.lines
            self._earn(game, entry(self.per_clear, lock.lines - 1))

    def _earn(self, game: Game, hundredths: int) -> None:
        self.hundredths += hundredths
        if not self.all_or_nothing or game.counters["roll"] == 2:
            game.counters["roll_grades"] = self.hundredths // 100

    def help_terms(self) -> dict[str, str]:
        return {"Roll": "Bonus play after the last level."}

    def ending_word(self, game: Game) -> str:
        if self.ends_at is None:
            return ""
        return "survived" if game.counters["roll"] == 2 else "over"

    def readouts(self, game: Game) -> Iterator[Readout]:
        if self.ends_at is None:
            return
        left = min(self.ends_at - game.frame, self.length)
        if game.over:
            yield Readout(self.title, f"fell with {clock(left, 0)} left" if left else "survived", order=15, key="roll")
            yield Readout("Line", game.labels["line"], order=16, key="line")
        else:
            yield Readout(self.title, clock(left, 0), left / max(self.length, 1), order=15, key="roll")
