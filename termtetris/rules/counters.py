"""The named counters that blocks share, and the ways in which a mode file refers to them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, TypeVar

from termtetris.params import COUNT, Choice, Kind, Number, TableOf

if TYPE_CHECKING:
    from termtetris.engine.events import Locked
    from termtetris.engine.game import Game

T = TypeVar("T")

COUNTERS = {
    "lines": "Lines cleared.",
    "pieces": "Pieces locked.",
    "tetrises": "Clears of four lines.",
    "level": "The level.",
    "goal": "The level at which the game will end.",
    "sections": "Whole sections finished.",
    "stopped": "1 if a torikan has ended the game.",
    "skipped": "Sections that a torikan let the player skip.",
    "first_tries": "Sections passed at the first attempt.",
    "checkpoints": "Checkpoints passed.",
    "standards": "Sections that met their standard.",
    "cools": "Section COOLs that have counted.",
    "regrets": "Section REGRETs.",
    "skips": "Sections of the speed tables that pace has skipped, less those repeated.",
    "rushed": "1 from the level at which pace COOLs bring on the top gravity.",
    "delay_level": "A second level, which COOLs and late sections raise.",
    "stage": "The stage being played, from 1.",
    "stages": "Stages cleared.",
    "next_stage": "The stage that is about to begin; 0 while one is being played.",
    "last_stage": "The number of the last stage.",
    "continues": "Continues used.",
    "lives": "Lives left.",
    "stock": "Pieces or tetrises left in the stock.",
    "pit": "Rows of the well that are still below the centre line.",
    "effect_pieces": "Pieces locked since the effects began.",
    "curtain": "Rows that the curtain covers.",
    "segments": "Pacer segments passed.",
    "score": "The score.",
    "units": "What the clears are worth towards a variable goal.",
    "twists": "Twists, with lines or without.",
    "best_combo": "The longest combo.",
    "attack": "Rows of garbage, or the like, that the clears are worth.",
    "incoming": "What an opponent has sent and is still to come.",
    "returned": "An opponent's pieces that were sent back.",
    "haste": "The strength of an opponent's speed-up.",
    "items": "Items fired.",
    "orbs": "Orbs in hand.",
    "absorbing": "1 while an opponent's garbage lowers the stack.",
    "reversed": "1 while left and right are swapped.",
    "won": "1 if the match was won.",
    "rounds": "Rounds of the match won.",
    "squares": "Gold and silver squares made.",
    "dug": "Rows of garbage cleared.",
    "presses": "Keys pressed.",
    "clean": "Targets reached at the first try, with no finesse fault.",
    "best_streak": "The most clean targets in a row.",
    "internal_grade": "The hidden grade that grade points raise.",
    "grade_points": "The way to the next internal grade, out of 100.",
    "points": "All the grade points held, where they are not spent on each grade.",
    "boosts": "Grades earned by grade points, or by pace.",
    "exam": "1 in an exam.",
    "roll": "1 once the credit roll is reached, 2 once it is survived.",
    "earned_roll": "1 in a roll that had conditions to meet.",
    "line": "The ranking's line: 1 green, 2 orange.",
    "roll_grades": "Whole grades earned in the credit roll.",
    "grade": "The grade, counted from 0.",
    "grade_time": "The clock when the grade last rose.",
}
TIMES = ("time", "grade_time")  # in a ranking, less of these is better


# Functions that list further counters. The catalog adds one for those of installed blocks. It is slow, so it is called
# only for a name that is not built in.
COUNTER_SOURCES: list[Callable[[], Collection[str]]] = []


def _added_counters() -> list[str]:
    return [name for source in COUNTER_SOURCES for name in source()]


class CounterName(Choice):
    """The name of a counter, built in or installed, or one of some other `words`."""

    def __init__(self, *words: str) -> None:
        super().__init__(*words, *COUNTERS)

    def parse(self, value: object) -> str:
        if value in self.choices:
            return super().parse(value)
        return Choice(*self.choices, *_added_counters()).parse(value)


class CounterTable(TableOf[T]):
    """A table whose keys are counters, built in or installed."""

    def __init__(self, item: Kind[T]) -> None:
        super().__init__(item, COUNTERS)

    def parse(self, value: object) -> dict[str, T]:
        if isinstance(value, dict) and not value.keys() <= COUNTERS.keys():
            return TableOf(self.item, [*COUNTERS, *_added_counters()]).parse(value)
        return super().parse(value)


class Sum(Kind[dict[str, int]]):
    allows = 'a counter such as "level", or counters with weights such as { level = 1, cools = 100 }'

    def parse(self, value: object) -> dict[str, int]:
        if isinstance(value, str):
            return {CounterName().parse(value): 1}
        if not isinstance(value, dict):
            raise self.refuse(value)
        return CounterTable(Number(-9999, 9999)).parse(value)


class _Bounds(Kind[range]):
    allows = "the least that a counter has to be, or [least, most]"

    def parse(self, value: object) -> range:
        if isinstance(value, list) and len(value) == 2:
            return range(COUNT.parse(value[0]), COUNT.parse(value[1]) + 1)
        return range(COUNT.parse(value), 1 << 62)


NEEDS = CounterTable(_Bounds())


def total(weights: Mapping[str, int], counters: Mapping[str, int]) -> int:
    """A counter that the mode does not keep is 0."""
    found = 0
    for name, weight in weights.items():  # a plain loop is three times as quick as sum, and this runs on each piece
        found += weight * counters.get(name, 0)
    return found


def reached(needs: Mapping[str, range], counters: Mapping[str, int]) -> bool:
    return all(counters.get(name, 0) in bounds for name, bounds in needs.items())


def gained(game: Game, lock: Locked, name: str) -> int:
    """Return what a counter has gained from this lock so far. Only the blocks that act earlier have had their turn."""
    return game.counters.get(name, 0) - lock.counters.get(name, 0)


def entry(values: tuple[T, ...], index: int) -> T:
    """A list's entry for a section or a clear. The last one stands for all that follow."""
    return values[min(index, len(values) - 1)]
