"""termtetris versus"""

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
    if (cpu is not None or local) + (host is not None) + (join is not None) > 1:
        raise click.UsageError("these ways to play do not go together; choose --cpu or --local, --host, or --join")
    networked = host is not None or join is not None
    if networked and players not in (None, 2):
        raise click.UsageError("a network match has two players; leave out --players")
    if code is not None and not networked:
        raise click.UsageError("--code is for a network match; add --host or --join")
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
    everyone = players or match_rules(picked.setup.rules).players
    play_here(home, picked, players, 1 if not local else everyone if cpu is None else 2, cpu)


def play_here(home: Home, picked: Pick, players: int | None = None, keyboards: int = 1, cpu: str | None = None) -> None:
    seats = seats_for(picked, players, keyboards, cpu)
    launch(home, lambda app, _: LocalMatch(app, picked, seats, monotonic()))


def _host(home: Home, mode: Mode, given: Choices, address: str, code: str | None) -> None:
    from termtetris.ui.game.network import Waiting

    with closing(open_host(home, mode, given, address, code)) as host:
        launch(home, lambda app, _: Waiting(app, mode.title, host, monotonic()))


def open_host(home: Home, mode: Mode, given: Choices, address: str, code: str | None) -> Host:
    from termtetris.network.handshake import LONGEST_BOARD, Host, check_playable, checked_code, parse_address

    choices, own = given.over(home.saved_choices(mode)), home.pick(mode, given)
    check_playable(own.setup)

    def welcome(name: str, handling: Table) -> tuple[Lineup, str]:
        guest, profile = pick(mode, choices, Layer("the guest", {"speed": handling})), home.settings.profile
        names = [profile, f"{name} 2" if name.lower() == profile.lower() else name]
        return Lineup.of([own.deal(), guest.setup], names, own.rank_by), own.board[:LONGEST_BOARD]

    return Host(parse_address(address, "--host"), checked_code(code), welcome)


def _join(home: Home, address: str, code: str | None) -> None:
    from termtetris.network.handshake import checked_code, join, parse_address
    from termtetris.ui.game.network import Waiting

    handling = home.settings.handling_patch().table["speed"]
    meeting = join(parse_address(address, "--join"), checked_code(code), home.settings.profile, handling)
    with closing(meeting.link):
        launch(home, lambda app, _: Waiting(app, meeting.lineup.setups[0].title, meeting, monotonic()))
