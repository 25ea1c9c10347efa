"""The `doctor` command, which shows keys as they arrive and then prints its findings and advice."""

from __future__ import annotations

import os

import click

from termtetris.cli.launch import launch, open_home
from termtetris.cli.options import leave_tmux_option
from termtetris.cli.styled import bold, paragraph
from termtetris.terminal.diagnosis import advice, environment, explanation, findings
from termtetris.terminal.keys.keyboard import Keyboard
from termtetris.terminal.session import Terminal
from termtetris.ui.app import App
from termtetris.ui.menus.doctor import Doctor

_LABEL_WIDTH = 12


@click.command()
@click.option("--input", "source", metavar="SOURCE", help="Try one source: kitty, win32, x11 or repeat.")
@leave_tmux_option
def doctor(source: str | None, leave_tmux: bool | None) -> None:
    """Show what this terminal can do, and how to get better input."""
    facts = environment()
    home = open_home(source=source, leave_tmux=leave_tmux)

    def first_scene(app: App, terminal: Terminal) -> Doctor:
        if "tmux" in facts and not os.environ.get("TMUX"):  # We have left the pane that the facts describe.
            facts.clear()
            facts.update(environment(), tmux="left")
        facts["colors"] = f"{terminal.screen.colors or 'no'} colours"
        return Doctor(app, terminal.replies, facts)

    if os.isatty(0) and facts["term"] != "dumb":
        terminal = launch(home, first_scene, tips=False)  # The advice below includes the tip about tmux.
        keyboard = terminal.keyboard
        replies = terminal.replies
    else:
        keyboard = Keyboard()
        replies = {}
        print("There is no terminal to ask here; run `termtetris doctor` in the one that you play in.\n")
    for label, value in findings(facts, keyboard, replies).items():
        print(paragraph(value, label, indent=_LABEL_WIDTH))
    print("\n" + paragraph(explanation(keyboard)))
    if tips := advice(facts, keyboard):
        print("\n" + bold("To do better"))
        for tip in tips:
            print(paragraph(tip, "-", indent=2))
