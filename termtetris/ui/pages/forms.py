"""The form, which is a list of settings that the arrows change, and the prompt, which is a line to type a value in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from termtetris.catalog.patches import toml_value
from termtetris.params import Choice, Curve, Flag, Gravity, Invalid, Kind, Number, OrOff
from termtetris.terminal.canvas import PLAIN, width_of
from termtetris.terminal.events import Key
from termtetris.text import UserError
from termtetris.ui.app import App, is_press
from termtetris.ui.pages.page import STEPS, Page, first_visible, is_typing
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

T = TypeVar("T")

# The gravities that the arrows step through, slowest first. Any other has to be typed.
_GRAVITY_STEPS = ("1/60G", "1/30G", "1/10G", "1/6G", "1/4G", "1/3G", "1/2G", "1G", "2G", "3G", "5G", "20G")
_USUAL_HELP_LINES = 3  # This many lines are kept free for help, so that the list stays still as the cursor moves.
_FEWEST_ROWS = 3  # A form gives up its help and its note before it shows fewer rows than this.
_ELLIPSIS = "..."
_LONGEST_TEXT = 4000  # The most characters that a prompt takes.


class FormRow(NamedTuple):
    """One row of a form, with what the keys do to it. A row that has neither `nudge` nor `enter` is a heading."""

    label: str
    value: str = ""
    help: str = ""
    nudge: Callable[[int], None] | None = None  # Left calls it with -1, and Right with 1.
    enter: Callable[[float], None] | None = None  # Enter calls it with the time. Without it, Enter acts as Right.
    reset: Callable[[], None] | None = None  # Backspace calls it to bring back the default.
    changed: bool = False  # A value that the player has set is highlighted.

    @property
    def is_heading(self) -> bool:
        return not (self.nudge or self.enter)


def value_text(value: Any) -> str:
    """Return a value as the player would type it."""
    if value is True:
        return "on"
    if value is False or value is None:
        return "off"
    if isinstance(value, list | tuple):
        items = ", ".join(_nested_text(item) for item in value)
        return f"[{items}]"
    if isinstance(value, dict):
        pairs = ", ".join(f"{key} = {_nested_text(item)}" for key, item in value.items())
        return "{ " + pairs + " }"
    return str(value)


def _nested_text(value: Any) -> str:
    """Return a value as it is typed inside a list or a table, where strings and flags have to be valid TOML."""
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, bool):
        return "true" if value else "false"
    return value_text(value)


def cycled(options: Sequence[T], current: T, step: int) -> T:
    """Return the option `step` places on from `current`, wrapping around. An unknown `current` gives the first."""
    if current not in options:
        return options[0]
    return options[(options.index(current) + step) % len(options)]


def _nudged(kind: Kind[Any], value: Any, step: int) -> Any:
    """Return the next value up (`step` is 1) or down (-1), or None if the value can only be changed by typing."""
    if isinstance(kind, Curve):  # A curve can be stepped while it is a single value and not a list.
        kind = kind.item
    if isinstance(value, list):
        return None
    if value is None and not isinstance(kind, Flag):
        return None
    if isinstance(kind, OrOff):
        kind = kind.item
    if isinstance(kind, Flag):
        return not kind.parse(value)
    if isinstance(kind, Choice):
        return cycled(kind.choices, str(value).strip().lower(), step)
    if isinstance(kind, Number) and kind.places == 0 and value is not False:
        return min(max(kind.parse(value) + step, kind.low), kind.high)
    if isinstance(kind, Gravity):
        return _next_gravity(kind, value, step)
    return None


def _next_gravity(kind: Gravity, value: Any, step: int) -> Any:
    """Return the next faster (`step` is 1) or slower (-1) of the usual gravities, or `value` if there is none."""

    def rows_per_frame(gravity: Any) -> float:
        rows, frames = kind.parse(gravity)
        return rows / frames

    current = rows_per_frame(value)
    if step > 0:
        faster = [gravity for gravity in _GRAVITY_STEPS if rows_per_frame(gravity) > current]
        return faster[0] if faster else value
    slower = [gravity for gravity in _GRAVITY_STEPS if rows_per_frame(gravity) < current]
    return slower[-1] if slower else value


def value_row(
    app: App, label: str, kind: Kind[Any], doc: str, value: Any, store: Callable[[Any], None], *, changed: bool = False
) -> FormRow:
    """Make the row for a declared parameter.

    `store` is called with the new value, or with None to go back to the default. It may raise to refuse the value.
    """

    def accept(text: str) -> None:
        if text == value_text(value):
            return
        if text.strip().lower() == "off":
            store(False)
        else:
            store(toml_value(text))

    def nudge(step: int) -> None:
        store(_nudged(kind, value, step))

    def enter(_now: float) -> None:
        if isinstance(kind, Flag | Choice):
            nudge(1)
        else:
            app.push(Prompt(app, label, f"{doc} Use {kind.allows}.", value_text(value), accept))

    can_nudge = _nudged(kind, value, 1) is not None
    return FormRow(
        label,
        value_text(value),
        doc,
        nudge=nudge if can_nudge else None,
        enter=enter,
        reset=lambda: store(None),
        changed=changed,
    )


class Form(Page):
    """A title, a list of rows with a cursor, and the help for the selected row. A subclass supplies `rows`."""

    title = ""
    label_width = 22

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.cursor = 0  # It counts only the rows that can be selected, and so leaves out headings.

    def rows(self) -> list[FormRow]:
        """Return the rows as they stand now. This is called for every key and every picture."""
        raise NotImplementedError

    def note(self, width: int) -> list[Line]:
        """Return the lines to show between the title and the rows."""
        return []

    def _selected_index(self, rows: list[FormRow]) -> int:
        """Return the index of the selected row. A cursor that has moved past either end is first brought back."""
        selectable = [index for index, row in enumerate(rows) if not row.is_heading]
        self.cursor = min(max(self.cursor, 0), len(selectable) - 1)
        return selectable[self.cursor]

    def _selected_row(self) -> FormRow:
        rows = self.rows()
        return rows[self._selected_index(rows)]

    def keys(self) -> list[tuple[str, str]]:
        row = self._selected_row()
        keys = []
        if row.nudge:
            keys.append((self.left_right_label(), "change"))
        keys.append(("Enter", "choose"))
        if row.reset:
            keys.append(("Backspace", "default"))
        keys.append(("Esc", "back"))
        return keys

    def key(self, key: Key, now: float) -> None:
        if not is_typing(key):
            return
        row = self._selected_row()
        try:
            if key.name in STEPS:
                self.cursor += STEPS[key.name]
            elif key.name in ("left", "right") and row.nudge:
                row.nudge(-1 if key.name == "left" else 1)
            elif is_press(key):
                self._press_on_row(row, key, now)
        except Invalid as fault:
            raise UserError(str(fault)) from None

    def _press_on_row(self, row: FormRow, key: Key, now: float) -> None:
        """Act on one of the keys that must not repeat when they are held."""
        if key.name == "enter" and row.enter:
            row.enter(now)
        elif key.name == "enter" and row.nudge:
            row.nudge(1)
        elif key.name in ("backspace", "delete") and row.reset:
            row.reset()
        else:
            self.press(key, now)

    def lines(self, width: int, height: int) -> list[Line]:
        rows = self.rows()
        selected = self._selected_index(rows)
        title: Line = [(self.title.upper(), STRONG)]
        heading = [title, *self.note(width), []]
        room = height - len(heading) - 1  # One line is kept to say that there are more rows.
        if room < _FEWEST_ROWS + _USUAL_HELP_LINES:
            return [title, *self._list(rows, selected, width, max(height - 1, 1))][:height]
        # A long help takes the lines that it needs from the list.
        help_lines = _wrap_help(rows[selected].help, width, most_lines=room - _FEWEST_ROWS)
        room -= max(len(help_lines), _USUAL_HELP_LINES)
        return [*heading, *self._list(rows, selected, width, room), *help_lines]

    def _list(self, rows: list[FormRow], selected: int, width: int, room: int) -> list[Line]:
        """Return up to `room` rows around the selected one, and then a line that says whether there are more."""
        top = first_visible(selected, len(rows), room)
        visible = rows[top : top + room]
        lines = [self._row_line(row, width, is_selected=index == selected) for index, row in enumerate(visible, top)]
        if top + room < len(rows):
            return [*lines, [(f"{self.app.keymap.label('down')} more", LABEL)]]
        return [*lines, []]

    def _row_line(self, row: FormRow, width: int, *, is_selected: bool) -> Line:
        if row.is_heading:
            return [(row.label, LABEL)]
        marker = ">" if is_selected else " "
        label = f"{marker} {row.label} "
        label_columns = min(self.label_width, width // 2) + len(">  ")  # The marker and the two spaces are extra.
        label += " " * (label_columns - width_of(label))
        value = _shortened(row.value, width - label_columns - 4)  # A space goes before it, and a margin after.
        label_style = SELECTED if is_selected else PLAIN
        value_style = self.app.look.accent if row.changed else PLAIN
        return [(label, label_style), (f" {value}", value_style)]


def _wrap_help(text: str, width: int, most_lines: int) -> list[Line]:
    """Wrap a row's help. If it needs more than `most_lines`, it ends with dots to show that it was cut."""
    lines = wrap(text, width, LABEL)
    if len(lines) <= most_lines:
        return lines
    *whole_lines, last_line = lines[:most_lines]
    [(last_text, _)] = last_line
    return [*whole_lines, [(_shortened(last_text + _ELLIPSIS, width), LABEL)]]


def _shortened(text: str, longest: int) -> str:
    """Cut text that has more than `longest` characters, and end it with dots to show that."""
    if len(text) <= longest:
        return text
    return text[: max(longest - len(_ELLIPSIS), 0)] + _ELLIPSIS


class Prompt(Page):
    """Asks for a line of text, and passes it to `accept` on Enter. If `accept` raises, the prompt stays open."""

    def __init__(self, app: App, title: str, doc: str, text: str, accept: Callable[[str], None]) -> None:
        super().__init__(app)
        self._title = title
        self._doc = doc
        self._text = text
        self._accept = accept
        self._untouched = True  # Until the player edits it, the text is shown as selected.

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
            self._text = self._text[:-1]
            self._untouched = False
        else:
            self.paste(key.text)

    def paste(self, text: str) -> None:
        """Add text to the line. The first text replaces what was there."""
        if text:
            kept = "" if self._untouched else self._text
            self._text = (kept + text)[:_LONGEST_TEXT]
            self._untouched = False

    def lines(self, width: int, height: int) -> list[Line]:
        room = width - len("> _ ")
        visible_end = self._text[-room:]
        entry: Line = [("> ", LABEL), (visible_end, SELECTED if self._untouched else STRONG), ("_", PLAIN)]
        return [[(self._title.upper(), STRONG)], [], entry, [], *wrap(self._doc, width, LABEL)]
