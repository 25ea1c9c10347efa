"""termtetris --kiosk. What the visitor asked sshd to run, SSH_ORIGINAL_COMMAND, is never read."""

from __future__ import annotations

import os
from functools import partial

import click

from termtetris.catalog.choices import Choices
from termtetris.catalog.finder import MODIFIERS, ROTATIONS
from termtetris.catalog.modes import load_mode
from termtetris.cli.launch import launch, use_log
from termtetris.cli.options import IDLE_S, given_choices
from termtetris.storage.kiosk import HOSTS_FAULT, KioskHome, tell_host
from termtetris.text import UserError
from termtetris.ui.app import App, Scene
from termtetris.ui.menus.kiosk import Visit, Welcome
from termtetris.ui.menus.menu import Menu
from termtetris.ui.navigation import opening

_FLAGS = ("--kiosk", "--idle", "--log", "--mode", "--rotation", "--seed", "--set", "--with")


def kiosk(
    flags: list[str],
    idle: int | None,
    log: str | None,
    mode: str | None,
    rotation: str | None,
    seed: int | None,
    sets: tuple[str, ...],
    modifiers: tuple[str, ...],
    **_refused: object,
) -> None:
    for flag in flags:
        if flag not in _FLAGS:
            raise click.UsageError(f"{flag} does not go with --kiosk; it takes only {', '.join(_FLAGS[1:])}")
    if not os.isatty(0):
        raise UserError("this account only plays a game, which needs a terminal; connect with ssh -t")
    home = KioskHome()
    use_log(home, log)
    try:
        _serve(home, idle or IDLE_S, mode, given_choices(rotation, seed, sets, modifiers))
    except UserError as error:
        raise UserError(home.shown(error)) from None
    except Exception:  # a traceback is full of paths
        import traceback

        tell_host(traceback.format_exc().rstrip())
        raise UserError(HOSTS_FAULT) from None


def _serve(home: KioskHome, idle_s: int, mode_name: str | None, given: Choices) -> None:
    mode = None if mode_name is None else load_mode(mode_name)
    if mode:
        home.pick(mode, given)
    for finder, name in [(ROTATIONS, given.rotation), *((MODIFIERS, name) for name in given.modifiers)]:
        if name is not None:
            finder.find(name)

    def first(app: App, now: float) -> Scene:
        return opening(app, home.pick(mode, given), now) if mode else Menu(app, given)

    launch(home, lambda app, _: Welcome(app, home, first), partial(Visit, idle_s=idle_s))
