"""How a piece comes into play: the wait between pieces, the queue, the hold box and the spawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from termtetris.engine import moves
from termtetris.engine.buttons import DIRECTIONS, DROPS, HOLD, ROTATIONS, SOFT, Input
from termtetris.engine.events import Spawned
from termtetris.engine.falling import Falling
from termtetris.engine.locking import lock_piece, remove_rows, settle
from termtetris.engine.physics import fall
from termtetris.engine.pieces import Piece
from termtetris.engine.seat import ENTRY, SETTLING, Phase

if TYPE_CHECKING:
    from termtetris.engine.game import Game

_HASTY = DIRECTIONS | HOLD  # presses that some rules take during a delay


def wait(game: Game, frame_input: Input, steps: int) -> None:
    """A frame with no piece in play."""
    seat, rules = game.seat, game.rules
    if seat.phase is ENTRY and game.frame < seat.spawn_at and not (frame_input.pressed & _HASTY or seat.rising):
        return
    cancels = rules.cancels_delays and frame_input.pressed & DIRECTIONS and seat.phase is not Phase.COUNTDOWN
    if cancels and game.frame > seat.locked_at:
        seat.clear_at, seat.spawn_at = game.frame, max(game.frame, seat.stopped_until)
    if seat.clearing and game.frame >= seat.clear_at:
        remove_rows(game)
    elif seat.phase is SETTLING and game.frame >= seat.clear_at:
        settle(game)
    holding = rules.hold and frame_input.held & HOLD and not seat.hold_used
    if holding and rules.ready_hold and seat.phase is Phase.COUNTDOWN:
        holding = False
        if frame_input.pressed & HOLD:
            seat.held = _next_piece(game)
    elif holding and rules.early_hold and frame_input.pressed & HOLD:
        holding, piece = False, _swap(game, _next_piece(game))
        seat.queue = (piece, *seat.queue)
    if seat.clearing or seat.phase is SETTLING or game.over:
        return
    if seat.rising:
        _rise(game)
    elif game.frame >= seat.spawn_at:
        piece, seat.spawned_at = _next_piece(game), game.frame
        if holding and game.has_initial_actions:
            piece = _swap(game, piece)
        _enter(game, piece, frame_input.held, steps if rules.initial_shift else 0)


def _rise(game: Game) -> None:
    """One row of garbage a frame, before the entry delay."""
    seat = game.seat
    game.raise_row(seat.rising[0])
    seat.rising = seat.rising[1:]
    seat.spawn_at += 1


def _next_piece(game: Game) -> Piece:
    seat = game.seat
    piece, seat.queue = seat.queue[0], seat.queue[1:]
    fill_queue(game)
    return piece


def fill_queue(game: Game) -> None:
    while len(game.seat.queue) < (game.rules.previews or 1):
        piece = game.dealer.deal(game.rules, game.level)
        for index in game.hooks.deal:
            piece = game.blocks[index].on_deal(game, piece)
        game.seat.queue += (piece,)


def _swap(game: Game, piece: Piece) -> Piece:
    seat = game.seat
    seat.hold_used, seat.held_at = True, game.frame
    if game.rules.hold_style == "next":
        entering, seat.queue = seat.queue[0], (piece, *seat.queue[1:])
    else:
        seat.held, entering = piece, seat.held or _next_piece(game)
    return entering


def _enter(game: Game, piece: Piece, held: int, steps: int = 0, *, replacing: Falling | None = None) -> None:
    """A new piece, or with `replacing` one out of the hold box."""
    seat, rules, system = game.seat, game.rules, game.system
    seat.falling = None
    state = game.random("items", 4) if rules.random_turns else 0
    x, y = system.spawn(piece, rules.width, rules.height)
    falling = Falling(piece, x, y, game.frame, state)
    if replacing:
        falling.floor_kicks = 0 if rules.floor_kicks is None else replacing.floor_kicks
        falling.lock_timer = 0 if system.step_reset else replacing.lock_timer
    if held & ROTATIONS and system.irs and rules.rotates and game.has_initial_actions:
        falling.turn_on_entry(game.field, system, system.quarters(held))
    seat.guarded = held & (SOFT | DROPS) and moves.guards(held) & moves.guardable(game)
    game.events += (Spawned(piece, replacing is not None),)
    for index in () if replacing else game.hooks.spawn:
        game.blocks[index].on_spawn(game)
    if not game.field.fits(falling.shape, falling.x, falling.y):
        game.top_out(falling)
        return
    game.put_in_play(falling)
    if system.spawn_step:
        falling.descend(1)
    if steps:
        falling.shift(game.field, system, steps)
    fall(falling, game.physics, held & SOFT & ~seat.guarded, game.frame)


def play_with_hold(game: Game, falling: Falling, frame_input: Input, steps: int) -> None:
    seat = game.seat
    if seat.saved:
        frame_input, steps = seat.replay_saved(frame_input, steps)
    if frame_input.pressed & HOLD and game.rules.hold and not seat.hold_used:
        if game.rules.buffered and frame_input.pressed != HOLD:
            seat.saved = (frame_input.pressed & ~HOLD, *seat.saved)
        _enter(game, _swap(game, falling.piece), frame_input.held, replacing=falling)
    elif moves.play(game, falling, frame_input, steps):
        lock_piece(game, falling)
