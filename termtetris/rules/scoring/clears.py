"""Scoring by a table of clears, as the Guideline, LOCKJAW and the classics do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import MINI_TWIST, NO_TWIST, Clear, Locked
from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, Choice, Curve, Gravity, ListOf, Number, Ratio, optional, param
from termtetris.rules.counters import entry
from termtetris.rules.progress.speed import at_least
from termtetris.rules.scoring.attack_table import ClearAttack, sent_readout
from termtetris.rules.scoring.drops import DropScore
from termtetris.rules.scoring.twists import DETECTIONS, twist

_POINTS = ListOf(COUNT, 1)
_NAMES = ("", "SINGLE", "DOUBLE", "TRIPLE", "TETRIS")
_SECTION_LINES = 10
_UNIT = 100  # points
_ONCE = 10  # a multiplier of 1, in tenths


class ClearScore(Block):
    """Every clear has a name and a value. A clear is difficult if it has four lines or a twist."""

    reads = ("level", "lines", "squares")
    writes = ("score", "twists", "best_combo", "attack", "units", "last_clear")
    steady = True

    params = DropScore.params | ClearAttack.params

    most = optional(COUNT, "Where the score stops.")
    by_level = optional(Curve(Number(0, 9999)), "A multiplier by the level, for drops and in place of `times`.")
    lines = param(_POINTS, [0], "Points for 1, 2, 3 and more lines. The last entry stands for any more.")
    placing = param(COUNT, 0, "Points for each piece placed.")
    beyond = param(COUNT, 0, "Points for each line past that list.")
    rows = param(ListOf(ListOf(COUNT, 2, 2)), [], "[row, points]: for clearing that row, counted from 1 at the floor.")
    whole_piece = param(FLAG, False, "`lines` is the total for one piece, its chain included.")
    twists = param(Choice(*DETECTIONS), "off", "How a twist is told. `immobile` is for any piece, the others for T.")
    twist = optional(_POINTS, "Points for a twist with 0, 1, 2 and more lines, in place of `lines`.")
    mini = optional(_POINTS, "The same for a mini: by the Guideline's corners, or else a twist that kicked.")
    back_to_back = param(Number(1, 99, places=1), 1, "The multiplier for a difficult clear that follows another.")
    back_to_back_bonus = param(COUNT, 0, "Points added for one.")
    combo = param(COUNT, 0, "Points for each clear that came before in an unbroken run.")
    combo_percent = param(_POINTS, [0], "What 1, 2, 3 and more lines add to the value of a run's later clears.")
    all_clear = param(_POINTS, [0], "A bonus for emptying the well with 1, 2, 3 and more lines.")
    times = param(
        Choice("one", "level", "section", "speed"),
        "one",
        "All the above is multiplied by this. A section is ten lines, from 1.",
    )
    speed_steps = param(
        ListOf(Gravity()), [], "The multiplier `speed` is 1, and one more from each of these gravities."
    )
    flat_bonuses = param(FLAG, False, "Combos and all clears are not multiplied.")
    most_times = param(Number(1, 99_999), 99_999, "Where that multiplier stops.")
    squares = param(ListOf(COUNT, 2, 2), [500, 1000], "Points for each cleared row of a silver and of a gold square.")
    squares_multiplied = param(FLAG, False, "`times` applies to those too.")
    chain_times = optional(COUNT, "A chain's second clear pays this many times over, its third twice that, and so on.")
    all_clear_times = param(Number(1, 99), 1, "An all clear pays this many times over.")
    units = param(
        Choice("none", "points", "chain"),
        "none",
        "What counts towards a variable goal: a unit for each 100 points before `times`, with `combo_attack` for a "
        "combo; or two for each line and each clear of the chain so far.",
    )
    hidden = param(FLAG, False, "Show the score only when the game is over.", cosmetic=True)

    def check(self) -> None:
        self.drop_score = DropScore.part_of(self)
        self.attack_table = ClearAttack.part_of(self)
        self.back_to_back_scores = bool(self.back_to_back > _ONCE or self.back_to_back_bonus)
        self.back_to_back_rows = self.attack_table.back_to_back_rows(scores=self.back_to_back_scores)

    def start(self, game: Game) -> None:
        game.counters.update(score=0, twists=0, best_combo=0)
        if self.attack_table.has_attack(with_combos=self.units != "points"):
            game.counters["attack"] = 0
        if self.units != "none":
            game.counters["units"] = 0
        self.run = 0  # pieces in a row that have cleared lines
        self.piece_lines = 0
        self.link = 0  # the piece's earlier clears. A part that splits off can make the first
        self.percent = 100  # what the run's next clear is worth
        self.back_to_back_ready = False  # the last clear was difficult
        self.dropped_piece = -1  # the frame on which the piece that was last paid for its drops entered
        self.drop_points = 0  # what it has been paid

    def on_active(self, game: Game) -> None:
        falling = game.seat.falling
        if falling and (falling.soft_rows or falling.drop_rows) and self.drop_score.drops != "continuous":
            self._pay_drops(game, falling, game.speed.gravity, game.level)

    def _pay_drops(self, game: Game, falling: Falling, gravity: Ratio, level: int) -> None:
        """Pay for the rows that the piece has been dropped since it was last paid."""
        earned = self.drop_score.earned(falling, gravity)
        if not earned:
            return
        due = earned - self.drop_points if self.dropped_piece == falling.entered else earned
        self._add(game, due * self.by_level.at(level) if self.by_level else due)
        self.dropped_piece = falling.entered
        self.drop_points = earned

    def _add(self, game: Game, points: int) -> None:
        score = game.counters["score"] + points
        game.counters["score"] = min(score, self.most or score)

    def on_lock(self, game: Game, lock: Locked) -> None:
        counters = game.counters
        if not lock.chain:
            self._pay_drops(game, lock.falling, lock.speed.gravity, lock.counters.get("level", 0))
            if lock.falling.drop_rows:
                counters["score"] += self.drop_score.drop_bonus
            self.run = self.run + 1 if lock.lines else 0
            self.piece_lines = 0
            self.link = 0
        clear = self._judge(game, lock)
        self._pay_clear(game, lock, clear)
        if clear.twist:
            counters["twists"] += 1
        counters["best_combo"] = max(counters["best_combo"], clear.combo)
        if lock.lines and "attack" in counters:
            clear = clear._replace(attack=self.attack_table.attack_of(lock, clear, self.back_to_back_rows))
            counters["attack"] += clear.attack
        self._announce(game, lock, clear)
        if not game.last_clear.twist:  # of several score blocks, one that has seen a twist is believed
            game.last_clear = clear
        if lock.lines:
            self.link += 1

    def _judge(self, game: Game, lock: Locked) -> Clear:
        """Say what kind of clear this is, and remember whether the next can be back-to-back."""
        kind = NO_TWIST if lock.chain else twist(game.field, lock.falling, self.twists)
        if not lock.lines:
            return Clear(kind)
        difficult = lock.lines >= 4 or kind != NO_TWIST
        is_back_to_back = difficult and self.back_to_back_ready
        self.back_to_back_ready = difficult
        combo = 0 if lock.chain else self.run - 1
        return Clear(kind, combo, is_back_to_back)

    def _pay_clear(self, game: Game, lock: Locked, clear: Clear) -> None:
        counters, lines, times = game.counters, lock.lines, self._multiplier(lock, lock.counters)
        base = self._table_points(lock, clear.twist) * self.percent // 100
        self.percent = self.percent + entry(self.combo_percent, lines - 1) if lines else 100
        tenths, bonus = (self.back_to_back, self.back_to_back_bonus) if clear.is_back_to_back else (_ONCE, 0)
        all_clear = entry(self.all_clear, lines - 1) if lock.all_clear else 0
        silver, gold = (game.field.marked(mark, lock.rows) // 4 for mark in ("silver", "gold"))
        squares = silver * self.squares[0] + gold * self.squares[1]
        points = base * times * tenths // 10 + bonus * times + squares * (times if self.squares_multiplied else 1)
        points += 0 if lock.chain else self.placing * times
        points += self.combo * clear.combo * (1 if self.flat_bonuses else times)
        if all_clear:  # the well is empty only after the clear has raised the level
            points += all_clear * (1 if self.flat_bonuses else self._multiplier(lock, counters))
        emptied = self.all_clear_times if lock.all_clear else 1
        chained = self.link * self.chain_times if self.link and self.chain_times is not None else 1
        self._add(game, points * emptied * chained)
        if self.units == "points":
            units = (base * tenths // 10 + bonus + all_clear + squares) // _UNIT
            counters["units"] += (
                (units + (lines and entry(self.attack_table.combo_attack, clear.combo))) * emptied * chained
            )
        elif self.units == "chain" and lines:
            counters["units"] += 2 * (lines + self.link + 1) * emptied

    def _multiplier(self, lock: Locked, counters: Mapping[str, int]) -> int:
        if self.by_level:
            return self.by_level.at(counters.get("level", 0))
        if self.times == "speed":
            return min(1 + sum(at_least(lock.speed.gravity, step) for step in self.speed_steps), self.most_times)
        section = counters["lines"] // _SECTION_LINES + 1
        values = {"one": 1, "level": max(counters.get("level", 1), 1), "section": section}
        return min(values[self.times], self.most_times)

    def _table_points(self, lock: Locked, kind: int) -> int:
        table = (self.mini if kind == MINI_TWIST else None) or self.twist
        if kind and table:
            return entry(table, lock.lines)
        earlier = self.piece_lines if self.whole_piece else 0
        self.piece_lines += lock.lines
        by_row = sum(points for row, points in self.rows if row - 1 in lock.rows)
        return self._for_lines(earlier + lock.lines) - self._for_lines(earlier) + by_row

    def _for_lines(self, lines: int) -> int:
        return lines and entry(self.lines, lines - 1) + self.beyond * max(lines - len(self.lines), 0)

    def _announce(self, game: Game, lock: Locked, clear: Clear) -> None:
        name = _NAMES[lock.lines] if lock.lines < len(_NAMES) else f"{lock.lines} LINES"
        kind = clear.twist
        if kind:
            mini = (
                "MINI "
                if kind == MINI_TWIST
                and self.mini
                and entry(self.mini, lock.lines) < entry(self.twist or (0,), lock.lines)
                else ""
            )
            game.say(f"{mini}{lock.falling.piece.name}-SPIN {name}".strip(), "good", "twist")
        elif name:
            chain = f"CHAIN {self.link + 1} " if self.link else ""
            game.say(chain + name, "good" if lock.lines >= 4 else "plain", "clear")
        sends_more = self.back_to_back_rows and "attack" in game.counters
        if clear.is_back_to_back and (self.back_to_back_scores or sends_more):
            game.say("BACK-TO-BACK", "good", "back-to-back")
        if clear.combo and (self.combo or any(self.combo_percent)):
            game.say(f"COMBO x{clear.combo}", "plain", "combo")
        if lock.all_clear:
            game.say("ALL CLEAR!", "good", "all-clear")

    def readouts(self, game: Game) -> Iterator[Readout]:
        counters = game.counters
        if game.over or not self.hidden:
            yield Readout("Score", f"{counters['score']:,}", order=40, key="score")
        if "attack" in counters:
            yield sent_readout(game)
        if game.over:
            for label, name in (("Twists", "twists"), ("Best combo", "best_combo"), ("Squares", "squares")):
                if counters.get(name):
                    yield Readout(label, str(counters[name]), order=45, key=name)
