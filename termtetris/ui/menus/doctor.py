"""The screen of `termtetris doctor`. It tells what this terminal can do, and shows the keys as they arrive."""

from __future__ import annotations

from collections.abc import Mapping

from termtetris.terminal.canvas import DIM, PLAIN, REVERSE, Style, width_of
from termtetris.terminal.diagnosis import advice, explanation, findings
from termtetris.terminal.events import Key, Stroke
from termtetris.terminal.keys.keyboard import SOURCES
from termtetris.ui.app import App, is_press
from termtetris.ui.pages.page import Page, fit_to_width, with_hanging_label
from termtetris.ui.pages.parts import CARD_MARGIN, card, page_title, two_columns
from termtetris.ui.widgets.lines import Line, line_width, shortened, wrap
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

_STROKE_WORDS = {Stroke.DOWN: "pressed", Stroke.UP: "released"}
_RECENT_STROKES = 5
_BULLET = "- "
_CAP_ACTIONS = ("left", "soft", "right", "ccw", "cw", "hold", "drop")  # The first key of each has a cap that lights up.
_SUBJECT_WIDTH = 12
_VERDICT_WIDTH = 8
_LEAST_WIDTH_WITH_VERDICTS = 50
_TWO_COLUMNS_WIDTH = 110
_COLUMN_GAP = 3
_FULL_PALETTE = 256
_QUIET_CHIP = Style(attributes=DIM | REVERSE)
_GOOD = ("GOOD", "green")
_LIMITED = ("LIMITED", "orange")


class Doctor(Page):
    """Shows the findings and the advice, from the terminal's `replies` to queries and `facts` about the system."""

    max_width = 140
    usual_height = 36
    max_height = 48

    def __init__(self, app: App, replies: Mapping[str, int], facts: Mapping[str, str]) -> None:
        super().__init__(app)
        self._replies = replies
        self._facts = facts
        self._held: list[str] = []  # The keys that are down, in the order in which they were pressed.
        self._recent: list[str] = []  # The latest strokes, such as "X pressed".
        self._last_typed = ""  # The latest key, if no release is going to come for it.

    def keys(self) -> list[tuple[str, str]]:
        return [("Q", "finish")]

    def key(self, key: Key, now: float) -> None:
        label = self.app.keymap.label(key.name)
        self._update_held(label, key.stroke)
        self._update_recent(label, key.stroke)
        self._last_typed = label if key.stroke in (Stroke.TAP, Stroke.REPEAT) else ""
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
        title = page_title(self.app.look, "Doctor", width, height, "What this terminal can do")
        if width < _TWO_COLUMNS_WIDTH:
            return [*title, *self._key_card(width), [], *self._findings(width), [], *self._advice(width)]
        advice_width = width // 3
        left_width = width - advice_width - _COLUMN_GAP
        left = [*self._key_card(left_width), [], *self._findings(left_width, spaced=True)]
        text = self._advice(advice_width - 2 * CARD_MARGIN)
        right = card(self.app.look, [("WHAT IT MEANS", STRONG)], [[], *text, []], advice_width)
        return title + two_columns(left, right, width - advice_width)

    def _key_card(self, width: int) -> list[Line]:
        """Return the live view of the keyboard."""
        text_width = width - 2 * CARD_MARGIN
        held: Line = [(fit_to_width("Held now", _SUBJECT_WIDTH), LABEL)]
        for label in self._held:
            held += [(label, SELECTED), (" ", PLAIN)]
        recent = self._recent
        while len(recent) > 1 and width_of(", ".join(recent)) > text_width - _SUBJECT_WIDTH:
            recent = recent[1:]
        last_keys: Line = [(fit_to_width("Last keys", _SUBJECT_WIDTH), LABEL), (", ".join(recent), PLAIN)]
        title = shortened("Hold an arrow for a second, and tap X meanwhile.", text_width)
        return card(self.app.look, [(title, STRONG)], [self._key_caps(text_width), held, last_keys], width)

    def _key_caps(self, width: int) -> Line:
        """Return as many of the game's main keys as fit. One is lit while it is held, or if it was the last typed."""
        keymap = self.app.keymap
        look = self.app.look
        line: Line = []
        for label in filter(None, map(keymap.first, _CAP_ACTIONS)):
            if label in self._held or label == self._last_typed:
                cap = look.chip(f" {label} ", "cyan")
            else:
                cap = (f"[ {label} ]", LABEL)
            if line_width([*line, cap]) < width:
                line += [cap, (" ", PLAIN)]
        return line

    def _findings(self, width: int, *, spaced: bool = False) -> list[Line]:
        lines: list[Line] = []
        for subject, finding in findings(self._facts, self.app.keyboard, self._replies).items():
            label: Line = [(fit_to_width(subject, _SUBJECT_WIDTH), LABEL)]
            if width >= _LEAST_WIDTH_WITH_VERDICTS:
                word, color = self._verdict(subject)
                word = word.center(_VERDICT_WIDTH)
                chip = self.app.look.chip(word, color) if color else (f" {word} ", _QUIET_CHIP)
                label = [chip, (" ", PLAIN), *label]
            lines += two_columns([label], wrap(finding, width - line_width(label)), line_width(label))
            if spaced:
                lines.append([])
        return lines

    def _verdict(self, subject: str) -> tuple[str, str]:
        """Return the word that sums up one of the findings, and its colour. What is neither good nor bad has none."""
        keyboard = self.app.keyboard
        if subject == "Input" and keyboard.undecided:
            return "UNTESTED", ""
        if subject == "Input":
            return _LIMITED if keyboard.source == "repeat" else _GOOD
        if subject == "Terminal":
            count, _, _ = self._facts.get("colors", "").partition(" ")  # such as "256 colours" or "no colours"
            has_palette = count.isdigit() and int(count) >= _FULL_PALETTE
            return _GOOD if self._facts["unicode"] and has_palette else _LIMITED
        if subject == "Protocol":
            return _GOOD if keyboard.offered in SOURCES else ("ABSENT", "")
        if subject == "X11":
            return _GOOD if keyboard.x11 else ("UNUSED", "")
        if subject == "Key repeat":
            is_known = keyboard.repeats.delay and keyboard.repeats.interval  # from the X server, or from a held key
            return ("KNOWN", "cyan") if is_known else ("UNTESTED", "")
        return "NOTE", ""

    def _advice(self, width: int) -> list[Line]:
        keyboard = self.app.keyboard
        lines = wrap(explanation(keyboard), width)
        for tip in advice(self._facts, keyboard):
            tip = tip.replace("`", '"')
            lines += with_hanging_label(_BULLET, wrap(tip, width - len(_BULLET)))
        return lines
