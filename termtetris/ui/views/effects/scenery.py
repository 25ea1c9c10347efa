"""What some wells show besides their stack: a pit, a blast, and which rows are in view."""

from __future__ import annotations

from termtetris.engine.game import Blast, Game
from termtetris.engine.seat import Phase
from termtetris.ui.views.layout import full_height
from termtetris.ui.views.stack import StackPicture
from termtetris.ui.widgets.look import Look

_ROWS_AHEAD = 8  # kept in view under a falling piece
_ROWS_UNDER = 3  # and under the place where it lands


def lowest_shown(game: Game, rows: int, headroom: int) -> int:
    """The row at the foot of a view that is `rows` high. It shows the well's top, unless the piece needs more below.

    It is negative where the floor has risen.
    """
    highest, seat = game.rules.height - min(rows, full_height(game)), game.seat
    falling = seat.falling or game.blocked_out
    if not falling and seat.last_lock and seat.phase is not Phase.COUNTDOWN:
        falling = seat.last_lock.falling
    if not falling:
        return highest
    shape = falling.shape
    wanted = max(falling.y - _ROWS_AHEAD, falling.landing - _ROWS_UNDER) + shape.bottom
    return max(min(wanted, highest), falling.y + shape.bottom + shape.height - rows - headroom, min(highest, 0))


def add_pit(picture: StackPicture, game: Game, look: Look, rows: int) -> None:
    """Empty cells below the centre line are dotted, and rock fills the view under the floor."""
    if "pit" not in game.counters:
        return
    pit, bedrock = look.tile("pit", "gray"), look.tile("bedrock", "gray")
    for y in range(min(game.rules.height - rows, 0), game.counters["pit"]):
        for x in range(game.field.width):
            picture.tiles.setdefault((x, y), bedrock if y < 0 else pit)


def add_blast(picture: StackPicture, blast: Blast, look: Look, now: int) -> None:
    """A cell stays in view until the blast reaches it."""
    picture.until = min(picture.until, blast.until)
    for (x, y), frame in blast.reaches.items():
        cell = blast.before.grid[y][x]
        if now >= frame or look.reduced_motion:
            picture.tiles[x, y] = look.tile("blast", "yellow" if cell else "orange")
            continue
        picture.until = min(picture.until, frame)
        if cell:
            picture.tiles[x, y] = look.tile("stack", cell.color, cell.mark)
