"""Settings as the rows of a form. Every change is written to config.toml at once."""

from __future__ import annotations

from functools import partial
from typing import Any

from termtetris.storage.settings import SECTIONS
from termtetris.ui.app import App
from termtetris.ui.pages.forms import FormRow, value_row

_LABELS = {"das": "DAS", "arr": "ARR", "source": "Key state from", "coast": "Keep sliding", "strict_irs": "Strict IRS"}


def change(app: App, place: tuple[str, ...], value: Any) -> None:
    """Change one setting, and put it into effect. None goes back to the default."""
    app.settings.change(place, value)
    app.apply_settings()


def section_rows(app: App, section: str, without: tuple[str, ...] = ()) -> list[FormRow]:
    """Return a row for each setting in a section of the file."""
    rows = []
    for name, declared in SECTIONS[section].params.items():
        if name in without:
            continue
        given = app.settings.get(section, name)
        label = _LABELS.get(name) or name.replace("_", " ").capitalize()
        value = declared.default if given is None else given
        put = partial(change, app, (section, name))
        rows.append(value_row(app, label, declared.kind, declared.doc, value, put, given is not None))
    return rows
