"""What this terminal can do, with the keys shown live."""

from __future__ import annotations

from collections.abc import Mapping

from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.diagnosis import advice, explanation, findings
from termtetris.terminal.events import Key, Stroke
from termtetris.ui.app import App, is_press
from termtetris.ui.pages.page import Page
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

_STROKES = {Stroke.DOWN: "pressed", Stroke.UP: "released"}


class Doctor(Page):
    def __init__(self, app: App, replies: Mapping[str, int], facts: Mapping[str, str]) -> None:
        super().__init__(app)
        self._replies, self._facts = replies, facts
        self._held: dict[str, None] = {}
        self._recent: list[str] = []

    def keys(self) -> list[tuple[str, str]]:
        return [("Q", "finish")]

    def key(self, key: Key, now: float) -> None:
        label = self.app.keymap.label(key.name)
        if key.stroke in (Stroke.DOWN, Stroke.HELD):
            self._held[label] = None
        elif key.stroke is Stroke.UP:
            self._held.pop(label, None)
        entry = f"{label} {_STROKES.get(key.stroke, key.stroke.value)}"
        if key.stroke is not Stroke.HELD and (key.stroke is not Stroke.REPEAT or self._recent[-1:] != [entry]):
            self._recent = [*self._recent[-4:], entry]
        if is_press(key) and (key.letter == "q" or key.name == "escape"):
            self.app.pop()
        elif key.name in ("up", "down"):
            super().key(key, now)

    def lines(self, width: int, height: int) -> list[Line]:
        keyboard = self.app.keyboard
        lines: list[Line] = [[("DOCTOR  ", STRONG), ("Hold an arrow for a second, and tap X meanwhile.", LABEL)]]
        lines.append([("Held now    ", LABEL), *(s for name in self._held for s in ((name, SELECTED), (" ", PLAIN)))])
        lines += [[("Last keys   ", LABEL), (", ".join(self._recent), PLAIN)], []]
        lines += [[(f"{k:<12}", LABEL), (v, PLAIN)] for k, v in findings(self._facts, keyboard, self._replies).items()]
        lines += [[], *wrap(explanation(keyboard), width)]
        for tip in advice(self._facts, keyboard):
            lines += [[("  " if n else "- ", LABEL), *line] for n, line in enumerate(wrap(tip, width - 2))]
        return lines
