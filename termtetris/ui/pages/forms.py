"""A list of settings that the arrows change, and a line to type a value into."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from termtetris.catalog.patches import toml_value
from termtetris.params import Choice, Curve, Flag, Gravity, Invalid, Kind, Number, OrOff
from termtetris.terminal.canvas import PLAIN, width_of
from termtetris.terminal.events import Key
from termtetris.text import UserError
from termtetris.ui.app import App, is_press
from termtetris.ui.pages.page import STEPS, Page, is_typing
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

_SPEEDS = ("1/60G", "1/30G", "1/10G", "1/6G", "1/4G", "1/3G", "1/2G", "1G", "2G", "3G", "5G", "20G")
_HELP_LINES = 3
_LONGEST_TEXT = 4000


class FormRow(NamedTuple):
    """A row with nothing to do is a heading."""

    label: str
    value: str = ""
    help: str = ""
    nudge: Callable[[int], None] | None = None
    enter: Callable[[float], None] | None = None
    reset: Callable[[], None] | None = None
    changed: bool = False

    @property
    def is_heading(self) -> bool:
        return not (self.nudge or self.enter)


def shown(value: Any) -> str:
    """A value as it would be typed."""
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_written(item) for item in value) + "]"
    return _written(value) if isinstance(value, dict) else str(value)


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_written(item)}" for key, item in value.items()) + " }"
    return f'"{value}"' if isinstance(value, str) else str(value).lower() if isinstance(value, bool) else shown(value)


def cycled(options: Sequence[str], current: str, step: int) -> str:
    return options[(options.index(current) + step) % len(options) if current in options else 0]


def nudged(kind: Kind[Any], value: Any, step: int) -> Any:
    """The next value up or down, or None if this kind has to be typed."""
    if isinstance(kind, Curve):
        kind = kind.item
    if isinstance(value, list) or (value is None and not isinstance(kind, Flag)):
        return None
    if isinstance(kind, OrOff):
        kind = kind.item
    if isinstance(kind, Flag):
        return not kind.parse(value)
    if isinstance(kind, Choice):
        return cycled(kind.choices, str(value).strip().lower(), step)
    if isinstance(kind, Number) and not kind.places and value is not False:
        return min(max(kind.parse(value) + step, kind.low), kind.high)
    if isinstance(kind, Gravity):
        rows, frames = kind.parse(value)
        beyond = [
            text for text in _SPEEDS[::step] if step * (kind.parse(text)[0] * frames - rows * kind.parse(text)[1]) > 0
        ]
        return beyond[0] if beyond else value
    return None


def value_row(
    app: App, label: str, kind: Kind[Any], doc: str, value: Any, put: Callable[[Any], None], changed: bool
) -> FormRow:
    """A row for a declared parameter. `put` stores a value, or None for the default, and may refuse it."""

    def ask(_now: float) -> None:
        def accept(text: str) -> None:
            if text != shown(value):
                put(False if text.strip().lower() == "off" else toml_value(text))

        app.push(Prompt(app, label, f"{doc} Use {kind.allows}.", shown(value), accept))

    def nudge(step: int) -> None:
        put(nudged(kind, value, step))

    steppable = nudged(kind, value, 1) is not None
    enter = (lambda _now: nudge(1)) if isinstance(kind, Flag | Choice) else ask
    return FormRow(label, shown(value), doc, nudge if steppable else None, enter, lambda: put(None), changed)


class Form(Page):
    title = ""
    label_width = 22

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.cursor = 0

    def rows(self) -> list[FormRow]:
        raise NotImplementedError

    def note(self, width: int) -> list[Line]:
        """What stands between the title and the rows."""
        return []

    def _current(self, rows: list[FormRow]) -> FormRow:
        choices = [index for index, row in enumerate(rows) if not row.is_heading]
        self.cursor = min(max(self.cursor, 0), len(choices) - 1)
        return rows[choices[self.cursor]]

    def keys(self) -> list[tuple[str, str]]:
        row, label = self._current(self.rows()), self.app.keymap.label
        keys = [(f"{label('left')} {label('right')}", "change")] if row.nudge else []
        return [*keys, ("Enter", "choose"), *([("Backspace", "default")] if row.reset else []), ("Esc", "back")]

    def key(self, key: Key, now: float) -> None:
        if not is_typing(key):
            return
        row = self._current(self.rows())
        try:
            if key.name in STEPS:
                self.cursor += STEPS[key.name]
            elif key.name in ("left", "right") and row.nudge:
                row.nudge(-1 if key.name == "left" else 1)
            elif not is_press(key):
                return
            elif key.name == "enter" and row.enter:
                row.enter(now)
            elif key.name == "enter" and row.nudge:
                row.nudge(1)
            elif key.name in ("backspace", "delete") and row.reset:
                row.reset()
            else:
                self.press(key, now)
        except Invalid as fault:
            raise UserError(str(fault)) from None

    def lines(self, width: int, height: int) -> list[Line]:
        rows = self.rows()
        current = self._current(rows)
        head = [[(self.title.upper(), STRONG)], *self.note(width), []]
        help_lines = wrap(current.help, width, LABEL)[:_HELP_LINES]
        room = height - len(head) - _HELP_LINES - 1
        if room < 3:
            head, help_lines, room = head[:1], [], max(height - 1, 1)
        index = next(index for index, row in enumerate(rows) if row is current)
        top = min(max(index - room // 2, 0), max(len(rows) - room, 0))
        body = [self._line(row, row is current, width) for row in rows[top : top + room]]
        more = [(f"{self.app.keymap.label('down')} more", LABEL)] if top + room < len(rows) else []
        return [*head, *body, more, *help_lines][:height]

    def _line(self, row: FormRow, current: bool, width: int) -> Line:
        if row.is_heading:
            return [(row.label, LABEL)]
        column = min(self.label_width, width // 2)
        label = f"{'>' if current else ' '} {row.label} "
        label += " " * (column + 3 - width_of(label))
        value = row.value if len(row.value) < width - column - 6 else row.value[: max(width - column - 10, 0)] + "..."
        return [(label, SELECTED if current else PLAIN), (f" {value}", self.app.look.accent if row.changed else PLAIN)]


class Prompt(Page):
    """`accept` raises to refuse the text."""

    def __init__(self, app: App, title: str, doc: str, text: str, accept: Callable[[str], None]) -> None:
        super().__init__(app)
        self._title, self._doc, self._text, self._accept = title, doc, text, accept
        self._untouched = True

    def keys(self) -> list[tuple[str, str]]:
        return [("Enter", "keep"), ("Esc", "cancel")]

    def key(self, key: Key, now: float) -> None:
        if not is_typing(key):
            return
        if key.name == "escape":
            self.app.pop()
        elif key.name == "enter" and is_press(key):
            try:
                self._accept(self._text)
            except Invalid as fault:
                raise UserError(str(fault)) from None
            self.app.pop()
        elif key.name == "backspace":
            self._text, self._untouched = self._text[:-1], False
        else:
            self.paste(key.text)

    def paste(self, text: str) -> None:
        """Add text to the line. The first text replaces what was there."""
        if text:
            kept = "" if self._untouched else self._text
            self._text = (kept + text)[:_LONGEST_TEXT]
            self._untouched = False

    def lines(self, width: int, height: int) -> list[Line]:
        entry: Line = [
            ("> ", LABEL),
            (self._text[-(width - 4) :], SELECTED if self._untouched else STRONG),
            ("_", PLAIN),
        ]
        return [[(self._title.upper(), STRONG)], [], entry, [], *wrap(self._doc, width, LABEL)]
