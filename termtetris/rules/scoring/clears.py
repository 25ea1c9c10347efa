"""Scoring by a table of clears, as the Guideline, LOCKJAW and the classics do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from termtetris.engine.block import Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, FLAG, Choice, Gravity, ListOf, Number, optional, param
from termtetris.rules.counters import entry
from termtetris.rules.progress.speed import at_least
from termtetris.rules.scoring.attack_table import ClearAttack
from termtetris.rules.scoring.drops import DropScore
from termtetris.rules.scoring.twists import DETECTIONS, MINI, NONE, twist

_POINTS = ListOf(COUNT, 1)
_NAMES = ("", "SINGLE", "DOUBLE", "TRIPLE", "TETRIS")
_SECTION_LINES = 10
_UNIT = 100  # points


class ClearScore(DropScore, ClearAttack):
    """Every clear has a name and a value. A clear is difficult if it has four lines or a twist."""

    steady = True

    params = DropScore.params | ClearAttack.params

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

    def start(self, game: Game) -> None:
        game.counters.update(score=0, twists=0, best_combo=0)
        if self.has_attack(with_combos=self.units != "points"):
            game.counters["attack"] = 0
        if self.units != "none":
            game.counters["units"] = 0
        self.run = self.piece_lines = 0
        self.link = 0  # the piece's earlier clears. A part that splits off can make the first
        self.percent = 100  # what the run's next clear is worth
        self.ready = False  # the last clear was difficult

    def on_lock(self, game: Game, lock: Locked) -> None:
        counters, lines = game.counters, lock.lines
        kind = NONE if lock.chain else twist(game.field, lock.falling, self.twists)
        if not lock.chain:
            self.pay_drops(game, lock.falling, lock.speed.gravity, lock.counters.get("level", 0))
            counters["score"] += self.drop_bonus * bool(lock.falling.drop_rows)
            self.run, self.piece_lines, self.link = self.run + 1 if lines else 0, 0, 0
        difficult = lines >= 4 or (lines > 0 and kind != NONE)
        again = difficult and self.ready and bool(self.back_to_back > 10 or self.back_to_back_bonus)
        self.ready = difficult if lines else self.ready
        combo = 0 if lock.chain else max(self.run - 1, 0)
        self._pay_clear(game, lock, kind, again, combo)
        counters["twists"] += kind != NONE
        counters["best_combo"] = max(counters["best_combo"], combo)
        if lines and "attack" in counters:
            counters["attack"] += self.attack_of(lock, kind, again, combo)
        self._announce(game, lock, kind, again, combo)
        self.link += lines > 0

    def _pay_clear(self, game: Game, lock: Locked, kind: int, again: bool, combo: int) -> None:
        counters, lines, times = game.counters, lock.lines, self._multiplier(lock, lock.counters)
        base = self._table_points(lock, kind) * self.percent // 100
        self.percent = self.percent + entry(self.combo_percent, lines - 1) if lines else 100
        tenths, bonus = (self.back_to_back, self.back_to_back_bonus) if again else (10, 0)
        all_clear = entry(self.all_clear, lines - 1) if lock.all_clear else 0
        silver, gold = (game.field.marked(mark, lock.rows) // 4 for mark in ("silver", "gold"))
        squares = silver * self.squares[0] + gold * self.squares[1]
        points = base * times * tenths // 10 + bonus * times + squares * (times if self.squares_multiplied else 1)
        points += 0 if lock.chain else self.placing * times
        points += self.combo * combo * (1 if self.flat_bonuses else times)
        if all_clear:  # the well is empty only after the clear has raised the level
            points += all_clear * (1 if self.flat_bonuses else self._multiplier(lock, counters))
        emptied = self.all_clear_times if lock.all_clear else 1
        chained = self.link * self.chain_times if self.link and self.chain_times is not None else 1
        self.add(game, points * emptied * chained)
        if self.units == "points":
            units = (base * tenths // 10 + bonus + all_clear + squares) // _UNIT
            counters["units"] += (units + (lines and entry(self.combo_attack, combo))) * emptied * chained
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
        table = (self.mini if kind == MINI else None) or self.twist
        if kind and table:
            return entry(table, lock.lines)
        earlier = self.piece_lines if self.whole_piece else 0
        self.piece_lines += lock.lines
        by_row = sum(points for row, points in self.rows if row - 1 in lock.rows)
        return self._for_lines(earlier + lock.lines) - self._for_lines(earlier) + by_row

    def _for_lines(self, lines: int) -> int:
        return lines and entry(self.lines, lines - 1) + self.beyond * max(lines - len(self.lines), 0)

    def _announce(self, game: Game, lock: Locked, kind: int, again: bool, combo: int) -> None:
        name = _NAMES[lock.lines] if lock.lines < len(_NAMES) else f"{lock.lines} LINES"
        if kind:
            mini = (
                "MINI "
                if kind == MINI and self.mini and entry(self.mini, lock.lines) < entry(self.twist or (0,), lock.lines)
                else ""
            )
            game.say(f"{mini}{lock.falling.piece.name}-SPIN {name}".strip(), "good", "twist")
        elif name:
            chain = f"CHAIN {self.link + 1} " if self.link else ""
            game.say(chain + name, "good" if lock.lines >= 4 else "plain", "clear")
        if again:
            game.say("BACK-TO-BACK", "good", "back-to-back")
        if combo and (self.combo or any(self.combo_percent)):
            game.say(f"COMBO x{combo}", "plain", "combo")
        if lock.all_clear:
            game.say("ALL CLEAR!", "good", "all-clear")

    def readouts(self, game: Game) -> Iterator[Readout]:
        counters = game.counters
        if game.over or not self.hidden:
            yield Readout("Score", f"{counters['score']:,}", order=40)
        if "attack" in counters:
            yield Readout("Sent", str(counters["attack"]), order=57, aside=not game.over)
        if game.over:
            for label, name in (("Twists", "twists"), ("Best combo", "best_combo"), ("Squares", "squares")):
                if counters.get(name):
                    yield Readout(label, str(counters[name]), order=45)
