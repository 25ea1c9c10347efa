"""What an effect is, and the picture that it draws on. The list of effects is `EFFECTS` in `views/stack.py`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from termtetris.engine.events import Event
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.terminal.canvas import Span, Style
from termtetris.ui.widgets.look import Look
from termtetris.ui.widgets.tiles import Tile

Tiles = dict[Point, Tile]

NEVER = 1 << 60  # a frame number that no game reaches


class Picture:
    """One well without its piece in play. Each effect in turn adds to it, or changes what the others have drawn."""

    def __init__(self, game: Game, look: Look, columns: int, lines: int, rows: int) -> None:
        self.game = game
        self.look = look
        self.columns = columns  # the width of the well on the screen, inside its walls
        self.lines = lines  # its height on the screen
        self.rows = rows  # how many rows of the field are in view
        self.tiles: Tiles = {}  # by their point in the field
        self.on_lines: dict[tuple[int, int], Span] = {}  # see `write`
        self.on_rows: dict[tuple[int, int], Span] = {}  # see `write_on_row`
        # A distortion moves or hides tiles. It is applied last, when the piece in play has been added to them.
        self.distortion: Callable[[Tiles, Game, Look], Tiles] | None = None
        self.follows_piece = False  # whether the view scrolls, even in a window that has room for the whole well

    def write(self, column: int, line: int, text: str, style: Style) -> None:
        """Write over whatever is on the screen: in the well, on its frame or beside it.

        Column -1 is the left wall, and `self.columns` the right one. Line -1 is the floor, and lines count away
        from it. What was covered comes back when the text is no longer written.
        """
        self.on_lines[column, line] = (text, style)

    def write_on_row(self, column: int, y: int, text: str, style: Style) -> None:
        """Write as `write` does, but level with a row of the field, whatever the size of a cell and the scrolling."""
        self.on_rows[column, y] = (text, style)


class Effect:
    """Something that is drawn in or around a well.

    Each player has one of each effect. It survives a resize, and is made anew for a new round, a seek or an undo.
    Its state must be immutable values, as a block's is, because the look-ahead picture works on a shallow copy.

    The picture is kept until the frame that `draw` returns. It is also drawn again when `note` changes an effect,
    when the game ends, and when `game.field`, `game.rules` or `game.overlays` changes.
    """

    def note(self, events: Sequence[Event], game: Game) -> None:
        """Remember what matters of the frame that `game` has just played. It is called only if there are events."""

    def draw(self, picture: Picture, frame: int) -> int:
        """Draw the effect as of `frame`, and return the frame on which it next looks different, or NEVER.

        It must not change the effect. `frame` keeps counting after the game is over.
        """
        raise NotImplementedError
