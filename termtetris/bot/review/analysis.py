"""Reviews a finished game by playing it again. The work is done a little at a time, so that the screen stays alive."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from termtetris.bot.review.mistakes import Appraisal, Placement
from termtetris.bot.review.time_split import Stopwatch
from termtetris.bot.review.turns import PieceTurn, Turns
from termtetris.engine.buttons import Input
from termtetris.engine.game import Game
from termtetris.rules.grading.cools import SectionCools, Timing

_MOST_MISTAKES = 5
_LEAST_COST = 1.0  # A smaller difference in score is a matter of taste.
_FRAMES_BETWEEN_PAUSES = 200


class Mistake(NamedTuple):
    """A turn on which the bot would have put the piece somewhere else."""

    cost: float  # by how much the bot's placement scores higher than the player's
    better: Placement
    turn: PieceTurn


class Findings(NamedTuple):
    """All that a review has found out."""

    time: dict[str, int]  # the frames spent on each activity, which add up to the game's clock
    timings: tuple[Timing, ...] | None  # how each section did against its COOL, or None in a mode without COOLs
    mistakes: list[Mistake]  # The costliest comes first.


def review(game: Game, inputs: Iterable[Input], length: int) -> Iterator[float | Findings]:
    """Play `length` inputs into a new game, and review it.

    Every few milliseconds this yields the share that is done, from 0 to 1. Last of all it yields the findings.
    """
    stopwatch = Stopwatch(game)
    turns = Turns(game)
    mistakes: list[Mistake] = []
    for position, frame_input in enumerate(inputs):
        events = game.step(frame_input)
        stopwatch.note(game, events)
        turn = turns.note(game, events)
        if turn:
            _keep_if_costly(turn, mistakes)
        if turn or position % _FRAMES_BETWEEN_PAUSES == 0:
            yield position / length
        if game.over:
            break
    yield Findings(stopwatch.frames_spent, _cool_timings(game), mistakes)


def _keep_if_costly(turn: PieceTurn, mistakes: list[Mistake]) -> None:
    """Add a turn to the list of mistakes, if it is among the costliest so far."""
    cost_to_beat = mistakes[-1].cost if len(mistakes) == _MOST_MISTAKES else _LEAST_COST
    found = Appraisal(turn.game, turn.played).better(cost_to_beat)
    if found:
        cost, better = found
        mistakes.append(Mistake(cost, better, turn))
        mistakes.sort(key=attrgetter("cost"), reverse=True)
        del mistakes[_MOST_MISTAKES:]


def _cool_timings(game: Game) -> tuple[Timing, ...] | None:
    for block in game.blocks:
        if isinstance(block, SectionCools):
            return block.timings(game)
    return None
