"""Blocks that praise or blame the player with a message, and change nothing else."""

from __future__ import annotations

from termtetris.engine.block import Block
from termtetris.engine.events import NO_TWIST, Locked
from termtetris.engine.field import cover
from termtetris.engine.game import Game
from termtetris.params import FLAG, NAME, TIME, ListOf, Number, optional, param, required
from termtetris.rules.counters import TETRIS_LINES, entry
from termtetris.rules.progress.levels import SECTION
from termtetris.rules.scoring.twists import twist

_RUN_LENGTH = Number(1, 99)


class Remarks(Block):
    """The screen says COOL for tetrises and T-spins, and REGRET for holes. These messages do not change the grade."""

    reads = ("level",)
    writes = ()

    tetrises = param(
        ListOf(_RUN_LENGTH),
        [],
        "In the first, second and later sections, COOL is shown for every this many tetrises. A tetris that crosses "
        "into the next section does not count.",
    )
    tetris_run = optional(_RUN_LENGTH, "COOL is shown when this many pieces in a row have each made a tetris.")
    t_spin_run = optional(_RUN_LENGTH, "COOL is shown when this many pieces in a row have each made a T-spin clear.")
    t_spin_triple = param(FLAG, False, "COOL is shown for a T-spin that clears three lines.")
    delay = param(TIME, "2s", "The COOL for a run or for a T-spin triple is shown this long afterwards.")
    holes = optional(
        Number(1, 999), "REGRET is shown each time that the number of covered empty cells rises to this or more."
    )

    def start(self, game: Game) -> None:
        self.section_number = 0
        self.section_tetrises = 0
        self.tetris_streak = 0
        self.t_spin_streak = 0
        self.cools_due_at: tuple[int, ...] = ()  # These are the frames of the delayed COOLs, earliest first.
        self.has_too_many_holes = False
        game.pause_on_frame(self)  # `on_frame` is needed only while a delayed COOL is waiting.

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.lines:
            self._praise_section_tetrises(game, lock)
            self._praise_streaks(game, lock)
        else:
            self.tetris_streak = 0
            self.t_spin_streak = 0
        if self.holes:
            had_too_many_holes = self.has_too_many_holes
            self.has_too_many_holes = _count_holes(game, lock) >= self.holes
            if self.has_too_many_holes and not had_too_many_holes:
                game.say("REGRET!", "bad", "regret")

    def _praise_section_tetrises(self, game: Game, lock: Locked) -> None:
        """Count a tetris that lies wholly inside its section, and show a COOL at once if there are now enough."""
        section_number = game.level // SECTION
        if section_number != self.section_number:
            self.section_number = section_number
            self.section_tetrises = 0
        began_in_this_section = lock.counters.get("level", 0) // SECTION == section_number
        if self.tetrises and lock.lines >= TETRIS_LINES and began_in_this_section:
            self.section_tetrises += 1
            if _completes_run(self.section_tetrises, entry(self.tetrises, section_number)):
                game.say("COOL!!", "good", "cool")

    def _praise_streaks(self, game: Game, lock: Locked) -> None:
        """Count runs of tetrises and of T-spins, and set up a delayed COOL for each feat that this clear completes."""
        is_t_spin = not lock.chain and twist(game.field, lock.falling, "corners") != NO_TWIST
        self.tetris_streak = self.tetris_streak + 1 if lock.lines >= TETRIS_LINES else 0
        self.t_spin_streak = self.t_spin_streak + 1 if is_t_spin else 0
        if _completes_run(self.tetris_streak, self.tetris_run):
            self._show_cool_later(game)
        if _completes_run(self.t_spin_streak, self.t_spin_run):
            self._show_cool_later(game)
        if self.t_spin_triple and is_t_spin and lock.lines == 3:
            self._show_cool_later(game)

    def _show_cool_later(self, game: Game) -> None:
        self.cools_due_at += (game.frame + self.delay,)
        game.pause_on_frame(self, False)

    def on_frame(self, game: Game) -> None:
        while self.cools_due_at and self.cools_due_at[0] <= game.frame:
            self.cools_due_at = self.cools_due_at[1:]
            game.say("COOL!!", "good", "cool")
            if not self.cools_due_at:
                game.pause_on_frame(self)


class Cheers(Block):
    """The screen shows a cheer for each clear."""

    reads = ()
    writes = ()
    in_roll = True

    words = required(ListOf(NAME, 1), "These are shown for clearing 1, 2, 3 and 4 lines. An empty one shows nothing.")

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.lines:
            return
        cheer = entry(self.words, lock.lines - 1)
        if cheer:
            game.say(cheer, cue="cheer")


def _completes_run(count: int, run_length: int | None) -> bool:
    """Say whether a count has just completed another run of this length."""
    return run_length is not None and count > 0 and count % run_length == 0


def _count_holes(game: Game, lock: Locked) -> int:
    """Count the empty cells that will have a filled cell above them once this lock's full rows have vanished."""
    field = game.field.without_rows(lock.rows) if lock.rows else game.field
    holes = cover(field.bits) & ~field.bits
    return holes.bit_count()
