"""Blocks in which the score is a count of fireworks, which the screen shows rising over the well."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, TIME, Curve, ListOf, Number, Ratio, param, required
from termtetris.rules.counters import ROLL_SURVIVED, entry

_FACTOR = Number(0, 100, places=1)  # The values are kept in tenths.
_FACTORS = ListOf(_FACTOR, 1)
_POSITIVE = Number(1, 99_999)
_MOST_ON_SCREEN = 4  # fireworks


class Fireworks(Block):
    """A clear earns fireworks. Their number is the product of all the factors that apply to the clear, rounded down.
    They wait in a queue, and each one adds a point to the score as it rises.
    """

    reads = ("level", "roll")
    writes = ("score",)
    in_roll = True

    lines = required(_FACTORS, "These are the factors for clearing 1, 2, 3 and 4 lines.")
    combo = param(
        _FACTORS, [1], "These are the factors for a combo's first, second and later clears of two or more lines."
    )
    roll_combo = param(
        _FACTORS,
        [1],
        "In the credit roll, every clear has one of these factors instead of `combo`. It depends on whether the combo "
        "that led into the roll had 0, 1, 2 or more clears of two or more lines.",
    )
    encore = param(_FACTOR, 1, "This factor applies if a firework from an earlier clear has only just risen.")
    encore_frames = param(TIME, 100, "For `encore`, that firework has to have risen no longer ago than this.")
    split = param(_FACTOR, 1, "This factor applies if the cleared rows are not all next to each other.")
    lucky = param(
        _FACTOR, 1, "This factor applies if the level after the clear, minus its lines, is one of `lucky_levels`."
    )
    lucky_levels = param(ListOf(COUNT), [], "A clear at one of these levels has the factor `lucky`.")
    pace = param(
        _FACTOR, 1, "This factor applies to the first clear after a period in which the player gained `pace_levels`."
    )
    pace_frames = param(_POSITIVE, 1800, "For `pace`, the game is divided into periods of this many frames.")
    pace_levels = param(COUNT, 30, "For `pace`, the player has to gain this many levels in a period.")
    speed_divisor = param(
        _POSITIVE,
        100,
        "A quick clear has a factor, if it comes to more than 1: the level, minus the frames since the first piece "
        "after the last clear, all divided by this.",
    )
    finesse_divisor = param(
        _POSITIVE,
        120,
        "A quickly placed piece has a factor, if it comes to more than 1: the level, minus the frames for which the "
        "piece was in play, all divided by this.",
    )
    spin = param(
        ListOf(_FACTOR, 3, 3),
        [1, 1, 1],
        "One of these factors applies if the piece's last move was a rotation. The first is for pieces other than O "
        "and T, the second for a T, and the third for a T that clears three lines.",
    )
    interval = param(_POSITIVE, 10, "Queued fireworks rise this many frames apart.")
    all_clear = param(
        COUNT, 0, "Emptying the well before the credit roll earns this many fireworks, in a queue of their own."
    )
    roll_frames = param(
        TIME,
        0,
        "Free fireworks rise in the credit roll. The time between them is this, divided by the score at the roll's "
        "start. With 0 there are none.",
    )
    survival = param(
        COUNT, 0, "Surviving the credit roll earns this many fireworks. Any that are still queued then count too."
    )

    def start(self, game: Game) -> None:
        game.counters["score"] = 0
        # Clears and all clears each have a queue of fireworks, with the first frame on which its next may rise.
        self.queued = 0
        self.next_rise_at = 0
        self.queued_for_all_clears = 0
        self.next_all_clear_rise_at = 0
        self.last_rise_at: int | None = None  # This is for the queue of ordinary clears only.
        self.combo_clears = 0  # This counts the combo's clears of two or more lines.
        self.first_spawn_at: int | None = None  # This is the frame of the first piece since the last clear.
        self.level_at_period_start = game.level
        self.on_pace = False
        self.roll_began_at: int | None = None  # This is the frame of the roll's first piece.
        self.free_interval = 0  # Free fireworks rise this many frames apart. With 0 there are none.

    def on_spawn(self, game: Game) -> None:
        if self.first_spawn_at is None:
            self.first_spawn_at = game.frame
        if self.roll_began_at is None and game.counters.get("roll"):
            self.roll_began_at = game.frame
            score = game.counters["score"]
            if score and self.roll_frames:
                self.free_interval = max(self.roll_frames // score, 1)

    def on_lock(self, game: Game, lock: Locked) -> None:
        in_roll = bool(game.counters.get("roll"))
        if not in_roll:  # Throughout the roll, the combo stays as it was when the roll began.
            if not lock.lines:
                self.combo_clears = 0
            elif lock.lines > 1:
                self.combo_clears += 1
        if not lock.lines:
            return
        self.queued += self._fireworks_for(game, lock, in_roll)
        if lock.all_clear and not in_roll:
            self.queued_for_all_clears += self.all_clear
        self.first_spawn_at = None
        self.on_pace = False

    def _fireworks_for(self, game: Game, lock: Locked, in_roll: bool) -> int:
        """Multiply all of a clear's factors exactly, and round down only at the end."""
        factors = [(tenths, 10) for tenths in self._factors_in_tenths(game, lock, in_roll)]
        factors.append(_quickness(game, self.first_spawn_at or 0, self.speed_divisor))
        factors.append(_quickness(game, lock.falling.entered, self.finesse_divisor))
        numerator = 1
        denominator = 1
        for factor_numerator, factor_denominator in factors:
            numerator *= factor_numerator
            denominator *= factor_denominator
        return numerator // denominator

    def _factors_in_tenths(self, game: Game, lock: Locked, in_roll: bool) -> Iterator[int]:
        """Yield each of the fixed factors that applies to this clear."""
        yield entry(self.lines, lock.lines - 1)
        if in_roll:
            yield entry(self.roll_combo, self.combo_clears)
        elif lock.lines > 1:
            yield entry(self.combo, self.combo_clears - 1)
        if self.last_rise_at is not None and game.frame - self.last_rise_at <= self.encore_frames:
            yield self.encore
        rows_spanned = lock.rows[-1] - lock.rows[0] + 1
        if rows_spanned > len(lock.rows):
            yield self.split
        if game.level - lock.lines in self.lucky_levels:
            yield self.lucky
        if self.on_pace:
            yield self.pace
        if lock.falling.last_turn is not None and lock.falling.piece.name != "O":
            yield self._spin_factor(lock)

    def _spin_factor(self, lock: Locked) -> int:
        other_piece, t_spin, t_spin_triple = self.spin
        if lock.falling.piece.name != "T":
            return other_piece
        return t_spin_triple if lock.lines == 3 else t_spin

    def on_frame(self, game: Game) -> None:
        frame = game.frame
        if game.outcome is None and game.clock and game.clock % self.pace_frames == 0:
            self.on_pace = game.level - self.level_at_period_start >= self.pace_levels
            self.level_at_period_start = game.level
        if self.queued and frame >= self.next_rise_at:
            self.queued -= 1
            self.next_rise_at = frame + self.interval
            self.last_rise_at = frame
            self._score_firework(game)
        if self.queued_for_all_clears and frame >= self.next_all_clear_rise_at:
            self.queued_for_all_clears -= 1
            self.next_all_clear_rise_at = frame + self.interval
            self._score_firework(game)
        if self.roll_began_at is not None and _free_one_is_due(frame - self.roll_began_at, self.free_interval):
            self._score_firework(game)

    def _score_firework(self, game: Game) -> None:
        game.counters["score"] += 1
        _show_firework(game)

    def on_end(self, game: Game) -> None:
        if game.counters.get("roll") == ROLL_SURVIVED:
            game.counters["score"] += self.survival + self.queued + self.queued_for_all_clears

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Fireworks", str(game.counters["score"]), order=10, key="fireworks")

    def rules_in_words(self, game: Game) -> dict[str, str]:
        if len(set(self.spin)) == 1:
            return {}
        return {"Spins": "Turn a piece as its last move, and its clear sets off more fireworks. A T does best."}


class ComboFireworks(Block):
    """A single without a T-spin earns one firework. Any other clear adds to an amount that the combo carries, and earns
    that whole amount. It adds its lines, plus the number of the combo's clears of two or more lines. Fireworks count
    towards the score at once.
    """

    reads = ("level", "roll")
    writes = ("score",)
    in_roll = True

    t_spin = param(
        _FACTOR,
        1,
        "A clear by a T whose last move was a rotation first adds its lines to the amount that the combo carries, and "
        "multiplies that amount by this.",
    )
    times = param(
        Curve(_FACTOR),
        1,
        "This multiplies the fireworks of every clear except a single without a T-spin. It can depend on the level "
        "before the clear.",
    )
    roll_times = param(_FACTOR, 1, "This takes the place of `times` in the credit roll.")
    all_clear = param(Number(0, 100), 1, "The fireworks of a clear that empties the well are multiplied by this.")
    roll_every = param(
        Curve(TIME),
        0,
        "In the credit roll, free fireworks come this far apart. It can depend on the score at the roll's start. "
        "With 0 there are none.",
    )
    survival = param(COUNT, 0, "Surviving the credit roll earns this many fireworks.")
    interval = param(_POSITIVE, 10, "On the screen, fireworks rise this many frames apart.", cosmetic=True)

    def start(self, game: Game) -> None:
        game.counters["score"] = 0
        self.carried = 0  # This is the amount that the combo has built up.
        self.combo_clears = 0  # This counts the combo's clears of two or more lines.
        self.queued = 0  # These fireworks have been scored, but have yet to be shown.
        self.next_rise_at = 0
        self.roll_began_at: int | None = None  # This is the frame of the roll's first piece.
        self.free_interval = 0  # Free fireworks come this many frames apart. With 0 there are none.

    def on_spawn(self, game: Game) -> None:
        if self.roll_began_at is None and game.counters.get("roll"):
            self.roll_began_at = game.frame
            self.free_interval = self.roll_every.at(game.counters["score"])

    def on_lock(self, game: Game, lock: Locked) -> None:
        if not lock.lines:
            self.carried = 0
            self.combo_clears = 0
            return
        is_t_spin = lock.falling.piece.name == "T" and lock.falling.last_turn is not None
        if is_t_spin:
            self.carried = (self.carried + lock.lines) * self.t_spin // 10
        if lock.lines > 1:
            self.combo_clears += 1
        fireworks = 1
        if is_t_spin or lock.lines > 1:
            self.carried += lock.lines + self.combo_clears
            fireworks = self.carried * self._multiplier_in_tenths(game, lock) // 10
        if lock.all_clear:
            fireworks *= self.all_clear
        self._earn(game, fireworks)

    def _multiplier_in_tenths(self, game: Game, lock: Locked) -> int:
        if game.counters.get("roll"):
            return self.roll_times
        return self.times.at(lock.counters.get("level", 0))

    def _earn(self, game: Game, fireworks: int) -> None:
        game.counters["score"] += fireworks
        self.queued += fireworks

    def on_frame(self, game: Game) -> None:
        if self.roll_began_at is not None and _free_one_is_due(game.frame - self.roll_began_at, self.free_interval):
            self._earn(game, 1)
        if self.queued and game.frame >= self.next_rise_at:
            self.queued -= 1
            self.next_rise_at = game.frame + self.interval
            _show_firework(game)

    def on_end(self, game: Game) -> None:
        if game.counters.get("roll") == ROLL_SURVIVED:
            game.counters["score"] += self.survival

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield Readout("Fireworks", str(game.counters["score"]), order=10, key="fireworks")
        if self.carried and not game.over:
            yield Readout("Combo bonus", f"+{self.carried}", order=60, aside=True, key="combo")

    def rules_in_words(self, game: Game) -> dict[str, str]:
        return {"Spins": "Turn a T as its last move, and its clear sets off far more fireworks."}


def _quickness(game: Game, began_at: int, divisor: int) -> Ratio:
    """Return a factor that grows with the level, and shrinks with each frame since `began_at`. It is at least 1."""
    frames_taken = game.frame - began_at
    return max(game.level - frames_taken, divisor), divisor


def _free_one_is_due(frames_into_roll: int, interval: int) -> bool:
    """Say whether the credit roll gives a free firework on this frame."""
    return frames_into_roll > 0 and interval > 0 and frames_into_roll % interval == 0


def _show_firework(game: Game) -> None:
    """Launch a firework on the screen. The overlay holds the frame on which each of the latest few was launched."""
    launches = (*game.overlays.fireworks, game.frame)
    game.overlays = game.overlays._replace(fireworks=launches[-_MOST_ON_SCREEN:])
