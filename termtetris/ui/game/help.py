"""The help pages of a game and of a match: the keys, what the mode is about, and the words that the game uses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from termtetris.catalog.keymaps import ACTIONS, COMMANDS
from termtetris.catalog.modes import Mode, load_mode
from termtetris.catalog.setup import Setup
from termtetris.engine.buttons import HARD
from termtetris.engine.game import Game
from termtetris.terminal.canvas import PLAIN
from termtetris.text import UserError
from termtetris.ui.app import App
from termtetris.ui.game.seating import held_keys_warning
from termtetris.ui.keys.keymap import Keymap
from termtetris.ui.pages.page import Page
from termtetris.ui.views.panels import effect
from termtetris.ui.widgets.lines import Line, beside, wrap
from termtetris.ui.widgets.look import LABEL, STRONG
from termtetris.versus.match import Match

TERMS = {
    "DAS": "The wait before a held direction repeats. It charges between pieces.",
    "ARR": "The frames between those repeats.",
    "ARE": "The wait before each new piece.",
    "IRS": "Rotate before a piece appears and it enters turned. IHS: with hold.",
    "20G": "Pieces land at once. Slide them along the stack before they lock.",
    "Stop": "At level 99, 199 and so on, only a line clear raises the level.",
    "COOL": "A fast section: a grade up, and more speed. REGRET is a slow one.",
    "Torikan": "Get there late and the game ends.",
    "Roll": "Bonus play after the last level.",
}
_KEYS_WIDTH = 33
_COLUMN = 13
_SHARED = {
    "queue": {"Next": "One queue for all: whoever is ready first takes the piece."},
    "well": {"Well": "You win or lose together. Your pieces pass through each other."},
}


def _mode_of(setup: Setup) -> Mode | None:
    """A game from a replay or a file may have no mode on the shelf, or another's name."""
    try:
        mode = load_mode(setup.mode)
    except UserError:
        return None
    return mode if mode.title == setup.title and mode.about.summary else None


class Help(Page):
    """The help for one game, or for all. The lines about practice come first in a game, and otherwise last."""

    def __init__(
        self, app: App, game: Game | None = None, setup: Setup | None = None, practice_keys: Sequence[Line] = ()
    ) -> None:
        super().__init__(app)
        self._game = game
        self._practice_keys = practice_keys
        self._mode = _mode_of(setup) if setup else None

    def lines(self, width: int, height: int) -> list[Line]:
        keymap = self.app.keymap
        keys: list[Line] = [[("KEYS", STRONG)]]
        for action, meaning in self.meanings().items():
            if keymap.bindings[action]:
                keys.append([(f"{keymap.every(action)[:11]:<12}", PLAIN), (meaning, LABEL)])
        keys.append([(f"{'Ctrl-C':<12}", PLAIN), ("leave at once", LABEL)])
        lines = beside(keys, self.words(width - (_KEYS_WIDTH if width >= 60 else 0)), _KEYS_WIDTH, width)
        if self.app.keyboard.source == "repeat" and not self.app.keyboard.undecided:
            walls = keymap.first("wall_left", "wall_right")
            note = f"This terminal does not report held keys, so {walls} take a piece in play to the wall."
            lines += [[], *wrap(note + " `termtetris doctor` says more." * (not self.app.home.kiosk), width)]
        if not self._practice_keys:
            return lines
        return [*self._practice_keys, [], *lines] if self._game else [*lines, [], *self._practice_keys]

    def terms(self) -> dict[str, str]:
        game, own = self._game, {}
        if game and game.system.double_rotation:
            own["180"] = "Press both rotation keys, or the second while holding the first."
        if game and game.rules.cancels_delays:
            own["Cancel"] = "Press left or right between pieces and the next comes at once."
        if game is None or any(readout.label in ("Grade", "Torikan") for readout in game.readouts()):
            return own | TERMS
        return own | {term: TERMS[term] for term in ("DAS", "ARR", "ARE", "IRS", "20G")}

    def words(self, width: int) -> list[Line]:
        lines: list[Line] = []
        if mode := self._mode:
            lines += [[(mode.title.upper(), STRONG)], *wrap(mode.about.summary, width), []]
        lines.append([("WORDS", STRONG)])
        for term, meaning in self.terms().items():
            wrapped = wrap(meaning, width - 8, LABEL)
            lines += [[(f"{'' if n else term:<8}", PLAIN), *line] for n, line in enumerate(wrapped)]
        return lines

    def meanings(self) -> dict[str, str]:
        meanings = {action: meaning for action, meaning in ACTIONS.items() if action != "action"}
        if self._game:
            system = self._game.system
            meanings["drop"] = "drop and lock" if self._game.drop_button == HARD else "drop, not locking"
            meanings["soft"] = "soft drop, lock" if self._game.soft_locks else "soft drop"
            if not self._game.drop_button:
                del meanings["drop"]
            if self._game.rules.drop == "none":
                del meanings["sonic"]
            if "orbs" in self._game.counters or any("{action}" in readout.value for readout in self._game.readouts()):
                meanings["action"] = ACTIONS["action"]
            if not self._game.rules.hold:
                del meanings["hold"]
            if not any((0, 2) in piece.kicks for piece in system.pieces.values()):
                del meanings["flip"]
            effects = {action: effect(self._game, action) for action in meanings}
            return {action: meanings[does] for action, does in effects.items() if does in meanings}
        return meanings


class MatchHelp(Help):
    """The help for a match: each player's keys, and what the things on screen are."""

    def __init__(self, app: App, match: Match, keys: Mapping[int, Keymap]) -> None:
        super().__init__(app, match.round.games[0], match.lineup.setups[0])
        self._match = match
        self._keys = keys

    def terms(self) -> dict[str, str]:
        match, glyphs = self._match, self.app.look.glyphs
        game = match.round.games[0]
        terms = dict(_SHARED.get(match.rules.shares, {}))
        if match.rules.wins > 1:
            terms["Rounds"] = f"The first to win {match.rules.wins} has the match."
        if "incoming" in game.counters:
            coming = "pieces that will come fast" if "haste" in game.counters else "garbage that is about to rise"
            if "returned" in game.counters:
                coming = "pieces that were sent. In QUEUE, # and ? go back if you clear, and ! does not"
            terms["Bar"] = f"Left of a well: the {coming}."
        if "items" in game.counters:
            terms[glyphs.item] = "An item piece. Clear a row with part of it to fire what ITEM names."
        if "orbs" in game.counters:
            terms[glyphs.orb] = "An orb. Clear it to keep it; the action key spends all on the power that ORBS names."
        if game.counters.keys() & {"items", "orbs"}:
            terms[glyphs.hard] = "A hard cell, which has to be cleared twice."
        return terms | {term: TERMS[term] for term in ("DAS", "ARE", "IRS")}

    def lines(self, width: int, height: int) -> list[Line]:
        if len(self._keys) == 1:
            return super().lines(width, height)
        names = "".join(f"{f'Player {place + 1}':<{_COLUMN}}" for place in self._keys)
        lines: list[Line] = [[(f"{'KEYS':<19}{names}", STRONG)]]
        for action, meaning in self.meanings().items():
            if action not in COMMANDS and any(keys := [keymap.first(action) for keymap in self._keys.values()]):
                lines.append([(f"{meaning:<19}", LABEL), ("".join(key.ljust(_COLUMN) for key in keys), STRONG)])
        return [
            *lines,
            *wrap(held_keys_warning(self.app, len(self._keys)), width, self.app.look.tone("bad")),
            [],
            *self.words(width),
        ]
