"""What a frame reports to the blocks, the screen and the statistics."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from termtetris.engine.attacks import Attack
from termtetris.engine.falling import Falling
from termtetris.engine.pieces import Piece
from termtetris.engine.ruleset import Speed

REASONS = ("cleared", "topped_out", "torikan", "time_up", "failed")
NO_TWIST, MINI_TWIST, FULL_TWIST = range(3)


class Spawned(NamedTuple):
    piece: Piece
    by_hold: bool


class Locked(NamedTuple):
    """A piece has joined the stack. `counters` and `speed` are as they stood before it was scored."""

    falling: Falling
    rows: tuple[int, ...]
    lines: int  # as they count: two rows of big pieces are one
    all_clear: bool
    counters: Mapping[str, int]
    speed: Speed
    chain: int = 0  # 0 as the piece lands, and one more each time that cells fall onto full rows


class Clear(NamedTuple):
    """What the score block made of a lock, whether or not it cleared lines. It is kept as `game.last_clear`."""

    twist: int = NO_TWIST
    combo: int = 0  # the clears that came before it in an unbroken run
    is_back_to_back: bool = False  # it is a tetris or a twist with lines, and so was the clear before it
    attack: int = 0  # what it added to the counter `attack`


PLAIN_LOCK = Clear()


class Chained(NamedTuple):
    """Cells that fell after a clear have completed more rows. Blocks are told by another `Locked`."""

    lines: int
    chain: int


class Cleared(NamedTuple):
    """Full rows have vanished."""

    rows: tuple[int, ...]


class Message(NamedTuple):
    text: str
    tone: str = "plain"  # or "good", "bad"
    cue: str = ""  # what it sounds like, if not like its tone


class Ended(NamedTuple):
    reason: str


Event = Spawned | Locked | Chained | Cleared | Message | Attack | Ended


class Split(NamedTuple):
    """A finished section: its name, its length in frames, and a verdict such as COOL."""

    name: str
    frames: int
    verdict: str = ""
