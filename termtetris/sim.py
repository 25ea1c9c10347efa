"""Running a game from a request, with no terminal. docs/sim.md describes both formats."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from termtetris.catalog.finder import is_path
from termtetris.catalog.modes import About, Mode, load_mode
from termtetris.catalog.patches import Layer, dotted_layer
from termtetris.catalog.setup import Setup, make_game, make_setup
from termtetris.engine.buttons import IDLE, Input, button_names, buttons
from termtetris.engine.events import Event, Locked
from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.engine.profile import Profile
from termtetris.engine.ruleset import Speed
from termtetris.engine.shortcuts import skip_delay
from termtetris.params import (
    DELAY,
    FLAG,
    MAX_FRAMES,
    NAME,
    Anything,
    Choice,
    Gravity,
    Invalid,
    Kind,
    ListOf,
    Nested,
    Number,
    Record,
    Table,
    TableOf,
    Text,
    optional,
    param,
    required,
    within,
)
from termtetris.storage.fumen.codec import MAX_LENGTH, decode
from termtetris.text import FPS, UserError, quoted, suggest

_HOUR = 3600 * FPS
_FRAMES = Number(0, MAX_FRAMES)
_latest: dict[str, Setup] = {}  # requests tend to come in batches under the same rules


class Runs(NamedTuple):
    """In columns, which are checked at the speed of C."""

    frames: list[int]
    held: list[int]


class RunRows(Kind[Runs]):
    allows = 'a list of [frames, "buttons held"]'

    def parse(self, value: object) -> Runs:
        if not isinstance(value, list):
            raise self.refuse(value)
        with suppress(TypeError, UserError):
            if set(map(type, value)) == {list} and set(map(len, value)) == {2}:
                frames, names = (list(map(itemgetter(column), value)) for column in (0, 1))
                masks = {name: buttons(name) for name in set(names) if isinstance(name, str)}
                if set(map(type, frames)) == {int} and min(frames) >= 0 and len(masks) == len(set(names)):
                    return Runs(frames, list(map(masks.__getitem__, names)))
        rows = [within(index, self._row, row) for index, row in enumerate(value)]  # this way can say where a fault is
        return Runs([frames for frames, _ in rows], [held for _, held in rows])

    def _row(self, row: object) -> tuple[int, int]:
        if not (isinstance(row, list) and len(row) == 2 and isinstance(row[1], str)):
            raise Invalid(f'{quoted(row)} is not allowed; use [frames, "buttons held"]')
        try:
            return _FRAMES.parse(row[0]), buttons(row[1])
        except UserError as error:
            raise Invalid(str(error)) from None


class FieldRow(Kind[str]):
    allows = 'a row such as "####..####"'

    def parse(self, value: object) -> str:
        if not isinstance(value, str):
            raise self.refuse(value)
        return value


class FixedSpeed(Record):
    gravity = param(Gravity(), 0, "1/256 G.")
    are = optional(DELAY, "Frames.")
    line_are = optional(DELAY, "Frames.")
    line_clear = optional(DELAY, "Frames.")
    das = optional(DELAY, "Frames.")
    lock = optional(DELAY, "Frames.")


class Active(Record):
    piece = required(NAME, "Its letter.")
    turns = param(Number(0, 3), 0, "Clockwise quarter turns from its spawn.")
    cells = required(ListOf(ListOf(Number(-99, 99), 2, 2), 1, 64), "Where it is.")


class Request(Record):
    id = optional(Anything(), "Copied to the result.")
    mode = optional(Text(4096), "A mode; without one, a plain well at a fixed speed.")
    rotation = optional(Text(4096), "A rotation system.")
    speed = optional(Nested(FixedSpeed), "Without a mode: gravity and delays.")
    hold = param(FLAG, False, "Without a mode: whether hold is allowed.")
    set = param(TableOf(Anything()), {}, "Dotted keys of the mode file.")
    with_ = param(ListOf(NAME, 0, 20), [], "Modifiers.")
    profile = param(Nested(Profile), {}, "What the rules need from a profile.")
    seed = param(Number(-(2**63), 2**64), 0, "Seeds all that is random.")
    pieces = param(Text(1_000_000), "", "A sequence in place of the randomizer.")
    field = param(ListOf(FieldRow()), [], "The starting stack, top row first.")
    fumen = optional(Text(MAX_LENGTH), "A fumen code or link whose first page is the starting stack.")
    active = optional(Nested(Active), "A piece that is already in play.")
    inputs = param(RunRows(), [], "The buttons held, frame by frame.")
    player = optional(Choice("bot"), "Who plays, in place of `inputs`.")
    skill = optional(NAME, "The bot's skill.")
    frames = optional(_FRAMES, "The most frames that the player plays; an hour when absent.")

    def check(self) -> None:
        if self.fumen is not None and self.field:
            raise Invalid("it is a starting stack, and so is 'field'; leave out one of the two", "fumen")
        if self.player and self.inputs.frames:
            raise Invalid("the player makes its own; leave out one of the two", "inputs")
        if not self.player and (self.skill or self.frames is not None):
            raise Invalid('this is for a player; add "player": "bot"', "skill" if self.skill else "frames")
        if sum(self.inputs.frames) > MAX_FRAMES:
            raise Invalid(f"they last more than 24 hours; give at most {MAX_FRAMES} frames", "inputs")


def simulate(given: object) -> Table:
    """The result for one request. Raises `UserError` for a bad one."""
    if not isinstance(given, dict):
        raise UserError(f"a request has to be a JSON object, not {quoted(given)}")
    given = {key: value for key, value in given.items() if value is not None}
    try:
        request = Request.parse(given)
        game = make_game(_setup(request, given))
        if request.active:
            game.put_in_play(_falling(request.active, game))
            game.seat.spawned_at, game.clock = 0, -1  # so that the clock equals the frame number, as after a spawn
    except Invalid as fault:
        raise UserError(str(fault)) from None
    locks = []
    played: list[list[int]] = []
    runs = _bot_runs(request, game, played) if request.player else zip(*request.inputs, strict=True)
    for events in _happenings(game, runs):
        for event in events:
            if type(event) is Locked:
                lock = {"frame": game.frame, "cells": sorted(event.falling.cells), "lines": event.lines}
                locks.append(_with_standing(lock, game) if request.mode else lock)
    falling = game.seat.falling
    return {
        "id": given.get("id"),
        "frames": game.frame + 1,
        "locks": locks,
        "active": sorted(falling.cells) if falling else None,
        "field": game.field.text(),
        "end": game.outcome and _with_standing({"reason": game.outcome, "lines": game.counters["lines"]}, game),
        **({"inputs": [[frames, button_names(held)] for frames, held in played]} if request.player else {}),
    }


def _happenings(game: Game, runs: Iterable[tuple[int, int]]) -> Iterator[tuple[Event, ...]]:
    """Play, and stop at each frame on which something happens."""
    before, step, seat = 0, game.step, game.seat
    for frames, held in runs:
        while frames:
            if not seat.falling and held in (0, before):  # nothing is newly pressed
                frames -= skip_delay(game, held, frames)
                before = held
                if not frames:
                    break
            frames -= 1
            if events := step(_input(held, before) if held else IDLE):
                yield events
                if game.over:
                    return
            before = held


@lru_cache(4096)
def _input(held: int, before: int) -> Input:
    return Input(held, held & ~before)


def _bot_runs(request: Request, game: Game, played: list[list[int]]) -> Iterator[tuple[int, int]]:
    """What it holds is added to `played`, as runs."""
    from termtetris.bot.player import Bot
    from termtetris.bot.skills import DEFAULT, SKILLS

    skill = (request.skill or DEFAULT).lower()
    if skill not in SKILLS:
        raise UserError(f"skill: no skill is called {quoted(skill)}; {suggest(skill, SKILLS)}")
    bot = Bot(skill, request.seed)
    for _ in range(_HOUR if request.frames is None else request.frames):
        frame_input = bot.take(game)
        if not played or played[-1][1] != frame_input.held:
            played.append([0, frame_input.held])
        played[-1][0] += 1
        yield 1, frame_input.held


def _setup(request: Request, given: Table) -> Setup:
    key = repr([given.get(name) for name in ("mode", "rotation", "speed", "hold", "set", "with")])
    if key not in _latest:
        setup = _rules(request, given)
        _latest.clear()
        if not any(is_path(name or "") for name in (request.mode, request.rotation)):  # a script may rewrite its file
            _latest[key] = setup
    else:
        setup = _latest[key]
    pieces = request.pieces.upper().replace(" ", "")
    field = request.field if request.fumen is None else decode(request.fumen)[0].rows
    return setup._replace(seed=request.seed, field=field, pieces=pieces, profile=given.get("profile", {}))


def _rules(request: Request, given: Table) -> Setup:
    if request.mode is None:
        tables = {
            "game": {"hold": request.hold},
            "speed": {"gravity": 0, "lock": Speed().lock} | (given.get("speed") or {}),
        }
        mode = Mode("sim", "", About.parse({}), (Layer("the request", tables),))
    elif clash := [key for key in ("speed", "hold") if key in given]:
        raise Invalid("a mode has its own; leave this out, or change the mode's with 'set'", clash[0])
    else:
        mode = load_mode(request.mode)
    patches = [dotted_layer(key, value, "set") for key, value in given.get("set", {}).items()]
    return make_setup(mode, rotation=request.rotation, modifiers=request.with_, patches=patches)


def _falling(active: Active, game: Game) -> Falling:
    if active.piece.upper() not in game.system.pieces:
        raise Invalid(f"there is no such piece; use one of {''.join(game.system.pieces)}", "active", "piece")
    piece = game.dealer.piece(active.piece.upper(), game.rules)
    shape = piece.shapes[active.turns]
    x = min(x for x, _ in active.cells) - shape.left
    y = min(y for _, y in active.cells) - shape.bottom
    if sorted(shape.at(x, y)) != sorted(active.cells):
        raise Invalid(f"they are not {piece.name} after {active.turns} turns; check the shape", "active", "cells")
    if not game.field.fits(shape, x, y):
        raise Invalid("they are inside the stack or a wall; move the piece clear", "active", "cells")
    return Falling(piece, x, y, 0, active.turns)


def _with_standing(table: Table, game: Game) -> Table:
    table["level"], table["score"] = game.counters.get("level"), game.counters.get("score")
    table["grade"] = game.labels.get("grade") or None
    return table
