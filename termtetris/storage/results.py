"""How a game went, as it is stored."""

from __future__ import annotations

from typing import Any, NamedTuple

from termtetris.engine.events import Split
from termtetris.engine.game import Game
from termtetris.params import (
    COUNT,
    FLAG,
    NAME,
    Anything,
    Invalid,
    Kind,
    ListOf,
    Number,
    Record,
    Table,
    TableOf,
    Text,
    optional,
    param,
    required,
)
from termtetris.rules.counters import TIMES
from termtetris.text import clock

LEFT = "quit"  # the reason of a game that was cut short
_WIDE = Number(-(2**62), 2**62)


class SplitRow(Kind[Split]):
    allows = "[name, frames, verdict]"

    def parse(self, value: object) -> Split:
        if not isinstance(value, list) or len(value) != 3:
            raise self.refuse(value)
        return Split(NAME.parse(value[0]), COUNT.parse(value[1]), NAME.parse(value[2]))


class Result(Record):
    """The first keys follow from the setup and the inputs. The rest are the circumstances."""

    reason = required(NAME, "How it ended: as `sim` says; `won`, `lost` or `drawn`; or `quit`.")
    frames = required(COUNT, "Frames run, from the first piece on.")
    time = required(COUNT, "The clock, in frames. It stops for a credit roll.")
    counters = required(TableOf(_WIDE), "Level, lines, score and the like.")
    labels = required(TableOf(Text(400)), "The grade and other results in words.")
    splits = required(ListOf(SplitRow(), 0, 100_000), "The sections.")
    stack = required(ListOf(Text(40)), "The well at the end.")

    mode = required(Text(255), "The mode's name.")
    board = param(Text(100_000), "", "What sets it apart from the standard game; games are ranked within a board.")
    ranked = param(FLAG, True, "False for a game that was taken over from a replay.")
    rank_by = required(ListOf(NAME, 1, 8), "As the mode had it.")
    profile = required(NAME, "Who played.")
    played_at = required(NAME, "When it ended, in UTC.")
    rotation = required(Text(255), "The rotation system.")
    input = required(NAME, "The source of key state.")
    wall_keys = param(FLAG, False, "Whether a wall key was used.")
    tapped_irs = param(FLAG, False, "Whether IRS or IHS was given for a key that was known to be up again.")
    pauses = param(COUNT, 0, "How often it was paused.")
    lost_frames = param(COUNT, 0, "Frames by which the machine fell behind.")
    faults = optional(COUNT, "Finesse faults: keys beyond the fewest.")
    judged = optional(COUNT, "The pieces that were judged for finesse.")
    note = optional(Text(400), "Why a match was cut short.")
    pace = param(ListOf(COUNT, 0, 1_000_000), [], "The clock at every tenth level, or else at every line.")
    keeps = param(TableOf(Anything()), {}, "What the rules ask the profile to keep for the next game.")

    def check(self) -> None:
        if not self.played_at[:4].isdecimal():
            raise Invalid("this is not a date", "played_at")

    def plain(self) -> Table:
        return {name: _lists(getattr(self, name)) for name in self.params if getattr(self, name) is not None}

    def figure(self, key: str) -> str:
        """One of `rank_by`, in words."""
        if key in TIMES:
            return clock(self.value(key))
        if key in self.labels:
            return self.labels[key] or "none"
        return f"{self.counters.get(key, 0):{',' if key == 'score' else ''}}"

    def headline(self) -> str:
        """The figures that rank it, without those that are nothing."""
        figures = ((key.replace("_", " "), self.figure(key)) for key in self.rank_by)
        return ", ".join(text if name == "won" else f"{name} {text}" for name, text in figures if text != "none")

    def main_figure(self) -> str:
        """The one to beat: in a race that was finished, the time."""
        race = self.reason == "cleared" and self.rank_by[1:] == ("time",)
        return self.figure("time" if race else self.rank_by[0])

    def value(self, key: str) -> int:
        return self.time if key == "time" else self.counters.get(key, 0)

    def rank(self) -> bytes:
        """Sorts higher for a better result."""
        sign = 1 if self.reason == "lost" else -1  # whoever loses a match does well to last
        values = (sign * self.value(key) if key in TIMES else self.value(key) for key in self.rank_by)
        return b"".join((value + 2**63).to_bytes(8, "big") for value in values)


class Entry(NamedTuple):
    id: int
    result: Result


def outcome_of(game: Game) -> Table:
    """The part of a result that playing the replay again has to give."""
    return {
        "reason": game.outcome or LEFT,
        "frames": max(game.frame + 1, 0),
        "time": game.clock,
        "counters": dict(game.counters),
        "labels": dict(game.labels),
        "splits": _lists(game.splits),
        "stack": game.field.text(),
    }


def _lists(value: Any) -> Any:
    return [_lists(item) for item in value] if isinstance(value, tuple) else value
