"""The `demo` command, in which a bot plays and the player watches."""

from __future__ import annotations

from contextlib import ExitStack
from time import monotonic

import click

from termtetris.bot.skills import DEFAULT, SKILLS
from termtetris.catalog.choices import pick
from termtetris.catalog.finder import menu_layout
from termtetris.catalog.modes import load_mode
from termtetris.catalog.setup import make_game
from termtetris.cli.launch import launch, open_home
from termtetris.cli.options import given_choices, rule_options
from termtetris.text import UserError, quoted, suggest
from termtetris.ui.app import App
from termtetris.ui.game.demo import Demo


@click.command()
@rule_options
@click.option("--skill", metavar="NAME", help=f"How well it plays: {', '.join(SKILLS)}.")
@click.option("--bot", metavar="COMMAND", help="A Tetris Bot Protocol program to play instead.")
def demo(
    mode: str | None,
    rotation: str | None,
    seed: int | None,
    sets: tuple[str, ...],
    modifiers: tuple[str, ...],
    theme: str | None,
    skill: str | None,
    bot: str | None,
) -> None:
    """Watch the bot play."""
    if bot is not None and skill is not None:
        raise UserError("--skill is for the built-in bot; leave it out, or leave out --bot")
    skill_name = DEFAULT if skill is None else skill.strip().lower()
    if skill_name not in SKILLS:
        raise UserError(f"no skill is called {quoted(skill)}; {suggest(skill_name, SKILLS)}")
    default_mode = menu_layout()["demo" if bot is None else "outside_demo"]
    picked = pick(load_mode(mode or default_mode), given_choices(rotation, seed, sets, modifiers))
    if picked.players > 1 and bot is not None:
        raise UserError(f"{picked.setup.title} is a match, and --bot plays alone; choose a mode for one")
    if bot is not None:
        # These import subprocess and json, which take a megabyte that the built-in bot does without.
        from termtetris.bot.outside.player import OutsideBot
        from termtetris.bot.outside.protocol import check_mode

        check_mode(make_game(picked.setup))
    with ExitStack() as running:

        def first_scene(app: App, _terminal: object) -> Demo:
            # The bot starts only once signals are caught, or an early SIGTERM would leave it running.
            outside = None if bot is None else running.enter_context(OutsideBot(bot))
            return Demo(app, picked, skill_name, monotonic(), outside)

        launch(open_home(theme), first_scene, watching=True)
