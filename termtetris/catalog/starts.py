"""The places at which a mode can be practised: its levels or stages, and its credit rolls."""

from __future__ import annotations

from typing import NamedTuple

from termtetris.catalog.modes import parse_rules
from termtetris.catalog.patches import merge
from termtetris.catalog.setup import Setup, make_game
from termtetris.engine.game import Game
from termtetris.params import Table
from termtetris.rules.progress.credit_roll import CreditRoll
from termtetris.rules.progress.levels import SECTION, LineLevels, Sections
from termtetris.rules.progress.speed import SpeedCurve
from termtetris.rules.stages.course import Stages
from termtetris.text import UserError, quoted

_OFFERED = 30  # where there is no last level; any other can be typed


class _Ladder(NamedTuple):
    table: str
    word: str
    first: int
    last: int
    step: int = 1


def _ladder(setup: Setup) -> _Ladder | None:
    for block in reversed(parse_rules(setup.rules)[1]):  # stages come before the levels within them
        if isinstance(block, Stages):
            return _Ladder("stages", "stage", 1, len(block.course))
        if isinstance(block, Sections):
            return _Ladder("levels", "level", 0, (block.goal or 100_000) - 1, SECTION)
        if isinstance(block, LineLevels):
            return _Ladder("levels", "level", block.first, block.last)
    return None


def _rolls(setup: Setup) -> dict[str, tuple[int, CreditRoll]]:
    """Those that follow a cleared game, each with its place among all of the mode's."""
    every = [block for block in parse_rules(setup.rules)[1] if isinstance(block, CreditRoll)]
    found = [(index, roll) for index, roll in enumerate(every) if "cleared" in roll.after]
    return {f"roll{number}" if number > 1 else "roll": entry for number, entry in enumerate(found, 1)}


def starts(setup: Setup) -> dict[str, str]:
    """What `start_from` takes that is worth offering, each with its name on screen."""
    places = {}
    if ladder := _ladder(setup):
        numbers = range(ladder.first, ladder.last + 1, ladder.step)[:_OFFERED]
        places = {str(number): f"{ladder.word} {number}" for number in numbers}
    return places | {name: roll.title for name, (_, roll) in _rolls(setup).items()}


def start_from(setup: Setup, where: str) -> Setup:
    where, ladder, rolls = where.strip().lower(), _ladder(setup), _rolls(setup)
    if where in rolls:
        return _in_roll(setup, *rolls[where])
    if ladder and where.isdecimal() and len(where) < 9 and ladder.first <= int(where) <= ladder.last:
        return patched(setup, {ladder.table: {"start_at": int(where)}})
    allowed = [*([f"a {ladder.word} from {ladder.first} to {ladder.last}"] if ladder else []), *rolls]
    if not allowed:
        raise UserError(f"{setup.title} has no levels, stages or roll; start at its beginning, or choose another mode")
    raise UserError(f"{setup.title} cannot start at {quoted(where)}; use {' or '.join(allowed)}")


def patched(setup: Setup, patch: Table) -> Setup:
    """The setup with other rules, if they make a game."""
    setup = setup._replace(rules=merge(setup.rules, patch))
    make_game(setup)
    return setup


def _in_roll(setup: Setup, index: int, roll: CreditRoll) -> Setup:
    tables = setup.rules["roll"]
    table = tables[index] if isinstance(tables, list) else tables
    patch: Table = {"roll": [table | {"at_once": True, "after": ["cleared"], "pause": 0, "wipe": False}]}
    for block in parse_rules(setup.rules)[1]:
        if isinstance(block, Sections):
            patch["levels"] = {"start_at_goal": True}
        elif isinstance(block, SpeedCurve):  # a roll that takes nine COOLs is played at the speed that they bring
            earned = [block.by.get(name, 0) * bounds.start for name, bounds in roll.needs.items() if name != "level"]
            patch["speed"] = {"offset": max(block.offset + sum(earned), 0)}
    return patched(setup, patch)


def lap_done(first: Game, game: Game) -> bool:
    """Whether `game` has left the section, stage or level that it was in as `first`."""
    if game.splits or game.outcome is not None:
        return bool(game.splits)
    if "stage" in game.counters:
        return False
    step = SECTION if "goal" in game.counters else 1
    return game.level // step > first.level // step
