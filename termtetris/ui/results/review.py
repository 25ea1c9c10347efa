"""The review of a game: where its time went, which COOLs it missed, and which placements cost the most.

A COOL is the award for a fast section, and a REGRET is the penalty for a slow one.
"""

from __future__ import annotations

from itertools import islice

from termtetris.bot.review.analysis import Findings, Mistake, review
from termtetris.catalog.setup import make_game
from termtetris.rules.grading.cools import Timing
from termtetris.storage.replays import Replay
from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.text import FPS, clock
from termtetris.ui.app import App
from termtetris.ui.pages.page import Page, is_letter
from termtetris.ui.views.comparison import comparison
from termtetris.ui.widgets.lines import Line, beside, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

_STEPS_PER_TICK = 4  # How many steps of the analysis run between two looks at the keyboard.
_SUMMARY_PAGE = 0  # The pages after it are one for each mistake, with the costliest first.
_WIDEST_PROGRESS_METER = 40
_SHARE_METER_WIDTH = 10
_LEFT_COLUMN_WIDTH = 38
_OPINION = "The bot's choice is an opinion: it does not know what you were planning."


class Review(Page):
    """Analyses a replay a little at a time, so that it can be left at any moment, and then shows the findings."""

    def __init__(self, app: App, replay: Replay, now: float) -> None:
        super().__init__(app)
        self._replay = replay
        self._now = now
        # This yields its progress, from 0 to 1, and at last the findings.
        self._analysis = review(make_game(replay.setup), replay.inputs, replay.inputs.length)
        self._progress = 0.0
        self.findings: Findings | None = None
        self._page = _SUMMARY_PAGE

    def tick(self, now: float) -> None:
        self._now = now
        for step in islice(self._analysis, _STEPS_PER_TICK):
            if isinstance(step, Findings):
                self.findings = step
            else:
                self._progress = step

    def wake_at(self) -> float | None:
        """Ask to be woken at once for as long as the analysis runs."""
        return None if self.findings else self._now

    @property
    def _mistakes(self) -> list[Mistake]:
        return self.findings.mistakes if self.findings else []

    def _selected_mistake(self) -> Mistake:
        """Return the mistake that is shown. On the summary it is the costliest."""
        if self._page == _SUMMARY_PAGE:
            return self._mistakes[0]
        return self._mistakes[self._page - 1]

    def keys(self) -> list[tuple[str, str]]:
        if not self._mistakes:
            return super().keys()
        retry = "retry the costliest" if self._page == _SUMMARY_PAGE else "retry from here"
        return [(self.left_right_label(), "placements"), ("T", retry), *super().keys()]

    def press(self, key: Key, now: float) -> None:
        if self._mistakes and key.name in ("left", "right", "tab", "enter"):
            step = -1 if key.name == "left" or key.shift else 1
            page_count = len(self._mistakes) + 1
            self._page = (self._page + step) % page_count
            self.scroll = 0
        elif self._mistakes and is_letter(key, "t"):
            self.app.go.take_over(self._replay, self._selected_mistake().turn.retry_at, now)
        else:
            super().press(key, now)

    def lines(self, width: int, height: int) -> list[Line]:
        title: Line = [("REVIEW", STRONG), (f"  {self._replay.setup.title}", LABEL)]
        if not self.findings:
            return [title, [], *self._progress_lines(width)]
        if self._page == _SUMMARY_PAGE:
            return [title, [], *self._summary(self.findings, width)]
        return [title, *self._mistake_page(width, height - 1)]

    def _progress_lines(self, width: int) -> list[Line]:
        meter_width = max(min(width - len(" 100%"), _WIDEST_PROGRESS_METER), 1)
        meter = self.app.look.meter(self._progress, meter_width)
        return [[("Going over the game", PLAIN)], [*meter, (f" {self._progress:.0%}", LABEL)]]

    def _mistake_page(self, width: int, height: int) -> list[Line]:
        """Show the player's placement beside the bot's."""
        mistake = self._selected_mistake()
        caption = f"{self._page} of {len(self._mistakes)}: {_describe(mistake)}"
        heading = [*wrap(caption, width), *wrap(_OPINION, width, LABEL), []]
        return [*heading, *comparison(self.app.look, mistake, width, height - len(heading))]

    def _summary(self, findings: Findings, width: int) -> list[Line]:
        lines = [*self._time_table(findings.time), [], *self._mistake_list(width)]
        if findings.timings is not None:  # It is None in a mode without COOLs.
            lines = beside(lines, self._cool_table(findings.timings), _LEFT_COLUMN_WIDTH, width)
        return [*lines, [], *wrap(_OPINION, width, LABEL)]

    def _time_table(self, frames_by_activity: dict[str, int]) -> list[Line]:
        total = sum(frames_by_activity.values())
        lines: list[Line] = [[("WHERE THE TIME WENT", STRONG)]]
        for activity, frames in frames_by_activity.items():
            share = frames / max(total, 1)
            meter = self.app.look.meter(share, _SHARE_METER_WIDTH)
            lines.append([(f"{activity:<11}{clock(frames):>9}{share:>5.0%} ", PLAIN), *meter])
        lines.append([(f"{'Together':<11}{clock(total):>9}", LABEL)])
        return lines

    def _mistake_list(self, width: int) -> list[Line]:
        lines: list[Line] = [[("COSTLIEST PLACEMENTS", STRONG)]]
        for number, mistake in enumerate(self._mistakes, 1):
            lines += wrap(f"{number}. {_describe(mistake)}", width)
        if not self._mistakes:
            lines += wrap("The bot would change none.", width)
        return lines

    def _cool_table(self, timings: tuple[Timing, ...]) -> list[Line]:
        """List the sections that won or missed a COOL or got a REGRET, each with its margin."""
        look = self.app.look
        rows: list[Line] = []
        for timing in timings:
            cool, cool_tone = _cool_verdict(timing)
            regret = f"by {_seconds(timing.regret)}" if timing.regret else ""
            if cool or regret:
                section = (f"{timing.section:<10}", LABEL)
                rows.append([section, (f"{cool:<18}", look.tone(cool_tone)), (regret, look.tone("bad"))])
        if not rows:
            rows.append([("None won or lost.", PLAIN)])
        return [[(f"{'SECTION':<10}{'COOL':<18}REGRET", STRONG)], *rows]


def _describe(mistake: Mistake) -> str:
    return f"piece {mistake.turn.number} at {clock(mistake.turn.game.clock, 0)}, cost {mistake.cost:.0f}"


def _seconds(frames: int) -> str:
    return f"{frames / FPS:.2f}s"


def _cool_verdict(timing: Timing) -> tuple[str, str]:
    """Return what became of a section's COOL, and the tone to show that in. The text is empty if it had none."""
    if timing.late is None:
        return "", "bad"
    if timing.late > 0:
        return f"missed by {_seconds(timing.late)}", "bad"
    if timing.regret:
        return "lost to REGRET", "bad"
    margin = _seconds(-timing.late)
    if timing.finished:
        return f"made by {margin}", "good"
    return f"ahead by {margin}", "good"
