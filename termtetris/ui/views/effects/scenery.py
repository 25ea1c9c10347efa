"""Draws what some wells show besides their stack: marked rows, a pit and a blast."""

from __future__ import annotations

from termtetris.ui.views.effects.effect import NEVER, Effect, Picture


class MarkedRows(Effect):
    """Marks the rows in which the mode wants lines to be cleared."""

    def draw(self, picture: Picture, frame: int) -> int:
        for y in picture.game.overlays.marked_rows:
            for x in range(picture.game.field.width):
                picture.tiles[x, y] = picture.look.tile("guide", "red")
        return NEVER


class PitScenery(Effect):
    """Draws a pit, which is the part of a well that has to be dug out.

    Its empty cells are dotted. The floor rises as its rows are cleared, and rock fills the view under the floor.
    """

    def draw(self, picture: Picture, frame: int) -> int:
        game = picture.game
        pit_rows = game.overlays.pit_rows
        if pit_rows is None:
            return NEVER
        picture.follows_piece = True
        pit = picture.look.tile("pit", "gray")
        bedrock = picture.look.tile("bedrock", "gray")
        lowest_in_view = min(game.rules.height - picture.rows, 0)
        for y in range(lowest_in_view, pit_rows):
            for x in range(game.field.width):
                picture.tiles.setdefault((x, y), bedrock if y < 0 else pit)
        return NEVER


class BlastWave(Effect):
    """Draws a spreading blast. Its cells have left the field already, but each stays in view until it is reached."""

    def draw(self, picture: Picture, frame: int) -> int:
        blast = picture.game.overlays.blast
        look = picture.look
        if blast is None or frame >= blast.until:
            return NEVER
        next_change = blast.until
        for (x, y), reached_on in blast.reaches.items():
            cell = blast.before.grid[y][x]
            if frame >= reached_on or look.reduced_motion:
                picture.tiles[x, y] = look.tile("blast", "yellow" if cell else "orange")
                continue
            next_change = min(next_change, reached_on)
            if cell:
                picture.tiles[x, y] = look.tile("stack", cell.color, cell.mark)
        return next_change
