"""termtetris replay"""

from __future__ import annotations

from time import monotonic

import click

from termtetris.catalog.finder import THEMES
from termtetris.catalog.themes import load_theme
from termtetris.cli import warn
from termtetris.cli.launch import launch, open_home
from termtetris.cli.options import completing
from termtetris.storage.fumen.codec import replay_code
from termtetris.storage.records import Records
from termtetris.storage.replays import Replay, read_replay
from termtetris.text import UserError
from termtetris.ui.asciicast import asciicast
from termtetris.ui.game.replay import Viewer
from termtetris.ui.widgets.look import Look


@click.command()
@click.argument("which", metavar="ID-OR-FILE")
@click.option("--verify", is_flag=True, help="Run it again and compare the result.")
@click.option(
    "--export", type=click.Choice(["replay", "asciicast", "fumen"], False), help="Write it to standard output."
)
@click.option("--theme", metavar="NAME", shell_complete=completing(THEMES), help="How the game looks.")
def replay(which: str, verify: bool, export: str | None, theme: str | None) -> None:
    """Watch, check or export a game. `termtetris scores` lists the IDs."""
    stored = which.isascii() and which.isdecimal() and len(which) < 20
    found = _stored(int(which)) if stored else read_replay(which)
    name = f"game {which}" if stored else which
    if difference := found.verify():
        if verify or not found.outdated:
            raise UserError(f"{name}: {found.complaint(difference)}")
        if export:  # the viewer says so itself
            warn(f"{name}: {found.complaint(difference)}")
    if export == "replay":
        print(found.text())
    elif export == "fumen":
        if found.match:
            raise UserError(f"{name} is a match, and a fumen holds one well; export it as replay or asciicast")
        print(replay_code(found.setup, found.inputs))
    elif export:
        looks = open_home(theme).settings.looks
        for line in asciicast(found, Look(load_theme(looks.theme), reduced_motion=looks.reduced_motion)):
            print(line)
    elif verify:
        print(f"Verified: {found.setup.title}, {found.result.headline()}, {found.result.frames} frames")
    else:
        launch(open_home(theme), lambda app, _: Viewer(app, found, monotonic()), watching=True)


def _stored(number: int) -> Replay:
    def refuse(problem: object) -> None:
        raise UserError(problem)

    return Records(refuse).replay(number)
