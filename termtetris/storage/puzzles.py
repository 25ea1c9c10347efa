"""A puzzle drawn in the board editor, as a mode file."""

from __future__ import annotations

from typing import NamedTuple

import tomlkit

from termtetris.catalog.finder import MODES, ROTATIONS
from termtetris.catalog.modes import FORMAT, Mode, parse_about
from termtetris.catalog.patches import Layer, merged, parse_layers
from termtetris.catalog.setup import Setup, make_game, make_setup
from termtetris.engine.piece_sets import piece_names
from termtetris.params import NAME, Table
from termtetris.storage.custom import save_new
from termtetris.text import UserError, quoted

GOALS = ("jewels", "all clear", "lines")
GRAVITIES = ("none", "1/60G", "1G", "20G")  # by the level, in the part that a puzzle extends


class Puzzle(NamedTuple):
    rows: tuple[str, ...]
    size: tuple[int, int]  # the well's columns and visible rows
    rotation: str
    pieces: str = ""
    goal: str = GOALS[0]
    lines: int = 1
    hold: bool = False
    big: bool = False
    gravity: str = GRAVITIES[0]

    def setup(self) -> Setup:
        """Raises, in the editor's terms, if it is plain that it cannot be solved."""
        jewel_rows = [row for row in self.rows if "*" in row]
        if not self.pieces:
            raise UserError("It needs pieces; choose Pieces and type them, such as TIJ.")
        if self.goal == "jewels" and not jewel_rows:
            raise UserError("There is no jewel to clear; go back and paint one with colour 9, or change the goal.")
        lines = self.lines * (1 + self.big) - self.big
        wanted = {"jewels": jewel_rows, "all clear": [row for row in self.rows if row.strip(".")]}.get(
            self.goal, sorted([*self.rows, *["." * self.size[0]] * lines], key=lambda row: row.count("."))[:lines]
        )
        gaps, cells = "".join(wanted).count("."), len(piece_names(self.pieces)) * (16 if self.big else 4)
        if gaps > cells:
            raise UserError(f"The goal takes {gaps} cells and the pieces have {cells}; add pieces, or fill some in.")
        return self._setup()

    def with_pieces(self, text: str) -> Puzzle:
        pieces = "".join(piece_names(text))
        known = make_game(self._replace(pieces="I", goal="lines")._setup()).system.pieces
        for name in piece_names(pieces):
            if name not in known:
                raise UserError(f"There is no piece {quoted(name)}; use {' '.join(known)}.")
        if len(pieces) > 256:
            raise UserError("That is too many pieces; use at most 256.")
        return self._replace(pieces=pieces)

    def _setup(self) -> Setup:
        layers = MODES.with_bases(Layer("This puzzle", self._table("Puzzle draft")), MODES.own)
        about = parse_layers([Layer("", merged(layers) | {"title": "Puzzle draft"})], parse_about)
        return make_setup(Mode("puzzle draft", "own", about, tuple(layers)))

    def _table(self, title: str) -> Table:
        goals: dict[str, tuple[str, Table]] = {
            "jewels": ("Clear every jewel", {}),
            "all clear": ("Empty the well", {"empty": True}),
            "lines": (f"Clear {self.lines} line{'s' * (self.lines > 1)}", {"needs": {"lines": self.lines}}),
        }
        task, goal = goals[self.goal]
        game = {"width": self.size[0], "height": self.size[1], "hold": self.hold, "big": self.big}
        stage = {"pieces": self.pieces, "level": GRAVITIES.index(self.gravity), "field": "\n".join(self.rows)}
        return {
            "version": FORMAT,
            "extends": "_puzzle",
            "title": title,
            "summary": f"A puzzle. {task} with the given pieces.",
            "source": "",
            "game": game | ({"rotation": self.rotation} if self.rotation in ROTATIONS.paths() else {}),
            "stages": {"main": [stage | goal]},
        }

    def save(self, title: str) -> str:
        """Returns the new file's path."""
        self.setup()
        table = self._table(title := NAME.parse(title))
        stage = table["stages"]["main"][0]
        stage["field"] = tomlkit.value(f'"""\n{stage["field"]}\n"""')  # a row to a line
        return save_new(title, tomlkit.dumps(table))
