"""Attacks that put awkward pieces into an opponent's queue, and the clears that send them back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from termtetris.engine.attacks import Attack, ExtraPieces
from termtetris.engine.block import Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.engine.pieces import Piece, Shape
from termtetris.params import Curve, Kind, ListOf, Number, param, required
from termtetris.rules.versus.attacks import AttackBlock

_WIDEST = 8
_SIGNS = {"sent": "#", "returned": "?", "huge": "!"}
_COLORS = {"sent": "white", "returned": "gray", "huge": "red"}


class DrawnShape(Kind[tuple[Shape, ...]]):
    """One drawing. Its other states are plain quarter turns in the smallest square around it."""

    allows = f'a piece as rows of # and ., top row first, such as ".#./###", up to {_WIDEST} each way'

    def parse(self, value: object) -> tuple[Shape, ...]:
        rows = value.split("/") if isinstance(value, str) and "#" in value and not value.strip("#./") else []
        if len({len(row) for row in rows}) != 1 or (box := max(len(rows), len(rows[0]))) > _WIDEST:
            raise self.refuse(value)
        left, top = (box - len(rows[0])) // 2, box - 1 - (box - len(rows)) // 2
        cells = [(left + x, top - y) for y, row in enumerate(rows) for x, char in enumerate(row) if char == "#"]
        shapes = []
        for _ in range(4):
            shapes.append(Shape(cells, box))
            cells = [(y, box - 1 - x) for x, y in cells]
        return tuple(shapes)


class Volleys(AttackBlock):
    """Each unit of the score's `attack` puts a piece into the opponent's queue, behind the next one.

    Each cleared line sends one such piece back. They kick as T does.
    """

    reads = ("attack", "level")
    writes = ("attack", "incoming", "returned")
    incoming_means = "the pieces that were sent. In QUEUE, # and ? go back if you clear, and ! does not"

    sent = required(ListOf(DrawnShape(), 1), "The pieces that an attack picks from.")
    returned = param(ListOf(DrawnShape()), [], "What a piece becomes when it is sent back once, twice and more.")
    huge = param(
        ListOf(DrawnShape()), [], "Each piece that overflows turns one in the queue into one of these, which stays."
    )
    most = param(Number(1, 99), 8, "Pieces that the queue takes before it overflows.")
    extra = param(Curve(Number(0, 99)), 0, "Pieces added to each attack, by the level.")

    def start(self, game: Game) -> None:
        super().start(game)
        game.counters.update(incoming=0, returned=0)
        self.names: dict[str, list[str]] = {kind: [] for kind in _SIGNS}  # neither changes after this
        self.kinds: dict[str, str] = {}
        pieces = dict(game.system.pieces)
        for kind, names in self.names.items():
            for shapes in getattr(self, kind):
                if shapes[0].width <= game.rules.width:
                    name = f"G{len(self.kinds)}"  # a text board shows it as garbage
                    pieces[name], self.kinds[name] = Piece(name, _COLORS[kind], shapes, pieces["T"].kicks), kind
                    names.append(name)
        game.system.pieces = pieces

    def _piece(self, game: Game, names: Sequence[str]) -> Piece:
        """One of these, and never a big one, which might not fit the well."""
        return game.dealer.piece(names[game.random("garbage", len(names))], game.rules).resized(1, 1)

    def _places(self, queue: Sequence[Piece], *kinds: str) -> list[int]:
        return [index for index, piece in enumerate(queue) if self.kinds.get(piece.name) in kinds]

    def _keep(self, game: Game, queue: Sequence[Piece]) -> None:
        game.set_queue(queue)
        self.set_incoming(game, len(self._places(queue, *_SIGNS)))

    def on_attack(self, game: Game, attack: Attack) -> None:
        arriving = attack.payload
        if not isinstance(arriving, ExtraPieces):
            return
        names = [arriving.name] if arriving.name in self.kinds else self.names["sent"]
        if not names:
            return
        queue, news = list(game.seat.queue), "SENT BACK" if arriving.name else "INCOMING"
        for _ in range(arriving.pieces):
            taken = self._places(queue, *_SIGNS)
            if len(taken) < self.most:
                queue.insert(max(taken, default=0) + 1, self._piece(game, names))
            elif self.names["huge"] and (small := self._places(queue, "sent", "returned")):
                queue[small[-1]], news = self._piece(game, self.names["huge"]), "OVERFLOW"
        self._keep(game, queue)
        game.say(news, "bad")

    def on_spawn(self, game: Game) -> None:
        self._keep(game, game.seat.queue)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.lines and self.names["returned"]:
            self._return(game, lock.lines)
        if units := self.take_attack_of(game, lock):
            game.counters["attack"] += self.extra.at(game.level)
            self.send(game, units + self.take_unsent(game))

    def send(self, game: Game, units: int) -> None:
        game.send(Attack(ExtraPieces(units)))

    def _return(self, game: Game, most: int) -> None:
        queue = game.seat.queue
        if going := self._places(queue, "sent", "returned")[:most]:
            self._keep(game, [piece for index, piece in enumerate(queue) if index not in going])
            game.counters["returned"] += len(going)
            game.say("COUNTER", "good")
            for name, alike in groupby(self._grown(queue[index].name) for index in going):
                game.send(Attack(ExtraPieces(len(list(alike)), name)))

    def _grown(self, name: str) -> str:
        sizes = self.names["returned"]
        return sizes[min(sizes.index(name) + 1, len(sizes) - 1) if name in sizes else 0]

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield from super().readouts(game)
        kinds = [self.kinds[piece.name] for piece in game.seat.queue if piece.name in self.kinds]
        if not game.over:
            advice = " clear to counter" * bool(self.returned and set(kinds) - {"huge"})
            signs = "".join(_SIGNS[kind] for kind in kinds).ljust(self.most, ".")
            yield Readout("Queue", signs + advice, order=16, key="queue")
