"""Rotation systems: what a file in `config/rotations` may say, and how a piece turns."""

from __future__ import annotations

from termtetris.engine.buttons import CCW, CCW2, CW, LEFT, RIGHT, quarter_turns
from termtetris.engine.cloning import clone
from termtetris.engine.field import Field
from termtetris.engine.piece_sets import small_pieces
from termtetris.engine.pieces import Kick, Piece, Shape
from termtetris.engine.ruleset import Ruleset
from termtetris.params import (
    FLAG,
    NAME,
    Choice,
    Invalid,
    Kind,
    ListOf,
    Nested,
    Number,
    Record,
    TableOf,
    Text,
    Version,
    optional,
    param,
    required,
)

COLORS = ("red", "orange", "yellow", "green", "cyan", "blue", "magenta", "gray", "white")
_TURNS = {f"{a}>{b}": [(a, b)] for a in range(4) for b in range(4) if a != b} | {
    name: [(a, (a + quarters) % 4) for a in range(4)] for name, quarters in (("cw", 1), ("flip", 2), ("ccw", 3))
}
_LIMIT = Number(1, 9999)


class Drawing(Kind[tuple[Shape, ...]]):
    allows = "states 0 to 3 side by side, each a square of # and . up to 8 wide, or one state for all four"

    def parse(self, value: object) -> tuple[Shape, ...]:
        lines = [line.split() for line in value.strip().splitlines()] if isinstance(value, str) else []
        box = len(lines)
        square = all(len(part) == box and not part.strip("#.") for line in lines for part in line)
        if not (box <= 8 and square and {len(line) for line in lines} in ({1}, {4})):
            raise self.refuse(value)
        states = [
            [(x, box - 1 - row) for row, part in enumerate(state) for x, char in enumerate(part) if char == "#"]
            for state in zip(*lines, strict=True)
        ]
        if not states[0] or len({len(cells) for cells in states}) > 1:
            raise Invalid("every state needs the same number of # cells, at least one")
        return tuple(Shape(cells, box) for cells in states) * (4 // len(states))


class KickRule(Record):
    pieces = optional(ListOf(NAME), "The pieces that the rule is for; all of them when left out.")
    turns = required(ListOf(Choice(*_TURNS)), 'The turns that it is for: "cw", "ccw", "flip" or states as "0>1".')
    offsets = required(ListOf(ListOf(Number(-8, 8), 2, 2), 1, 32), "[x, y] offsets to try, in order; y is upward.")
    when = param(
        ListOf(Choice("centre", "resting", "airborne", "floor", "off-wall", "roomy")),
        [],
        "`centre`: not if the first blocked cell, in reading order, is in the middle column. "
        "`resting`, `airborne`: only then. `floor`: it is a floor kick. `off-wall`: not while the piece touches "
        "a wall. `roomy`: only if the rectangle around the piece, before and after, is empty.",
    )


class RotationSystem(Record):
    """Shapes, kicks, and the lock and drop behaviour that goes with them."""

    version = param(Version(1), 1, "The version of the rotation file format.")
    title = required(NAME, "The name on screen.")
    summary = param(Text(400), "", "What it is like to play, in a sentence or two.")
    aliases = param(ListOf(NAME), [], "Other names that `--rotation` takes.")
    shapes = required(TableOf(Drawing(), most=64), "Each piece's drawing.")
    colors = param(TableOf(Choice(*COLORS)), {}, "Each piece's colour.")
    kicks = required(
        TableOf(Nested(KickRule), most=100), "Named rules, tried in the order of the file. List [0, 0] too."
    )
    bone_color = param(Choice(*COLORS), "white", "The colour of bone blocks.")
    spawn_edge = param(Choice("top", "bottom"), "top", "The edge of a new piece that `spawn_row` places.")
    spawn_row = param(Number(-8, 8), 0, "The row of that edge, counted upward from the top visible row.")
    spawn_shift = param(TableOf(Number(-8, 8)), {}, "Columns by which a piece enters right of centre (rounded left).")
    spawn_step = param(FLAG, False, "A new piece steps down one row at once, if there is room.")
    ceiling = param(FLAG, False, "Nothing can turn above the visible rows.")
    shift_first = param(FLAG, False, "Within a frame, shift before rotating.")
    wall_push = param(
        FLAG, False, "A turn at a wall pushes the piece away from it, unless the direction towards it is held."
    )
    step_reset = param(FLAG, True, "Falling a row restarts the lock delay. If false, a piece has one delay in all.")
    rotation_reset = param(FLAG, False, "Every rotation restarts the lock delay, but a shift does not.")
    move_reset = param(FLAG, False, "Every shift and rotation restarts the lock delay, as falling a row does.")
    shift_limit = optional(_LIMIT, "Shifts on the ground before the piece locks.")
    rotation_limit = optional(_LIMIT, "Rotations on the ground before the piece locks.")
    reset_limit = optional(_LIMIT, "Restarts of the lock delay after touching down; a new lowest row restores them.")
    climbs_count = param(FLAG, False, "A rotation that kicks upward counts towards the limit even in the air.")
    floor_kicks = optional(
        Number(0, 99), "Floor kicks per piece; unlimited when left out. One restarts the lock delay."
    )
    soft_locks = param(FLAG, True, "Soft drop locks a resting piece.")
    lock_delay = param(FLAG, True, "If false, pieces lock as they land, unless the mode gives a lock delay.")
    drop = param(
        Choice("sonic", "hard", "none"), "sonic", "What the drop key does: a hard drop locks, a sonic drop does not."
    )
    double_rotation = param(
        FLAG,
        False,
        "Both buttons at once are a half turn; one pressed while the other is held turns the held one's way.",
    )
    retry_rotation = param(FLAG, False, "A rotation that failed is tried again for as long as its button is held.")
    irs = param(FLAG, True, "A rotation button held while a piece enters turns it.")
    irs_kicks = param(FLAG, False, "An initial rotation may kick.")

    pieces: dict[str, Piece]
    # What only a mode's own rules can ask for.
    floor_kick_resets = True
    flip_is_two_turns = False

    def check(self) -> None:
        if not self.shapes:
            raise Invalid("draw at least one piece", "shapes")
        for name, rule in self.kicks.items():
            for piece in rule.pieces or ():
                if piece.lower() not in self.shapes:
                    raise Invalid(f"there is no piece '{piece}'; draw it under [shapes]", "kicks", name, "pieces")
        self.palette = {name.upper(): self.colors.get(name, "gray") for name in self.shapes}
        self.pieces = {name.upper(): self._piece(name) for name in self.shapes}

    def _piece(self, name: str) -> Piece:
        kicks: dict[tuple[int, int], tuple[Kick, ...]] = {}
        for rule in self.kicks.values():
            if rule.pieces is None or name in map(str.lower, rule.pieces):
                kick = Kick(tuple((x, y) for x, y in rule.offsets), frozenset(rule.when))
                for turn in rule.turns:
                    for states in _TURNS[turn]:
                        kicks[states] = (*kicks.get(states, ()), kick)
        return Piece(name.upper(), self.palette[name.upper()], self.shapes[name], kicks)

    lane = 0  # columns to the right of the middle at which pieces enter

    def under(self, rules: Ruleset) -> RotationSystem:
        """This system with the options that a mode sets apart from it."""
        system = clone(self)
        if rules.entry != "rotation":
            system.spawn_edge, system.spawn_row = ("bottom", 1) if rules.entry == "above" else ("top", 0)
            system.spawn_step, system.ceiling = False, self.ceiling and rules.entry == "inside"
        if rules.initial_rotation != "rotation":
            system.irs = rules.initial_rotation == "on"
        if rules.lockdown != "rotation":
            system.move_reset, system.step_reset = rules.lockdown == "move", rules.lockdown != "entry"
            system.shift_limit = system.rotation_limit = system.reset_limit = None
            system.floor_kick_resets, system.rotation_reset, system.lock_delay = False, False, True
        system.flip_is_two_turns = rules.half_turn == "twice"
        if rules.floor_kicks is not None:
            system.floor_kicks = rules.floor_kicks
        if rules.floor_kicks is not None or rules.half_turn in ("twice", "off"):
            system.pieces = {name: _with_kicks_for(piece, rules) for name, piece in self.pieces.items()}
        if rules.piece_set == "all":
            system.pieces = small_pieces(system.pieces) | system.pieces
        return system

    def quarters(self, buttons: int) -> int:
        both = self.double_rotation and buttons & CW and buttons & (CCW | CCW2)
        return 2 if both else quarter_turns(buttons)

    def spawn(self, piece: Piece, width: int, height: int) -> tuple[int, int]:
        """Where the piece's box enters a well of this visible size. It keeps to the grid of its own steps."""
        shape, step = piece.shapes[0], piece.step
        column = ((width - shape.width) // step // 2 + self.lane // step) * step
        if self.spawn_shift or self.lane:
            column = min(column + self.spawn_shift.get(piece.name.lower(), 0) * piece.scale, width - shape.width)
        row = height - 1 + self.spawn_row - (shape.height - 1 if self.spawn_edge == "top" else 0)
        return (column if column > 0 else 0) - shape.left, row - shape.bottom


def _with_kicks_for(piece: Piece, rules: Ruleset) -> Piece:
    """Under a limit on floor kicks, every offset that goes upward is one."""
    kicks = {
        turn: kick for turn, kick in piece.kicks.items() if rules.half_turn not in ("twice", "off") or sum(turn) % 2
    }
    if rules.floor_kicks is not None:
        for turn, listed in kicks.items():
            kicks[turn] = tuple(
                Kick(((x, y),), when | {"floor"} if y > 0 else when) for offsets, when in listed for x, y in offsets
            )
    return piece._replace(kicks=kicks)


class Turn:
    """A plain class, since one is made for each rotation and a named tuple takes twice as long."""

    __slots__ = ("dx", "dy", "floor_kick", "quarters", "state", "test")

    def __init__(self, state: int, dx: int, dy: int, floor_kick: bool, quarters: int = 1, test: int = 0) -> None:
        self.state, self.dx, self.dy, self.floor_kick, self.quarters = state, dx, dy, floor_kick, quarters
        self.test = test  # how many places were tried before this one


def rotate(
    field: Field, piece: Piece, state: int, x: int, y: int, quarters: int, *, floor: bool, kicks_of: int = 0
) -> Turn | None:
    """Where a turn takes the piece, or None if it fails.

    `floor` says whether it may still kick the floor. `kicks_of` borrows the offsets of another turn.
    """
    after = (state + quarters) % 4
    shape, test = piece.shapes[after], 0
    for offsets, when in piece.kicks.get((state, (state + (kicks_of or quarters)) % 4), ()):
        if when:
            resting = not field.fits(piece.shapes[state], x, y - 1)
            if ("airborne" if resting else "resting") in when or ("floor" in when and not floor):
                continue
            if "centre" in when and _centre_blocked(field, shape, piece.scale, x, y):
                continue
            if "off-wall" in when and 0 in _wall_gaps(field, piece.shapes[state], x):
                continue
            if "roomy" in when and _cramped(field, piece.shapes[state], shape, x, y):
                continue
        for dx, dy in offsets:
            if field.fits(shape, x + dx, y + dy) and (
                piece.ceiling is None or y + dy + shape.bottom + shape.height <= piece.ceiling
            ):
                return Turn(after, dx, dy, "floor" in when, quarters, test)
            test += 1
    return None


def pushes(field: Field, shape: Shape, x: int, y: int, held: int) -> list[int]:
    """Under `wall_push`, how far sideways the piece may go before it turns, in the order to try."""
    left, right = _wall_gaps(field, shape, x)
    gap, away, towards = (left, 1, LEFT) if left <= right else (right, -1, RIGHT)
    found = []
    for columns in () if held & towards else range(1, shape.box // 2 - gap + 1):
        if not field.fits(shape, x + away * columns, y):
            break
        found.append(away * columns)
    return [0, *found] if gap else [*found, 0]


def _wall_gaps(field: Field, shape: Shape, x: int) -> tuple[int, int]:
    return x + shape.left, field.width - x - shape.left - shape.width


def _cramped(field: Field, before: Shape, after: Shape, x: int, y: int) -> bool:
    xs, ys = zip(*before.at(x, y), *after.at(x, y), strict=True)
    return any(field.filled(a, b) for a in range(min(xs), max(xs) + 1) for b in range(min(ys), max(ys) + 1))


def _centre_blocked(field: Field, shape: Shape, scale: int, x: int, y: int) -> bool:
    blocked = [(-(dy // scale), dx // scale) for dx, dy in shape.cells if field.filled(x + dx, y + dy)]
    return bool(blocked) and min(blocked)[1] == shape.box // scale // 2
