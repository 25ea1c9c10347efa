"""Section COOLs and REGRETs: the verdicts on a section's time that change the grade and the speed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked, Split
from termtetris.engine.game import Game
from termtetris.params import FLAG, TIME, Choice, Curve, Number, OrOff, param
from termtetris.rules.counters import Sum, total
from termtetris.rules.progress.levels import SECTION
from termtetris.text import FPS, clock

_LIMITS = Curve(OrOff(TIME))


class Timing(NamedTuple):
    """How a section stood against its limits, in frames."""

    section: str
    late: int | None  # for its COOL, so zero or less is in time; None if it had no COOL or never got that far
    regret: int = 0  # over the limit for a REGRET
    finished: bool = True


class SectionCools(Block):
    """A fast section earns a COOL, which counts when the section ends. A slow one is a REGRET and loses it."""

    reads = ("level",)
    writes = ("cools", "regrets")
    steady = True

    by = param(Sum(), "level", "What the two tables follow, as it stands during the section.")
    cool = param(_LIMITS, False, "The time limit for a COOL.")
    regret = param(_LIMITS, False, "A section that takes longer than this is a REGRET.")
    strict = param(FLAG, False, "Exactly on the limit in `cool` is too late.")
    keeps_cool = param(FLAG, False, "A REGRET does not lose the section's COOL.")
    timed_at = param(Number(1, SECTION), SECTION, "The level within a section at which the COOL time is taken.")
    shown_at = param(Number(1, SECTION), SECTION, "The level within a section at which a COOL is announced.")
    chain = param(
        Choice("none", "instead", "also"),
        "none",
        "A limit of the last COOL time plus `slack`: `instead` of the table's after a COOL, or `also` in any case.",
    )
    slack = param(TIME, "2s", "See `chain`.")

    def required_counters(self) -> tuple[str, ...]:
        return ("level",)

    def start(self, game: Game) -> None:
        game.counters.update(cools=0, regrets=0)
        self.last_time: int | None = None  # that the next limit is chained to
        self.past: tuple[Timing, ...] = ()
        self.floor: int | None = None  # None until the other blocks have settled which section this is

    def _open_section(self, game: Game) -> None:
        self.floor = game.level // SECTION * SECTION
        position = total(self.by, game.counters)
        self.limit, self.slow = self.cool.at(position), self.regret.at(position)
        if self.limit is not None:
            self.limit -= self.strict
            if self.last_time is not None:
                chained = self.last_time + self.slack
                self.limit = chained if self.chain == "instead" else min(self.limit, chained)
        self.time: int | None = None
        self.earned = self.shown = False

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.lines or self.floor is None:
            self.on_spawn(game)

    def on_spawn(self, game: Game) -> None:
        if self.floor is None:
            self._open_section(game)
        elif (progress := game.level - self.floor) >= self.timed_at:
            self._note(game, progress, game.clock - game.section_start)

    def _note(self, game: Game, progress: int, time: int) -> None:
        if self.time is None and progress >= self.timed_at:
            self.time = time
            self.earned = self.limit is not None and time <= self.limit
        if self.earned and not self.shown and progress >= self.shown_at:
            self.shown = True
            game.say("COOL!!", "good")

    def on_split(self, game: Game, split: Split) -> None:
        if self.floor is None:
            return
        if self.slow is not None and split.frames > self.slow:
            self.earned &= self.keeps_cool
            game.counters["regrets"] += 1
            game.judge_section("REGRET")
            game.say("REGRET!", "bad")
        else:
            self._note(game, game.level - self.floor, split.frames)
        if self.earned:
            game.counters["cools"] += 1
            game.judge_section("COOL")
        regret = 0 if self.slow is None else max(split.frames - self.slow, 0)
        self.past += (Timing(split.name, self._late(split.frames if self.time is None else self.time), regret),)
        chained = self.chain == "also" or (self.chain == "instead" and self.earned)
        self.floor, self.last_time = None, self.time if chained else None

    def _late(self, time: int | None) -> int | None:
        return None if self.limit is None or time is None else time - self.limit

    def timings(self, game: Game) -> tuple[Timing, ...]:
        """Of the finished sections, and of the present one once its COOL time has been taken."""
        if self.floor is None or self.time is None:
            return self.past
        return (*self.past, Timing(game.section, self._late(self.time), finished=False))

    def help_terms(self) -> dict[str, str]:
        return {"COOL": "A fast section: a grade up, and more speed. REGRET is a slow one."}

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.outcome is not None or self.floor is None:
            return
        if self.limit is not None and self.time is None:
            yield Readout(
                "COOL by",
                f"{clock(self.limit, 1)} at {self.floor + self.timed_at}",
                order=60,
                aside=True,
                key="cool_by",
            )
        elif self.limit is not None and self.time is not None:
            margin = f"{'made' if self.earned else 'missed'} by {abs(self.limit - self.time) / FPS:.1f}s"
            yield Readout("COOL", margin, order=60, aside=True, key="cool")
        if self.slow is not None:
            yield Readout("REGRET", f"after {clock(self.slow, 0)}", order=61, aside=True, key="regret")
