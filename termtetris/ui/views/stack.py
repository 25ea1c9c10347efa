"""What the stack looks like on a given frame: fading, clearing, veiled, or under fireworks."""

from __future__ import annotations

from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.ui.widgets.look import Look, Tile

Tiles = dict[Point, Tile]

NEVER = 1 << 60
_LOCK_FRAMES = 4
_SWEEP_FRAMES = 20
_TRAIL_ROWS = 3
_GRAY_FRAMES_PER_ROW = 2
_X_RAY_PERIOD, _WAVE_PERIOD = 60, 40
_BURST_STEP, _BURST_STEPS = 8, 3
_RAYS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
_SPARK_COLORS = ("yellow", "cyan", "magenta", "green", "orange")


class StackPicture:
    """`tiles` as of frame `now`. They hold up to `until`, the first frame on which something looks different."""

    def __init__(self, game: Game, look: Look, now: int) -> None:
        self._game, self._look, self._now = game, look, now
        self._moving = not look.reduced_motion
        self.tiles: Tiles = {}
        self.until = NEVER
        if self._moving and not game.over:
            self._add_fireworks()
            self._add_trail()
        for y in game.marked_rows:
            self.tiles |= {(x, y): look.tile("guide", "red") for x in range(game.field.width)}
        self._add_cells()
        if game.rules.outline and not game.over:
            self._outline()
        if game.veil in ("x-ray", "wave") and not game.over:
            self._veil()
        elif game.veil.startswith("curtain:") and not game.over:
            self._curtain(int(game.veil.partition(":")[2]))
        if game.seat.clearing:
            self._sweep()

    def _changes_on(self, frame: int) -> None:
        self.until = min(self.until, frame)

    def _add_cells(self) -> None:
        game, now, field = self._game, self._now, self._game.field
        vanish = None if game.over else game.rules.vanish.at(game.level)
        gray_rows = (now - game.frame) // _GRAY_FRAMES_PER_ROW if game.blocked_out and self._moving else 0
        if game.blocked_out and self._moving and gray_rows < len(field.rows):
            self._changes_on(now + 1)
        # What a cell looks like, by the age at which it stops looking so.
        ages = [(_LOCK_FRAMES, "lock")] if self._moving or vanish is not None else []
        ages += [(NEVER, "stack")] if vanish is None else [(vanish - game.rules.fade, "stack"), (vanish, "clear")]
        for y, row in enumerate(field.grid):
            for x, cell in enumerate(row if field.rows[y] else ()):
                if cell is None:
                    continue
                self.tiles.pop((x, y), None)
                for age, role in ((NEVER, "stack"),) if cell.mark == "jewel" else ages:
                    if now < cell.frame + age:
                        self.tiles[x, y] = self._look.tile(role, "gray" if y < gray_rows else cell.color, cell.mark)
                        self._changes_on(cell.frame + age)
                        break

    def _outline(self) -> None:
        from termtetris.ui.views.effects.outline import edge_tile

        field, flipped = self._game.field, self._game.rules.flipped
        for x, y in field.cells():
            if self.tiles.pop((x, y), None) and (tile := edge_tile(field, x, y, self._look, flipped=flipped)):
                self.tiles[x, y] = tile

    def _veil(self) -> None:
        """X-ray shows one column, which sweeps across; the wave hides a band that travels. Jewels always show."""
        game, now = self._game, self._now
        width, step = game.field.width, 1 if game.veil == "x-ray" else 2
        self._changes_on(now + step - now % step)
        for x, y in list(self.tiles):
            if game.veil == "x-ray":
                seen = now % _X_RAY_PERIOD == x
            else:
                seen = (now // step * step - (abs(2 * x + 1 - width) + y)) % _WAVE_PERIOD < _WAVE_PERIOD // 2
            cell = game.field.grid[y][x]
            if cell and not seen and cell.mark != "jewel":
                del self.tiles[x, y]

    def _curtain(self, rows: int) -> None:
        rules, tile = self._game.rules, self._look.tile("ghost", "red")
        self.tiles |= {(x, y): tile for x in range(rules.width) for y in range(min(rows, rules.height))}

    def _sweep(self) -> None:
        """Full rows are swept from the middle outward, within the line clear delay. Bones go without a flash."""
        seat, field = self._game.seat, self._game.field
        length = max(min(seat.clear_at - seat.locked_at, _SWEEP_FRAMES), 1)
        swept = (self._now - seat.locked_at) * field.width / length if self._moving else 0
        if self._moving and swept < field.width:
            self._changes_on(self._now + 1)
        for y in seat.clearing:
            for x, cell in enumerate(field.grid[y]):
                self.tiles[x, y] = self._look.tile("clear", "white")
                if abs(2 * x + 1 - field.width) < swept or (cell and cell.mark == "bone"):
                    del self.tiles[x, y]

    def _add_trail(self) -> None:
        game, lock = self._game, self._game.seat.last_lock
        if game.rules.trails and lock and not lock.lines and self._now < game.seat.locked_at + _LOCK_FRAMES:
            self._changes_on(game.seat.locked_at + _LOCK_FRAMES)
            falling, tile = lock.falling, self._look.tile("ghost", "gray")
            self.tiles |= {
                (x, y + up): tile for x, y in falling.cells for up in range(min(falling.longest_drop, _TRAIL_ROWS) + 1)
            }

    def _add_fireworks(self) -> None:
        """Each is a ring that widens, somewhere in the upper half of the well and behind the stack."""
        rules = self._game.rules
        for frame in self._game.fireworks:
            radius = (self._now - frame) // _BURST_STEP
            if 0 <= radius < _BURST_STEPS:
                self._changes_on(frame + (radius + 1) * _BURST_STEP)
                scatter = frame * 7919 % 1009
                x, y = scatter % rules.width, rules.height - 2 - scatter // 10 % (rules.height // 2)
                tile = self._look.tile("spark", _SPARK_COLORS[scatter % len(_SPARK_COLORS)])
                ring = ((x + dx * radius, y + dy * radius) for dx, dy in _RAYS)
                self.tiles |= {(px, py): tile for px, py in ring if 0 <= px < rules.width and 0 <= py < rules.height}
