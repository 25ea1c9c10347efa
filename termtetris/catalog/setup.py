"""From a mode and the player's choices to a `Setup`, and from a `Setup` to a game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from termtetris.catalog.files import tidy
from termtetris.catalog.finder import MODES, MODIFIERS, ROTATIONS, name_of
from termtetris.catalog.modes import Mode, parse_about, parse_rules, rule_tables
from termtetris.catalog.patches import Layer, blame, flatten, merge, merged, parse_layers
from termtetris.engine.block import Block
from termtetris.engine.cloning import clone
from termtetris.engine.dealing.randomizers import RANDOMIZERS, Cycle
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.engine.piece_sets import PIECE_SETS, TETROMINOES, piece_names
from termtetris.engine.profile import Profile
from termtetris.engine.rotation import RotationSystem
from termtetris.engine.ruleset import Ruleset
from termtetris.params import Choice, Invalid, Table, within
from termtetris.text import UserError, quoted, suggest

_USUAL_ATTACK = (0, 1, 2, 4)  # for 1, 2, 3 and 4 lines

_systems: dict[str, RotationSystem] = {}
_rules: dict[str, tuple[Ruleset, list[Block]]] = {}


class Setup(NamedTuple):
    """All that a game is built from, as plain data. The same setup and inputs always give the same game."""

    mode: str
    title: str
    rules: Table  # the mode's tables with every patch applied
    rotation: str
    system: Table  # the rotation system's file
    seed: int = 0
    countdown: int = 0
    field: tuple[str, ...] = ()  # the starting stack, top row first
    pieces: str = ""  # a sequence in place of the randomizer
    profile: Mapping[str, Any] = {}  # what the rules may know of the player; see `Profile`
    place: int = 0  # in a match, from 0


def make_setup(
    mode: Mode,
    *,
    rotation: str | None = None,
    seed: int = 0,
    modifiers: Sequence[str] = (),
    patches: Sequence[Layer] = (),
    handling: Layer | None = None,
) -> Setup:
    """Apply the mode's files, its options, its patch for the rotation system, handling, modifiers, then `patches`."""
    early = [*mode.layers, *_option_layers(mode, patches)]
    late = [layer for name in modifiers for layer in MODIFIERS.layers(MODIFIERS.find(name))]
    late += [layer._replace(table={k: v for k, v in layer.table.items() if k != "option"}) for layer in patches]
    ruleset = parse_layers([*early, *late], lambda table: within("game", Ruleset.parse, table.get("game") or {}))
    try:
        path = ROTATIONS.find(ruleset.rotation, mode.folder) if rotation is None else ROTATIONS.find(rotation)
    except UserError as error:
        raise (
            error if rotation is not None else blame([*early, *late], Invalid(str(error), "game", "rotation"))
        ) from None
    system, system_table = load_rotation(path)
    if ruleset.half_turn == "kicks" and (0, 2) not in system.pieces["T"].kicks:
        system_table = merge(system_table, merged(ROTATIONS.layers(ROTATIONS.find("_half-turns"))))
    for name in (name_of(path), *system.aliases):
        early += _sublayers(mode, "rotation", name)
    layers = [*early, *([handling] if handling and ruleset.handling == "player" else []), *late]
    parse_layers(layers, parse_about)
    setup = Setup(mode.name, mode.title, {"speed": {}} | rule_tables(layers), name_of(path), system_table, seed)
    try:
        game = _build(setup)
    except Invalid as fault:
        raise blame(layers, fault) from None
    return _with_usual_attack(setup, game)


def _with_usual_attack(setup: Setup, game: Game) -> Setup:
    """Give an `[attack]` block the usual table if the mode says nowhere what a clear sends.

    The table is written into the setup, and is not the key's default, so that a stored game without it plays as it did.
    A mode with items is left alone, because it may have the block only for the garbage of its tricks.
    """
    rules = setup.rules
    if "attack" not in rules or "attack" in game.counters or "items" in rules:
        return setup
    given = {place[:2] for place, _ in flatten(rules)}
    needed = any("attack" in block.required_counters() for block in game.blocks)
    if not needed or given & {("score", "attack"), ("attack", "per_clear"), ("attack", "per-clear")}:
        return setup
    return setup._replace(rules=merge(rules, {"attack": {"per_clear": list(_USUAL_ATTACK)}}))


def _rotation_system(table: Table) -> RotationSystem:
    """A system never changes, and takes longer to build than the rest of a game, so each is built once."""
    key = repr(table)
    if key not in _systems:
        _systems[key] = RotationSystem.parse(table)
    return _systems[key]


def _parsed_rules(tables: Table) -> tuple[Ruleset, list[Block]]:
    """The same for the rules, of which only the latest are kept. The blocks have not been started."""
    if (key := repr(tables)) not in _rules:
        parsed = parse_rules(tables)
        _rules.clear()
        _rules[key] = parsed
    return _rules[key]


def load_rotation(path: str) -> tuple[RotationSystem, Table]:
    layers = ROTATIONS.layers(path)
    layers[0] = layers[0]._replace(table={"title": name_of(path)[:40]} | layers[0].table)
    system = parse_layers(layers, _rotation_system)
    if missing := [name for name in TETROMINOES if name not in system.pieces]:
        raise blame(layers, Invalid(f"the piece {missing[0]} is missing; draw it", "shapes"))
    return system, merged(layers)


def chosen_options(mode: Mode, patches: Sequence[Layer]) -> dict[str, str]:
    """The value of each of the mode's options: the one that a patch gives as `option.NAME`, or else the first."""
    chosen = {name: next(iter(values)) for name, values in mode.about.option.items()}
    try:
        given = merged(patches).get("option", {})
        if not isinstance(given, dict):
            raise Invalid("write it as option.NAME=VALUE")
        for name, value in given.items():
            if name not in chosen:
                raise Invalid(f"{mode.name} has no such option; {suggest(name, chosen)}", name)
            chosen[name] = within(name, Choice(*mode.about.option[name]).parse, str(value))
    except Invalid as fault:
        raise blame(patches, Invalid(fault.problem, "option", *fault.place)) from None
    return chosen


def _option_layers(mode: Mode, patches: Sequence[Layer]) -> list[Layer]:
    options = chosen_options(mode, patches)
    return [layer for name, value in options.items() for layer in _sublayers(mode, "option", name, value)]


def _sublayers(mode: Mode, *under: str) -> list[Layer]:
    """The patches that the mode's files hold at this key."""
    found: list[Layer] = []
    for layer in mode.layers:
        table: object = layer.table
        for key in under:
            table = table.get(key) if isinstance(table, dict) else None
        if table is False:
            found.clear()
        elif isinstance(table, dict):
            patch = layer._replace(table=tidy(table, layer.source), under=under)
            found += MODES.with_bases(patch, mode.folder)
    return found


def make_game(setup: Setup) -> Game:
    try:
        return _build(setup)
    except Invalid as fault:
        raise UserError(str(fault)) from None


def _build(setup: Setup) -> Game:
    rules, fresh = _parsed_rules(setup.rules)
    blocks = [clone(block) for block in fresh]
    system = within("system", _rotation_system, setup.system)
    empty = Field.empty(rules.width, rules.height + rules.hidden_rows)
    field = within("field", lambda lines: empty.drawn(lines, system.palette), setup.field)
    profile = within("profile", Profile.parse, setup.profile)
    sequence, piece_set = piece_names(setup.pieces or rules.sequence or ""), PIECE_SETS[rules.piece_set]
    known = system.pieces.keys() | piece_set.names if system.pieces.keys() >= set(TETROMINOES) else system.pieces.keys()
    for name in (*sequence, *TETROMINOES):
        if name not in known:
            place = ("pieces",) if setup.pieces else ("game", "sequence")
            raise Invalid(f"there is no piece {quoted(name)}; use {' '.join(sorted(known))}", *place)
    if (held := rules.starts_holding) and held.upper() not in known:
        raise Invalid(f"there is no piece {quoted(held)}; use {' '.join(sorted(known))}", "game", "starts_holding")
    randomizer = Cycle(sequence) if sequence else RANDOMIZERS[rules.randomizer](piece_set)
    return Game(
        rules,
        system,
        randomizer,
        blocks,
        field,
        seed=setup.seed,
        countdown=setup.countdown,
        profile=profile,
        place=setup.place,
    )
