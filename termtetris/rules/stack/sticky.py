"""Colours that matter: pieces painted at random, and a stack that holds together only by colour."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from termtetris.engine import clearing
from termtetris.engine.block import Block, Readout
from termtetris.engine.clearing import Group
from termtetris.engine.events import Locked
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.engine.pieces import Face, Piece
from termtetris.engine.rotation import COLORS
from termtetris.engine.seat import Phase
from termtetris.params import Choice, ListOf, Number, optional, param

_PERCENT = Number(0, 100)


class Paint(Block):
    """Pieces are dealt in random colours."""

    reads = ()
    writes = ()

    colors = optional(
        ListOf(Choice(*COLORS), 1), "Each piece gets one of these. When off, it keeps the rotation system's."
    )
    two_tone = param(_PERCENT, 0, "The chance in percent that a piece is of two colours.")
    strays = param(_PERCENT, 0, "The chance in percent, for each cell, that it is of another colour than its piece.")

    def on_deal(self, game: Game, piece: Piece) -> Piece:
        if game.rules.mono or piece.mark == "bone":
            return piece
        colors = self.colors or sorted(set(game.system.palette.values()))
        own = colors[game.random("items", len(colors))] if self.colors else piece.color
        others = [color for color in colors if color != own] or [own]
        count = len(piece.shapes[0].cells) // piece.scale**2
        cells = [own] * count
        if count > 1 and game.random("items", 100) < self.two_tone:
            cut = 1 + game.random("items", count - 1)
            cells[cut:] = [others[game.random("items", len(others))]] * (count - cut)
        for index in range(count):
            if game.random("items", 100) < self.strays:
                cells[index] = others[game.random("items", len(others))]
        return piece._replace(color=own, faces=tuple(map(Face, cells)))


class Splitting(Block):
    """After every lock, touching cells of one colour are one group, and loose groups fall.

    Garbage stays where it is. It goes with `clear_gravity = "color"`, which does the same after a clear.
    """

    reads = ()
    writes = ()

    bursts_at = optional(Number(2, 999), "A group of this many cells vanishes.")

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.rows:
            self._loosen(game, clearing.groups(game.field, "color"))

    def on_frame(self, game: Game) -> None:
        if game.seat.phase is Phase.SETTLING:
            self._loosen(game, game.seat.loose)

    def _loosen(self, game: Game, groups: Iterable[Group]) -> None:
        """Of these groups, those that can fall are set falling. Once none can, the large ones burst."""
        loose = _falling(game.field, groups)
        if not loose and not game.field.full_rows() and self._burst(game):
            loose = _falling(game.field, clearing.groups(game.field, "color"))
        if loose:
            game.start_settling(loose)
        else:
            game.stop_settling()

    def _burst(self, game: Game) -> bool:
        if self.bursts_at is None:
            return False
        groups = _free(game.field, clearing.groups(game.field, "color"))
        cells = [point for group in groups if len(group) >= self.bursts_at for point in group]
        if cells:
            game.set_field(game.field.edited(dict.fromkeys(cells)))
            game.say(f"{len(cells)} CELLS BURST", "good", "clear")
        return bool(cells)

    def readouts(self, game: Game) -> Iterator[Readout]:
        if not game.over:
            yield Readout("Colours", "split and stick", order=61, aside=True, key="colours")
            if self.bursts_at:
                yield Readout("Bursts", f"{self.bursts_at} of a colour", order=62, aside=True, key="bursts")


def _free(field: Field, groups: Iterable[Group]) -> list[Group]:
    """Those with no garbage in them."""
    return [group for group in groups if all((cell := field.grid[y][x]) and cell.group for x, y in group)]


def _falling(field: Field, groups: Iterable[Group]) -> tuple[Group, ...]:
    _, moved = clearing.fall(field, _free(field, groups))
    return tuple(frozenset((x, y + 1) for x, y in group) for group in moved)
