"""The keyboard as an input source: key events go in, and one `Input` comes out for each frame.

With true key state the buttons pass through. docs/terminals.md gives the rules for doing without.
"""

from __future__ import annotations

from typing import NamedTuple

from termtetris.engine.buttons import (
    BITS,
    CHARGED,
    DIRECTIONS,
    DROPS,
    HARD,
    HOLD,
    IDLE,
    LEFT,
    RIGHT,
    ROTATIONS,
    SOFT,
    Input,
)
from termtetris.engine.cloning import clone
from termtetris.engine.falling import Falling
from termtetris.engine.game import Game
from termtetris.storage.settings import InputSettings
from termtetris.terminal.events import Key, Stroke
from termtetris.terminal.keys.keyboard import Keyboard
from termtetris.ui.keys.early_direction import EARLY_TAP_FRAMES, AssumedHold, Habit
from termtetris.ui.keys.initial_actions import INITIAL_ACTIONS, KeptButtons
from termtetris.ui.keys.key_repeat import DOUBT_S, Streams

_WALLS = {"wall_left": LEFT, "wall_right": RIGHT}
_MAX_QUEUE = 32
_COAST_FRAMES = 18
_LONG_AGO = -(10**9)
_RUN_OF_TAPS_S = 0.25  # a direction that follows itself this soon belongs to the same run of taps


class Press(NamedTuple):
    """A press that waits for a frame to take it."""

    button: int
    typed: bool  # no release will follow
    frame: int
    wall: bool = False
    due: float = 0.0  # until then, a further byte may yet show that it was a repeat
    gap: float | None = None  # from the same key's last byte, while it is open whether this direction is held


class Down(NamedTuple):
    """A key that is known to be down."""

    key: str
    buttons: int
    from_frame: int = _LONG_AGO


class Controller:
    """Turns one player's keys into inputs. Its state is immutable values, so that a copy can look ahead."""

    def __init__(self, keyboard: Keyboard, settings: InputSettings, habit: Habit | None = None) -> None:
        self._keyboard = keyboard
        self._settings = settings
        self._habit = habit or Habit()
        self.used_wall = False
        self.used_tapped_irs = False  # a piece was turned or swapped on entry by a key that had been let go
        self.release_all()

    def help_used(self) -> dict[str, bool]:
        """Return the help that a cabinet would not have given, by its keys in a record."""
        return {"wall_keys": self.used_wall, "tapped_irs": self.used_tapped_irs}

    def release_all(self) -> None:
        self._streams = Streams(self._keyboard.repeats)
        self._down: tuple[Down, ...] = ()
        self._queue: tuple[Press, ...] = ()
        self._kept: KeptButtons | None = None
        self._assumed: AssumedHold | None = None
        self._slide = 0  # the direction of a wall key, or of a hold that outlives its repeats
        self._coast_frames: int | None = None  # what is left of the latter
        self._tap_frame = _LONG_AGO  # of the last direction that was typed
        self._last_tapped = 0  # the last direction that was typed for this piece
        self._pieces = -1

    def copy(self) -> Controller:
        twin = clone(self)
        twin._streams = clone(self._streams)
        twin._habit = clone(self._habit)
        twin._kept = self._kept and clone(self._kept)
        twin._assumed = self._assumed and clone(self._assumed)
        return twin

    # Keys.

    def key(self, key: Key, action: str | None, game: Game, now: float) -> None:
        """Take any key, bound or not: each one ends the auto-repeat of the one before."""
        self._notice_lock(game)
        others = tuple(down for down in self._down if down.key != key.name)
        wall = action in _WALLS
        button = _WALLS.get(action or "") or (game.drop_button if action == "drop" else BITS.get(action or "", 0))
        if self._assumed and self._absorbs(key, button, wall, game, now):
            return
        if key.stroke is Stroke.UP:
            self._down = others
            if self._kept:
                self._kept.note_release(button)
        elif key.stroke is Stroke.DOWN:
            self._down = (*others, Down(key.name, 0 if wall else button))
            self._push(Press(button, False, game.frame, wall))
        elif key.stroke is Stroke.TAP and not self._streams.continues(key, button):
            self._tap(key, Press(button, True, game.frame, wall), game, now)
        elif others != self._down:
            return  # it is known to be down, so its repeats say nothing new
        elif key.stroke is not Stroke.HELD:
            self._repeat(key, button, wall, game, now)
        elif button & DIRECTIONS and not wall:  # it has had its first step as a tap, and goes on when DAS is up
            self._down += (Down(key.name, button | CHARGED, self._tap_frame + game.speed.das),)
        else:
            self._down += (Down(key.name, 0 if wall else button),)

    def _push(self, press: Press) -> None:
        if press.button:
            self._queue = (*self._queue, press)[:_MAX_QUEUE]

    def _tap(self, key: Key, press: Press, game: Game, now: float) -> None:
        if press.button & DIRECTIONS:
            self._tap_frame = game.frame
            if not press.wall and self._may_be_charging(game):
                press = press._replace(gap=key.gap)
        elif self._settings.coast and not self._assumed and (direction := self._streams.cut_off(now)):
            self._slide = direction
            self._coast_frames = _COAST_FRAMES
        self._queue = tuple(waiting._replace(due=0.0) for waiting in self._queue)
        doubtful = self._streams.tap(key, press.button, game)
        self._push(press._replace(due=now + DOUBT_S) if doubtful else press)

    def _repeat(self, key: Key, button: int, wall: bool, game: Game, now: float) -> None:
        self._queue = tuple(press for press in self._queue if not press.due)
        if button & DIRECTIONS:
            self._slide = button if wall else 0
            self._coast_frames = None
        if wall:
            return
        self._streams.repeat(key, button, game, now)
        if button & DIRECTIONS and self._may_be_charging(game):
            self._habit.note_repeat(button)
            if not (self._assumed or game.seat.falling):  # it is certainly held, and has to outlive an IRS key
                self._assumed = AssumedHold(button, self._keyboard.repeats, game, now)
                self._assumed.pressed_at = min(self._tap_frame, game.frame - game.speed.das)
                self._assumed.hear_same_key(key.gap, now, is_repeat=True)

    # A direction typed between two pieces.

    def _may_be_charging(self, game: Game) -> bool:
        """Whether a hold could go unseen here, in a mode where holding between pieces charges DAS."""
        rules = game.rules
        if self._keyboard.source != "repeat" or not game.early_das or game.aim or game.prompt:
            return False
        return game.frame < 0 or not (rules.buffered or rules.cancels_delays)  # they give the press its own meaning

    def _read_direction(self, press: Press, later: list[Press], game: Game, now: float) -> Press:
        """Decide whether a typed direction is a hold, and return the press to play.

        This waits for the press's own frame, because a key just before it may lock the piece.
        """
        falling = game.seat.falling
        if falling is None or _has_room(game, falling, press.button):  # or else it may be a hold's first repeat
            self._habit.note_tap(press.button, game)
        late_for_last_piece = (press.gap or 0) < _RUN_OF_TAPS_S and not self._habit.is_holder
        tapped_again = press.button == self._last_tapped or late_for_last_piece
        self._last_tapped = press.button
        reading = self._settings.early_direction
        holds = reading == "held" or (reading == "auto" and self._habit.holds(game))
        if falling or tapped_again or not holds or any(other.button & DIRECTIONS for other in later):
            return press._replace(gap=None)
        self._assumed = AssumedHold(press.button, self._keyboard.repeats, game, now)
        if later:
            self._assumed.hear_other_key()
        return press._replace(gap=None, typed=False)

    def _absorbs(self, key: Key, button: int, wall: bool, game: Game, now: float) -> bool:
        """Show a key to the assumed hold, and return whether it was only that hold's own repeat."""
        self._expire_assumed(game, now)
        assumed = self._assumed
        if assumed is None:
            return False
        if not button & DIRECTIONS:
            if key.stroke is not Stroke.UP:
                assumed.hear_other_key()
        elif wall or button != assumed.direction or key.stroke not in (Stroke.TAP, Stroke.REPEAT):
            self._assumed = None
        elif not assumed.hear_same_key(key.gap, now, is_repeat=key.stroke is Stroke.REPEAT):
            self._undo_assumed(assumed, game)
        elif assumed.in_doubt:
            return True
        else:
            self._repeat(key, button, wall, game, now)
            return True
        return False

    def _expire_assumed(self, game: Game, now: float) -> None:
        """End the assumed hold if its repeats have stopped. If they never began, its second byte was a tap."""
        assumed = self._assumed
        if assumed and assumed.was_let_go(now):
            self._assumed = None
            if assumed.in_doubt:
                self._habit.note_tap(assumed.direction, game)
                self._undo_assumed(assumed, game)
                self._push(Press(assumed.direction, True, game.frame))

    def _undo_assumed(self, assumed: AssumedHold, game: Game) -> None:
        """The first byte was a tap after all. Play it, if it would have been kept and has moved nothing yet."""
        self._assumed = None
        if assumed.near_entry and game.frame - assumed.pressed_at < game.speed.das:
            self._push(Press(assumed.direction, True, game.frame))

    # Frames.

    @property
    def idle(self) -> bool:
        return not (self._down or self._busy)

    @property
    def _busy(self) -> bool:
        """Whether the input may change from one frame to the next without a key."""
        streams = self._streams
        return bool(self._queue or self._kept or self._assumed or self._slide or streams.direction or streams.held)

    def steady(self, game: Game) -> Input | None:
        """Return the input that every frame will have until a key comes, if there is one."""
        if self._busy:
            return None
        held = 0
        for down in self._down:
            if down.from_frame > game.frame:
                return None
            held |= down.buttons
        return Input(held) if held else IDLE

    def take(self, game: Game, now: float) -> Input:
        """Return the next frame's input, and use up the presses that are in it."""
        self._notice_lock(game)
        if self.idle:
            return IDLE
        streams = self._streams
        streams.expire(now)
        self._expire_assumed(game, now)
        if falling := game.seat.falling:
            self._let_go(game, falling)
        pressed, typed = self._play_queue(game, now)
        held = self._held_buttons(game, pressed)
        shift = 0
        if self._slide:
            held = held & ~DIRECTIONS | self._slide | CHARGED
        elif self._assumed:
            streams.owed = 0.0
            held |= self._assumed.buttons(game)
        elif streams.owed >= 1 and falling and not pressed & DIRECTIONS:
            streams.owed -= 1
            if game.speed.arr:
                shift = 1 if streams.direction == RIGHT else -1
            else:
                held |= streams.direction | CHARGED
        return Input(held, pressed, shift, 1 if typed & SOFT else 0)

    def _held_buttons(self, game: Game, pressed: int) -> int:
        held = self._streams.held
        for down in self._down:
            if game.frame >= down.from_frame:
                held |= down.buttons
        for press in self._queue:  # one that is waiting its turn is not yet held either
            held &= ~press.button
        if self._kept is None:
            return held | pressed
        if self._kept.buttons & ROTATIONS:  # it is the last one pressed
            pressed &= ~ROTATIONS
        return held | pressed | self._kept.held(held)

    def _notice_lock(self, game: Game) -> None:
        """A lock ends every slide, and every doubt about a key."""
        if self._pieces != game.counters["pieces"]:
            self._pieces = game.counters["pieces"]
            self._queue = tuple(press for press in self._queue if not press.due)
            self._assumed = None
            self._last_tapped = 0
            self._habit.finish_piece()
            self._end_slide()

    def _end_slide(self) -> None:
        self._slide = 0
        self._coast_frames = None

    def _let_go(self, game: Game, falling: Falling) -> None:
        """End whatever the last frame has ended, now that a piece is in play."""
        if self._kept:
            self.used_tapped_irs |= self._kept.helped(game)
            self._kept = None
        if self._assumed and _is_at_wall(game, falling, self._assumed.direction):
            self._assumed = None
        if self._coast_frames is not None:
            self._coast_frames -= 1
            if self._coast_frames < 0:
                self._end_slide()
        elif self._slide and _is_at_wall(game, falling, self._slide):
            self._end_slide()

    def _play_queue(self, game: Game, now: float) -> tuple[int, int]:
        """Take the presses that can share this frame. Return their buttons, and those of them that were typed."""
        pressed = typed = 0
        early: list[Press] = []
        queue = list(self._queue)
        buffered = game.rules.buffered and game.frame >= 0  # the engine itself keeps presses for the next piece
        between_pieces = not (game.seat.falling or game.aim or game.prompt or buffered)
        while queue and (queue[0].due <= now or _is_last_chance(queue[0], game)):
            if queue[0].gap is not None and not self._must_wait(queue[0], pressed, game):
                queue[0] = self._read_direction(queue[0], queue[1:], game, now)
            press = queue[0]
            if buffered and (pressed or game.seat.is_full):  # a frame's input cannot say which press came first
                break
            cancels = game.rules.cancels_delays and press.button & DIRECTIONS and game.frame >= 0
            if press.typed and between_pieces and not (press.wall or cancels):
                pressed |= self._type_ahead(press, game, early)
            elif self._must_wait(press, pressed, game):
                break
            else:
                pressed |= press.button
                if press.typed:
                    typed |= press.button
                if press.button & DIRECTIONS:
                    self._slide = press.button if press.wall else 0
                    self._coast_frames = None
                    self.used_wall |= press.wall
                    early.clear()
                elif between_pieces and not self._settings.strict_irs:
                    self._keep(press)
            if queue.pop(0).due:
                self._streams.accept(game)
        self._queue = (*early, *queue)
        return pressed, typed

    def _keep(self, press: Press) -> None:
        if press.button & INITIAL_ACTIONS:
            self._habit.note_initial_action()
            self._kept = self._kept or KeptButtons()
            self._kept.keep(press.button, typed=press.typed)

    def _type_ahead(self, press: Press, game: Game, early: list[Press]) -> int:
        """Handle a key that was typed while no piece is in play. Return its button if it is pressed now."""
        if press.button & DIRECTIONS:
            self._end_slide()
            if game.frame - press.frame < EARLY_TAP_FRAMES:
                early.append(press)
            return 0
        self._keep(press)
        return 0 if press.button & (SOFT | DROPS) else press.button

    def _must_wait(self, press: Press, pressed: int, game: Game) -> bool:
        """Whether sharing a frame with `pressed` would lose this press or one before it."""
        button = press.button
        if button & pressed or (button & DIRECTIONS and pressed & DIRECTIONS):
            return True
        if game.wiring and pressed and (press.typed or game.wiring.get(button) == HARD):
            return True
        tap_back = press.typed and button & DIRECTIONS and not press.wall
        if (tap_back or button & (SOFT | DROPS)) and self._still_sliding(game):
            return True
        if button == HARD and pressed & DIRECTIONS:  # a hard drop cancels its frame's shift
            return True
        if not press.typed:
            return False
        if pressed & (SOFT | DROPS | HOLD) or (button == HOLD and pressed):
            return True
        return bool(button & ROTATIONS and pressed & ROTATIONS)

    def _still_sliding(self, game: Game) -> bool:
        falling = game.seat.falling
        if not self._slide or self._coast_frames is not None or falling is None:
            return False
        return _has_room(game, falling, self._slide)


def _is_last_chance(press: Press, game: Game) -> bool:
    """Whether a rotation or hold that is in doubt has to be played now, because the piece is about to lock."""
    falling = game.seat.falling
    return falling is not None and bool(press.button & INITIAL_ACTIONS) and falling.lock_timer >= game.speed.lock - 2


def _has_room(game: Game, falling: Falling, direction: int) -> bool:
    step = falling.piece.step if direction == RIGHT else -falling.piece.step
    return game.field.fits(falling.shape, falling.x + step, falling.y)


def _is_at_wall(game: Game, falling: Falling, direction: int) -> bool:
    left = falling.x + falling.shape.left
    room = left if direction == LEFT else game.field.width - left - falling.shape.width
    return room < falling.piece.step
