"""Turns a puzzle that was drawn in the board editor into a game or a mode file."""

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
# The position of each is the level that has this gravity in `_puzzle`, the part file that every puzzle extends.
GRAVITIES = ("none", "1/60G", "1G", "20G")
_MOST_PIECES = 256
_CELLS_IN_PIECE = 4
_CELLS_IN_BIG_PIECE = 16
_DRAFT_TITLE = "Puzzle draft"


class Puzzle(NamedTuple):
    """A starting stack, the pieces to play, and the goal to reach with them."""

    rows: tuple[str, ...]  # top row first, with "." for an empty cell and "*" for a jewel
    size: tuple[int, int]  # the well's columns and visible rows
    rotation: str
    pieces: str = ""
    goal: str = GOALS[0]
    lines: int = 1  # how many to clear, if the goal is "lines"
    hold: bool = False
    big: bool = False
    gravity: str = GRAVITIES[0]

    def setup(self) -> Setup:
        """Return the setup that plays the puzzle. If it plainly cannot be solved, say what to change in the editor."""
        if not self.pieces:
            raise UserError("It needs pieces; choose Pieces and type them, such as TIJ.")
        if self.goal == "jewels" and not any("*" in row for row in self.rows):
            raise UserError("There is no jewel to clear; go back and paint one with colour 9, or change the goal.")
        gaps = "".join(self._rows_to_clear()).count(".")
        cells = len(piece_names(self.pieces)) * (_CELLS_IN_BIG_PIECE if self.big else _CELLS_IN_PIECE)
        if gaps > cells:
            raise UserError(f"The goal takes {gaps} cells and the pieces have {cells}; add pieces, or fill some in.")
        return self._unchecked_setup()

    def _rows_to_clear(self) -> list[str]:
        """Return the rows that the easiest imaginable solution would have to complete."""
        if self.goal == "jewels":
            return [row for row in self.rows if "*" in row]
        if self.goal == "all clear":
            return [row for row in self.rows if row.strip(".")]
        # With big pieces two rows count as one line, and an odd row is rounded up.
        count = 2 * self.lines - 1 if self.big else self.lines
        width, _ = self.size
        empty_rows = ["." * width] * count
        fullest_first = sorted([*self.rows, *empty_rows], key=lambda row: row.count("."))
        return fullest_first[:count]

    def with_pieces(self, text: str) -> Puzzle:
        """Return the puzzle with the pieces that the player typed, after checking them."""
        pieces = "".join(piece_names(text))
        any_valid_puzzle = self._replace(pieces="I", goal="lines")
        known = make_game(any_valid_puzzle._unchecked_setup()).system.pieces
        for name in piece_names(pieces):
            if name not in known:
                raise UserError(f"There is no piece {quoted(name)}; use {' '.join(known)}.")
        if len(pieces) > _MOST_PIECES:
            raise UserError(f"That is too many pieces; use at most {_MOST_PIECES}.")
        return self._replace(pieces=pieces)

    def _unchecked_setup(self) -> Setup:
        layers = MODES.with_bases(Layer("This puzzle", self._mode_table(_DRAFT_TITLE)), MODES.own)
        about = parse_layers([Layer("", merged(layers) | {"title": _DRAFT_TITLE})], parse_about)
        return make_setup(Mode("puzzle draft", "own", about, tuple(layers)))

    def _mode_table(self, title: str) -> Table:
        """Return the contents of the puzzle's mode file."""
        task, goal_keys = self._goal()
        width, height = self.size
        game: Table = {"width": width, "height": height, "hold": self.hold, "big": self.big}
        if self.rotation in ROTATIONS.paths():
            game["rotation"] = self.rotation
        stage = {"pieces": self.pieces, "level": GRAVITIES.index(self.gravity), "field": "\n".join(self.rows)}
        return {
            "version": FORMAT,
            "extends": "_puzzle",
            "title": title,
            "summary": f"A puzzle. {task} with the given pieces.",
            "source": "",
            "game": game,
            "stages": {"main": [stage | goal_keys]},
        }

    def _goal(self) -> tuple[str, Table]:
        """Return the goal in words, and as the keys of a stage."""
        if self.goal == "jewels":
            return "Clear every jewel", {}
        if self.goal == "all clear":
            return "Empty the well", {"empty": True}
        noun = "lines" if self.lines > 1 else "line"
        return f"Clear {self.lines} {noun}", {"needs": {"lines": self.lines}}

    def save(self, title: str) -> str:
        """Save the puzzle as one of the player's own modes, and return the new file's path."""
        self.setup()  # This refuses a puzzle that cannot be played.
        title = NAME.parse(title)
        table = self._mode_table(title)
        [stage] = table["stages"]["main"]
        stage["field"] = tomlkit.value(f'"""\n{stage["field"]}\n"""')  # Each row gets a line of its own in the file.
        return save_new(title, tomlkit.dumps(table))
