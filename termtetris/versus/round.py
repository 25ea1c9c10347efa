"""One round: a game for each player, and the attacks on their way between them."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.catalog.setup import Setup, make_game
from termtetris.engine.attacks import Attack
from termtetris.engine.buttons import Input
from termtetris.engine.cloning import clone
from termtetris.engine.events import Event
from termtetris.engine.game import Game

_SHARED_COUNTERS = ("lines", "tetrises", "level", "score")


class Round:
    """Each game runs at its own pace, since one may be the copy of a game on another machine.

    A player's `position` counts the inputs given. An attack can be taken from the position after the one that sent it.
    """

    def __init__(self, setups: Sequence[Setup], shares: str, decided_by: str) -> None:
        self.games = [make_game(setup) for setup in setups]
        self.shares, self._decided_by = shares, decided_by
        self.positions = [0] * len(setups)
        self.inboxes: list[tuple[tuple[int, Attack], ...]] = [()] * len(setups)  # with the position that sent each
        self.ends: list[int | None] = [None] * len(setups)  # the position that decided each game
        self._targets = list(range(len(setups)))  # of each player's last attack
        if shares == "well":
            for game in self.games:
                width = game.field.width
                game.system.lane = (2 * game.player + 1) * width // (2 * len(setups)) - width // 2

    def copy(self) -> Round:
        twin = clone(self)
        twin.games = [game.copy() for game in self.games]
        twin.positions, twin.inboxes = self.positions.copy(), self.inboxes.copy()
        twin.ends, twin._targets = self.ends.copy(), self._targets.copy()
        return twin

    def due(self, player: int) -> int:
        """How many attacks this player can take with the next input."""
        return sum([sent < self.positions[player] for sent, _ in self.inboxes[player]])

    def step(self, player: int, frame_input: Input, take: int = 0) -> tuple[Event, ...]:
        game, position, inbox = self.games[player], self.positions[player], self.inboxes[player]
        self.positions[player] += 1
        if self.shares == "well" and any(other.seat.is_clearing for other in self.games if other is not game):
            return ()  # or both would clear the same rows
        self.inboxes[player] = inbox[take:]
        events = game.step(frame_input, [attack for _, attack in inbox[:take]])
        if attacks := [event for event in events if isinstance(event, Attack)]:
            self._deliver(attacks, player, position)
        if self.shares != "nothing":
            self._share(game)
        if game.outcome and self.ends[player] is None:
            self.ends[player] = position
        return events

    def _deliver(self, attacks: Sequence[Attack], sender: int, position: int) -> None:
        """Put one frame's attacks into their inboxes. Those without a target all go to the same opponent."""
        foe = None
        if any(attack.target is None for attack in attacks):
            foe = self._next_foe(sender)
        for attack in attacks:
            target = foe if attack.target is None else attack.target
            if target is not None:
                self.inboxes[target] += ((position, Attack(attack.payload, sender=sender)),)

    def _next_foe(self, player: int) -> int | None:
        """The others who are left take turns. Of two, it is the other, even if out: machines hear of that late."""
        count = len(self.games)
        if count == 2:
            return 1 - player
        for turn in range(1, count + 1):
            target = (self._targets[player] + turn) % count
            if target != player and self.ends[target] is None:
                self._targets[player] = target
                return target
        return None

    def _share(self, game: Game) -> None:
        for other in self.games:
            if other is game:
                continue
            if self.shares == "queue" and other.seat.queue is not game.seat.queue:
                other.seat.queue, other.dealer = game.seat.queue, game.dealer.copy()
            elif self.shares == "well":
                other.counters |= {name: game.counters[name] for name in _SHARED_COUNTERS if name in game.counters}
                if other.field is not game.field:
                    other.set_field(game.field)

    def winners(self) -> tuple[int, ...] | None:
        """None until every game has been played up to the moment that decides it. A draw has no winners."""
        players = range(len(self.games))
        for moment in sorted({end for end in self.ends if end is not None}):
            if any(end is None and position <= moment for end, position in zip(self.ends, self.positions, strict=True)):
                return None
            outcomes = [
                self.games[player].outcome if end is not None and end <= moment else None
                for player, end in enumerate(self.ends)
            ]
            cleared = tuple(player for player in players if outcomes[player] == "cleared")
            left = tuple(player for player in players if outcomes[player] in (None, "time_up"))
            if self.shares == "well":
                return tuple(players) if cleared else ()
            if cleared or len(left) <= 1:
                return (cleared or left) if len(cleared) <= 1 else ()
            if None not in outcomes:
                return sole_best({player: self.games[player].counters.get(self._decided_by, 0) for player in left})
        return None


def sole_best(figures: dict[int, int]) -> tuple[int, ...]:
    best = tuple(player for player, figure in figures.items() if figure == max(figures.values()))
    return best if len(best) == 1 else ()
