"""What some wells show besides their stack: marked rows, a pit and a blast."""

from __future__ import annotations

from termtetris.ui.views.effects.effect import NEVER, Effect, Picture


class MarkedRows(Effect):
    """The rows in which lines are wanted."""

    watches = ("marked_rows",)

    def draw(self, picture: Picture, frame: int) -> int:
        for y in picture.game.marked_rows:
            for x in range(picture.game.field.width):
                picture.tiles[x, y] = picture.look.tile("guide", "red")
        return NEVER


class PitScenery(Effect):
    """Empty cells below the centre line are dotted, and rock fills the view under the floor."""

    def draw(self, picture: Picture, frame: int) -> int:
        game = picture.game
        if "pit" not in game.counters:
            return NEVER
        picture.follows_piece = True
        pit = picture.look.tile("pit", "gray")
        bedrock = picture.look.tile("bedrock", "gray")
        for y in range(min(game.rules.height - picture.rows, 0), game.counters["pit"]):
            for x in range(game.field.width):
                picture.tiles.setdefault((x, y), bedrock if y < 0 else pit)
        return NEVER


class BlastWave(Effect):
    """A blast spreads. Its cells have already left the field, but each stays in view until the blast reaches it."""

    watches = ("blast",)

    def draw(self, picture: Picture, frame: int) -> int:
        blast = picture.game.blast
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
