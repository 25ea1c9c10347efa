"""Who sits at each place of a match on this machine, and where their inputs come from."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.bot.skills import SKILLS
from termtetris.catalog.choices import Pick
from termtetris.catalog.keymaps import load_keymap
from termtetris.catalog.modes import match_rules
from termtetris.engine.game import Game
from termtetris.play.sources import BotSource, Source
from termtetris.text import UserError, quoted, suggest
from termtetris.ui.app import App
from termtetris.ui.keys.keymap import Keymap
from termtetris.ui.views.panels import keys_for
from termtetris.versus.match import Lineup

KEYBOARD = "keyboard"  # any other seat is the bot, by the name of its skill
AGAINST_PEOPLE = "with people"


def skill_called(level: str) -> str:
    """By its name, or its number from 1."""
    names = {name: name for name in SKILLS} | {str(number): name for number, name in enumerate(SKILLS, 1)}
    if (name := level.strip().lower()) not in names:
        raise UserError(f"no CPU level is called {quoted(level)}; {suggest(name, SKILLS)}, or 1 to {len(SKILLS)}")
    return names[name]


def seats_for(pick: Pick, players: int | None = None, keyboards: int = 1, cpu: str | None = None) -> tuple[str, ...]:
    rules = match_rules(pick.setup.rules)
    count = players or max(rules.players, keyboards)
    if not rules.fewest <= count <= rules.most:
        span = " to ".join(dict.fromkeys(map(str, (rules.fewest, rules.most))))
        raise UserError(f"{pick.setup.title} is for {span} players, not {count}; change --players")
    return (*[KEYBOARD] * keyboards, *[skill_called(cpu or rules.cpu)] * count)[:count]


def keymaps(app: App, seats: Sequence[str]) -> dict[int, Keymap]:
    """One player has their own keys. Several have the presets _seat-1 to _seat-4, which do not overlap."""
    places = [place for place, seat in enumerate(seats) if seat == KEYBOARD]
    if len(places) == 1:
        return {places[0]: app.keymap}
    return {
        place: Keymap(load_keymap(f"_seat-{number}"), app.keyboard.layout, unicode=app.look.unicode)
        for number, place in enumerate(places, 1)
    }


def bot_sources(seats: Sequence[str]) -> dict[int, Source]:
    """Return the input source of each seat that is not at the keyboard."""
    from termtetris.bot.rival import Rival

    return {place: BotSource(Rival, seat) for place, seat in enumerate(seats) if seat != KEYBOARD}


def held_keys_warning(app: App, keyboards: int) -> str:
    """Empty unless the players would get in each other's way."""
    if keyboards < 2 or app.keyboard.source != "repeat" or app.keyboard.undecided:
        return ""
    return "This terminal cannot report two held keys: one player's key ends the other's repeat. Tap instead."


def lineup_for(pick: Pick, seats: Sequence[str], profile: str) -> Lineup:
    names = [f"Player {place}" if seat == KEYBOARD else f"CPU {seat}" for place, seat in enumerate(seats, 1)]
    names = [f"CPU {place} {name[4:]}" if names.count(name) > 1 else name for place, name in enumerate(names, 1)]
    return Lineup.of([pick.deal()] * len(seats), [profile, *names[1:]], pick.rank_by)


def ranked_apart(pick: Pick, company: str) -> Pick:
    """A match is ranked with those against the same company."""
    return pick._replace(board=", ".join(filter(None, (pick.board, company))), rank_by=match_ranking(pick))


def match_ranking(pick: Pick) -> tuple[str, ...]:
    return pick.rank_by if pick.players > 1 else ("won", *pick.rank_by)[:8]


def company(pick: Pick, seats: Sequence[str]) -> str:
    """Empty for the mode's standard one."""
    if KEYBOARD in seats[1:]:
        return AGAINST_PEOPLE
    return "" if pick.players > 1 and tuple(seats) == seats_for(pick) else f"with {' '.join(sorted(seats[1:]))}"


def key_help(keymap: Keymap, game: Game) -> tuple[str, ...]:
    entries = [
        (keymap.first("left", "right"), "move"),
        (keys_for(keymap, game, "ccw", "ccw2", "cw"), "turn"),
        (keys_for(keymap, game, "drop") * bool(game.drop_button), "drop"),
        (keys_for(keymap, game, "soft"), "soft"),
        (keymap.first("hold") * game.rules.hold, "hold"),
    ]
    return tuple(f"{keys} {meaning}" for keys, meaning in entries if keys)
