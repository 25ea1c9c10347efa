"""The menu. It has a short first page, a page for each family of modes, and a search that begins when you type."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from termtetris.catalog.choices import Choices, Pick
from termtetris.catalog.finder import MODES, menu_layout
from termtetris.catalog.modes import Mode
from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.ui.app import App, is_press
from termtetris.ui.menus.about import about_mode
from termtetris.ui.menus.library import Library
from termtetris.ui.pages.page import STEPS, Page, first_visible, fit_to_width, is_typing
from termtetris.ui.widgets.lines import Line, beside, wrap
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

_PRACTISE_KEY = "!"  # It cannot be a letter, because letters go to the search.
_BACK_KEYS = ("escape", "left", "backspace")
_RECENT_MODES = 3
_LONGEST_SEARCH = 40
_ITEM_WIDTH = 25
_DETAILS_COLUMN = 28
_TWO_COLUMNS_WIDTH = 60  # In a narrower window the details go under the list.


class _Group(NamedTuple):
    """Items that stand together in the list. A group may have no heading, and is then set apart by a gap alone."""

    heading: str


_FAMILIES = _Group("ALL MODES")
_COMMANDS = _Group("")


class _Item(NamedTuple):
    """One entry of the menu: a mode, a family, or a command such as Settings."""

    name: str  # It tells this item from all others, so that the cursor can find it again in a new list.
    label: str
    enter: Callable[[float], None]
    about: str = ""  # A mode does without this, and is described by `about_mode`.
    mode: Mode | None = None
    group: _Group | None = None


class _Closeness(IntEnum):
    """How well an item fits a search, best first."""

    WHOLE_NAME = 0
    START_OF_NAME = 1
    PART_OF_NAME = 2
    ALL_WORDS_SOMEWHERE = 3
    NO_MATCH = 4


def _closeness(item: _Item, search: str) -> _Closeness:
    names = [item.label]
    description = []
    if item.mode:
        names += [item.mode.name, *item.mode.about.aliases]
        description = [item.mode.family, item.mode.about.summary.lower()]
    names = [name.lower() for name in names]
    if search in names:
        return _Closeness.WHOLE_NAME
    if any(name.startswith(search) for name in names):
        return _Closeness.START_OF_NAME
    if any(search in name for name in names):
        return _Closeness.PART_OF_NAME
    all_text = " ".join([*names, *description])
    if all(word in all_text for word in search.split()):
        return _Closeness.ALL_WORDS_SOMEWHERE
    return _Closeness.NO_MATCH


class Menu(Page):
    """The list of items, with the selected one described beside it.

    `given` holds what was chosen on the command line, which applies to every game that is started from here.
    """

    def __init__(self, app: App, given: Choices | None = None) -> None:
        super().__init__(app)
        self._given = given or Choices()
        self._library = Library(app.home.warn)
        self._layout = menu_layout()
        self._family = ""  # The family that is open. It is empty on the first page.
        self._search = ""  # While there is a search, its results are shown in place of either page.
        self._cursor = 0
        self._items: list[_Item] = []
        self._recent_modes: list[str] = []
        self._descriptions: dict[tuple[str, int], list[Line]] = {}  # A cache, by the mode's name and the width.
        self.resume()

    def resume(self) -> None:
        """Catch up with what other screens may have changed: the modes, the profile, the options and the records."""
        if MODES.paths() != self._library.files:  # The options screen can add a mode.
            self._library = Library(self.app.home.warn)
        self._recent_modes = self.app.records.recent_modes(self.app.settings.profile, _RECENT_MODES)
        self._descriptions.clear()
        selected = self._selected
        self._refill(select=selected.name if selected else None)

    @property
    def _selected(self) -> _Item | None:
        """The item under the cursor. There is none when a search finds nothing."""
        return self._items[self._cursor] if self._items else None

    def _pick(self, mode: Mode) -> Pick:
        return self.app.home.pick(mode, self._given)

    # The items.

    def _refill(self, select: str | None = None) -> None:
        """Make the list anew, and put the cursor on the item named `select`, or else on the first."""
        if self._search:
            self._items = self._search_results()
        elif self._family:
            self._items = self._items_in_family(self._family)
        else:
            self._items = self._first_page()

        names = [item.name for item in self._items]
        if select is None:
            self._cursor = 0
        elif select in names:
            self._cursor = names.index(select)
        else:  # That item has gone, so the cursor stays as near as it can to where it was.
            self._cursor = min(self._cursor, len(names) - 1)

    def _first_page(self) -> list[_Item]:
        names = dict.fromkeys([*self._recent_modes, *self._layout["first_page"]])  # This drops any repeat.
        modes = [self._mode_item(mode) for mode in self._library.modes(names)]
        return [*modes, *self._family_items(), *self._command_items()]

    def _search_results(self) -> list[_Item]:
        """Return the modes and commands that fit the search, best first."""
        closeness = partial(_closeness, search=self._search.lower())
        modes = [self._mode_item(mode) for mode in self._library.modes()]
        found = [item for item in [*modes, *self._command_items()] if closeness(item) is not _Closeness.NO_MATCH]
        return sorted(found, key=closeness)

    def _mode_item(self, mode: Mode, group: _Group | None = None) -> _Item:
        def play(now: float) -> None:
            self.app.go.play(self._pick(mode), now)

        return _Item(f"mode {mode.name}", mode.title, play, mode=mode, group=group)

    def _family_title(self, family: str) -> str:
        return str(self._layout["families"].get(family) or family.capitalize())

    def _family_items(self) -> list[_Item]:
        """Return an item for each family that has modes. Those that the layout lists come first, in its order."""
        families = dict.fromkeys([*self._layout["families"], *self._library.families])
        return [self._family_item(family) for family in families if family in self._library.families]

    def _family_item(self, family: str) -> _Item:
        label = f"{self._family_title(family)} ({len(self._library.families[family])})"
        about = self._layout["about"].get(family)
        if not about:
            about = ", ".join(item.label for item in self._items_in_family(family))
        return _Item(f"family {family}", label, partial(self._open_family, family), about, group=_FAMILIES)

    def _items_in_family(self, family: str) -> list[_Item]:
        """Return a family's modes, under its headings if it has any.

        Each heading lists prefixes of names, and a mode goes with the first prefix that fits. The rest come last.
        """
        headings = self._layout["headings"].get(family, {})
        modes = self._library.modes(self._library.families.get(family, ()))
        unplaced = sorted(modes, key=lambda mode: mode.name)
        items = []
        for heading, prefixes in headings.items():
            group = _Group(heading.upper())
            for prefix in prefixes:
                items += [self._mode_item(mode, group) for mode in unplaced if mode.name.startswith(prefix)]
                unplaced = [mode for mode in unplaced if not mode.name.startswith(prefix)]
        last_group = _Group("MORE") if headings else None
        return items + [self._mode_item(mode, last_group) for mode in unplaced]

    def _command_items(self) -> list[_Item]:
        app = self.app
        profile = app.settings.profile

        def command(name: str, label: str, action: Callable[[], None], about: str) -> _Item:
            return _Item(name, label, lambda _now: action(), about, group=_COMMANDS)

        items = [command("settings", "Settings", app.go.settings, "Keys, handling and looks.")]
        if not app.home.kiosk:
            items.append(command("profile", f"Profile: {profile}", app.go.profiles, "Play under another name."))
        items.append(command("help", "Help", app.go.help, "Your keys, and what DAS, IRS, 20G and the rest mean."))
        farewell = f"Goodbye, {profile}." if app.home.kiosk else "Back to the shell."
        items.append(command("quit", "Quit", app.close, farewell))
        return items

    def _open_family(self, family: str, _now: float) -> None:
        self._family = family
        self._refill()

    def _close_family(self) -> None:
        family = self._family
        self._family = ""
        self._refill(select=f"family {family}")

    def _set_search(self, text: str) -> None:
        if text != self._search:
            self._search = text
            self._refill()

    # The keys.

    def keys(self) -> list[tuple[str, str]]:
        leave = ("Esc", "back") if self._search or self._family else ("Q", "quit")
        if self._selected and self._selected.mode:
            return [
                ("Enter", "play"),
                (self.app.keymap.label("right"), "options"),
                (_PRACTISE_KEY, "practise"),
                ("Tab", "rankings"),
                ("?", "help"),
                leave,
            ]
        return [("Enter", "open"), ("?", "help"), leave]

    def key(self, key: Key, now: float) -> None:
        if not is_typing(key):
            return
        if key.name in STEPS:
            self._cursor = max(min(self._cursor + STEPS[key.name], len(self._items) - 1), 0)
        elif key.name == "backspace" and self._search:
            self._set_search(self._search[:-1])
        elif key.letter == "?":
            self.app.go.help()
        elif key.letter == _PRACTISE_KEY:
            if self._selected and self._selected.mode:
                self.app.go.practice_start(self._pick(self._selected.mode))
        elif key.letter == "q" and not self._search:
            if self._is_fresh_press(key):
                self.app.close()
        elif key.text:
            self.paste(key.text)
        elif is_press(key):
            self.press(key, now)

    def _is_fresh_press(self, key: Key) -> bool:
        """Tell a new press from a held key's first repeat, so that the Q that left a game does not also quit."""
        repeats = self.app.keyboard.repeats
        may_be_first_repeat = repeats.delay and repeats.is_delay(key.gap)
        return is_press(key) and not may_be_first_repeat

    def paste(self, text: str) -> None:
        self._set_search((self._search + text).lstrip()[:_LONGEST_SEARCH])

    def press(self, key: Key, now: float) -> None:
        if key.name in _BACK_KEYS and self._search:
            self._set_search("")
        elif key.name in _BACK_KEYS and self._family:
            self._close_family()
        elif self._selected:
            self._press_on_item(self._selected, key, now)

    def _press_on_item(self, item: _Item, key: Key, now: float) -> None:
        if key.name == "enter" or (key.name == "right" and item.group is _FAMILIES):
            item.enter(now)
        elif key.name == "right" and item.mode:
            from termtetris.ui.menus.options import Options

            self.app.push(Options(self.app, item.mode))
        elif key.name == "tab" and item.mode:
            ranking = self._pick(item.mode).ranking
            self.app.go.rankings(item.mode.name, item.mode.title, ranking)

    # The picture.

    def lines(self, width: int, height: int) -> list[Line]:
        heading = [self._title_line(), []]
        room = height - len(heading)
        if width >= _TWO_COLUMNS_WIDTH:
            item_list = self._list(room)
            details = self._details(width - _DETAILS_COLUMN)
        else:
            item_list = self._list(max(room // 2, 1))
            details = self._details(width)
        return [*heading, *beside(item_list, details, _DETAILS_COLUMN, width)][:height]

    def _title_line(self) -> Line:
        program = ("TERMTETRIS", self.app.look.accent)
        if self._search:
            return [program, ("   ", STRONG), ("find: ", LABEL), (f"{self._search}_", STRONG)]
        family = f" / {self._family_title(self._family)}" if self._family else ""
        return [program, (f"{family}   ", STRONG), ("type to find a mode", LABEL)]

    def _list(self, room: int) -> list[Line]:
        """Return up to `room` lines of the list, around the cursor."""
        lines, cursor_line = self._whole_list(room)
        top = first_visible(cursor_line, len(lines), room)
        visible = lines[top : top + room]
        if not visible:
            return [[("Nothing matches.", LABEL)]]
        if top + room < len(lines) and room > 2:  # With less room, the last line could be the cursor's.
            visible[-1] = [(f"  {self.app.keymap.label('down')} more", LABEL)]
        return visible

    def _whole_list(self, room: int) -> tuple[list[Line], int]:
        """Return every line of the list, and the index of the line that the cursor is on.

        When room is short, the gaps between groups are dropped first, and then the headings of the first page.
        Search results have neither.
        """
        groups = {item.group for item in self._items if item.group is not None}
        headings = [group.heading for group in groups if group.heading]
        spare_lines = room - len(self._items) - len(headings)
        show_gaps = spare_lines >= len(groups)
        show_headings = spare_lines >= 0 or bool(self._family)

        lines: list[Line] = []
        cursor_line = 0
        previous_group = None
        for index, item in enumerate(self._items):
            if item.group != previous_group and not self._search:
                if show_gaps and lines:
                    lines.append([])
                if show_headings and item.group and item.group.heading:
                    lines.append([(item.group.heading, LABEL)])
            previous_group = item.group
            if index == self._cursor:
                cursor_line = len(lines)
                lines.append([(fit_to_width(f"> {item.label}", _ITEM_WIDTH), SELECTED)])
            else:
                lines.append([(fit_to_width(f"  {item.label}", _ITEM_WIDTH), PLAIN)])
        return lines, cursor_line

    def _details(self, width: int) -> list[Line]:
        """Describe the selected item."""
        item = self._selected
        if item is None:
            return []
        if item.mode is None:
            return [[(item.label.upper(), STRONG)], [], *wrap(item.about, width)]
        cache_key = (item.mode.name, width)
        if cache_key not in self._descriptions:
            self._descriptions[cache_key] = about_mode(self.app, item.mode, self._given, width)
        return self._descriptions[cache_key]
