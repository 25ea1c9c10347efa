"""termtetris modes"""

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


@click.command()
@click.argument("name", required=False, shell_complete=completing(MODES))
@click.option("--json", "as_json", is_flag=True, help="Print an array of objects.")
def modes(name: str | None, as_json: bool) -> None:
    """List the modes, or explain one."""
    found, faults = ([load_mode(name)], []) if name else all_modes()
    for fault in faults:
        warn(fault)
    if as_json:
        print(json.dumps([_facts(mode) for mode in found], indent=2))
    elif name:
        _explain(found[0])
    else:
        _list(found)


def _facts(mode: Mode) -> Table:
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
    indent = min(max(len(mode.name) for mode in found), 24) + 4
    for family in dict.fromkeys(mode.family for mode in found):
        print(bold(family))
        for mode in found:
            if mode.family == family:
                print(paragraph(mode.about.summary.split(". ")[0].rstrip("."), f"  {mode.name} ", indent))


def _explain(mode: Mode) -> None:
    about, setup = mode.about, make_setup(mode)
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
            print(paragraph(value, label, 13))
    print("\n" + bold("Keys for --set"))
    for key, declared, value in knobs(setup):
        written = json.dumps(value)
        print(
            paragraph(
                declared.doc + ("" if value is None or len(written) > 40 else f" Now {written}."), f"  {key} ", 32
            )
        )
