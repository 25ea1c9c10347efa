"""The settings screens. Every change is written to config.toml at once."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from termtetris.catalog.finder import THEMES
from termtetris.catalog.themes import load_theme
from termtetris.storage.settings import PROFILE, General
from termtetris.terminal.canvas import PLAIN
from termtetris.text import UserError
from termtetris.ui.app import App, Scene
from termtetris.ui.pages.forms import Form, FormRow, Prompt, cycled, value_row
from termtetris.ui.settings.rebind import Keys
from termtetris.ui.settings.rows import change, section_rows
from termtetris.ui.settings.tryout import Tryout
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL

_READ_AT_START = ("source", "leave_tmux")  # before a kiosk's visitor has a name, so not theirs to change


def link(app: App, label: str, value: str, help_text: str, scene: Callable[[App], Scene]) -> FormRow:
    return FormRow(label, value, help_text, enter=lambda _now: app.push(scene(app)))


class SettingsMenu(Form):
    title = "Settings"

    def rows(self) -> list[FormRow]:
        app, settings = self.app, self.app.settings
        handling = f"DAS {settings.handling.das}, ARR {settings.handling.arr}"
        rows = [
            link(app, "Keys", settings.preset(), "Pick a preset, or give any action the keys that you like.", Keys),
            link(app, "Handling", handling, "How a held key moves the piece, with a well to try it in.", HandlingForm),
            link(app, "Looks", settings.looks.theme, "Theme, cell size and motion.", LooksForm),
            link(app, "Sound", settings.sound.output, "Tones, or the terminal's bell.", SoundForm),
        ]
        if app.home.kiosk:
            return rows + section_rows(app, "input", without=_READ_AT_START)
        log, path = General.params["log"], settings.get("log")
        return [
            *rows,
            link(app, "Profile", settings.profile, "Each profile has its own bests and grades.", Profiles),
            *section_rows(app, "input"),
            value_row(app, "Result log", log.kind, log.doc, path, partial(change, app, ("log",)), bool(path)),
        ]


class HandlingForm(Form):
    title = "Handling"

    def note(self, width: int) -> list[Line]:
        text = "Arcade modes keep their own timings. These apply where a mode's description says `your handling`."
        lines = [[], *wrap(text, width)]
        if self.app.keyboard.source == "repeat" and not self.app.keyboard.undecided:
            text = (
                "This terminal sends no key releases. ARR and soft drop still apply, once a key repeats. "
                "DAS does not: your keyboard's repeat delay takes its place, and the wall keys skip it."
            )
            lines += [[], *wrap(text, width)]
        return lines

    def rows(self) -> list[FormRow]:
        app = self.app
        trial = FormRow(
            "Try them", "", "A small well. Nothing is recorded.", enter=lambda now: app.push(Tryout(app, now))
        )
        return [*section_rows(app, "handling"), trial]


class SoundForm(Form):
    title = "Sound"

    def rows(self) -> list[FormRow]:
        trial = FormRow("Try it", "", "The sound of four lines.", enter=partial(self.app.sound, ["clear-4"]))
        return [*section_rows(self.app, "sound"), trial]


class LooksForm(Form):
    title = "Looks"

    def note(self, width: int) -> list[Line]:
        look = self.app.look
        lines: list[Line] = [[]]
        for role in ("piece", "stack", "ghost"):
            tiles = [look.tile(role, color) for color in list(look.theme.colors)[:7]]
            spans = [span for tile in tiles for span in ((tile.glyph * 2, tile.style), look.empty[:2])]
            lines.append([(f"  {role:<7}", LABEL), look.empty[:2], *spans, (" ", PLAIN)])
        return lines

    def rows(self) -> list[FormRow]:
        theme, *others = section_rows(self.app, "looks")
        shown = self.app.look.theme
        caveat = " Half blocks have no room for patterns." * any(color.pattern for color in shown.colors.values())
        about = shown.summary + caveat + ("" if self.app.home.kiosk else f" Your own themes go in {THEMES.own}.")
        return [
            theme._replace(value=shown.title or theme.value, help=about, nudge=self._next_theme, enter=None),
            *others,
        ]

    def _next_theme(self, step: int) -> None:
        name, names = self.app.settings.looks.theme.lower(), THEMES.names()
        for _ in names:
            name = cycled(names, name, step)
            try:
                load_theme(name)
            except UserError as error:
                self.app.home.warn(error)
            else:
                change(self.app, ("looks", "theme"), name)
                return


class Profiles(Form):
    title = "Profiles"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._names = {name.lower(): name for name in (app.settings.profile, *app.records.profiles())}

    def rows(self) -> list[FormRow]:
        current = self.app.settings.profile.lower()
        about = "Games go to the chosen profile. Rankings are shared, and so are the settings."
        rows = [
            FormRow(name, "playing" if key == current else "", about, enter=partial(self._choose, name))
            for key, name in self._names.items()
        ]
        prompt = Prompt(self.app, "New profile", "A name of up to 16 characters.", "", self._add)
        return [*rows, link(self.app, "New profile", "", about, lambda _: prompt)]

    def _add(self, text: str) -> None:
        name = PROFILE.parse(text)
        self.app.records.add_profile(self.app.settings.profile)  # the one being left stays on the list
        self.app.records.add_profile(name)
        change(self.app, ("profile",), self._names.setdefault(name.lower(), name))

    def _choose(self, name: str, _now: float) -> None:
        change(self.app, ("profile",), name)
        self.app.pop()
