"""What the engine itself reads: a mode's [game] table, and the speed of the moment."""

from __future__ import annotations

from math import lcm
from typing import NamedTuple

from termtetris.engine.dealing.randomizers import RANDOMIZERS
from termtetris.engine.piece_sets import PIECE_SETS
from termtetris.params import (
    DELAY,
    FLAG,
    NAME,
    TIME,
    Changes,
    Choice,
    Curve,
    Invalid,
    ListOf,
    Number,
    OrOff,
    Ratio,
    Record,
    Table,
    Text,
    optional,
    param,
)

_FIXED = (
    "width height hidden_rows rotation piece_set randomizer sequence handling flipped "
    "starts_holding entry initial_rotation half_turn floor_kicks lockdown clear_gravity gluing"
)
_LEFT = "`rotation` leaves it to the rotation system."


def _or_rotation(*choices: str) -> Choice:
    return Choice("rotation", *choices)


class Ruleset(Record):
    """The well, the pieces and the controls. Rows of [from, value] follow the level."""

    width = param(Number(4, 32), 10, "Columns of the well.")
    height = param(Number(4, 40), 20, "Visible rows of the well.")
    hidden_rows = param(Number(0, 20), 4, "Rows above the visible ones. Cells that lock higher still are lost.")
    rotation = param(NAME, "ars", "The rotation system, unless the player picks another.")
    piece_set = param(Choice(*PIECE_SETS), "tetrominoes", "The pieces. `all` adds the domino and two trominoes.")
    randomizer = param(Choice(*RANDOMIZERS), "pool-35", "How the next piece is chosen.")
    sequence = optional(
        Text(2000, shortest=1), 'Pieces in a fixed order, such as "TIJLOSZ", in place of the randomizer.'
    )
    previews = param(Number(0, 25), 1, "How many next pieces are shown.")
    hold = param(FLAG, False, "A piece can be put aside for later.")
    hold_style = param(
        Choice("empty", "random", "next"),
        "empty",
        "The box starts empty or filled at random; or hold swaps with the next piece.",
    )
    starts_holding = optional(Text(2, shortest=1), 'The piece that is in the hold box at the start, such as "T".')
    early_hold = param(FLAG, False, "Between pieces, a press of hold swaps the next piece at once.")
    ready_hold = param(FLAG, False, "In a countdown, each press of hold moves the next piece into the box.")
    entry = param(
        _or_rotation("above", "inside"), "rotation", f"Where pieces enter: above the ceiling or inside. {_LEFT}"
    )
    lock_out = param(FLAG, False, "A piece that locks wholly above the visible rows ends the game.")
    push_out = param(FLAG, True, "Garbage that pushes cells past the hidden rows ends the game.")
    cancels_delays = param(FLAG, False, "A press of left or right ends the line clear and entry delays.")
    hover = param(DELAY, 0, "Frames after the spawn before gravity starts.")
    initial_rotation = param(_or_rotation("on", "off"), "rotation", f"IRS. {_LEFT}")
    initial_shift = param(FLAG, False, "A piece can shift on the frame on which it appears, before it falls.")
    rotates = param(FLAG, True, "The player can rotate.")
    random_turns = param(FLAG, False, "Pieces enter in a random orientation.")
    half_turn = param(
        _or_rotation("kicks", "twice", "off"),
        "rotation",
        f"The 180 key: a turn with SRS-X's kicks, or two left turns. {_LEFT}",
    )
    floor_kicks = optional(
        Number(0, 99), "Upward kicks for each piece, held or not. Off leaves it to the rotation system."
    )
    lockdown = param(
        _or_rotation("classic", "entry", "step", "move"),
        "rotation",
        f"What restarts the lock delay: there is none; a new piece; a fall too; any move too, endlessly. {_LEFT}",
    )
    drop = param(_or_rotation("sonic", "hard", "on-release", "none"), "rotation", f"What the drop key does. {_LEFT}")
    soft_drop = param(
        _or_rotation("locks", "slides", "on-release"), "rotation", f"Soft drop on a resting piece. {_LEFT}"
    )
    second_press_locks = param(
        Choice("none", "soft", "both"), "none", "The drop keys whose press locks a resting piece."
    )
    deep_drop = param(FLAG, False, "A piece falls past blocks, to the lowest place where it fits.")
    guards = param(
        Curve(Choice("both", "soft", "drop", "by-delay", "none")),
        "both",
        "The drop keys that, if held while a piece enters, do nothing until pressed again. With no entry delay "
        "it is both, unless `drop`. `by-delay`: soft if the entry delay is under DAS, and drop if there is none.",
    )
    last_direction_wins = param(FLAG, False, "With both directions held, the later one rules, not the earlier.")
    buffered = param(
        FLAG, False, "A press that comes while no piece can take it is kept for the next, in place of IRS."
    )
    diagonals = param(FLAG, True, "If false, a direction and a drop held together are both ignored.")
    clear_gravity = param(
        Choice("naive", "sticky", "color", "cascade"),
        "naive",
        "What falls together after a clear: whole rows; cells that touch; those of one colour; those of one piece.",
    )
    gluing = param(
        Choice("none", "square", "sticky", "color"),
        "none",
        "Four whole pieces in 4 × 4 make a gold or silver square; or a piece joins all it touches, or its colour.",
    )
    squares_in_clears = param(FLAG, True, "A square can form while there are full rows.")
    restart_countdown = param(Number(0, 120), 100, "Frames of countdown after a restart.")
    announce_next = param(FLAG, False, "With sound on, each piece has a tone that announces it.", cosmetic=True)
    handling = param(
        Choice("fixed", "player"), "fixed", "`player` takes DAS, ARR and soft drop speed from the player's settings."
    )
    total_delay = optional(Curve(DELAY), "Frames from the spawn until the piece is dropped and locked, come what may.")
    big = param(FLAG, False, "Pieces are twice as wide and high.")
    big_step = param(Number(1, 2), 2, "Columns that a big piece shifts by. With 2, two rows count as one line.")
    ghost = param(Curve(FLAG), True, "Show where the piece would land.")
    ghost_style = param(Choice("faint", "solid", "gray"), "faint", "How the ghost is drawn.", cosmetic=True)
    previews_at_ghost = param(Number(0, 3), 0, "How many next pieces are also shown above the ghost.", cosmetic=True)
    tip = param(ListOf(Text(24), 0, 3), [], "Short lines beside the well that say what to aim for.", cosmetic=True)
    trails = param(FLAG, False, "A dropped piece leaves a short trail.", cosmetic=True)
    hidden_piece = param(FLAG, False, "The piece in play is invisible.")
    guide = param(Curve(FLAG), False, "Show where the bot would put the piece.")
    guide_for = optional(TIME, "The guide goes once the piece has been in play this long.")
    bones = param(Curve(FLAG), False, "Pieces are dealt as colourless [] blocks.")
    mono = param(FLAG, False, "All pieces are one colour.")
    outline = param(FLAG, False, "Only the edges of the stack are shown.")
    flipped = param(FLAG, False, "The well is shown upside down.")
    vanish = param(Curve(OrOff(TIME)), False, "Locked cells are invisible after this long.")
    fade = param(TIME, 30, "How long they are dim before that.")
    hidden_previews = param(Curve(Number(0, 8)), 0, "How many previews, from the first, are invisible.")
    hidden_hold = param(Curve(FLAG), False, "The held piece is invisible.")
    hidden_time = param(FLAG, False, "The time is shown only when the game is over.", cosmetic=True)
    fading_preview = param(FLAG, False, "The preview fades out during the entry delay.")


class _Changes(Changes):
    def parse(self, value: object) -> Table:
        changes = super().parse(value)
        for key in _FIXED.split():
            if key in changes:
                raise Invalid("this cannot change during a game; take it out", key)
        return changes


CHANGES = _Changes(Ruleset)


class Speed(NamedTuple):
    """Gravity in rows per frame and delays in frames, counted as Cambridge does."""

    gravity: Ratio = (0, 1)
    are: int = 30
    line_are: int = 27
    line_clear: int = 44
    das: int = 15
    lock: int = 30
    arr: int = 1
    soft_drop: Ratio = (1, 1)
    soft_adds: bool = False
    soft_times: int = 1
    line_clear_per_row: int = 0

    def rates(self) -> tuple[int, int, int]:
        """One row, a frame's fall and a frame's soft drop, as whole numbers of a common unit."""
        row = lcm(self.gravity[1], self.soft_drop[1])
        fall = self.gravity[0] * row // self.gravity[1]
        soft = self.soft_drop[0] * row // self.soft_drop[1]
        return row, fall, fall + soft if self.soft_adds else max(fall * self.soft_times, soft)
