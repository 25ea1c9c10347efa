"""One go at a game: the game itself, its inputs, and the tally of how it was played."""

from __future__ import annotations

import time
from collections import Counter

from termtetris.catalog.choices import Pick
from termtetris.catalog.setup import Setup, make_game
from termtetris.engine.buttons import Input
from termtetris.engine.events import Event, Locked
from termtetris.engine.game import Game
from termtetris.params import Table
from termtetris.rules.finesse.faults import FinesseJudge
from termtetris.storage.input_log import InputLog
from termtetris.storage.results import Result, outcome_of


def progress(game: Game) -> int:
    """How far a game has come, in the steps at which its pace is noted."""
    counters = game.counters
    if "stage" in counters:
        return counters["stage"] - 1
    return game.level // 10 if "goal" in counters else counters["lines"]


class Run:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.game = make_game(setup)
        self.inputs = InputLog()
        self.lock_frames: list[int] = []
        self.clears: Counter[int] = Counter()
        self.pace: list[int] = []  # the clock at each step of progress
        self.keys = 0
        self.judge = FinesseJudge(self.game)
        self.faults = self.judged = 0  # wasted keys, and the pieces that were judged for them
        self.pauses = 0
        self.lost_frames = 0  # wall time that the game did not keep up with

    def step(self, frame_input: Input) -> tuple[Event, ...]:
        game = self.game
        self.inputs.append(frame_input)  # first, so that a replay holds the frame of a crash
        events = game.step(frame_input)
        self.keys += frame_input.pressed.bit_count()
        for event in events:
            self.pace += [game.clock] * (progress(game) - len(self.pace))
            if isinstance(event, Locked):
                # A bomb's impact is a lock, but no piece.
                self.lock_frames += [game.frame] * (game.counters["pieces"] > event.counters["pieces"])
                self.clears[event.lines] += 1
                if (faults := self.judge.faults(game, event)) is not None:
                    self.faults += faults
                    self.judged += 1
        self.judge.watch(game)
        return events

    def lead(self, best: Result | None) -> int | None:
        """Frames behind the best run (negative is ahead), as of the last step of progress that both reached."""
        done = len(self.pace)
        if best is None or not 0 < done <= len(best.pace):
            return None
        behind = self.pace[-1] - best.pace[done - 1]
        overdue = self.game.clock - best.pace[done] if done < len(best.pace) else behind
        return max(behind, overdue)

    def result(self, pick: Pick, profile: str, source: str, *, ranked: bool = True, **help_used: bool) -> Result:
        tally = {
            "ranked": ranked,
            **help_used,
            "pauses": self.pauses,
            "lost_frames": self.lost_frames,
            "faults": self.faults,
            "judged": self.judged,
            "pace": self.pace,
            "keeps": dict(self.game.keeps),
        }
        return Result.parse(
            outcome_of(self.game) | circumstances(pick._replace(setup=self.setup), profile, source) | tally
        )


def circumstances(pick: Pick, profile: str, source: str) -> Table:
    return {
        "mode": pick.setup.mode,
        "board": pick.board,
        "rank_by": list(pick.rank_by),
        "profile": profile,
        "played_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "rotation": pick.setup.rotation,
        "input": source,
    }
