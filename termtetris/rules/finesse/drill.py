"""Finesse drill: one target at a time in an empty well."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.cloning import clone
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.engine.pieces import Piece
from termtetris.engine.profile import MOST_MISSED
from termtetris.params import Number, param
from termtetris.rules.finesse.faults import FinesseJudge
from termtetris.rules.finesse.routes import KEYS, Place, Route
from termtetris.rules.progress.goals import towards


def _name(piece: Piece, place: Place) -> str:
    """A placement as the profile keeps it."""
    return f"{piece.name} {place.state} {place.column}"


class Drill(Block):
    """Each piece has a target, to be reached with the fewest keys. One that fails is tried again, and comes back."""

    reads = ("pieces", "last_clear")
    writes = ("clean", "best_streak")

    pieces = param(Number(1, 9999), 50, "The pieces in a game, further tries included.")
    gap = param(Number(0, 99), 3, "New targets that are played before a missed one comes back.")

    def start(self, game: Game) -> None:
        game.counters |= {"clean": 0, "best_streak": 0}
        game.set_field(game.field.wiped())
        self.judge = FinesseJudge(game)
        known = game.system.pieces
        self.missed = tuple(name for name in game.profile.missed if name.partition(" ")[0] in known)  # oldest first
        self.wanted = self.target = ""  # the placement asked of the next piece, and of this one
        self.route: Route = ()
        self.failure = ""  # what was wrong with the last try at this target
        self.streak = self.fresh = 0  # clean targets in a row; new targets since the last missed one

    def on_frame(self, game: Game) -> None:
        self.judge = clone(self.judge)  # copies of the game share the old one
        self.judge.watch(game)
        falling = game.seat.falling
        if falling and falling.entered == game.frame:
            self._aim(game, falling.piece)

    def _aim(self, game: Game, piece: Piece) -> None:
        routes = self.judge.routes(game, piece)
        places = {_name(piece, place): place for place in sorted(routes)}
        self.target = self.wanted
        if self.target not in places:  # none is wanted, or it is of a well with other rules
            self.target, self.failure = list(places)[game.random("items", len(places))], ""
            self._forget(game, self.wanted)
        place = places[self.target]
        shape = piece.shapes[place.state]
        self.route = routes[place]
        game.overlays = game.overlays._replace(target=shape.at(place.column - shape.left, -shape.bottom))

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.chain:
            return
        self.judge = clone(self.judge)
        faults = self.judge.faults(game, lock)
        if set(lock.falling.cells) != set(game.overlays.target):
            self._fail(game, "MISSED", "wrong place")
        elif faults:
            self._fail(game, "FAULT", f"{faults} extra key{'s' * (faults > 1)}")
        else:
            self._pass(game)
        game.overlays = game.overlays._replace(target=())
        game.set_field(game.field.wiped())
        if game.counters["pieces"] >= self.pieces:
            game.end("cleared")
        elif self.wanted:
            game.insert_piece(game.dealer.piece(self.wanted.partition(" ")[0], game.rules))

    def _fail(self, game: Game, word: str, failure: str) -> None:
        game.say(word, "bad")
        self.wanted, self.failure, self.streak, self.fresh = self.target, failure, 0, 0
        self._forget(game, self.target)
        self._keep(game, (*self.missed, self.target)[-MOST_MISSED:])

    def _pass(self, game: Game) -> None:
        if not self.failure:  # with the keys on show it proves nothing
            self.streak += 1
            self.fresh = 0 if self.wanted else self.fresh + 1
            game.counters["clean"] += 1
            game.counters["best_streak"] = max(game.counters["best_streak"], self.streak)
            self._forget(game, self.target)
        self.failure = ""
        self.wanted = self.missed[0] if self.missed and self.fresh >= self.gap else ""

    def _forget(self, game: Game, name: str) -> None:
        self._keep(game, tuple(other for other in self.missed if other != name))

    def _keep(self, game: Game, missed: tuple[str, ...]) -> None:
        self.missed, game.keeps = missed, {**game.keeps, "missed": list(missed)}

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Clean", str(game.counters["clean"]), order=10, key="clean")
        if game.over:
            yield Readout("Best streak", str(game.counters["best_streak"]), order=15, key="best_streak")
            return
        yield towards("Pieces", game.counters["pieces"], self.pieces, order=15, key="pieces")
        yield Readout("Streak", str(self.streak), order=50, aside=True, key="streak")
        yield Readout("Missed", f"{len(self.missed)} to come", order=51, aside=True, key="missed")
        if self.failure:
            yield Readout("Again", self.failure, order=52, aside=True, key="again")
            for number, words in enumerate([*(KEYS[key] for key in self.route), "drop"], 1):
                yield Readout(f"Key {number}", words, order=52 + number, aside=True, key=f"key_{number}")
