"""A lock and what follows it. Clearing is a loop of find, remove and settle."""

from __future__ import annotations

from typing import TYPE_CHECKING

from termtetris.engine import clearing
from termtetris.engine.events import PLAIN_LOCK, Chained, Cleared, Locked
from termtetris.engine.falling import Falling
from termtetris.engine.field import Cell
from termtetris.engine.seat import ENTRY, Phase

if TYPE_CHECKING:
    from termtetris.engine.game import Game

_LOOSENING_FRAMES = 5  # the further wait before cells fall in groups


def lock_piece(game: Game, falling: Falling) -> None:
    seat, piece, counters = game.seat, falling.piece, game.counters
    before = counters.copy()
    counters["pieces"] += 1
    cell = Cell(piece.name, piece.color, game.frame, piece.mark, counters["pieces"])
    game.field = game.field.with_cells(falling.cells, cell)
    if piece.faces:
        for point, (color, mark) in zip(falling.cells, piece.faces_at(falling.state), strict=True):
            game.field = game.field.with_cells([point], cell._replace(color=color, mark=mark))
    if game.rules.gluing in clearing.BONDS:
        game.field = clearing.glued(game.field, falling.cells, game.rules.gluing)
    seat.falling, seat.hold_used, seat.spawn_at = None, False, game.frame + game.speed.are
    for index in game.hooks.land:
        game.blocks[index].on_land(game)
    _find_rows(game, falling, before, 0)
    if game.rules.lock_out and not game.over and falling.y + falling.shape.bottom >= game.rules.height:
        game.top_out(falling)


def _find_rows(game: Game, falling: Falling, before: dict[str, int], chain: int) -> None:
    seat, speed, counters = game.seat, game.speed, game.counters
    if game.rules.gluing == "square" and (game.rules.squares_in_clears or not game.field.full_rows()):
        game.field, squares = clearing.with_squares(game.field)
        counters["squares"] = counters.get("squares", 0) + squares
    if rows := game.field.full_rows():
        for index in game.hooks.full:
            rows = game.blocks[index].on_full(game, rows)
    field, seat.clearing = game.field, rows
    seat.phase = Phase.LINE_CLEAR if rows else ENTRY
    if chain and not rows:
        seat.spawn_at = max(seat.spawn_at, game.frame + speed.line_are)
        return
    seat.locked_at = game.frame
    seat.clear_at = game.frame + speed.line_clear + speed.line_clear_per_row * len(rows)
    if rows:
        seat.clear_at += 0 if game.rules.clear_gravity == "naive" else _LOOSENING_FRAMES
        seat.spawn_at = max(seat.clear_at + speed.line_are, seat.stopped_until)
    all_clear = bool(rows) and len(rows) + field.rows.count(0) == len(field.rows)
    all_clear = all_clear and not (field.marked("hard") or field.marked("pebble") or game.hooks.full)
    seat.last_lock = lock = Locked(falling, rows, -(-len(rows) // falling.piece.step), all_clear, before, speed, chain)
    game.last_clear = PLAIN_LOCK  # until a score block says more
    game.events += (Chained(lock.lines, chain) if chain else lock,)
    counters["lines"] += lock.lines
    counters["tetrises"] += lock.lines >= 4
    for index in game.hooks.lock:
        game.blocks[index].on_lock(game, lock)


def remove_rows(game: Game) -> None:
    seat, rules = game.seat, game.rules
    rows, seat.clearing = seat.clearing, ()
    game.events += (Cleared(rows),)
    for index in game.hooks.clear:
        rows = game.blocks[index].on_clear(game, rows)
    if rules.clear_gravity != "naive" or rules.gluing != "none":
        game.field = clearing.cut(game.field, rows, gray=rules.gluing == "square")
    if rules.clear_gravity == "naive":
        game.field, seat.phase = game.field.without_rows(rows), Phase.ENTRY
    else:
        seat.loose, seat.phase = clearing.groups(game.field, rules.clear_gravity), Phase.SETTLING


def settle(game: Game) -> None:
    seat = game.seat
    game.field, seat.loose = clearing.fall(game.field, seat.loose)
    if not seat.loose and seat.last_lock:
        _find_rows(game, seat.last_lock.falling, game.counters.copy(), seat.last_lock.chain + 1)
