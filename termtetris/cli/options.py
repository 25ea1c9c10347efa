"""The options that describe a game and how it is shown, shared by the commands that start one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click

from termtetris.catalog.choices import Choices
from termtetris.catalog.finder import KEYMAPS, MODES, MODIFIERS, ROTATIONS, THEMES, FileFinder
from termtetris.catalog.patches import set_layer

F = TypeVar("F", bound=Callable[..., Any])
IDLE_S = 300


def completing(finder: FileFinder) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    return lambda _context, _parameter, typed: [name for name in finder.names() if name.startswith(typed.lower())]


def _named(flag: str, finder: FileFinder, text: str) -> Callable[[F], F]:
    return click.option(flag, metavar="NAME", shell_complete=completing(finder), help=text)


def _with_options(command: F, options: list[Callable[[F], F]]) -> F:
    for option in reversed(options):
        command = option(command)
    return command


def rule_options(command: F) -> F:
    return _with_options(
        command,
        [
            _named("--mode", MODES, "The mode: a name, an alias or a path."),
            _named("--rotation", ROTATIONS, "The rotation system, such as classic, world or srs."),
            click.option(
                "--seed", type=click.IntRange(-(2**63), 2**64), metavar="N", help="Deal the same pieces every time."
            ),
            click.option("--set", "sets", multiple=True, metavar="KEY=VALUE", help="Change a key of the mode file."),
            click.option(
                "--with",
                "modifiers",
                help="Add a modifier, such as 20g or big.",
                multiple=True,
                metavar="MODIFIER",
                shell_complete=completing(MODIFIERS),
            ),
            _named("--theme", THEMES, "How the game looks."),
        ],
    )


def leave_tmux_option(command: F) -> F:
    text = "Inside tmux, play on the terminal outside it and come back afterwards."
    return click.option("--leave-tmux/--no-leave-tmux", default=None, help=text)(command)


def player_options(command: F) -> F:
    return _with_options(
        command,
        [
            click.option("--profile", metavar="NAME", help="Whose records the games go to."),
            _named("--keys", KEYMAPS, "A key preset: default, arcade, vim or wasd."),
            click.option(
                "--input", "source", metavar="SOURCE", help="Where key state comes from; see `termtetris doctor`."
            ),
            leave_tmux_option,
            click.option("--log", metavar="FILE", help="Append each game's result to it, as a line of JSON."),
        ],
    )


def practice_options(command: F) -> F:
    return _with_options(
        command,
        [
            click.option("--practice", is_flag=True, default=None, help="Unranked, with undo, slow motion and hints."),
            click.option("--from", "start", metavar="LEVEL|roll", help="Practise from a level, a stage or the roll."),
            click.option(
                "--loop", is_flag=True, default=None, help="Practise one section, or the roll, over and over."
            ),
            click.option("--fumen", metavar="CODE", help="Open a fumen code or link, to step through or play from."),
            click.option("--bot", metavar="COMMAND", help="Practise with hints from a Tetris Bot Protocol program."),
        ],
    )


def kiosk_options(command: F) -> F:
    return _with_options(
        command,
        [
            click.option("--kiosk", is_flag=True, default=None, help="Serve a visitor, as sshd's ForceCommand."),
            click.option(
                "--idle",
                type=click.IntRange(1, 86_400),
                metavar="SECONDS",
                help=f"Let a visitor go after this long without a key; {IDLE_S} if left out.",
            ),
        ],
    )


def given_choices(rotation: str | None, seed: int | None, sets: tuple[str, ...], modifiers: tuple[str, ...]) -> Choices:
    return Choices(rotation, modifiers, tuple(map(set_layer, sets)), seed)
