"""The `modes` command, which lists the modes or explains one."""

from __future__ import annotations

import json

import click

from termtetris.catalog.choices import knobs
from termtetris.catalog.finder import MODES
from termtetris.catalog.modes import Mode, all_modes, load_mode
from termtetris.catalog.setup import make_setup
from termtetris.cli import warn
from termtetris.cli.options import completing
from termtetris.cli.styled import bold, paragraph
from termtetris.params import Table

_WIDEST_NAME = 24  # A longer name does not widen the list's first column.
_LABEL_WIDTH = 13
_KEY_WIDTH = 32
_LONGEST_VALUE_SHOWN = 40


@click.command()
@click.argument("name", required=False, shell_complete=completing(MODES))
@click.option("--json", "as_json", is_flag=True, help="Print an array of objects.")
def modes(name: str | None, as_json: bool) -> None:
    """List the modes, or explain one."""
    if name:
        found = [load_mode(name)]
    else:
        found, faults = all_modes()
        for fault in faults:
            warn(fault)
    if as_json:
        print(json.dumps([_facts(mode) for mode in found], indent=2))
    elif name:
        _explain(found[0])
    else:
        _list(found)


def _facts(mode: Mode) -> Table:
    """Return a mode's object for --json."""
    about = mode.about
    return {
        "name": mode.name,
        "title": mode.title,
        "family": mode.family,
        "aliases": about.aliases,
        "summary": about.summary,
        "fidelity": about.fidelity,
        "approximate": about.approximate,
        "players": mode.players,
    }


def _list(found: list[Mode]) -> None:
    """Print the modes by family, each with the first sentence of its summary."""
    longest_name = max(len(mode.name) for mode in found)
    indent = min(longest_name, _WIDEST_NAME) + 4  # There are two spaces on each side of a name.
    families: dict[str, list[Mode]] = {}
    for mode in found:
        families.setdefault(mode.family, []).append(mode)
    for family, members in families.items():
        print(bold(family))
        for mode in members:
            first_sentence = mode.about.summary.split(". ")[0].rstrip(".")
            print(paragraph(first_sentence, f"  {mode.name} ", indent))


def _explain(mode: Mode) -> None:
    """Print what a mode is, where its rules come from, and the keys that --set can change in it."""
    about = mode.about
    setup = make_setup(mode)
    print(bold(mode.title) + "\n" + paragraph(about.summary) + "\n")
    facts = [
        ("Play", f"termtetris --mode {mode.name}"),
        ("Aliases", ", ".join(about.aliases)),
        ("Source", about.source),
        ("Fidelity", about.fidelity),
        *(("Approximate", note) for note in about.approximate),
        ("Ranked by", ", ".join(about.rank_by)),
        *(("Option", f"--set option.{name}={'|'.join(values)}") for name, values in about.option.items()),
    ]
    for label, value in facts:
        if value:
            print(paragraph(value, label, _LABEL_WIDTH))
    print("\n" + bold("Keys for --set"))
    for key, declared, value in knobs(setup):
        text = declared.doc
        written = json.dumps(value)
        if value is not None and len(written) <= _LONGEST_VALUE_SHOWN:
            text += f" Now {written}."
        print(paragraph(text, f"  {key} ", _KEY_WIDTH))
