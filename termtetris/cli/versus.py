"""The `versus` command, which starts a match on this machine or over a network."""

from __future__ import annotations

from contextlib import closing
from time import monotonic
from typing import TYPE_CHECKING

import click

from termtetris.catalog.choices import Choices, Pick, pick
from termtetris.catalog.finder import menu_layout
from termtetris.catalog.modes import Mode, load_mode, match_rules
from termtetris.catalog.patches import Layer
from termtetris.cli.launch import launch, open_home
from termtetris.cli.options import given_choices, player_options, rule_options
from termtetris.params import Table
from termtetris.rules.versus.match import MOST_PLAYERS
from termtetris.storage.home import Home
from termtetris.ui.game.match import LocalMatch
from termtetris.ui.game.seating import seats_for
from termtetris.versus.match import Lineup

if TYPE_CHECKING:
    from termtetris.network.handshake import Host


@click.command()
@click.option("--cpu", metavar="LEVEL", help="Against the bot: clumsy, casual, skilled, master, perfect, or 1 to 5.")
@click.option("--local", is_flag=True, help="On one keyboard. With --cpu, two people play and the rest are bots.")
@click.option("--players", type=click.IntRange(2, MOST_PLAYERS), metavar="N", help="How many play, from 2 to 4.")
@click.option("--host", metavar="[ADDRESS:]PORT", help="Wait for a guest; on loopback unless given an address.")
@click.option("--join", metavar="ADDRESS:PORT", help="Play by the rules of a host.")
@click.option("--code", help="The code that the host shows; with --host, one of your own.")
@rule_options
@player_options
def versus(
    cpu: str | None,
    local: bool,
    players: int | None,
    host: str | None,
    join: str | None,
    code: str | None,
    mode: str | None,
    rotation: str | None,
    seed: int | None,
    sets: tuple[str, ...],
    modifiers: tuple[str, ...],
    leave_tmux: bool | None,
    **personal: str | None,
) -> None:
    """Play a match: against the CPU, on one keyboard or over a network."""
    _check_usage(cpu is not None or local, players, host, join, code)
    home = open_home(**personal, leave_tmux=leave_tmux)
    given = given_choices(rotation, seed, sets, modifiers)
    if join is not None:
        if mode is not None or given != Choices():
            home.warn("The host chooses the rules, so those given here were not used.")
        _join(home, join, code)
        return
    chosen = load_mode(menu_layout()["versus"] if mode is None else mode)
    if host is not None:
        _host(home, chosen, given, host, code)
        return
    picked = home.pick(chosen, given)
    if not local:
        keyboards = 1
    elif cpu is not None:
        keyboards = 2
    else:
        keyboards = players or match_rules(picked.setup.rules).players
    play_here(home, picked, players, keyboards, cpu)


def _check_usage(plays_here: bool, players: int | None, host: str | None, join: str | None, code: str | None) -> None:
    """Refuse options that do not go together. `plays_here` says whether --cpu or --local was given."""
    ways_to_play = [plays_here, host is not None, join is not None]
    if ways_to_play.count(True) > 1:
        raise click.UsageError("these ways to play do not go together; choose --cpu or --local, --host, or --join")
    networked = host is not None or join is not None
    if networked and players not in (None, 2):
        raise click.UsageError("a network match has two players; leave out --players")
    if code is not None and not networked:
        raise click.UsageError("--code is for a network match; add --host or --join")


def play_here(home: Home, picked: Pick, players: int | None = None, keyboards: int = 1, cpu: str | None = None) -> None:
    """Play a match on this machine. `keyboards` is how many of the players are people; the rest are bots."""
    seats = seats_for(picked, players, keyboards, cpu)
    launch(home, lambda app, _: LocalMatch(app, picked, seats, monotonic()))


def _host(home: Home, mode: Mode, given: Choices, address: str, code: str | None) -> None:
    """Wait for a guest, and play against whoever joins."""
    from termtetris.ui.game.network import Waiting

    with closing(open_host(home, mode, given, address, code)) as host:
        launch(home, lambda app, _: Waiting(app, mode.title, host, monotonic()))


def open_host(home: Home, mode: Mode, given: Choices, address: str, code: str | None) -> Host:
    """Start listening for a guest, who will play by these rules."""
    from termtetris.network.handshake import LONGEST_RANKING_NAME, Host, check_playable, checked_code, parse_address

    choices = given.over(home.saved_choices(mode))
    own_pick = home.pick(mode, given)
    check_playable(own_pick.setup)

    def welcome(guest_name: str, handling: Table) -> tuple[Lineup, str]:
        """Return the lineup for a match against this guest, who keeps their own handling, and its ranking's name."""
        guest_pick = pick(mode, choices, Layer("the guest", {"speed": handling}))
        own_name = home.settings.profile
        if guest_name.lower() == own_name.lower():
            guest_name += " 2"
        lineup = Lineup.of([own_pick.deal(), guest_pick.setup], [own_name, guest_name], own_pick.rank_by)
        return lineup, own_pick.ranking[:LONGEST_RANKING_NAME]

    return Host(parse_address(address, "--host"), checked_code(code), welcome)


def _join(home: Home, address: str, code: str | None) -> None:
    """Connect to a host, and play by its rules."""
    from termtetris.network.handshake import checked_code, join, parse_address
    from termtetris.ui.game.network import Waiting

    handling = home.settings.handling_patch().table["speed"]
    meeting = join(parse_address(address, "--join"), checked_code(code), home.settings.profile, handling)
    with closing(meeting.link):
        launch(home, lambda app, _: Waiting(app, meeting.lineup.setups[0].title, meeting, monotonic()))
