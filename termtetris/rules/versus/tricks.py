"""Tricks: what an item or a power does, to its owner or to an opponent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from termtetris.engine.block import Block, Readout
from termtetris.engine.buttons import ACTION, DIRECTIONS, LEFT, RIGHT, SOFT, Input
from termtetris.engine.events import Attack
from termtetris.engine.falling import Falling
from termtetris.engine.field import GARBAGE, Field, Row
from termtetris.engine.game import Aim, Game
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


class Tricks(Block):
    """The base of blocks that hand tricks out."""

    tricks = required(TableOf(Nested(Trick)), "The tricks, by name.")

    def start(self, game: Game) -> None:
        self.coming: tuple[tuple[int, Attack], ...] = ()  # with the frame on which each acts
        self.spells: Mapping[str, ActiveTrick] = {}  # replaced, never changed
        self.aiming = ("", 0, 0)  # the trick, the frame on which it fires, and the taps so far
        self.turns = 0  # of the piece in play, before this frame
        self.could_turn = game.rules.rotates
        self.stopped_by: int | None = None

    def use(self, game: Game, name: str) -> None:
        trick = self.tricks[name]
        if trick.to == "self":
            game.send(Attack("trick", name=name, place=game.place))
            return
        game.say(trick.title, "good")
        if trick.does == "exchange":
            halt(game, trick.stop)
        game.send(Attack("trick", rows=game.field.grid if trick.does == "exchange" else (), name=name))

    def casters(self) -> frozenset[int]:
        """The players whose tricks are at work here."""
        places = {attack.place for _, attack in self.coming if attack.kind == "trick"}
        places.update(spell.caster for spell in self.spells.values())
        return frozenset(place for place in (*places, self.stopped_by) if place is not None)

    def on_attack(self, game: Game, attack: Attack) -> None:
        if attack.kind not in ("trick", "answer", "shot"):
            return
        trick, due = self.tricks[attack.name], game.frame
        if attack.kind == "trick":
            game.say(trick.title, "good" if attack.place == game.place else "bad")
            falling = game.seat.falling  # a laser starts where the piece was
            attack = attack._replace(amount=falling.cells[0][0] if falling else game.field.width // 2)
            halt(game, trick.stop)
            self.stopped_by = attack.place if trick.stop else self.stopped_by
            due += trick.warning
        self.coming = tuple(sorted((*self.coming, (due, attack)), key=lambda entry: entry[0]))

    def on_frame(self, game: Game) -> None:
        if game.aim:  # first, or the press that starts a beam would fire it too
            self._aim(game, game.aim)
        while self.coming and self.coming[0][0] <= game.frame and not game.seat.is_clearing:
            (_, attack), self.coming = self.coming[0], self.coming[1:]
            {"trick": self._act, "answer": self._take_answer, "shot": self._burn}[attack.kind](game, attack)
        if self.spells:
            busy = game.seat.falling or game.seat.is_clearing
            alive = (item for item in self.spells.items() if game.frame < item[1].until and (item[1].pieces or busy))
            self._set_spells(game, dict(alive))
            self._apply_tricks(game)
        if game.frame >= game.seat.stopped_until:
            self.stopped_by = None

    def _act(self, game: Game, attack: Attack) -> None:
        trick, seat = self.tricks[attack.name], game.seat
        does, answer = trick.does, Attack("answer", name=attack.name, place=attack.place)
        if does in UPHEAVALS:
            self._upheave(game, trick)
        elif does == "big":
            seat.queue = (seat.queue[0].resized(2, 1), *seat.queue[1:])
        elif does == "hard":
            seat.queue = (seat.queue[0]._replace(mark="hard"), *seat.queue[1:])
        elif does == "garbage":
            game.send(Attack("rows", trick.amount, place=game.place))
        elif does == "laser":
            game.send(answer._replace(amount=attack.amount))
        elif does == "steal":
            if orbs := game.counters.get("orbs"):
                game.counters["orbs"] = 0
                game.send(answer._replace(amount=orbs))
        elif does in ("exchange", "copy"):
            game.send(answer._replace(rows=game.field.grid))
            if attack.rows:
                _adopt(game, attack.rows)
        else:
            until = _ENDLESS if trick.frames is None else game.frame + trick.frames
            spell = ActiveTrick(trick.title, trick.pieces or _ENDLESS, until, attack.place)
            self._set_spells(game, {**self.spells, does: spell})

    def _upheave(self, game: Game, trick: Trick) -> None:
        field = UPHEAVALS[trick.does](game.field, trick.amount, partial(game.random, "items"))
        full = () if trick.does == "fill" else field.full_rows()  # those wait for the next lock, which sends them
        game.set_field(field.without_rows(full))
        if trick.does == "free-fall" and len(full) > 1:
            hole = game.random("items", field.width)
            row = tuple(None if x == hole else GARBAGE for x in range(field.width))
            game.send(Attack("rows", len(full), (row,) * len(full)))

    def _take_answer(self, game: Game, answer: Attack) -> None:
        trick = self.tricks[answer.name]
        if answer.rows:
            _adopt(game, answer.rows)
        elif trick.does == "steal":
            game.counters["orbs"] += answer.amount
        elif trick.does == "laser" and answer.place is not None:
            self.aiming = (answer.name, game.frame + (trick.frames or 0), 0)
            self._point(game, answer.place, answer.amount - trick.amount // 2, trick.amount or 1)

    def _point(self, game: Game, place: int, left: int, width: int) -> None:
        width = min(width, game.field.width)
        left = min(max(left, 0), game.field.width - width)
        game.aim = Aim(place, range(left, left + width))

    def _aim(self, game: Game, aim: Aim) -> None:
        (name, fires_at, taps), pressed = self.aiming, game.input.pressed
        taps += bool(pressed & RIGHT) - bool(pressed & LEFT)
        if abs(taps) == self.tricks[name].taps:
            self._point(game, aim.place, aim.columns.start + (1 if taps > 0 else -1), len(aim.columns))
            taps = 0
        self.aiming, own = (name, fires_at, taps), aim.place == game.place
        if own:
            game.stop(2)
        if game.aim and (game.frame >= fires_at or (own and pressed & ACTION)):
            shot, game.aim = Attack("shot", game.aim.columns.start, name=name, place=aim.place), None
            game.send(shot)

    def _burn(self, game: Game, shot: Attack) -> None:
        end = min(shot.amount + (self.tricks[shot.name].amount or 1), game.field.width)
        game.set_field(without_columns(game.field, range(shot.amount, end)))

    def _set_spells(self, game: Game, spells: Mapping[str, ActiveTrick]) -> None:
        before, self.spells = self.spells, spells
        for does in sorted(before.keys() ^ spells.keys()):
            if does in _VEILS:
                game.veil = next((veil for veil in reversed(list(spells)) if veil in _VEILS), "")
            elif does in _COUNTED:
                game.counters[_COUNTED[does]] = int(does in spells)
            elif does == "no-turns":
                game.patch({"rotates": self.could_turn and does not in spells})

    def on_spawn(self, game: Game) -> None:
        self.turns = 0
        if self.spells:
            left = {
                does: spell._replace(pieces=spell.pieces - 1) for does, spell in self.spells.items() if spell.pieces
            }
            self._set_spells(game, left)

    def on_active(self, game: Game) -> None:
        self.turns = game.seat.falling.turns if game.seat.falling else 0

    def on_end(self, game: Game) -> None:
        game.aim = None

    def _apply_tricks(self, game: Game) -> None:
        """What spells do to the piece in play."""
        if (falling := game.seat.falling) is None:
            return
        age = game.frame - falling.entered
        if "auto-turn" in self.spells and age and age % AUTO_TURN_FRAMES == 0:
            falling.turn(game.field, game.system, 3)
        if ("transform" in self.spells and falling.turns > self.turns) or ("reshape" in self.spells and not age):
            _change_shape(game, falling)

    def on_input(self, game: Game, frame_input: Input) -> Input:
        if not self.spells:
            return frame_input
        if "reverse" in self.spells:
            frame_input = mirrored(frame_input)
        if "no-soft-drop" in self.spells:
            frame_input = Input(frame_input.held & ~SOFT, frame_input.pressed & ~SOFT, frame_input.shift)
        return frame_input

    def on_land(self, game: Game) -> None:
        if "cascade" in self.spells:
            game.set_field(collapsed(game.field))

    def on_clear(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        """A row stays open where it has hard cells, which turn plain, and wherever the stack floats."""
        field = game.field
        staying = [y for y in rows if "float" in self.spells or field.marked("hard", [y])]
        changes = {
            (x, y): cell._replace(mark="") if cell and cell.mark == "hard" else None
            for y in staying
            for x, cell in enumerate(field.grid[y])
        }
        game.set_field(field.edited(changes))
        return tuple(y for y in rows if y not in staying)

    def readouts(self, game: Game) -> Iterator[Readout]:
        if game.over:
            return
        if game.aim:
            yield Readout("Aim", "left, right" + ", {action}" * (game.aim.place == game.place), order=1)
        if self.spells:
            yield Readout("Under", ", ".join(spell.title for spell in self.spells.values()), order=2)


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
