"""The help page of a match: each player's keys, and what the things on screen are."""

from __future__ import annotations

from collections.abc import Mapping

from termtetris.catalog.keymaps import COMMANDS
from termtetris.ui.app import App
from termtetris.ui.game.help import TERMS, Help
from termtetris.ui.game.seating import held_keys_warning
from termtetris.ui.keys.keymap import Keymap
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG
from termtetris.versus.match import Match

_COLUMN = 13
_SHARED = {
    "queue": {"Next": "One queue for all: whoever is ready first takes the piece."},
    "well": {"Well": "You win or lose together. Your pieces pass through each other."},
}


class MatchHelp(Help):
    def __init__(self, app: App, match: Match, keys: Mapping[int, Keymap]) -> None:
        super().__init__(app, match.round.games[0], match.lineup.setups[0])
        self._match, self._keys = match, keys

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
