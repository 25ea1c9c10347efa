"""A mode's options, generated from the declarations of its blocks."""

from __future__ import annotations

from functools import partial
from typing import Any

from termtetris.catalog.choices import Choices, Knob, knobs, pick
from termtetris.catalog.finder import MODES, MODIFIERS, ROTATIONS
from termtetris.catalog.modes import Mode
from termtetris.catalog.patches import dotted_layer, merged
from termtetris.catalog.setup import chosen_options
from termtetris.params import Choice
from termtetris.storage.custom import save_mode
from termtetris.text import UserError
from termtetris.ui.app import App
from termtetris.ui.pages.forms import Form, FormRow, Prompt, cycled, value_row
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL


def _label(key: str) -> str:
    words = key.replace(".", " ").replace("_", " ").capitalize().split()
    return " ".join(word.upper() if word.lower() in ("are", "arr", "das", "irs", "ihs") else word for word in words)


class Options(Form):
    label_width = 30

    def __init__(self, app: App, mode: Mode) -> None:
        super().__init__(app)
        self.title = f"{mode.title} options"
        self._mode, self._place = mode, ("modes", mode.name)
        self._reload()

    def note(self, width: int) -> list[Line]:
        board = self._pick.board
        return [[(f"Ranked apart: {board}" if board else "Ranked as the standard game.", LABEL)]]

    def rows(self) -> list[FormRow]:
        return self._rows

    def _make_rows(self) -> list[FormRow]:
        setup = self._pick.setup
        every = [knob for knob in knobs(setup) if knob.key != "game.rotation"]
        system = f"{setup.system['title']} ({setup.rotation})"
        unrotate = partial(self._store, ("rotation",), None)
        save = FormRow(
            "Save as a mode of your own", "", "Keep the game on this page under a new name.", enter=self._ask_name
        )
        return [
            FormRow("Rotation", system, setup.system.get("summary", ""), self._next_rotation, reset=unrotate),
            *(self._option_row(name, value) for name, value in self._options().items()),
            *(self._knob_row(knob) for knob in every if knob.declared.cosmetic),
            FormRow(
                "Back to the standard game",
                "",
                "Forget every choice on this page.",
                enter=lambda _: self._store((), None),
            ),
            *([] if self.app.home.kiosk else [save]),
            FormRow("MODIFIERS, ranked apart"),
            *map(self._modifier_row, MODIFIERS.names()),
            FormRow("RULES, ranked apart"),
            *(self._knob_row(knob) for knob in every if not knob.declared.cosmetic),
        ]

    def _ask_name(self, _now: float) -> None:
        doc = f"A name of up to 40 characters. The mode goes in {MODES.own}, as a file that you can edit and share."
        self.app.push(Prompt(self.app, "Save as a mode of your own", doc, "", self._save))

    def _save(self, title: str) -> None:
        path = save_mode(title, self._mode, self._saved, self.app.settings.handling_patch())
        self.app.notice = f"Saved, and in the menu: {path}"

    def _options(self) -> dict[str, str]:
        return chosen_options(self._mode, self._saved.patches)

    def _option_row(self, name: str, value: str) -> FormRow:
        kind = Choice(*self._mode.about.option[name])
        put = partial(self._set, f"option.{name}")
        return value_row(self.app, _label(name), kind, f"{kind.allows.capitalize()}.", value, put, False)

    def _knob_row(self, knob: Knob) -> FormRow:
        changed = self.app.settings.get(*self._place, "set", *knob.key.split(".")) is not None
        label = _label(knob.key.removeprefix("game."))
        return value_row(
            self.app, label, knob.declared.kind, knob.declared.doc, knob.value, partial(self._set, knob.key), changed
        )

    def _modifier_row(self, name: str) -> FormRow:
        chosen = self._saved.modifiers
        try:
            summary = str(merged(MODIFIERS.layers(MODIFIERS.find(name))).get("summary", ""))
        except UserError as error:
            summary = self.app.home.shown(error)

        def toggle(_step: int) -> None:
            names = [other for other in chosen if other != name] if name in chosen else [*chosen, name]
            pick(self._mode, Choices(modifiers=tuple(names)))
            self._store(("with",), names or None)

        return FormRow(name, "on" if name in chosen else "off", summary, toggle, changed=name in chosen)

    def _next_rotation(self, step: int) -> None:
        name, names = self._pick.setup.rotation, ROTATIONS.names()
        for _ in names:
            name = cycled(names, name, step)
            try:
                pick(self._mode, Choices(name))
            except UserError as error:
                self.app.home.warn(error)
            else:
                self._store(("rotation",), name)
                return

    def _set(self, key: str, value: Any) -> None:
        if value is not None:  # refused before it is stored
            tried = Choices(patches=(dotted_layer(key, value, "That value"),))
            pick(self._mode, tried.over(self._saved))
        self._store(("set", *key.split(".")), value)

    def _store(self, place: tuple[str, ...], value: Any) -> None:
        self.app.settings.change((*self._place, *place), value)
        self._reload()

    def _reload(self) -> None:
        self._saved = self.app.home.saved_choices(self._mode)
        self._pick = self.app.home.pick(self._mode)
        self._rows = self._make_rows()
