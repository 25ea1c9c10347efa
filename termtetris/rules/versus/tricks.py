"""Tricks: what an item or a power does, to its owner or to an opponent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from termtetris.engine.attacks import (
    Attack,
    Garbage,
    LaserShot,
    LaserStart,
    StackCopy,
    StolenOrbs,
    TrickCast,
    TrickPayload,
)
from termtetris.engine.block import Block, Readout
from termtetris.engine.buttons import ACTION, DIRECTIONS, LEFT, RIGHT, SOFT, Input
from termtetris.engine.falling import Falling
from termtetris.engine.field import GARBAGE, Field, Row
from termtetris.engine.game import Game
from termtetris.engine.overlays import Aim
from termtetris.engine.piece_sets import TETROMINOES
from termtetris.params import DELAY, NAME, Choice, Nested, Number, Record, TableOf, optional, param, required
from termtetris.rules.stack.effects import AUTO_TURN_FRAMES
from termtetris.rules.versus.field_edits import UPHEAVALS, collapsed, remarked, without_columns

_VEILS = ("x-ray", "wave", "dark", "spin", "press")
_COUNTED = {"absorb": "absorbing", "reverse": "reversed"}  # other blocks and the bot have to know of these
_LASTING = ("auto-turn", "transform", "reshape", "no-turns", "no-soft-drop", "cascade", "float", "intercept", *_COUNTED)
_AT_ONCE = ("big", "hard", "laser", "garbage", "exchange", "copy", "steal")
DOES = (*UPHEAVALS, *_AT_ONCE, *_LASTING, *_VEILS)
_ENDLESS = 1 << 40


class Trick(Record):
    title = required(NAME, "Its name on screen.")
    does = required(Choice(*DOES), "What it does; [Attacks](attacks.md#tricks) has the list.")
    to = param(Choice("self", "foe"), "foe", "Whom it is done to.")
    amount = param(Number(0, 99), 0, "Rows, columns or shots, where it has any.")
    pieces = optional(Number(1, 999), "It lasts for this many pieces.")
    frames = optional(DELAY, "It lasts, or is aimed, for this long.")
    taps = param(Number(1, 9), 1, "Presses that move the aim by a column.")
    stop = param(DELAY, 0, "The player it is done to loses the piece in play, and waits this long.")
    warning = param(DELAY, 0, "Frames before it acts.")
    weight = param(Number(0, 9999), 1, "How likely it is as an item.")


class ActiveTrick(NamedTuple):
    """A trick that lasts."""

    title: str
    pieces: int  # still to enter under it
    until: int
    caster: int | None


class _Pending(NamedTuple):
    """Something that has arrived and has yet to act."""

    due: int  # the frame on which it does
    payload: TrickPayload
    sender: int | None
    column: int  # where the piece in play was when it arrived, which is where a laser starts


class Tricks(Block):
    """The base of blocks that hand tricks out."""

    tricks = required(TableOf(Nested(Trick)), "The tricks, by name.")

    def start(self, game: Game) -> None:
        self.coming: tuple[_Pending, ...] = ()
        self.active_tricks: Mapping[str, ActiveTrick] = {}  # replaced, never changed
        self.aiming = ("", 0, 0)  # the trick, the frame on which it fires, and the taps so far
        self.turns = 0  # of the piece in play, before this frame
        self.could_turn = game.rules.rotates
        self.stopped_by: int | None = None

    def use(self, game: Game, name: str) -> None:
        trick = self.tricks[name]
        if trick.to == "self":
            game.send(Attack(TrickCast(name), target=game.player))
            return
        game.say(trick.title, "good")
        if trick.does == "exchange":
            halt(game, trick.stop)
        game.send(Attack(TrickCast(name, game.field.grid if trick.does == "exchange" else ())))

    def casters(self) -> frozenset[int]:
        """The players whose tricks are at work here."""
        players = {pending.sender for pending in self.coming if isinstance(pending.payload, TrickCast)}
        players.update(active.caster for active in self.active_tricks.values())
        return frozenset(player for player in (*players, self.stopped_by) if player is not None)

    def on_attack(self, game: Game, attack: Attack) -> None:
        payload = attack.payload
        if not isinstance(payload, TrickPayload):
            return
        falling = game.seat.falling
        column = falling.cells[0][0] if falling else game.field.width // 2
        due = game.frame
        if isinstance(payload, TrickCast):
            trick = self.tricks[payload.trick]
            game.say(trick.title, "good" if attack.sender == game.player else "bad")
            halt(game, trick.stop)
            if trick.stop:
                self.stopped_by = attack.sender
            due += trick.warning
        coming = (*self.coming, _Pending(due, payload, attack.sender, column))
        self.coming = tuple(sorted(coming, key=lambda pending: pending.due))

    def on_frame(self, game: Game) -> None:
        if game.overlays.aim:  # first, or the press that starts a beam would fire it too
            self._aim(game, game.overlays.aim)
        while self.coming and self.coming[0].due <= game.frame and not game.seat.is_clearing:
            pending = self.coming[0]
            self.coming = self.coming[1:]
            self._carry_out(game, pending)
        if self.active_tricks:
            busy = game.seat.falling or game.seat.is_clearing
            alive = {
                does: active
                for does, active in self.active_tricks.items()
                if game.frame < active.until and (active.pieces or busy)
            }
            self._set_active_tricks(game, alive)
            self._apply_tricks(game)
        if game.frame >= game.seat.stopped_until:
            self.stopped_by = None

    def _carry_out(self, game: Game, pending: _Pending) -> None:
        payload = pending.payload
        trick = self.tricks[payload.trick]
        width = trick.amount or 1  # of a laser
        if isinstance(payload, TrickCast):
            self._act(game, payload, pending.sender, pending.column)
        elif isinstance(payload, StackCopy):
            _adopt(game, payload.stack)
        elif isinstance(payload, StolenOrbs):
            game.counters["orbs"] += payload.orbs
        elif isinstance(payload, LaserShot):
            end = min(payload.column + width, game.field.width)
            game.set_field(without_columns(game.field, range(payload.column, end)))
        elif pending.sender is not None:
            self.aiming = (payload.trick, game.frame + (trick.frames or 0), 0)
            self._point(game, pending.sender, payload.column - trick.amount // 2, width)

    def _act(self, game: Game, cast: TrickCast, caster: int | None, column: int) -> None:
        """Do a trick to this player, and answer its caster where the trick calls for that."""
        trick = self.tricks[cast.trick]
        does = trick.does
        if does in UPHEAVALS:
            self._upheave(game, trick)
        elif does == "big":
            game.replace_piece(0, game.seat.queue[0].resized(2, 1))
        elif does == "hard":
            game.replace_piece(0, game.seat.queue[0]._replace(mark="hard"))
        elif does == "garbage":
            game.send(Attack(Garbage(trick.amount), target=game.player))
        elif does == "laser":
            game.send(Attack(LaserStart(cast.trick, column), target=caster))
        elif does == "steal":
            if orbs := game.counters.get("orbs"):
                game.counters["orbs"] = 0
                game.send(Attack(StolenOrbs(cast.trick, orbs), target=caster))
        elif does in ("exchange", "copy"):
            game.send(Attack(StackCopy(cast.trick, game.field.grid), target=caster))
            if cast.stack:
                _adopt(game, cast.stack)
        else:
            until = _ENDLESS if trick.frames is None else game.frame + trick.frames
            active = ActiveTrick(trick.title, trick.pieces or _ENDLESS, until, caster)
            self._set_active_tricks(game, {**self.active_tricks, does: active})

    def _upheave(self, game: Game, trick: Trick) -> None:
        field = UPHEAVALS[trick.does](game.field, trick.amount, partial(game.random, "items"))
        full = () if trick.does == "fill" else field.full_rows()  # those wait for the next lock, which sends them
        game.set_field(field.without_rows(full))
        if trick.does == "free-fall" and len(full) > 1:
            hole = game.random("items", field.width)
            row = tuple(None if x == hole else GARBAGE for x in range(field.width))
            game.send(Attack(Garbage(len(full), (row,) * len(full))))

    def _point(self, game: Game, player: int, left: int, width: int) -> Aim:
        """Aim at these columns of a player's well, or at the nearest that lie inside it."""
        width = min(width, game.field.width)
        left = min(max(left, 0), game.field.width - width)
        aim = Aim(player, range(left, left + width))
        game.overlays = game.overlays._replace(aim=aim)
        return aim

    def _aim(self, game: Game, aim: Aim) -> None:
        """Move the aim as the player taps, and fire when it is time."""
        name, fires_at, taps = self.aiming
        pressed = game.input.pressed
        taps += bool(pressed & RIGHT) - bool(pressed & LEFT)
        if abs(taps) == self.tricks[name].taps:
            aim = self._point(game, aim.player, aim.columns.start + (1 if taps > 0 else -1), len(aim.columns))
            taps = 0
        self.aiming = (name, fires_at, taps)
        own = aim.player == game.player
        if own:
            game.stop(2)
        if game.frame >= fires_at or (own and pressed & ACTION):
            game.overlays = game.overlays._replace(aim=None)
            game.send(Attack(LaserShot(name, aim.columns.start), target=aim.player))

    def _set_active_tricks(self, game: Game, active_tricks: Mapping[str, ActiveTrick]) -> None:
        before, self.active_tricks = self.active_tricks, active_tricks
        for does in sorted(before.keys() ^ active_tricks.keys()):
            if does in _VEILS:
                latest = next((veil for veil in reversed(list(active_tricks)) if veil in _VEILS), "")
                game.overlays = game.overlays._replace(veil=latest)
            elif does in _COUNTED:
                game.counters[_COUNTED[does]] = int(does in active_tricks)
            elif does == "no-turns":
                game.patch({"rotates": self.could_turn and does not in active_tricks})

    def on_spawn(self, game: Game) -> None:
        self.turns = 0
        if self.active_tricks:
            left = {
                does: active._replace(pieces=active.pieces - 1)
                for does, active in self.active_tricks.items()
                if active.pieces
            }
            self._set_active_tricks(game, left)

    def on_active(self, game: Game) -> None:
        self.turns = game.seat.falling.turns if game.seat.falling else 0

    def on_end(self, game: Game) -> None:
        game.overlays = game.overlays._replace(aim=None)

    def _apply_tricks(self, game: Game) -> None:
        """Do to the piece in play what the active tricks say."""
        if (falling := game.seat.falling) is None:
            return
        age = game.frame - falling.entered
        if "auto-turn" in self.active_tricks and age and age % AUTO_TURN_FRAMES == 0:
            falling.turn(game.field, game.system, 3)
        if ("transform" in self.active_tricks and falling.turns > self.turns) or (
            "reshape" in self.active_tricks and not age
        ):
            _change_shape(game, falling)

    def on_input(self, game: Game, frame_input: Input) -> Input:
        if not self.active_tricks:
            return frame_input
        if "reverse" in self.active_tricks:
            frame_input = mirrored(frame_input)
        if "no-soft-drop" in self.active_tricks:
            frame_input = Input(frame_input.held & ~SOFT, frame_input.pressed & ~SOFT, frame_input.shift)
        return frame_input

    def on_land(self, game: Game) -> None:
        if "cascade" in self.active_tricks:
            game.set_field(collapsed(game.field))

    def on_clear(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        """A row stays open where it has hard cells, which turn plain, and wherever the stack floats."""
        field = game.field
        staying = [y for y in rows if "float" in self.active_tricks or field.marked("hard", [y])]
        changes = {
            (x, y): cell._replace(mark="") if cell and cell.mark == "hard" else None
            for y in staying
            for x, cell in enumerate(field.grid[y])
        }
        game.set_field(field.edited(changes))
        return tuple(y for y in rows if y not in staying)

    def help_terms(self) -> dict[str, str]:
        return {"{hard}": "A hard cell, which has to be cleared twice."}

    def uses_action_key(self) -> bool:
        return any(trick.does == "laser" and trick.to == "self" for trick in self.tricks.values())

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.over:
            return
        if aim := game.overlays.aim:
            keys = "left, right, {action}" if aim.player == game.player else "left, right"
            yield Readout("Aim", keys, order=1, key="aim")
        if self.active_tricks:
            yield Readout(
                "Under", ", ".join(active.title for active in self.active_tricks.values()), order=2, key="under"
            )


def halt(game: Game, frames: int) -> None:
    """A stop of no frames leaves the piece in play."""
    if frames:
        game.stop(frames)


def mirrored(frame_input: Input) -> Input:
    """With left and right swapped."""
    held, pressed = (mask ^ DIRECTIONS if mask & DIRECTIONS in (LEFT, RIGHT) else mask for mask in frame_input[:2])
    return Input(held, pressed, -frame_input.shift, frame_input.drop)


def _adopt(game: Game, rows: tuple[Row, ...]) -> None:
    """Items do not change hands with a field."""
    game.set_field(remarked(Field(rows), "item", ""))


def _change_shape(game: Game, falling: Falling) -> None:
    """It becomes any of the seven, if that fits."""
    old = falling.piece
    piece = game.dealer.piece(TETROMINOES[game.random("items", len(TETROMINOES))], game.rules)
    piece = piece.resized(old.scale, old.step)._replace(mark=old.mark, faces=old.faces)
    if game.field.fits(piece.shapes[falling.state], falling.x, falling.y):
        falling.piece, falling.shape = piece, piece.shapes[falling.state]
        falling.find_landing(game.field)
