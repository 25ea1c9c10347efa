"""The frame step. docs/rules.md gives the order of a frame in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from termtetris.engine import clearing, moves
from termtetris.engine.block import Block, Hooks, Readout
from termtetris.engine.buttons import BITS, CHARGED, DIRECTIONS, DROPS, HARD, HOLD, IDLE, ROTATIONS, SOFT, Input
from termtetris.engine.cloning import clone
from termtetris.engine.dealing.dealer import Dealer
from termtetris.engine.events import Attack, Ended, Event, Message, Split
from termtetris.engine.falling import Falling
from termtetris.engine.field import Field, Row
from termtetris.engine.locking import lock_piece
from termtetris.engine.piece_sets import PIECE_SETS
from termtetris.engine.pieces import Piece, Point
from termtetris.engine.profile import Profile
from termtetris.engine.dealing.randomizers import Randomizer
from termtetris.engine.rng import Rng
from termtetris.engine.rotation import RotationSystem
from termtetris.engine.ruleset import Ruleset, Speed
from termtetris.engine.seat import ACTIVE, SETTLING, Phase, Seat
from termtetris.engine.spawning import fill_queue, play_with_hold, wait
from termtetris.params import Table

_STICK = DIRECTIONS | SOFT | DROPS


class Aim(NamedTuple):
    """Columns that the player is taking aim at, in the well of the player at `place`."""

    place: int
    columns: range


class Blast(NamedTuple):
    """For the screen: on which frame each place is reached, the field as it was, and when the blast is over."""

    reaches: Mapping[Point, int]
    before: Field
    until: int


class Game:
    """One game. The first piece appears on frame 0; the frames of the countdown are negative."""

    # What few modes set. Most games are quicker to step and to copy without them.
    wiring: Mapping[int, int] = {}  # what a button does, where that is not what its name says
    early_das = True  # whether DAS charges between pieces
    keeps: Mapping[str, object] = {}  # for the next game's profile; replaced, never changed
    veil = ""  # a trick on the eye: "x-ray", "wave", "dark", "spin", "press" or "curtain:ROWS"
    aim: Aim | None = None
    target: tuple[Point, ...] = ()  # cells that the piece in play is meant for
    marked_rows: tuple[int, ...] = ()  # where lines are wanted
    prompt: tuple[str, ...] = ()  # a question to the player, written across the well
    fireworks: tuple[int, ...] = ()  # the frames on which the latest ones rose
    blast: Blast | None = None  # the latest

    def __init__(
        self,
        rules: Ruleset,
        system: RotationSystem,
        randomizer: Randomizer,
        blocks: Sequence[Block],
        field: Field,
        *,
        seed: int = 0,
        countdown: int = 0,
        profile: Profile | None = None,
        place: int = 0,
    ) -> None:
        self.rules, self.system, self.field, self.seed = rules, system.under(rules), field, seed
        self.blocks = tuple(blocks)
        self.profile = profile or Profile.parse({})
        self.place = place  # in a match, from 0
        self.seat = Seat()
        self.dealer = Dealer(self.system, randomizer, seed)
        self.frame = -countdown - 1  # the last frame run
        self.input = IDLE  # of that frame
        self.clock = 0  # stops when the outcome is decided
        self.counters = {"lines": 0, "pieces": 0, "tetrises": 0}
        self.labels: dict[str, str] = {}  # results that are words, such as the grade
        self.splits: tuple[Split, ...] = ()
        self.section = ""  # the name of the one being played
        self.section_start = 0
        self.outcome: str | None = None
        self.over = False
        self.blocked_out: Falling | None = None  # the piece that had no room
        self.hooks = Hooks(self.blocks)
        self.events: tuple[Event, ...] = ()  # of the latest frame
        self._clock_held = True  # until the next piece appears
        self._streams: dict[str, Rng] = {}  # replaced, never changed
        self.rates = (1, 0, 0)  # see `Speed.rates`
        self.set_speed(Speed())
        for block in self.blocks:
            block.start(self)
        fill_queue(self)
        if rules.hold and rules.starts_holding:
            self.seat.held = self.dealer.piece(rules.starts_holding.upper(), self.rules)
        elif rules.hold and rules.hold_style == "random":
            names = PIECE_SETS[rules.piece_set].names
            self.seat.held = self.dealer.piece(names[self.random("items", len(names))], self.rules)

    def copy(self) -> Game:
        twin = clone(self)
        twin.seat, twin.dealer = self.seat.copy(), self.dealer.copy()
        twin.blocks = tuple([clone(block) for block in self.blocks])
        twin.counters, twin.labels = self.counters.copy(), self.labels.copy()
        return twin

    @property
    def drop_button(self) -> int:
        """What the player's drop key does here, if anything."""
        drop = self.system.drop if self.rules.drop == "rotation" else self.rules.drop
        return HARD if drop == "on-release" else BITS.get(drop, 0)

    @property
    def soft_locks(self) -> bool:
        return self.system.soft_locks if self.rules.soft_drop == "rotation" else self.rules.soft_drop == "locks"

    @property
    def has_initial_actions(self) -> bool:
        """Whether buttons that are held as a piece enters act on it."""
        return (self.speed.are > 0 and not self.rules.buffered) or self.seat.phase is Phase.COUNTDOWN

    @property
    def level(self) -> int:
        return self.counters.get("level", 0)

    @property
    def restless(self) -> bool:
        """Whether a readout may change on any frame. In a credit roll, one does."""
        return self.hooks.restless or self.outcome is not None

    def readouts(self) -> list[Readout]:
        """Of several with one label and place, such as torikans, only the first block's."""
        found = {(r.label, r.aside): r for block in reversed(self.blocks) for r in block.readouts(self)}
        return sorted(found.values(), key=lambda readout: readout.order)

    def step(self, frame_input: Input = IDLE, attacks: Sequence[Attack] = ()) -> tuple[Event, ...]:
        """Advance exactly one frame, and return what happened on it."""
        if self.over:
            return ()
        self.events, self.input = (), frame_input
        self.frame += 1
        if self.outcome is None and not self._clock_held:
            self.clock += 1
        hooks, seat = self.hooks, self.seat
        if attacks or hooks.input or not self.rules.diagonals:
            frame_input = self._meddle(frame_input, attacks)
        if frame_input is IDLE:
            steps = seat.direction = 0
        else:
            steps = seat.charge(frame_input, self.speed, self.rules.last_direction_wins)
        if falling := seat.falling:
            for index in hooks.active:
                self.blocks[index].on_active(self)
            if seat.saved or (frame_input is not IDLE and frame_input.pressed & HOLD):
                play_with_hold(self, falling, frame_input, steps)
            elif moves.play(self, falling, frame_input, steps):
                lock_piece(self, falling)
        elif self.rules.buffered and self.frame >= 0:  # a countdown has IRS and IHS instead
            seat.save(frame_input.pressed & (_STICK if seat.phase is Phase.COUNTDOWN else _STICK | ROTATIONS | HOLD))
        if not seat.falling and not self.over:
            wait(self, frame_input, steps)
        if self.hooks.frame and not self.over:
            for index in self.hooks.frame:
                self.blocks[index].on_frame(self)
        if self.over:
            self._finish()
        return self.events

    def glimpse(self, frame_input: Input) -> Game | None:
        """The next frame, good only to be drawn, if all that it does is move the piece. It spares a whole copy."""
        hooks, seat = self.hooks, self.seat
        if seat.saved or frame_input.pressed & HOLD or hooks.frame or hooks.input or not self.rules.diagonals:
            return None
        twin = clone(self)
        twin.seat = seat = seat.copy()
        twin.frame += 1
        twin.clock += self.outcome is None and not self._clock_held
        steps = seat.charge(frame_input, self.speed, self.rules.last_direction_wins)
        return twin if seat.falling and not moves.play(twin, seat.falling, frame_input, steps) else None

    def frames_aloft(self) -> int | None:
        """How many frames without input leave the piece hanging where it is. None if only playing them can tell."""
        seat, falling, (row, fall, _) = self.seat, self.seat.falling, self.rates
        if not falling or falling.y == falling.landing or not fall or self.hooks.frame or self.hooks.meddles:
            return None
        return None if seat.saved or self.rules.total_delay else (row - 1 - falling.store) // fall

    def sit_out(self, held: int, most: int) -> int:
        """Run at once as many of `most` frames with these buttons held as would only count down a delay."""
        seat, hooks = self.seat, self.hooks
        if seat.falling or hooks.frame or hooks.input or seat.rising or self.over or seat.phase is SETTLING:
            return 0
        frames = (seat.clear_at if seat.clearing else seat.spawn_at) - self.frame - 1
        frames = most if most < frames else frames
        if frames <= 0 or (held and held & (DIRECTIONS | CHARGED) != seat.direction) or not self.rules.diagonals:
            return 0
        seat.direction = seat.direction if held else 0
        self.frame += frames
        self.clock += frames * (self.outcome is None and not self._clock_held)
        seat.das_frames += frames if seat.direction else 0
        return frames

    # Commands, for blocks.

    def set_speed(self, speed: Speed) -> None:
        row, self.speed, self.rates = self.rates[0], speed, speed.rates()
        if self.seat.falling:
            self.seat.falling.store = self.seat.falling.store * self.rates[0] // row

    def set_field(self, field: Field) -> None:
        """The piece in play climbs out of any cells that have come in its way."""
        self.field = field
        if falling := self.seat.falling:
            while not field.fits(falling.shape, falling.x, falling.y):
                falling.y += 1
            falling.find_landing(field)

    def set_queue(self, pieces: Sequence[Piece]) -> None:
        """It may be longer than the previews. A shorter one is filled up."""
        self.seat.queue = tuple(pieces)
        fill_queue(self)

    def put_in_play(self, falling: Falling) -> None:
        falling.deep = self.field if self.rules.deep_drop else None
        falling.find_landing(self.field)
        self.seat.falling, self.seat.phase = falling, ACTIVE
        self._clock_held = False

    def patch(self, changes: Table, base: Ruleset | None = None) -> None:
        """Change keys of the [game] table: of the present one, or of an earlier `base`."""
        self.rules = rules = clone(base or self.rules)
        vars(rules).update(changes)
        if base or changes.keys() & {"big", "big_step", "mono"}:
            seat = self.seat
            seat.held, seat.queue = seat.held and self._remade(seat.held), tuple(map(self._remade, seat.queue))
        fill_queue(self)

    def _remade(self, piece: Piece) -> Piece:
        if piece.name not in self.system.pieces:  # a block made it
            return piece
        fresh = self.dealer.piece(piece.name, self.rules, bone=piece.mark == "bone")
        return fresh._replace(mark=piece.mark, faces=piece.faces)

    def stop(self, frames: int) -> None:
        """The piece in play is lost, and the next is at least this many frames away."""
        seat = self.seat
        if seat.falling:
            seat.falling, seat.hold_used, seat.phase = None, False, Phase.ENTRY
        seat.stopped_until = max(seat.stopped_until, self.frame + frames)
        seat.spawn_at = max(seat.spawn_at, seat.stopped_until)

    def revive(self, field: Field, pause: int) -> None:
        """From `on_end`: the game goes on after all, on this field."""
        self.stop(pause)
        seat = self.seat
        seat.clearing, seat.loose, seat.rising, seat.phase = (), (), (), Phase.ENTRY
        self.field, self.over, self.outcome, self.blocked_out = field, False, None, None

    def send(self, attack: Attack) -> None:
        """One for this player arrives at once: over a network, its place among the others' would depend on the lag."""
        if attack.place == self.place:
            self._receive(attack)
        else:
            self.events += (attack,)

    def raise_row(self, row: Row) -> None:
        overflows = self.field.rows[-1] and self.rules.push_out
        self.set_field(self.field.raised(row))
        if overflows:
            self.top_out(None)

    def blow_up(self, delays: Mapping[Point, int], frames: int) -> None:
        """Empty these places at once. The blast is seen to reach each after its delay, and to last `frames` more."""
        reaches = {point: self.frame + delay for point, delay in delays.items()}
        self.blast = Blast(reaches, self.field, max(reaches.values(), default=self.frame) + frames)
        self.field = self.field.edited(dict.fromkeys(delays))

    def loosen(self, gravity: str) -> None:
        """From `on_lock`, in place of the clear: once the blast is over, cells fall under this clear gravity."""
        seat = self.seat
        seat.clearing, seat.loose, seat.phase = (), clearing.groups(self.field, gravity), SETTLING
        seat.clear_at = self.blast.until if self.blast else self.frame

    def doze(self, block: Block, dozing: bool = True) -> None:
        """A block with nothing to do on most frames spares the game its `on_frame`, until it wakes."""
        block.dozing, self.hooks = dozing, clone(self.hooks)
        self.hooks.frame = tuple(index for index in self.hooks.frame_if_awake if not self.blocks[index].dozing)

    def hold_clock(self) -> None:
        """Stop the clock until the next piece appears."""
        self._clock_held = True

    def start_afresh(self, field: Field, countdown: int, pieces: Sequence[str] = ()) -> None:
        """A new field, an empty hold box and the pieces from their start, after a countdown."""
        seat = self.seat
        seat.falling, seat.held, seat.queue, seat.clearing = None, None, (), ()
        seat.hold_used = False
        seat.phase, seat.spawn_at = Phase.COUNTDOWN, self.frame + countdown
        self.field, self._clock_held = field, True
        self.dealer.start_over(pieces)
        fill_queue(self)

    def say(self, text: str, tone: str = "plain", cue: str = "") -> None:
        self.events += (Message(text, tone, cue),)

    def random(self, stream: str, limit: int) -> int:
        """A number below `limit`, from one of the seed's streams."""
        rng = clone(self._streams.get(stream) or Rng(self.seed, stream))
        self._streams = self._streams | {stream: rng}
        return rng.below(limit)

    def drop_and_lock(self) -> None:
        if falling := self.seat.falling:
            falling.descend(falling.y - falling.landing)
            lock_piece(self, falling)

    def end_section(self) -> None:
        split = Split(self.section, self.clock - self.section_start)
        self.splits += (split,)
        self.section_start = self.clock
        for index in self.hooks.split:
            self.blocks[index].on_split(self, split)

    def judge_section(self, verdict: str) -> None:
        self.splits = (*self.splits[:-1], self.splits[-1]._replace(verdict=verdict))

    def end(self, reason: str) -> None:
        """End the game with this frame. The first reason given stands, through a credit roll too."""
        self.outcome = self.outcome or reason
        self.over = True

    def top_out(self, falling: Falling | None) -> None:
        """`falling` is the piece that had no room, if it was one."""
        self.blocked_out = falling
        self.end("topped_out")

    def play_on(self, pause: int) -> None:
        """From `on_end`: go on into a credit roll, whose first piece is at least `pause` frames away."""
        self.over = False
        self.seat.spawn_at = max(self.seat.spawn_at, self.frame + pause)
        self.hooks = Hooks(self.blocks, in_roll=True)

    # Parts of a frame. The others are in `spawning`, `moves` and `locking`.

    def _meddle(self, frame_input: Input, attacks: Sequence[Attack]) -> Input:
        for attack in attacks:
            self._receive(attack)
        for index in self.hooks.input:
            frame_input = self.blocks[index].on_input(self, frame_input)
        if not self.rules.diagonals and frame_input.held & DIRECTIONS and frame_input.held & (SOFT | DROPS):
            return Input(frame_input.held & ~_STICK, frame_input.pressed & ~_STICK)
        return frame_input

    def _receive(self, attack: Attack) -> None:
        for index in self.hooks.attack:
            self.blocks[index].on_attack(self, attack)

    def _finish(self) -> None:
        for index in self.hooks.end:
            self.blocks[index].on_end(self)
            if not self.over:
                return
        assert self.outcome
        self.events += (Ended(self.outcome),)
