"""termtetris doctor"""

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


@click.command()
@click.option("--input", "source", metavar="SOURCE", help="Try one source: kitty, win32, x11 or repeat.")
@leave_tmux_option
def doctor(source: str | None, leave_tmux: bool | None) -> None:
    """Show what this terminal can do, and how to get better input."""
    facts = environment()
    home = open_home(source=source, leave_tmux=leave_tmux)

    def live(app: App, terminal: Terminal) -> Doctor:
        if "tmux" in facts and not os.environ.get("TMUX"):  # The facts so far are the pane's.
            facts.clear()
            facts.update(environment(), tmux="left")
        facts["colors"] = f"{terminal.screen.colors or 'no'} colours"
        return Doctor(app, terminal.replies, facts)

    if os.isatty(0) and facts["term"] != "dumb":
        terminal = launch(home, live, tips=False)  # The advice below has the tip.
        keyboard, replies = terminal.keyboard, terminal.replies
    else:
        keyboard, replies = Keyboard(), {}
        print("There is no terminal to ask here; run `termtetris doctor` in the one that you play in.\n")
    for label, value in findings(facts, keyboard, replies).items():
        print(paragraph(value, label, 12))
    print("\n" + paragraph(explanation(keyboard)))
    if tips := advice(facts, keyboard):
        print("\n" + bold("To do better"))
        for tip in tips:
            print(paragraph(tip, "-", 2))
