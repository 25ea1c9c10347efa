"""termtetris, and termtetris --mode NAME"""

from __future__ import annotations

from time import monotonic

from termtetris.catalog.finder import MODIFIERS, ROTATIONS, menu_layout
from termtetris.catalog.modes import load_mode
from termtetris.cli.launch import launch, open_home
from termtetris.cli.options import given_choices
from termtetris.ui.game.solo import Play


def play(
    mode: str | None,
    rotation: str | None,
    seed: int | None,
    sets: tuple[str, ...],
    modifiers: tuple[str, ...],
    practice: bool | None,
    start: str | None,
    loop: bool | None,
    fumen: str | None,
    bot: str | None,
    leave_tmux: bool | None,
    **personal: str | None,
) -> None:
    """Everything that can be wrong is checked before the terminal is touched."""
    home = open_home(**personal, leave_tmux=leave_tmux)
    given = given_choices(rotation, seed, sets, modifiers)
    practising = any(option is not None for option in (practice, start, loop, fumen, bot))
    if mode is not None or practising:
        pick = home.pick(load_mode(menu_layout()["practice"] if mode is None else mode), given)
        if practising or pick.practice:
            from termtetris.cli.practice import practise

            practise(home, pick, start, bool(loop), fumen, bot)
        elif pick.players > 1:
            from termtetris.cli.versus import play_here

            play_here(home, pick)
        else:
            launch(home, lambda app, _: Play(app, pick, monotonic()))
        return
    from termtetris.ui.menus.menu import Menu

    for finder, name in [(ROTATIONS, rotation), *((MODIFIERS, name) for name in modifiers)]:
        if name is not None:
            finder.find(name)
    launch(home, lambda app, _: Menu(app, given))
