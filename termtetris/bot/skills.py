"""The levels of skill at which the bot can play."""

from __future__ import annotations

from typing import NamedTuple


class Skill(NamedTuple):
    """How quick the bot's hands are, how far it looks ahead, and how often it makes a mistake on purpose."""

    summary: str
    reaction: int  # the frames from one piece's lock until a button can go down for the next
    tap_frames: int  # the frames from one press to the next
    mistake_every: int  # On average, one piece in this many is misplaced. With 0, none is.
    look_ahead: int  # how many previews it plans for
    breadth: int  # how many of the best stacks it tries each preview on
    think_frames: int  # the most frames that it thinks about a piece, if the game leaves it that many
    positions: int = 300  # how many positions it searches on one frame
    tetrises: bool = True  # It keeps the rightmost column open for tetrises.
    synchros: bool = False  # It can shift and rotate on the same frame.
    even_pace: bool = False  # It holds back where a fast section would make the next COOL harder.


SKILLS: dict[str, Skill] = {
    "clumsy": Skill(
        "Slow to react, slow to tap, and often wrong.",
        reaction=50,
        tap_frames=14,
        mistake_every=8,
        look_ahead=0,
        breadth=0,
        think_frames=4,
        tetrises=False,
    ),
    "casual": Skill(
        "Stacks neatly until gravity gets the better of it.",
        reaction=34,
        tap_frames=9,
        mistake_every=30,
        look_ahead=0,
        breadth=0,
        think_frames=4,
    ),
    "skilled": Skill(
        "A good arcade player: reads the next piece, and copes with 20G.",
        reaction=12,
        tap_frames=5,
        mistake_every=100,
        look_ahead=1,
        breadth=4,
        think_frames=6,
    ),
    "master": Skill(
        "Taps 30 times a second, reads two pieces ahead and does not slip.",
        reaction=0,
        tap_frames=2,
        mistake_every=0,
        look_ahead=2,
        breadth=5,
        think_frames=6,
    ),
    "perfect": Skill(
        "Frame-perfect: uses synchro moves, searches widely and paces itself for COOLs.",
        reaction=0,
        tap_frames=1,
        mistake_every=0,
        look_ahead=3,
        breadth=16,
        think_frames=10,
        positions=450,
        synchros=True,
        even_pace=True,
    ),
}

DEFAULT = "master"
