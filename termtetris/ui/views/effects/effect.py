"""What an effect is, and the picture that it draws on. The list of effects is `EFFECTS` in `views/stack.py`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import ClassVar

from termtetris.engine.events import Event
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.play.moments import Moment
from termtetris.terminal.canvas import BOLD, Span, Style
from termtetris.ui.widgets.look import Look
from termtetris.ui.widgets.tiles import Tile

Tiles = dict[Point, Tile]

NEVER = 1 << 60  # a frame number that no game reaches

_COLUMNS_PER_LINE = 2  # A line is about this many times as high as a column is wide.
_COLORS_BY_KIND = {
    "clear-1": "white",
    "clear-2": "green",
    "clear-3": "orange",
    "clear-4": "cyan",
    "twist": "magenta",
    "combo": "orange",
    "back-to-back": "yellow",
    "all-clear": "yellow",
    "best": "yellow",
    "medal": "yellow",
    "grade": "yellow",
    "level": "blue",
}
_COLORS_BY_TONE = {"good": "green", "bad": "red"}


def color_for(kind: str, tone: str = "plain") -> str:
    """Return the name of the colour that stands for a kind of moment."""
    return _COLORS_BY_KIND.get(kind) or _COLORS_BY_TONE.get(tone, "white")


def color_of(moment: Moment) -> str:
    return color_for(moment.kind, moment.tone)


def ends_in_triumph(game: Game) -> bool:
    """Say whether a game is over and has been cleared. One that was then lost in its credit roll gets no fireworks."""
    return game.over and game.outcome == "cleared" and not game.blocked_out


def scatter(frame: int, index: int, purpose: int) -> float:
    """Return a number from 0 up to 1 that looks random, but is the same in a replay and in every repaint."""
    return math.sin(frame * 12.9898 + index * 78.233 + purpose * 37.719) * 43758.5453 % 1


class Picture:
    """One well without its piece in play. Each effect in turn adds to it, or changes what the others have drawn."""

    def __init__(self, game: Game, look: Look, columns: int, lines: int, rows: int, *, has_won: bool = False) -> None:
        self.game = game
        self.look = look
        self.columns = columns  # the width of the well on the screen, inside its walls
        self.lines = lines  # its height on the screen
        self.rows = rows  # how many rows of the field are in view
        self.zoom = lines / rows  # how many lines a row takes
        self.has_won = has_won or ends_in_triumph(game)
        self.wall_style = look.border
        self.tiles: Tiles = {}  # by their point in the field
        self.on_lines: dict[tuple[int, int], Span] = {}  # see `write`
        self.on_rows: dict[tuple[int, int], Span] = {}  # see `write_on_row`
        self.behind: dict[tuple[int, int], Span] = {}  # see `write_behind`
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

    def write_on_walls(self, line: int, left: str, right: str, style: Style) -> None:
        """Write a character on each wall."""
        self.write(-1, line, left, style)
        self.write(self.columns, line, right, style)

    def write_behind(self, column: int, line: int, text: str, style: Style) -> None:
        """Write as `write` does, but only where the screen shows nothing. So it can hide no piece and no figure."""
        self.behind[column, line] = (text, style)

    def line_of(self, y: int) -> float:
        """Return the line that a row of the field is on, in a well that has not scrolled."""
        return y * self.zoom

    def spark(self, column: float, line: float, color: str, fading: float) -> None:
        """Put a spark behind everything. `fading` runs from 0, where it is white, to 1, where it is nearly out."""
        gradient = self.look.colors.gradient(color)
        shade = gradient[min(int(fading * 2 * len(gradient)), len(gradient) - 1)]
        glyphs = self.look.sparks
        glyph = glyphs[min(int(fading * len(glyphs)), len(glyphs) - 1)]
        self.write_behind(math.floor(column), math.floor(line), glyph, Style(shade, attributes=BOLD))

    def ring(
        self, column: float, line: float, radius: float, color: str, fading: float, *, sparks: int, turn: float = 0
    ) -> None:
        """Put sparks in a circle. Its radius is in lines, and `turn` is the share of a turn that it is rotated by."""
        for index in range(sparks):
            angle = math.tau * (index / sparks + turn)
            across = radius * _COLUMNS_PER_LINE * math.cos(angle)
            self.spark(column + across, line + radius * math.sin(angle), color, fading)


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


class MomentEffect(Effect):
    """An effect that plays for a while after a moment. A subclass states the four values below, and has `paint`."""

    kinds: ClassVar[tuple[str, ...]] = ()  # the moments that start it; in one frame, the first of them counts
    frames: ClassVar[int] = 1  # how long it lasts
    step: ClassVar[int] = 1  # how many frames each of its pictures stays
    needs: ClassVar[str] = ""  # "moves" or "sparkles", if only a look that has those is to show it

    moment: Moment | None = None
    began = 0  # the frame of that moment

    def begin(self, moment: Moment, frame: int) -> None:
        self.moment = moment
        self.began = frame

    def draw(self, picture: Picture, frame: int) -> int:
        age = frame - self.began
        if self.moment is None or age >= self.frames or (self.needs and not getattr(picture.look, self.needs)):
            return NEVER
        age -= age % self.step
        self.paint(picture, self.moment, age)
        return self.began + min(age + self.step, self.frames)

    def paint(self, picture: Picture, moment: Moment, age: int) -> None:
        """Draw the effect as it is `age` frames after its moment."""
        raise NotImplementedError
