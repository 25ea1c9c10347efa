"""Sets out the left panel of a game for one: the big figure, the call-outs, and a second figure at the bottom."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.engine.block import Readout
from termtetris.ui.views.layout import Box
from termtetris.ui.views.panels.callouts import Callout, callout_lines
from termtetris.ui.views.panels.figures import counted_down, large_figure, small_figure
from termtetris.ui.views.panels.right import SoloNotes
from termtetris.ui.widgets.big_text import big_height
from termtetris.ui.widgets.lines import Line, align_right, flow, wrap
from termtetris.ui.widgets.look import LABEL, Look

_LABEL_AND_METER = 2  # lines
_LEAST_CALLOUT_LINES = 2
_ROOMY_CALLOUT_LINES = 5
# The columns and lines that the panel needs for each size of its big figure.
_ROOM_FOR_SIZE = {4: (50, 36), 3: (38, 21), 2: (0, 18), 1: (0, 0)}
_LARGEST_SIZE = 4
_ADVICE_WIDTH = 24


class LeftPanel:
    """The panel for one box. All its lines end at the well, and its parts keep their places whatever they show."""

    def __init__(self, look: Look, box: Box) -> None:
        self._look = look
        self._box = box
        self._size = next(
            size for size, (width, height) in _ROOM_FOR_SIZE.items() if box.width >= width and box.height >= height
        )
        self._lesser_size = 2 if self._size == _LARGEST_SIZE else 1  # for call-outs and the second figure
        used = big_height(look, self._size) + big_height(look, self._lesser_size) + 2 * _LABEL_AND_METER
        self.has_room_for_second = look.unicode and box.height - used >= _ROOMY_CALLOUT_LINES

    def lines(
        self,
        big: Readout,
        second: Readout | None,
        others: Sequence[Readout],
        callout: Callout,
        notes: SoloNotes,
        color: str,
    ) -> list[Line]:
        """Return the panel's lines. `others` are figures that have no other place, and `color` is the section's."""
        look = self._look
        width, height = self._box.width, self._box.height
        is_promoted = callout.large is not None and callout.large.kind == "grade" and not look.is_lean
        top = large_figure(look, counted_down(big), width, self._size, "green" if is_promoted else "yellow", "orange")
        bottom: list[Line] = []
        if second:
            bottom = large_figure(look, second, width, self._lesser_size, "", color)
        for figure in others:
            bottom += small_figure(look, figure, width, color)
        for line in notes.footer:
            bottom += flow(line, width)
        bottom = bottom[: max(height - len(top) - _LEAST_CALLOUT_LINES, 0)]
        room = max(height - len(top) - len(bottom), 0)
        gap = max(room - _ROOMY_CALLOUT_LINES * self._lesser_size, 0) // 2
        said = callout_lines(look, callout, width, room - gap, self._lesser_size)
        if notes.advice and not any(moment.text for moment in callout.moments):
            said = wrap(notes.advice, min(width - 1, _ADVICE_WIDTH), LABEL)[: room - gap]
        middle = [*[[]] * gap, *said]
        middle += [[]] * (room - len(middle))
        return [align_right(line, width) for line in (*top, *middle, *bottom)][:height]
