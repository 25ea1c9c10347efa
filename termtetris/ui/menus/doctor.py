"""The screen of `termtetris doctor`. It tells what this terminal can do, and shows the keys as they arrive."""

from __future__ import annotations

from collections.abc import Mapping

from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.diagnosis import advice, explanation, findings
from termtetris.terminal.events import Key, Stroke
from termtetris.ui.app import App, is_press
from termtetris.ui.pages.page import Page, with_hanging_label
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

_STROKE_WORDS = {Stroke.DOWN: "pressed", Stroke.UP: "released"}
_RECENT_STROKES = 5
_BULLET = "- "


class Doctor(Page):
    """Shows the findings and the advice, from the terminal's `replies` to queries and `facts` about the system."""

    def __init__(self, app: App, replies: Mapping[str, int], facts: Mapping[str, str]) -> None:
        super().__init__(app)
        self._replies = replies
        self._facts = facts
        self._held: list[str] = []  # The keys that are down, in the order in which they were pressed.
        self._recent: list[str] = []  # The latest strokes, such as "X pressed".

    def keys(self) -> list[tuple[str, str]]:
        return [("Q", "finish")]

    def key(self, key: Key, now: float) -> None:
        label = self.app.keymap.label(key.name)
        self._update_held(label, key.stroke)
        self._update_recent(label, key.stroke)
        if is_press(key) and (key.letter == "q" or key.name == "escape"):
            self.app.pop()
        elif key.name in ("up", "down"):  # These scroll the page. Any other key is only being tried out.
            super().key(key, now)

    def _update_held(self, label: str, stroke: Stroke) -> None:
        if stroke in (Stroke.DOWN, Stroke.HELD) and label not in self._held:
            self._held.append(label)
        elif stroke is Stroke.UP and label in self._held:
            self._held.remove(label)

    def _update_recent(self, label: str, stroke: Stroke) -> None:
        """Add a stroke to the list of the latest. A run of repeats is listed only once."""
        if stroke is Stroke.HELD:
            return
        entry = f"{label} {_STROKE_WORDS.get(stroke, stroke.value)}"
        if stroke is Stroke.REPEAT and self._recent and self._recent[-1] == entry:
            return
        self._recent = [*self._recent, entry][-_RECENT_STROKES:]

    def lines(self, width: int, height: int) -> list[Line]:
        keyboard = self.app.keyboard
        held: Line = [("Held now    ", LABEL)]
        for label in self._held:
            held += [(label, SELECTED), (" ", PLAIN)]
        lines: list[Line] = [
            [("DOCTOR  ", STRONG), ("Hold an arrow for a second, and tap X meanwhile.", LABEL)],
            held,
            [("Last keys   ", LABEL), (", ".join(self._recent), PLAIN)],
            [],
        ]
        for subject, finding in findings(self._facts, keyboard, self._replies).items():
            lines.append([(f"{subject:<12}", LABEL), (finding, PLAIN)])
        lines += [[], *wrap(explanation(keyboard), width)]
        for tip in advice(self._facts, keyboard):
            lines += with_hanging_label(_BULLET, wrap(tip, width - len(_BULLET)))
        return lines
