"""Going over a finished game, a little at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from termtetris.bot.review.mistakes import Appraisal, Placement
from termtetris.bot.review.time_split import Stopwatch
from termtetris.bot.review.turns import PieceTurn, Turns
from termtetris.engine.buttons import Input
from termtetris.engine.game import Game
from termtetris.rules.grading.cools import SectionCools, Timing

_SHOWN = 5
_LEAST_COST = 1.0  # any less is a matter of taste
_PAUSE_FRAMES = 200


class Mistake(NamedTuple):
    cost: float
    better: Placement
    turn: PieceTurn


class Findings(NamedTuple):
    time: dict[str, int]  # frames, which add up to the game's clock
    timings: tuple[Timing, ...] | None  # None where sections are not judged
    mistakes: list[Mistake]  # the costliest first


def review(game: Game, inputs: Iterable[Input], length: int) -> Iterator[float | Findings]:
    """Play `length` inputs into a new game. Yields the share done every few milliseconds, and last the findings."""
    stopwatch, turns = Stopwatch(game), Turns(game)
    mistakes: list[Mistake] = []
    for position, frame_input in enumerate(inputs):
        events = game.step(frame_input)
        stopwatch.note(game, events)
        if turn := turns.note(game, events):
            to_beat = mistakes[-1].cost if len(mistakes) == _SHOWN else _LEAST_COST
            if found := Appraisal(turn.game, turn.played).better(to_beat):
                mistakes.append(Mistake(*found, turn))
                mistakes = sorted(mistakes, key=lambda mistake: -mistake.cost)[:_SHOWN]
        if turn or position % _PAUSE_FRAMES == 0:
            yield position / length
        if game.over:
            break
    timings = next((block.timings(game) for block in game.blocks if isinstance(block, SectionCools)), None)
    yield Findings(stopwatch.parts, timings, mistakes)
