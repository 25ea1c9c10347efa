"""Praise and blame that are only a message."""

from __future__ import annotations

from termtetris.engine.block import Block
from termtetris.engine.events import NO_TWIST, Locked
from termtetris.engine.field import cover
from termtetris.engine.game import Game
from termtetris.params import FLAG, NAME, TIME, ListOf, Number, optional, param, required
from termtetris.rules.counters import entry
from termtetris.rules.progress.levels import SECTION
from termtetris.rules.scoring.twists import twist

_RUN = Number(1, 99)


class Remarks(Block):
    """Praise for tetrises and T-spins, and blame for holes. None of it changes the grade."""

    reads = ("level",)
    writes = ()

    tetrises = param(ListOf(_RUN), [], "For each section, the tetrises wholly inside it that earn a COOL, each time.")
    tetris_run = optional(_RUN, "Tetrises by consecutive pieces that earn a COOL.")
    t_spin_run = optional(_RUN, "T-spin clears by consecutive pieces that earn a COOL.")
    t_spin_triple = param(FLAG, False, "A T-spin triple earns a COOL.")
    delay = param(TIME, "2s", "How long after a run or a T-spin triple its COOL appears.")
    holes = optional(Number(1, 999), "A REGRET each time the covered cells rise to this many.")

    def start(self, game: Game) -> None:
        self.section = self.section_tetrises = self.tetris_streak = self.t_spin_streak = 0
        self.due: tuple[int, ...] = ()
        self.messy = False
        game.pause_on_frame(self)

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.lines:
            self._praise(game, lock)
        else:
            self.tetris_streak = self.t_spin_streak = 0
        if self.holes:
            bits = (game.field.without_rows(lock.rows) if lock.rows else game.field).bits
            was_messy, self.messy = self.messy, (cover(bits) ^ bits).bit_count() >= self.holes
            if self.messy and not was_messy:
                game.say("REGRET!", "bad")

    def _praise(self, game: Game, lock: Locked) -> None:
        tetris = lock.lines >= 4
        self._count_tetrises(game, lock, tetris)
        t_spin = not lock.chain and twist(game.field, lock.falling, "corners") != NO_TWIST
        self.tetris_streak = self.tetris_streak + 1 if tetris else 0
        self.t_spin_streak = self.t_spin_streak + 1 if t_spin else 0
        cools = (
            _completes(self.tetris_streak, self.tetris_run)
            + _completes(self.t_spin_streak, self.t_spin_run)
            + (self.t_spin_triple and t_spin and lock.lines == 3)
        )
        if cools:
            self.due += (game.frame + self.delay,) * cools
            game.pause_on_frame(self, False)

    def _count_tetrises(self, game: Game, lock: Locked, tetris: bool) -> None:
        section = game.level // SECTION
        if section != self.section:
            self.section, self.section_tetrises = section, 0
        if tetris and self.tetrises and lock.counters.get("level", 0) // SECTION == section:
            self.section_tetrises += 1
            if _completes(self.section_tetrises, entry(self.tetrises, section)):
                game.say("COOL!!", "good")

    def on_frame(self, game: Game) -> None:
        while self.due and self.due[0] <= game.frame:
            self.due = self.due[1:]
            game.say("COOL!!", "good")
            game.pause_on_frame(self, not self.due)


class Cheers(Block):
    """Words for a clear."""

    reads = ()
    writes = ()
    in_roll = True

    words = required(ListOf(NAME, 1), "For clearing 1, 2, 3 and 4 lines. An empty one says nothing.")

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.lines and (words := entry(self.words, lock.lines - 1)):
            game.say(words, cue="cheer")


def _completes(count: int, run: int | None) -> bool:
    return run is not None and count > 0 and count % run == 0
