"""A replay: the whole setup, the inputs and the result, as one JSON document."""

from __future__ import annotations

import json
import zlib
from typing import NamedTuple

from termtetris.catalog.files import read_text, tidy
from termtetris.catalog.setup import Setup, make_game
from termtetris.engine import REVISION
from termtetris.engine.cloning import clone
from termtetris.engine.events import Event
from termtetris.params import (
    COUNT,
    MAX_FRAMES,
    Invalid,
    ListOf,
    Nested,
    Number,
    Record,
    Table,
    Text,
    optional,
    param,
    required,
)
from termtetris.rules.versus.match import MOST_PLAYERS
from termtetris.storage.input_log import InputLog, InputRows
from termtetris.storage.matches import MatchLog, MatchPlayback, Side
from termtetris.storage.results import Result, outcome_of
from termtetris.storage.setups import StoredLineup, StoredSetup, plain_lineup, plain_setup
from termtetris.text import UserError

FORMAT = 1
MAX_BYTES = 8 * 1024 * 1024
_MAGIC = "termtetris replay"
_AGAIN = "get the file again from whoever made it"


class Playback:
    """A stored game, played again."""

    def __init__(self, setup: Setup, inputs: InputLog) -> None:
        self.game, self._inputs, self._position = make_game(setup), inputs, 0

    def copy(self) -> Playback:
        twin = clone(self)
        twin.game = self.game.copy()
        return twin

    @property
    def done(self) -> bool:
        return self.game.over or self._position >= self._inputs.length

    def step(self) -> tuple[Event, ...]:
        self._position += 1
        return self.game.step(self._inputs.at(self._position - 1))

    def outcome(self) -> Table:
        return outcome_of(self.game)


class Replay(NamedTuple):
    """For a match, `setup` is that of the player whose record it is, and all the inputs are in `match`."""

    setup: Setup
    inputs: InputLog
    result: Result
    revision: int = REVISION
    match: MatchLog | None = None

    def text(self) -> str:
        body = {"setup": plain_setup(self.setup), "inputs": self.inputs.plain(), "result": self.result.plain()}
        if self.match:
            lineup, place, rounds = self.match
            sides = [[{"inputs": inputs.plain(), "took": took} for inputs, took in sides] for sides in rounds]
            body["match"] = plain_lineup(lineup) | {"place": place, "rounds": sides}
        head = {"format": _MAGIC, "version": FORMAT, "rules_revision": self.revision, "checksum": _checksum(body)}
        return json.dumps(head | body, separators=(",", ":"))

    def playback(self) -> Playback | MatchPlayback:
        return MatchPlayback(self.match) if self.match else Playback(self.setup, self.inputs)

    def difference(self, played: Table) -> str:
        """How the outcome of playing it again differs from the stored result; empty if it does not."""
        stored = self.result.plain()
        if (stored["mode"], stored["rotation"]) != (self.setup.mode, self.setup.rotation):
            return f"it was played in {self.setup.mode} under {self.setup.rotation}"
        if not self.match and played["frames"] != max(self.inputs.length - self.setup.countdown, 0):
            return f"it ends on frame {played['frames']}, before its inputs do"
        for key, value in played.items():
            if isinstance(value, dict):  # a later release may keep more
                for name in (*stored[key], *self.result.rank_by):
                    if stored[key].get(name) != value.get(name):
                        return f"{name} comes to {value.get(name)}, not {stored[key].get(name)}"
            elif value != stored[key]:
                return f"its {key} differ" if isinstance(value, list) else f"{key} comes to {value}, not {stored[key]}"
        return ""

    def judge(self, playback: Playback | MatchPlayback) -> str:
        """The difference, once a playback is done."""
        if isinstance(playback, MatchPlayback) and playback.log.rounds[len(playback.match.past) + 1 :]:
            return f"it ends in round {len(playback.match.past) + 1}, before its inputs do"
        return self.difference(playback.outcome())

    def verify(self) -> str:
        playback = self.playback()
        while not playback.done:
            playback.step()
        return self.judge(playback)

    @property
    def outdated(self) -> bool:
        return self.revision < REVISION

    def complaint(self, difference: str) -> str:
        if self.revision > REVISION:
            return f"it claims the rules of a newer termtetris, and under ours {difference}; upgrade"
        if self.outdated:
            return f"the rules have changed since it was played, so {difference}; its stored result stands"
        return f"its inputs do not give its result ({difference}), so it has been altered; {_AGAIN}"


class _StoredSide(Record):
    inputs = required(InputRows(), "The input of every frame of the round.")
    took = required(ListOf(COUNT, 0, 100_000), "For each attack in turn, how many inputs came before it was taken.")


class _StoredMatch(StoredLineup):
    place = required(Number(0, MOST_PLAYERS - 1), "Whose record this is.")
    rounds = required(ListOf(ListOf(Nested(_StoredSide), 2, MOST_PLAYERS), 1, 40), "Each player's side of each round.")

    def log(self) -> MatchLog:
        if self.place >= len(self.names) or any(len(sides) != len(self.names) for sides in self.rounds):
            raise Invalid("a player is missing", "match")
        if sum(max(side.inputs.length for side in sides) for sides in self.rounds) > MAX_FRAMES:
            raise Invalid("they last longer than the limit of 24 hours", "match", "rounds")
        rounds = [[Side(side.inputs, sorted(side.took)) for side in sides] for sides in self.rounds]
        return MatchLog(self.lineup(), self.place, rounds)


class ReplayFile(Record):
    format = required(Text(), "Always `termtetris replay`.")
    version = required(COUNT, "The version of this format.")
    rules_revision = required(COUNT, "The engine's revision when it was played.")
    checksum = param(Text(), "", "CRC-32 of the keys below, as compact JSON with sorted keys.")
    setup = required(Nested(StoredSetup), "All that the game is built from.")
    inputs = required(InputRows(), "The input of every frame, from the countdown on.")
    result = required(Nested(Result), "How it went.")
    match = optional(Nested(_StoredMatch), "In a match, every player's setup and inputs.")


def read_replay(path: str) -> Replay:
    return parse_replay(read_text(path, MAX_BYTES), path)


def parse_replay(text: str, source: str) -> Replay:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{source}: cut short, or not a replay ({error}); {_AGAIN}") from None
    if not isinstance(document, dict) or document.get("format") != _MAGIC:
        raise UserError(f"{source}: not a replay; make one with `termtetris replay ID --export replay`")
    if isinstance(version := document.get("version"), int) and version > FORMAT:
        raise UserError(f"{source}: replay format {str(version)[:9]} is from a newer termtetris; upgrade to watch it")
    body = {key: document.get(key) for key in ("setup", "inputs", "result", "match") if key in document}
    tidy([body.get("setup"), body.get("result")], source)  # for its limit on nesting
    try:
        if document.get("checksum") != _checksum(body):
            raise Invalid("it does not match, so the file has been altered or damaged", "checksum")
        file = ReplayFile.parse(document)
        setup = file.setup.setup()
        make_game(setup)
        log = file.match.log() if file.match else None
        if log and setup != log.lineup.setups[log.place]:
            raise Invalid("it is not that of the player whose record this is", "setup")
    except (Invalid, UserError, RecursionError) as fault:
        raise UserError(f"{source}: {fault}; {_AGAIN}") from None
    return Replay(setup, file.inputs, file.result, file.rules_revision, log)


def _checksum(body: Table) -> str:
    return f"{zlib.crc32(json.dumps(body, separators=(',', ':'), sort_keys=True).encode()):08x}"
