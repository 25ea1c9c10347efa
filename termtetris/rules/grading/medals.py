"""Awards the medals of the TGM games, for feats such as all clears, combos and fast sections."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked, Split
from termtetris.engine.game import Game
from termtetris.params import COUNT, TIME, ListOf, optional, param

METALS = ("bronze", "silver", "gold")  # A medal's rank is 1 for bronze, 2 for silver and 3 for gold.
_FOR_EACH_METAL = ListOf(COUNT, 3, 3)

# A recovery is a fall in the number of filled cells, from at least the first of these to at most the second.
_DANGER_CELLS = 150
_RECOVERED_CELLS = 70

_MOST_TURNS_PER_PIECE = 4  # Further rotations of one piece do not count towards the RO medal.
_TURNS_PER_TEN_PIECES = 12  # The RO medal needs at least this rate.


class Medals(Block):
    """The player can win medals for feats of style. Each medal's key lists what it takes for bronze, silver and gold.
    A medal is never lost or lowered, and it does not change the grade.
    """

    reads = ("level", "tetrises")
    writes = ()
    steady = True

    ac = optional(_FOR_EACH_METAL, "The AC medal takes this many all clears, which are clears that empty the well.")
    sk = optional(_FOR_EACH_METAL, "The SK (skill) medal takes this many tetrises.")
    co = optional(
        _FOR_EACH_METAL,
        "The CO (combo) medal takes this many clears of two or more lines, in a run of pieces that all clear lines. "
        "Singles keep the run going, but do not count.",
    )
    big_sk = param(_FOR_EACH_METAL, [1, 2, 4], "With big pieces, this takes the place of `sk`.")
    big_co = param(_FOR_EACH_METAL, [2, 3, 4], "With big pieces, this takes the place of `co`.")
    re = optional(
        _FOR_EACH_METAL,
        "The RE medal takes this many recoveries. A recovery brings the stack from 150 or more filled cells down to 70 "
        "or fewer.",
    )
    ro = optional(
        _FOR_EACH_METAL,
        "The RO (rotation) medal's metals are judged at these levels. Each takes an average of 1.2 rotations a piece "
        "since the one before. At most four of a piece's rotations count.",
    )
    st = optional(
        ListOf(TIME, 3, 3),
        "For the ST (section time) medal, a section has to take less than the player's record for it plus this.",
    )
    st_record = param(TIME, "90s", "For `st`, this stands in for the record of a section that has no faster one.")

    def start(self, game: Game) -> None:
        self.won: tuple[tuple[str, int], ...] = ()  # This holds each medal's name and rank, in the order first won.
        self.all_clears = 0
        self.combo_clears = 0  # This counts the combo's clears of two or more lines.
        self.recoveries = 0
        self.in_danger = False
        # These two are counted since the RO medal was last judged.
        self.turns = 0
        self.pieces = 0

    def on_lock(self, game: Game, lock: Locked) -> None:
        if lock.all_clear:
            self.all_clears += 1
        if not lock.lines:
            self.combo_clears = 0
        elif lock.lines > 1:
            self.combo_clears += 1
        if self.re:
            self._count_recoveries(game, lock)
        if self.ro:
            self._judge_rotations(game, lock, self.ro)
        if lock.lines:
            self._judge_clears(game)

    def _count_recoveries(self, game: Game, lock: Locked) -> None:
        cells_after_clear = game.field.bits.bit_count() - len(lock.rows) * game.field.width
        if cells_after_clear >= _DANGER_CELLS:
            self.in_danger = True
        elif self.in_danger and cells_after_clear <= _RECOVERED_CELLS:
            self.in_danger = False
            self.recoveries += 1

    def _judge_rotations(self, game: Game, lock: Locked, levels: tuple[int, ...]) -> None:
        """Count the piece's rotations, and judge the RO medal if the lock has reached one of its levels."""
        self.turns += min(lock.falling.turns, _MOST_TURNS_PER_PIECE)
        self.pieces += 1
        level_before = lock.counters.get("level", 0)
        for rank, level in enumerate(levels, 1):
            if level_before < level <= game.level:
                if 10 * self.turns >= _TURNS_PER_TEN_PIECES * self.pieces:
                    self._award(game, "RO", rank)
                self.turns = 0
                self.pieces = 0

    def _judge_clears(self, game: Game) -> None:
        """Award the medals that a clear can earn."""
        big = game.rules.big
        if self.ac:
            self._award(game, "AC", _rank(self.all_clears, self.ac))
        if self.sk:
            self._award(game, "SK", _rank(game.counters["tetrises"], self.big_sk if big else self.sk))
        if self.co:
            self._award(game, "CO", _rank(self.combo_clears, self.big_co if big else self.co))
        if self.re:
            self._award(game, "RE", _rank(self.recoveries, self.re))

    def on_split(self, game: Game, split: Split) -> None:
        if self.st:
            record = min(game.profile.records.get(split.name, self.st_record), self.st_record)
            margins_met = [margin for margin in self.st if split.frames < record + margin]
            self._award(game, "ST", len(margins_met))

    def _award(self, game: Game, medal: str, rank: int) -> None:
        """Give a medal of this rank, unless the player has one as good. A rank of 0 gives nothing."""
        won = dict(self.won)
        if rank > won.get(medal, 0):
            won[medal] = rank
            self.won = tuple(won.items())
            game.labels["medals"] = ", ".join(f"{name} {METALS[held - 1]}" for name, held in self.won)
            game.say(f"{medal} {METALS[rank - 1]} medal", cue="medal")

    def readouts(self, game: Game) -> Iterator[Readout]:
        if self.won:
            yield Readout("Medals", " ".join(name + "*" * rank for name, rank in self.won), order=45, key="medals")


def _rank(count: int, needed: tuple[int, ...]) -> int:
    """Return the rank that a count earns, given what each metal needs. It is 0 if it earns none."""
    return len([amount for amount in needed if count >= amount])
