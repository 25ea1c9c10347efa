"""Describes a mode beside the menu: what it is, its main rules, its options and the player's best result."""

from __future__ import annotations

from termtetris.catalog.choices import Choices, Pick
from termtetris.catalog.modes import Mode
from termtetris.catalog.setup import make_game
from termtetris.engine.game import Game
from termtetris.terminal.canvas import PLAIN, Style
from termtetris.text import UserError
from termtetris.ui.app import App
from termtetris.ui.pages.page import with_hanging_label
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

_LABEL_WIDTH = 11
_FIDELITY = {
    "traced": "Matches reference traces frame for frame.",
    "sourced": "Every number is from a cited source.",
    "approximate": "Some numbers are our own choice.",
}


def about_mode(app: App, mode: Mode, given: Choices, width: int) -> list[Line]:
    """Describe a mode as it would be played now. If it cannot be played, say why in place of the facts."""
    title: Line = [(mode.title.upper(), STRONG), (f"  {mode.name}", LABEL)]
    lines = [title, [], *wrap(mode.about.summary, width), []]
    try:
        pick = app.home.pick(mode, given)
        game = make_game(pick.setup._replace(profile=app.home.profile_for(pick)))
    except UserError as error:
        return lines + wrap(app.home.shown(error), width, app.look.tone("bad"))
    return lines + _facts(app, mode, pick, game, width)


def _facts(app: App, mode: Mode, pick: Pick, game: Game, width: int) -> list[Line]:
    ranking = pick.ranking  # It is empty for the standard game.
    options = f"{game.system.title} rotation"
    if ranking:
        options += f", {ranking}"
    lines = [*_fact("Rules", _main_rules(game), width), *_fact("Options", options, width)]

    best = app.records.best(app.settings.profile, mode.name, ranking)
    if not mode.about.practice:
        if best:
            lines += _fact("Your best", best.headline(), width, app.look.accent)
        else:
            lines += _fact("Your best", "no game yet", width)

    qualified_grade = game.labels.get("qualified")
    if qualified_grade and not ranking:
        lines += _fact("Qualified", f"grade {qualified_grade}", width)
    if mode.family != "own":
        lines += _fact("Fidelity", _FIDELITY[mode.about.fidelity], width)
    return lines


def _main_rules(game: Game) -> str:
    rules = game.rules
    hold = "hold" if rules.hold else "no hold"
    timings = "your handling" if rules.handling == "player" else "its own timings"
    return f"{rules.previews} next, {hold}, {timings}"


def _fact(label: str, text: str, width: int, style: Style = PLAIN) -> list[Line]:
    return with_hanging_label(label.ljust(_LABEL_WIDTH), wrap(text, width - _LABEL_WIDTH, style))
