"""What one player's blocks send to another's. The engine only carries an attack; blocks give it its effect."""

from __future__ import annotations

from typing import NamedTuple

from termtetris.engine.field import Row
from termtetris.engine.released import ReleasedAttack


class Garbage(NamedTuple):
    """Rows of garbage. Without `rows`, the receiver chooses their holes."""

    height: int
    rows: tuple[Row, ...] = ()


class SpeedUp(NamedTuple):
    """This many of the receiver's pieces fall faster."""

    pieces: int


class ExtraPieces(NamedTuple):
    """Pieces for the receiver's queue. Only those that are being sent back have a name."""

    pieces: int
    name: str = ""


class Stun(NamedTuple):
    """The receiver loses the piece in play, and waits."""

    frames: int


class RivalBeaten(NamedTuple):
    """The sender, a rival on a ladder, has topped out."""


class TrickCast(NamedTuple):
    """A trick is done to the receiver. An exchange brings the sender's stack with it."""

    trick: str
    stack: tuple[Row, ...] = ()


class TrickGift(NamedTuple):
    """The receiver gets to use a trick that the sender has paid for."""

    trick: str


class ItemActing(NamedTuple):
    """The receiver's item has begun to act on the sender, or has ceased to."""

    acting: bool


class StackCopy(NamedTuple):
    """The answer to a trick that exchanges or copies stacks."""

    trick: str
    stack: tuple[Row, ...]


class StolenOrbs(NamedTuple):
    """The answer to a trick that steals."""

    trick: str
    orbs: int


class LaserStart(NamedTuple):
    """The answer to a laser: the column in the sender's well at which the aim starts."""

    trick: str
    column: int


class LaserShot(NamedTuple):
    """A laser has been fired. `column` is the leftmost that it empties."""

    trick: str
    column: int


class CustomPayload(NamedTuple):
    """An attack of a kind that only an installed block knows."""

    kind: str
    amount: int = 0
    rows: tuple[Row, ...] = ()
    name: str = ""


TrickPayload = TrickCast | StackCopy | StolenOrbs | LaserStart | LaserShot
Payload = Garbage | SpeedUp | ExtraPieces | Stun | RivalBeaten | TrickGift | ItemActing | TrickPayload | CustomPayload


class _AttackFields(NamedTuple):
    payload: Payload
    target: int | None = None
    sender: int | None = None


class Attack(ReleasedAttack, _AttackFields):
    """A payload on its way between two players.

    One that is being sent has a `target`, or None to let the match choose. One that has arrived has its `sender`
    instead, and goes back there if it is sent on as it is.
    """

    __slots__ = ()
