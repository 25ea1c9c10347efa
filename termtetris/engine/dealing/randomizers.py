"""Randomizers: which piece comes next."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from termtetris.engine.piece_sets import PieceSet
from termtetris.engine.rng import Rng


class Randomizer:
    """Deals piece names. Its state is immutable values, so that a game can be copied cheaply."""

    def deal(self, rng: Rng) -> str:
        raise NotImplementedError


class Cycle(Randomizer):
    """A given sequence, over and over."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.dealt = 0

    def deal(self, rng: Rng) -> str:
        self.dealt += 1
        return self.names[(self.dealt - 1) % len(self.names)]


class Memoryless(Randomizer):
    def __init__(self, pieces: PieceSet) -> None:
        self.names = pieces.names

    def deal(self, rng: Rng) -> str:
        return rng.choice(self.names)


class Bag(Randomizer):
    """So many `copies` of every piece and a few `extras` drawn at random, in some order, over and over."""

    def __init__(self, pieces: PieceSet, copies: int = 1, extras: int = 0) -> None:
        self.names, self.copies, self.extras = pieces.names, copies, extras
        self.left: tuple[str, ...] = ()

    def deal(self, rng: Rng) -> str:
        left = self.left or (*self.names * self.copies, *(rng.choice(self.names) for _ in range(self.extras)))
        index = rng.below(len(left))
        self.left = left[:index] + left[index + 1 :]
        return left[index]


class History(Randomizer):
    """It draws up to `rolls` times for a piece that is not among the last few; with no `rolls`, until it has one.

    The history leaves three pieces free, so it is four long for the tetrominoes. `start` fills it at first.
    """

    def __init__(self, pieces: PieceSet, rolls: int | None, start: str) -> None:
        count = len(pieces.names)
        self.pieces, self.rolls = pieces, rolls if count > 2 else None  # two pieces always alternate
        self.length = count - 3 if count > 3 else count - 1
        self.history, self.opened = tuple(start), False

    def deal(self, rng: Rng) -> str:
        if not self.opened:
            name, self.opened = rng.choice(self.pieces.openers), True
        elif self.rolls is None:
            name = rng.choice([name for name in self.pieces.names if name not in self.history])
        else:
            for _ in range(self.rolls):
                if (name := rng.choice(self.pieces.names)) not in self.history:
                    break
        self.history = (name, *self.history)[: self.length]
        return name


class Pool(Randomizer):
    """Arika's pool of 35: it avoids the last four pieces and refills with the one unseen for longest."""

    REJECTIONS = 6

    def __init__(self, pieces: PieceSet) -> None:
        self.openers = pieces.openers
        self.pool = pieces.names * 5
        self.history: tuple[str, ...] = ()
        self.overdue = pieces.names  # unseen for longest first

    def deal(self, rng: Rng) -> str:
        if not self.history:
            self.history = ("Z", "S", "S")
            return self._note(rng.choice(self.openers))
        pool, overdue, rejections = list(self.pool), self.overdue[0], 0
        slot = rng.below(len(pool))
        while pool[slot] in self.history and rejections < self.REJECTIONS:
            pool[slot] = overdue
            rejections += 1
            slot = rng.below(len(pool))
        name = self._note(pool[slot])
        if not (rejections and name == overdue):  # the arcade's own bug, which changes the odds
            pool[slot] = self.overdue[0]
        self.pool = tuple(pool)
        return name

    def _note(self, name: str) -> str:
        self.history = (name, *self.history[:3])
        place = self.overdue.index(name)
        self.overdue = self.overdue[:place] + self.overdue[place + 1 :] + (name,)
        return name


class Recency(Randomizer):
    """A piece's weight is the number of other kinds dealt since it last was, so none comes twice in a row."""

    def __init__(self, pieces: PieceSet) -> None:
        self.unordered = pieces.names
        self.order: tuple[str, ...] = ()  # the latest first

    def deal(self, rng: Rng) -> str:
        while self.unordered:
            self.order += (rng.choice(self.unordered),)
            self.unordered = tuple(name for name in self.unordered if name not in self.order)
        name = rng.choice([name for weight, name in enumerate(self.order) for _ in range(weight)] or self.order)
        self.order = (name, *(other for other in self.order if other != name))
        return name


class Sega(Randomizer):
    """The generator of Sega's arcade boards, which draws 1000 pieces and loops them. `state` None takes the seed's."""

    def __init__(self, pieces: PieceSet, state: int | None) -> None:
        self.names = pieces.names if set(pieces.names) != set("IZSOTLJ") else tuple("IZSOTLJ")
        self.first = self.state = state
        self.dealt = 0

    def deal(self, rng: Rng) -> str:
        if self.first is None:
            self.first = rng.below(1 << 32) | 1
        state = (self.state if self.state and self.dealt % 1000 else self.first) * 41 & 0xFFFFFFFF
        high = (state >> 16) + state & 0xFFFF
        self.state, self.dealt = high << 16 | state & 0xFFFF, self.dealt + 1
        return self.names[high % 64 % len(self.names)]


RANDOMIZERS: dict[str, Callable[[PieceSet], Randomizer]] = {
    "pool-35": Pool,
    "history-4": lambda pieces: History(pieces, 4, "ZZZ"),
    "history-6": lambda pieces: History(pieces, 6, "ZSS"),
    "strict-history": lambda pieces: History(pieces, None, "ZSO"),
    "bag": Bag,
    "bag-plus-one": lambda pieces: Bag(pieces, extras=1),
    "double-bag": lambda pieces: Bag(pieces, copies=2),
    "memoryless": Memoryless,
    "recency": Recency,
    "loop-1000": lambda pieces: Sega(pieces, None),
    "power-on": lambda pieces: Sega(pieces, 0x2A6D365A),
    "flash-point": lambda pieces: Sega(pieces, 0x2A6D365B),
}
