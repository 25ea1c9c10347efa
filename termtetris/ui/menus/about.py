"""A mode as the menu describes it: what it is, its rules in a line, its options and the player's best."""

from __future__ import annotations

from termtetris.catalog.choices import Choices
from termtetris.catalog.modes import Mode
from termtetris.catalog.setup import make_game
from termtetris.terminal.canvas import PLAIN
from termtetris.text import UserError
from termtetris.ui.app import App
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

_FIDELITY = {
    "traced": "Matches reference traces frame for frame.",
    "sourced": "Every number is from a cited source.",
    "approximate": "Some numbers are our own choice.",
}


def about_mode(app: App, mode: Mode, given: Choices, width: int) -> list[Line]:
    about = mode.about
    lines: list[Line] = [[(mode.title.upper(), STRONG), (f"  {mode.name}", LABEL)], [], *wrap(about.summary, width), []]
    try:
        picked = app.home.pick(mode, given)
        game = make_game(picked.setup._replace(profile=app.home.profile_for(picked)))
    except UserError as error:
        return lines + wrap(app.home.shown(error), width, app.look.tone("bad"))
    rules = game.rules
    timings = "your handling" if rules.handling == "player" else "its own timings"
    qualified = game.labels.get("qualified", "") if not picked.board else ""
    best = app.records.best(app.settings.profile, mode.name, picked.board)
    facts = {
        "Rules": f"{rules.previews} next, {'hold' if rules.hold else 'no hold'}, {timings}",
        "Options": ", ".join(filter(None, (f"{game.system.title} rotation", picked.board))),
        "Your best": "" if about.practice else best.headline() if best else "no game yet",
        "Qualified": qualified and f"grade {qualified}",
        "Fidelity": _FIDELITY[about.fidelity] if mode.family != "own" else "",
    }
    for label, text in facts.items():
        style = app.look.accent if label == "Your best" and best else PLAIN
        lines += [[(f"{'' if n else label:<11}", LABEL), *line] for n, line in enumerate(wrap(text, width - 11, style))]
    return lines
