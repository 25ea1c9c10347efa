"""The details of a game for one: every figure, the section times, the pace, and how the game was played and stored."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise

from termtetris.play.keeping import Receipt
from termtetris.play.solo import SoloRun
from termtetris.terminal.canvas import PLAIN, Style
from termtetris.terminal.keys.keyboard import SOURCES
from termtetris.text import FPS
from termtetris.ui.pages.page import with_hanging_label
from termtetris.ui.views.panels.readouts import filled_in, main_readouts
from termtetris.ui.views.panels.sections import section_table
from termtetris.ui.widgets.charts import bars
from termtetris.ui.widgets.lines import Line, beside, wrap
from termtetris.ui.widgets.look import LABEL, STRONG, Look

TIME_DECIMALS = 2

_CLEAR_NAMES = {1: "Singles", 2: "Doubles", 3: "Triples", 4: "Tetrises"}
_LABEL_WIDTH = 14
_LEFT_COLUMN_WIDTH = 40
_MOST_SECTIONS = 30
_MOST_PACE_BARS = 30
_SHORTEST_PACE_BAR_FRAMES = 5 * FPS
_PACE_CHART_ROWS = range(2, 13)


def details(look: Look, run: SoloRun, receipt: Receipt, action_key: str, width: int, height: int) -> list[Line]:
    """Return the details in two columns. `action_key` names the player's key for the mode's action."""
    left_width = max(_LEFT_COLUMN_WIDTH, width * 2 // 5)
    fact_width = min(left_width - 2, width)
    left: list[Line] = []
    readouts = filled_in(look, run.game.readouts(), action_key)
    for readout in main_readouts(run.game, readouts, TIME_DECIMALS):
        left += _fact(readout.label, readout.value, fact_width, STRONG)
    left.append([])
    for label, value in _statistics(run):
        left += _fact(label, value, fact_width)

    right_width = width - left_width if width > left_width + _MOST_PACE_BARS else width
    right = section_table(look, run.game, _MOST_SECTIONS, TIME_DECIMALS)
    result = receipt.replay.result
    played = f"Input: {SOURCES.get(result.input, result.input)}. This game is {receipt.whereabouts}."
    if result.board:
        played += f" It is ranked apart, under: {result.board}." if result.ranked else f" Rules: {result.board}."
    footnote = wrap(played, width, LABEL)
    right += pace_chart(look, run, right_width, height - len(footnote) - len(right) - 1)
    return [*beside(left, right, left_width, width), [], *footnote]


def pieces_per_second(run: SoloRun) -> float:
    return len(run.lock_frames) * FPS / max(run.game.frame, 1)


def _statistics(run: SoloRun) -> list[tuple[str, str]]:
    pieces = len(run.lock_frames)
    return [
        ("Pieces", f"{pieces}, {pieces_per_second(run):.2f} a second"),
        ("Keys", f"{run.keys}, {run.keys / max(pieces, 1):.2f} a piece"),
        ("Finesse faults", f"{run.faults} in {run.judged} judged"),
        *((name, str(run.clears[line_count])) for line_count, name in _CLEAR_NAMES.items()),
    ]


def _fact(label: str, value: str, width: int, style: Style = PLAIN) -> list[Line]:
    label = f"{label:<{_LABEL_WIDTH}} "
    return with_hanging_label(label, wrap(value, width - len(label), style) or [[]])


def pace_chart(look: Look, run: SoloRun, width: int, height: int) -> list[Line]:
    """Cut the game into equal stretches, and draw the pieces a second in each. A short game gets no chart."""
    frames = run.game.frame
    bar_count = min(_MOST_PACE_BARS, width, frames // _SHORTEST_PACE_BAR_FRAMES)
    if bar_count < 2:
        return []
    boundaries = [frames * bar / bar_count for bar in range(bar_count + 1)]
    pieces_so_far = [bisect_right(run.lock_frames, boundary) for boundary in boundaries]
    paces = [(after - before) * FPS * bar_count / frames for before, after in pairwise(pieces_so_far)]
    caption = wrap(f"PACE  at best {max(paces):.1f} pieces a second", width, LABEL)
    rows = min(max(height - len(caption), min(_PACE_CHART_ROWS)), max(_PACE_CHART_ROWS))
    widened = [pace for pace in paces for _ in range(width // bar_count)]
    return [*caption, *bars(look, widened, rows)]
