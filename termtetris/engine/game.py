"""The frame step. docs/rules.md gives the order of a frame in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from termtetris.engine import clearing, moves
from termtetris.engine.attacks import Attack
from termtetris.engine.block import Block, Hooks, Readout
from termtetris.engine.buttons import BITS, DIRECTIONS, DROPS, HARD, HOLD, IDLE, ROTATIONS, SOFT, Input
from termtetris.engine.cloning import clone
from termtetris.engine.dealing.dealer import Dealer
from termtetris.engine.dealing.randomizers import Randomizer
from termtetris.engine.events import PLAIN_LOCK, Ended, Event, Message, Split
from termtetris.engine.falling import Falling
from termtetris.engine.field import Field, Row
from termtetris.engine.locking import lock_piece
from termtetris.engine.overlays import Blast, Overlays
from termtetris.engine.physics import Physics
from termtetris.engine.piece_sets import PIECE_SETS
from termtetris.engine.pieces import Piece, Point
from termtetris.engine.profile import Profile
from termtetris.engine.released import ReleasedGame, key_for
from termtetris.engine.rng import Rng
from termtetris.engine.rotation import RotationSystem
from termtetris.engine.ruleset import Ruleset, Speed
from termtetris.engine.seat import ACTIVE, SETTLING, Phase, Seat
from termtetris.engine.spawning import fill_queue, play_with_hold, wait
from termtetris.params import Table

__all__ = ["Blast", "Game"]

_STICK = DIRECTIONS | SOFT | DROPS


class Game(ReleasedGame):
    """One game. The first piece appears on frame 0; the frames of the countdown are negative."""

    # What few modes set. Most games are quicker to step and to copy without them.
    wiring: Mapping[int, int] = {}  # what a button does, where that is not what its name says
    early_das = True  # whether DAS charges between pieces
    keeps: Mapping[str, object] = {}  # for the next game's profile; replaced, never changed
    overlays = Overlays()
    last_clear = PLAIN_LOCK  # what the score block made of the latest lock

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
        self.player = place  # which player of a match this is, from 0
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
        self.clock_held = True  # until the next piece appears
        self._streams: dict[str, Rng] = {}  # replaced, never changed
        self.speed = Speed()
        self.physics = Physics(rules, self.system, self.speed, self.speed.rates())
        for block in self.blocks:
            for name in type(block).own_counters:
                self.counters.setdefault(name, 0)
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
        """Whether a soft drop locks a resting piece."""
        return self.physics.soft_locks

    @property
    def has_initial_actions(self) -> bool:
        """Whether buttons that are held as a piece enters act on it."""
        return (self.speed.are > 0 and not self.rules.buffered) or self.seat.phase is Phase.COUNTDOWN

    @property
    def level(self) -> int:
        return self.counters.get("level", 0)

    @property
    def readouts_change_each_frame(self) -> bool:
        """Whether a readout may change on any frame. In a credit roll, one does."""
        return self.hooks.readouts_change_each_frame or self.outcome is not None

    # What the blocks have to say to the screen.

    def readouts(self) -> list[Readout]:
        """Return the readouts in order. Of several with one key and place, such as torikans, the first counts."""
        found = {}
        for block in reversed(self.blocks):
            for readout in block.readouts(self):
                key = readout.key or key_for(readout.label)
                found[key, readout.aside] = readout
        return sorted(found.values(), key=lambda readout: readout.order)

    def help_terms(self) -> dict[str, str]:
        """Return the words that this mode's blocks want explained, with their meanings."""
        return {term: meaning for block in self.blocks for term, meaning in block.help_terms().items()}

    def mark_tips(self) -> dict[str, str]:
        """Return advice on the cell marks that the player has yet to make use of, by mark."""
        return {mark: tip for block in self.blocks for mark, tip in block.mark_tips(self).items()}

    def uses_action_key(self) -> bool:
        """Say whether the action key does anything. An installed block may show that only by naming it in a readout."""
        declared = any(block.uses_action_key() for block in self.blocks)
        return declared or any("{action}" in readout.value for readout in self.readouts())

    def progress_steps(self) -> int:
        """Return how far the game has come, as the last block that measures it says, or else in lines."""
        for index in reversed(self.hooks.progress):
            steps = self.blocks[index].progress_steps(self)
            if steps is not None:
                return steps
        return self.counters["lines"]

    def ending_word(self) -> str:
        """Return a block's word for how the game ended, such as "survived". It is empty if none has one."""
        for block in self.blocks:
            if word := block.ending_word(self):
                return word
        return ""

    def step(self, frame_input: Input = IDLE, attacks: Sequence[Attack] = ()) -> tuple[Event, ...]:
        """Advance exactly one frame, and return what happened on it."""
        if self.over:
            return ()
        self.events, self.input = (), frame_input
        self.frame += 1
        if self.outcome is None and not self.clock_held:
            self.clock += 1
        hooks, seat = self.hooks, self.seat
        if attacks or hooks.input or not self.rules.diagonals:
            frame_input = self._prepare_input(frame_input, attacks)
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

    # Commands, for blocks.

    def set_speed(self, speed: Speed) -> None:
        """Change gravity and the delays. The piece in play keeps the part of a row that it has fallen."""
        old_row = self.physics.row
        self.speed = speed
        self.physics = Physics(self.rules, self.system, speed, speed.rates())
        if falling := self.seat.falling:
            falling.gravity_progress = falling.gravity_progress * self.physics.row // old_row

    def update_physics(self) -> None:
        """Bring `physics` into line with new rules or delays. Only `set_speed` changes gravity."""
        old = self.physics
        self.physics = Physics(self.rules, self.system, self.speed, (old.row, old.fall, old.soft_fall))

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

    def insert_piece(self, piece: Piece) -> None:
        """Put a piece at the front of the queue."""
        self.seat.queue = (piece, *self.seat.queue)

    def replace_piece(self, index: int, piece: Piece) -> None:
        """Put a piece in place of one in the queue. The next piece is number 0."""
        queue = self.seat.queue
        self.seat.queue = (*queue[:index], piece, *queue[index + 1 :])

    def set_held(self, piece: Piece | None) -> None:
        """Put a piece into the hold box, or empty it."""
        self.seat.held = piece

    def forbid_hold(self) -> None:
        """Refuse any hold until a piece has locked."""
        self.seat.hold_used = True

    def put_in_play(self, falling: Falling) -> None:
        falling.deep = self.field if self.rules.deep_drop else None
        falling.find_landing(self.field)
        self.seat.falling, self.seat.phase = falling, ACTIVE
        self.clock_held = False

    def patch(self, changes: Table, base: Ruleset | None = None) -> None:
        """Change keys of the [game] table: of the present one, or of an earlier `base`."""
        self.rules = rules = clone(base or self.rules)
        vars(rules).update(changes)
        self.update_physics()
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
        """Send an attack to its target.

        One for this player arrives at once, because over a network its order among the others would depend on the lag.
        """
        target = attack.sender if attack.target is None else attack.target
        if target == self.player:
            self._receive(Attack(attack.payload, sender=self.player))
        else:
            self.events += (Attack(attack.payload, target),)

    def add_garbage(self, rows: Sequence[Row]) -> None:
        """Add rows to those that rise before the next piece, one on each frame."""
        self.seat.rising += tuple(rows)

    def take_back_garbage(self, count: int) -> None:
        """Remove the last `count` of the rows that are about to rise."""
        if count:
            self.seat.rising = self.seat.rising[:-count]

    def raise_row(self, row: Row) -> None:
        overflows = self.field.rows[-1] and self.rules.push_out
        self.set_field(self.field.raised(row))
        if overflows:
            self.top_out(None)

    def blow_up(self, delays: Mapping[Point, int], frames: int) -> None:
        """Empty these places at once. The blast is seen to reach each after its delay, and to last `frames` more."""
        reaches = {point: self.frame + delay for point, delay in delays.items()}
        until = max(reaches.values(), default=self.frame) + frames
        self.overlays = self.overlays._replace(blast=Blast(reaches, self.field, until))
        self.field = self.field.edited(dict.fromkeys(delays))

    def loosen(self, gravity: str) -> None:
        """From `on_lock`, in place of the clear: once the blast is over, cells fall under this clear gravity."""
        self.seat.clearing = ()
        self.start_settling(clearing.groups(self.field, gravity))
        if blast := self.overlays.blast:
            self.schedule_clear(blast.until)

    def start_settling(self, groups: Sequence[clearing.Group]) -> None:
        """Let these groups of cells fall from the next frame on, a row at a time. The next piece waits for them."""
        self.seat.loose = tuple(groups)
        self.seat.phase = SETTLING
        self.seat.clear_at = self.frame

    def stop_settling(self) -> None:
        """Leave every group of cells that is still falling where it is."""
        self.seat.loose = ()

    def schedule_clear(self, frame: int) -> None:
        """Set the frame on which the full rows vanish."""
        self.seat.clear_at = frame

    def schedule_spawn(self, frame: int) -> None:
        """Set the first frame on which the next piece can enter."""
        self.seat.spawn_at = frame

    def skip_das_charge(self) -> None:
        """From `on_input`: keep this frame from counting towards DAS."""
        self.seat.das_frames -= 1  # the frame's charge puts it back

    def pause_on_frame(self, block: Block, paused: bool = True) -> None:
        """Leave out the block's `on_frame`, or with `paused` false call it again. Its other hooks still run."""
        block.on_frame_paused = paused
        hooks = self.hooks = clone(self.hooks)
        hooks.frame = tuple(index for index in hooks.frame_with_paused if not self.blocks[index].on_frame_paused)

    def hold_clock(self) -> None:
        """Stop the clock until the next piece appears."""
        self.clock_held = True

    def start_countdown(self, frames: int) -> None:
        """Take away the piece in play, and stop the clock for a countdown of this many frames."""
        seat = self.seat
        seat.falling = None
        seat.hold_used = False
        seat.phase = Phase.COUNTDOWN
        seat.spawn_at = self.frame + frames
        self.hold_clock()

    def start_afresh(self, field: Field, countdown: int, pieces: Sequence[str] = ()) -> None:
        """Start again after a countdown, with a new field, an empty hold box and the pieces from their start."""
        self.start_countdown(countdown)
        self.field = field
        self.seat.held = None
        self.seat.queue = ()
        self.seat.clearing = ()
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

    def _prepare_input(self, frame_input: Input, attacks: Sequence[Attack]) -> Input:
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
