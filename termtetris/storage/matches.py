"""What is kept of a match: each player's inputs in each round, and when each attack was taken."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from termtetris.engine.buttons import Input
from termtetris.engine.cloning import clone
from termtetris.engine.events import Event
from termtetris.engine.game import Game
from termtetris.params import Table
from termtetris.storage.input_log import InputLog
from termtetris.storage.results import LEFT
from termtetris.text import FPS
from termtetris.versus.match import Lineup, Match

BREAK_FRAMES = 2 * FPS  # between rounds


class Side(NamedTuple):
    inputs: InputLog
    took: list[int]  # for each attack in turn, the position at which it was taken


class MatchLog(NamedTuple):
    lineup: Lineup
    place: int  # whose record it is
    rounds: list[list[Side]]


class Recording:
    """A match that is being played."""

    def __init__(self, lineup: Lineup, place: int) -> None:
        self.match, self.log = Match(lineup), MatchLog(lineup, place, [])
        self._open_round()

    def _open_round(self) -> None:
        self.log.rounds.append([Side(InputLog(), []) for _ in self.log.lineup.names])

    def next_round(self) -> None:
        self.match.next_round()
        self._open_round()

    def step(self, place: int, frame_input: Input, take: int) -> tuple[Event, ...]:
        inputs, took = self.log.rounds[-1][place]
        took += [inputs.length] * take
        inputs.append(frame_input)
        return self.match.round.step(place, frame_input, take)


class MatchPlayback:
    """A stored match, played again with all its games in step."""

    def __init__(self, log: MatchLog) -> None:
        self.log, self.match = log, Match(log.lineup)
        self.events: list[tuple[Event, ...]] = [()] * len(log.lineup.names)  # of each player's last frame
        self._position = 0  # within the round

    def copy(self) -> MatchPlayback:
        twin = clone(self)
        twin.match = self.match.copy()
        return twin

    @property
    def game(self) -> Game:
        return self.match.round.games[self.log.place]

    @property
    def after(self) -> int:
        """Frames since the round's last input."""
        return self._position - max(side.inputs.length for side in self.log.rounds[len(self.match.past)])

    @property
    def done(self) -> bool:
        return self.after >= 0 and (len(self.match.past) + 1 == len(self.log.rounds) or not self._goes_on())

    def _goes_on(self) -> bool:
        return self.match.round.winners() is not None and self.match.winners() is None

    def step(self) -> tuple[Event, ...]:
        if self.after >= BREAK_FRAMES:
            self.match.next_round()
            self._position = 0
        position, played = self._position, self.match.round
        self._position += 1
        self.events = [
            played.step(place, inputs.at(position), bisect_right(took, position) - bisect_left(took, position))
            if position < inputs.length
            else ()
            for place, (inputs, took) in enumerate(self.log.rounds[len(self.match.past)])
        ]
        return self.events[self.log.place]

    def outcome(self) -> Table:
        return outcome_of_match(self.match, self.log.place)


def verdict_for(match: Match, place: int) -> str | None:
    """A player who is out of the only round has lost, however long the others go on."""
    played, end = match.round, match.round.ends[place]
    if (verdict := match.verdict(place)) or end is None or played.games[place].outcome != "topped_out":
        return verdict
    going_on = sum(
        other is None and position > end for other, position in zip(played.ends, played.positions, strict=True)
    )
    return "lost" if match.rules.wins == 1 and going_on else None


def outcome_of_match(match: Match, place: int) -> Table:
    """The part of a result that playing the match again has to give."""
    games, wins = [played.games[place] for played in (*match.past, match.round)], match.wins()
    others = [other for other in range(len(wins)) if other != place]
    labels = {
        "won": verdict_for(match, place) or "unfinished",
        "rounds": "-".join(str(wins[index]) for index in (place, *others)),
        "with": ", ".join(match.lineup.names[other] for other in others),
    }
    return {
        "reason": verdict_for(match, place) or LEFT,
        "frames": sum(max(game.frame + 1, 0) for game in games),
        "time": sum(game.clock for game in games),
        "counters": match.counters(place),
        "labels": games[-1].labels | labels,
        "splits": [],
        "stack": games[-1].field.text(),
    }
