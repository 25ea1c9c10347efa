"""termtetris scores"""

from __future__ import annotations

import csv
import json
import sys
from itertools import groupby

import click

from termtetris.catalog.finder import MODES, name_of
from termtetris.cli.options import completing
from termtetris.cli.styled import accent, bold
from termtetris.storage.log import COLUMNS, facts
from termtetris.storage.records import Records
from termtetris.storage.results import Entry
from termtetris.terminal.canvas import width_of
from termtetris.text import UserError, clock


@click.command()
@click.option("--mode", metavar="NAME", shell_complete=completing(MODES), help="Only this mode.")
@click.option("--json", "as_json", is_flag=True, help="Print an array of objects.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV for a spreadsheet.")
def scores(mode: str | None, as_json: bool, as_csv: bool) -> None:
    """List every stored game, by mode and best first."""
    if as_json and as_csv:
        raise click.UsageError("--json and --csv do not go together; choose one")
    faults: list[object] = []
    records = Records(faults.append)
    entries = records.everything(name_of(mode) if mode else None)
    if mode and not entries and not faults:  # an alias, or a slip; a mode whose file has gone keeps its name
        entries = records.everything(name_of(MODES.find(mode)))
    if faults and not entries:
        raise UserError(faults[0])
    if as_json:
        print(json.dumps([facts(*entry) for entry in entries], indent=2))
    elif as_csv:
        _write_csv(entries)
    else:
        _write_table(entries)
    if faults:
        raise UserError(faults[0])


def _write_csv(entries: list[Entry]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(COLUMNS)
    for entry in entries:
        row = facts(*entry) | {"splits": " ".join(clock(split.frames) for split in entry.result.splits)}
        writer.writerow(_as_text(row[key]) for key in COLUMNS)


def _as_text(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless a quote comes first."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@")) else value


def _write_table(entries: list[Entry]) -> None:
    if not entries:
        print("No games yet. Run `termtetris` to play one.")
    for (mode, board, ranked), group in groupby(entries, lambda e: (e.result.mode, e.result.board, e.result.ranked)):
        games = list(group)
        keys = games[0].result.rank_by
        rows = [["#", "id", "name", *keys, "ending", "rotation", "input", "date"]]
        for place, (number, result) in enumerate(games, 1):
            rest = [result.reason.replace("_", " "), result.rotation, result.input, result.played_at[:10]]
            rows.append([str(place) if ranked else "-", str(number), result.profile, *map(result.figure, keys), *rest])
        widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
        header, *lines = (
            " ".join(cell + " " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
            for row in rows
        )
        print(
            bold(", ".join(filter(None, (mode, board, "" if ranked else "unranked")))),
            accent(header),
            *lines,
            "",
            sep="\n",
        )
