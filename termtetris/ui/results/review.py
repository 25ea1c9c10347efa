"""The review of a game: where its time went, its missed COOLs, and the placements that cost the most."""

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
from termtetris.ui.pages.page import Page
from termtetris.ui.views.comparison import comparison
from termtetris.ui.widgets.lines import Line, beside, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

_SLICE = 4  # pauses of the review between two looks at the keyboard
_OPINION = "The bot's choice is an opinion: it does not know what you were planning."


class Review(Page):
    def __init__(self, app: App, replay: Replay, now: float) -> None:
        super().__init__(app)
        self._replay, self._now = replay, now
        self._work = review(make_game(replay.setup), replay.inputs, replay.inputs.length)
        self._progress = 0.0
        self.findings: Findings | None = None
        self._page = 0  # the summary, then one for each mistake

    def tick(self, now: float) -> None:
        self._now = now
        for result in islice(self._work, _SLICE):
            if isinstance(result, Findings):
                self.findings = result
            else:
                self._progress = result

    def wake_at(self) -> float | None:
        return None if self.findings else self._now

    @property
    def _mistakes(self) -> list[Mistake]:
        return self.findings.mistakes if self.findings else []

    def keys(self) -> list[tuple[str, str]]:
        if not self._mistakes:
            return super().keys()
        label = self.app.keymap.label
        retry = "retry from here" if self._page else "retry the costliest"
        return [(f"{label('left')} {label('right')}", "placements"), ("T", retry), *super().keys()]

    def press(self, key: Key, now: float) -> None:
        if key.name in ("left", "right", "tab", "enter") and self._mistakes:
            step = -1 if key.name == "left" or key.shift else 1
            self._page, self.scroll = (self._page + step) % (len(self._mistakes) + 1), 0
        elif "t" in (key.name, key.text.lower()) and self._mistakes:
            turn = self._mistakes[max(self._page - 1, 0)].turn
            self.app.go.take_over(self._replay, turn.retry_at, now)
        else:
            super().press(key, now)

    def lines(self, width: int, height: int) -> list[Line]:
        title: Line = [("REVIEW", STRONG), (f"  {self._replay.setup.title}", LABEL)]
        if not self.findings:
            meter = self.app.look.meter(self._progress, max(min(width - 5, 40), 1))
            return [title, [], [("Going over the game", PLAIN)], [*meter, (f" {self._progress:.0%}", LABEL)]]
        if self._page:
            mistake = self._mistakes[self._page - 1]
            place = f"{self._page} of {len(self._mistakes)}: {_describe(mistake)}"
            head = [title, *wrap(place, width), *wrap(_OPINION, width, LABEL), []]
            return [*head, *comparison(self.app.look, mistake, width, height - len(head))]
        lines = [*self._time(self.findings.time), [], *self._costliest(width)]
        if self.findings.timings is not None:
            lines = beside(lines, self._cools(self.findings.timings), 38, width)
        return [title, [], *lines, [], *wrap(_OPINION, width, LABEL)]

    def _time(self, parts: dict[str, int]) -> list[Line]:
        total = sum(parts.values())
        lines: list[Line] = [[("WHERE THE TIME WENT", STRONG)]]
        for name, frames in parts.items():
            share = frames / max(total, 1)
            lines.append([(f"{name:<11}{clock(frames):>9}{share:>5.0%} ", PLAIN), *self.app.look.meter(share, 10)])
        return [*lines, [(f"{'Together':<11}{clock(total):>9}", LABEL)]]

    def _costliest(self, width: int) -> list[Line]:
        texts = [f"{rank}. {_describe(mistake)}" for rank, mistake in enumerate(self._mistakes, 1)]
        rows = [line for text in texts or ["The bot would change none."] for line in wrap(text, width)]
        return [[("COSTLIEST PLACEMENTS", STRONG)], *rows]

    def _cools(self, timings: tuple[Timing, ...]) -> list[Line]:
        tone = self.app.look.tone
        rows: list[Line] = []
        for timing in timings:
            cool, good = _cool(timing)
            regret = f"by {_seconds(timing.regret)}" if timing.regret else ""
            if cool or regret:
                verdicts = [(f"{cool:<18}", tone("good" if good else "bad")), (regret, tone("bad"))]
                rows.append([(f"{timing.section:<10}", LABEL), *verdicts])
        return [[(f"{'SECTION':<10}{'COOL':<18}REGRET", STRONG)], *(rows or [[("None won or lost.", PLAIN)]])]


def _describe(mistake: Mistake) -> str:
    return f"piece {mistake.turn.number} at {clock(mistake.turn.game.clock, 0)}, cost {mistake.cost:.0f}"


def _seconds(frames: int) -> str:
    return f"{frames / FPS:.2f}s"


def _cool(timing: Timing) -> tuple[str, bool]:
    """What became of a section's COOL, and whether that is good."""
    if timing.late is None:
        return "", False
    if timing.late > 0:
        return f"missed by {_seconds(timing.late)}", False
    if timing.regret:
        return "lost to REGRET", False
    return f"{'made' if timing.finished else 'ahead'} by {_seconds(-timing.late)}", True
