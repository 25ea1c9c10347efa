"""The menu: a short first page, the families, and typing to find any mode."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from termtetris.catalog.choices import Choices
from termtetris.catalog.finder import MODES, menu_layout
from termtetris.catalog.modes import Mode
from termtetris.terminal.canvas import PLAIN, columns
from termtetris.terminal.events import Key
from termtetris.ui.app import App, is_press
from termtetris.ui.menus.about import about_mode
from termtetris.ui.menus.library import Library
from termtetris.ui.pages.page import STEPS, Page, is_typing
from termtetris.ui.widgets.lines import Line, beside, wrap
from termtetris.ui.widgets.look import LABEL, SELECTED, STRONG

_FAMILIES = "ALL MODES"
_PRACTISE = "!"  # letters are taken by the search
_RECENT = 3
_LIST_WIDTH = 26


class Item(NamedTuple):
    label: str
    enter: Callable[[float], None]
    about: str = ""
    mode: Mode | None = None
    group: str = ""


class Menu(Page):
    """`given` is what the command line chose for every game."""

    def __init__(self, app: App, given: Choices | None = None) -> None:
        super().__init__(app)
        self._given = given or Choices()
        self._library = Library(app.home.warn)
        self._layout = menu_layout()
        self._family = self._filter = ""
        self._cursor = 0
        self._items: list[Item] = []
        self.resume()

    def resume(self) -> None:
        if MODES.paths() != self._library.files:  # the options screen can add one
            self._library = Library(self.app.home.warn)
        self._recent = self.app.records.recent_modes(self.app.settings.profile, _RECENT)
        self._about: dict[tuple[str, int], list[Line]] = {}
        self._refill(self._items[self._cursor].label if self._items else "")

    def _refill(self, keep: str = "") -> None:
        if self._filter:
            self._items = self._matches(self._filter.lower())
        elif self._family:
            self._items = self._items_of(self._family)
        else:
            names = dict.fromkeys((*self._recent, *self._layout["first_page"]))
            first = map(self._mode_item, self._library.modes(names))
            self._items = [*first, *self._family_items(), *self._other_items()]
        labels = [item.label for item in self._items]
        self._cursor = labels.index(keep) if keep in labels else min(self._cursor, len(labels) - 1) if keep else 0

    def _matches(self, text: str) -> list[Item]:
        """Best first: a whole name, the start of one, part of one, then a word anywhere."""

        def closeness(item: Item) -> int:
            mode = item.mode
            names = [name.lower() for name in (item.label, *((mode.name, *mode.about.aliases) if mode else ()))]
            prose = " ".join([*names, *((mode.family, mode.about.summary.lower()) if mode else ())])
            starts, inside = any(name.startswith(text) for name in names), any(text in name for name in names)
            return [text in names, starts, inside, all(word in prose for word in text.split()), True].index(True)

        items = [*map(self._mode_item, self._library.modes()), *self._other_items()]
        return sorted((item for item in items if closeness(item) < 4), key=closeness)

    def _mode_item(self, mode: Mode) -> Item:
        return Item(
            mode.title,
            lambda now: self.app.go.play(self.app.home.pick(mode, self._given), now),
            mode=mode,
        )

    def _family_title(self, family: str) -> str:
        return str(self._layout["families"].get(family) or family.capitalize())

    def _family_items(self) -> list[Item]:
        items = []
        for family in dict.fromkeys((*self._layout["families"], *self._library.families)):
            if names := self._library.families.get(family):
                label = f"{self._family_title(family)} ({len(names)})"
                about = self._layout["about"].get(family) or ", ".join(item.label for item in self._items_of(family))
                items.append(Item(label, partial(self._open_family, family), about, group=_FAMILIES))
        return items

    def _items_of(self, family: str) -> list[Item]:
        """Under the family's headings, if it has any."""
        headings = self._layout["headings"].get(family, {})
        places = [(start, heading) for heading, starts in headings.items() for start in starts]
        modes = sorted(self._library.modes(self._library.families.get(family, ())), key=lambda mode: mode.name)
        items: dict[str, Item] = {}
        for start, heading in (*places, ("", "MORE" if places else "")):
            for mode in modes:
                if mode.name.startswith(start):
                    items.setdefault(mode.name, self._mode_item(mode)._replace(group=heading.upper()))
        return list(items.values())

    def _open_family(self, family: str, _now: float) -> None:
        self._family = family
        self._refill()

    def _other_items(self) -> list[Item]:
        app = self.app
        profile = Item(
            f"Profile: {app.settings.profile}", lambda _now: app.go.profiles(), "Play under another name.", group=" "
        )
        leave = f"Goodbye, {app.settings.profile}." if app.home.kiosk else "Back to the shell."
        return [
            Item("Settings", lambda _now: app.go.settings(), "Keys, handling and looks.", group=" "),
            *([] if app.home.kiosk else [profile]),
            Item(
                "Help",
                lambda _now: app.go.help(),
                "Your keys, and what DAS, IRS, 20G and the rest mean.",
                group=" ",
            ),
            Item("Quit", lambda _now: app.close(), leave, group=" "),
        ]

    def keys(self) -> list[tuple[str, str]]:
        back = ("Esc", "back") if self._filter or self._family else ("Q", "quit")
        if self._items and self._items[self._cursor].mode:
            right = self.app.keymap.label("right")
            more = [(_PRACTISE, "practise"), ("Tab", "rankings"), ("?", "help")]
            return [("Enter", "play"), (right, "options"), *more, back]
        return [("Enter", "open"), ("?", "help"), back]

    def key(self, key: Key, now: float) -> None:
        if not is_typing(key):
            return
        if key.name in STEPS:
            self._cursor = max(min(self._cursor + STEPS[key.name], len(self._items) - 1), 0)
        elif key.name == "backspace" and self._filter:
            self._type(self._filter[:-1])
        elif key.letter == "?":
            self.app.go.help()
        elif key.letter == _PRACTISE:
            if self._items and (mode := self._items[self._cursor].mode):
                self.app.go.practice_start(self.app.home.pick(mode, self._given))
        elif key.letter == "q" and not self._filter:
            repeats = self.app.keyboard.repeats
            if is_press(key) and not (repeats.delay and repeats.is_delay(key.gap)):  # not the Q that left a game
                self.app.close()
        elif key.text:
            self.paste(key.text)
        elif is_press(key):
            self.press(key, now)

    def paste(self, text: str) -> None:
        self._type((self._filter + text).lstrip()[:40])

    def _type(self, text: str) -> None:
        if text != self._filter:
            self._filter = text
            self._refill()

    def press(self, key: Key, now: float) -> None:
        item = self._items[self._cursor] if self._items else None
        if key.name in ("escape", "left", "backspace") and self._filter:
            self._type("")
        elif key.name in ("escape", "left", "backspace") and self._family:
            self._family, left = "", self._family_title(self._family)
            self._refill(next(item.label for item in self._family_items() if item.label.startswith(left)))
        elif item and item.mode and key.name == "right":
            from termtetris.ui.menus.options import Options

            self.app.push(Options(self.app, item.mode))
        elif item and item.mode and key.name == "tab":
            picked = self.app.home.pick(item.mode, self._given)
            self.app.go.rankings(item.mode.name, item.mode.title, picked.board)
        elif item and (key.name == "enter" or (key.name == "right" and item.group == _FAMILIES)):
            item.enter(now)

    def lines(self, width: int, height: int) -> list[Line]:
        where = f" / {self._family_title(self._family)}" if self._family and not self._filter else ""
        search: Line = (
            [("find: ", LABEL), (f"{self._filter}_", STRONG)] if self._filter else [("type to find a mode", LABEL)]
        )
        wide = width >= 60
        head: list[Line] = [[("TERMTETRIS", self.app.look.accent), (f"{where}   ", STRONG), *search], []]
        rows = self._list(height - len(head) if wide else max((height - len(head)) // 2, 1))
        details = self._details(width - _LIST_WIDTH - 2 if wide else width)
        return [*head, *beside(rows, details, _LIST_WIDTH + 2, width)][:height]

    def _list(self, room: int) -> list[Line]:
        """The gaps between groups go first when room is short, and then the first page's headings."""
        groups = {item.group for item in self._items} - {""}
        spare = room - len(self._items) - sum(bool(group.strip()) for group in groups)
        gaps, headings = spare >= len(groups), spare >= 0 or bool(self._family)
        lines: list[Line] = []
        at, group = 0, ""
        for index, item in enumerate(self._items):
            if item.group != group and not self._filter:
                lines += [[]] * bool(lines and gaps) + [[(item.group, LABEL)]] * bool(item.group.strip() and headings)
            group, current = item.group, index == self._cursor
            at = len(lines) if current else at
            label = "".join(columns(f"{'>' if current else ' '} {item.label}" + " " * _LIST_WIDTH)[: _LIST_WIDTH - 1])
            lines.append([(label, SELECTED if current else PLAIN)])
        top = min(max(at - room // 2, 0), max(len(lines) - room, 0))
        shown = lines[top : top + room]
        if top + room < len(lines) and room > 2:
            shown[-1] = [(f"  {self.app.keymap.label('down')} more", LABEL)]
        return shown or [[("Nothing matches.", LABEL)]]

    def _details(self, width: int) -> list[Line]:
        if not self._items:
            return []
        item = self._items[self._cursor]
        if item.mode is None:
            return [[(item.label.upper(), STRONG)], [], *wrap(item.about, width)]
        if (item.mode.name, width) not in self._about:
            self._about[item.mode.name, width] = about_mode(self.app, item.mode, self._given, width)
        return self._about[item.mode.name, width]
