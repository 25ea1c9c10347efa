"""The bot's hands: when to think, which buttons to hold, and noticing that a plan has gone wrong."""

from __future__ import annotations

from termtetris.bot.search.motion import Step, forced_at, settled
from termtetris.bot.search.placement import Search
from termtetris.bot.skills import DEFAULT, SKILLS
from termtetris.bot.wiring import buttons_for
from termtetris.engine.buttons import HARD, SOFT, Input
from termtetris.engine.falling import Falling
from termtetris.engine.field import Field
from termtetris.engine.game import Game
from termtetris.engine.pieces import Shape
from termtetris.engine.rng import Rng
from termtetris.text import UserError, quoted, suggest

_WORST_SLIP = 6  # places down the ranking
_SECOND_LOOK = 2  # frames
_SECTION = 100  # levels
# Frames per level beyond the entry delay, by section. They fall because at a slow speed the luck of where a
# tetris comes is worth more seconds than a COOL's slack.
_PACE_MARGINS = (13, 10, 7, 4)


class Bot:
    """Call `take` before every `game.step`, and step the game with what it returns."""

    def __init__(self, skill: str = DEFAULT, seed: int = 0) -> None:
        if skill not in SKILLS:
            raise UserError(f"unknown skill {quoted(skill)}; {suggest(skill, SKILLS)}")
        self.skill = SKILLS[skill]
        self.positions = 0  # searched so far
        self.replans = 0  # how often a piece has strayed from its plan
        self._rng = Rng(Rng(seed).next())  # not the stream that deals the pieces of a game with this seed
        self._held = 0
        self._field: Field | None = None
        self._bits = 0
        self._situation: object = None
        self._search: Search | None = None
        self._ready = 0
        self._awaits_preview = False
        self._route: dict[int, Step] = {}
        self._last: Step | None = None

    def take(self, game: Game) -> Input:
        before, self._held = self._held, 0 if game.over else self._buttons(game)
        return Input(buttons_for(self._held, game.wiring), buttons_for(self._held & ~before, game.wiring))

    def _buttons(self, game: Game) -> int:
        seat, frame = game.seat, game.frame + 1
        if not seat.falling and not game.rules.previews:
            return 0  # no peeking
        if game.field is not self._field:
            self._field, self._bits = game.field, settled(game).bits
        situation = game.counters["pieces"], seat.spawn_at, self._bits
        if situation != self._situation:
            self._situation = situation
            self._start_thinking(game, self.skill.think_frames, self.skill.reaction)
        elif self._strayed(game):
            self.replans += 1
            self._start_thinking(game, self.skill.think_frames, self.skill.reaction)
        elif self._awaits_preview and seat.falling and not self._search and _frames_to_spare(game) > _SECOND_LOOK:
            self._start_thinking(game, _SECOND_LOOK, 0)
        if search := self._search:
            if not search.done:
                self.positions -= search.positions
                search.run()
                self.positions += search.positions
            if frame < self._ready:
                return 0
            self._search, self._last = None, search.best
            self._route = search.best.route() if search.best else {}
        if step := self._route.get(frame):
            return step.held
        return self._drop(game) if seat.falling else 0

    def _strayed(self, game: Game) -> bool:
        """Whether the piece is not where the plan has it."""
        falling, last = game.seat.falling, self._last
        if self._search or not falling:
            return False
        if last is None:
            return True
        if game.frame > last.frame:
            return _column(falling) != _column(last.falling) or falling.landing != last.falling.landing
        step = self._route.get(game.frame)
        return not step or _column(falling) != _column(step.falling) or falling.y != step.falling.y

    def _start_thinking(self, game: Game, frames: int, reaction: int) -> None:
        skill = self.skill
        least = 2 if game.seat.falling and game.seat.guarded else 1  # a frame with hands off lifts the guard
        self._ready = game.frame + max(min(frames, _frames_to_spare(game)), reaction, least)
        self._search = Search(game, skill, self._ready, self._held, slip=self._slip(game))
        # With one preview, what follows a piece shows only once that piece has entered.
        self._awaits_preview = self._search.blind and not game.seat.falling and skill.look_ahead > 0

    def _slip(self, game: Game) -> int:
        """How many places down its ranking it settles for, this time."""
        every = self.skill.mistake_every
        return 1 + self._rng.below(_WORST_SLIP) if every and not self._rng.below(every) else 0

    def _drop(self, game: Game) -> int:
        """The buttons that lock the piece where it is, once it is time to."""
        last, drop = self._last, game.drop_button
        if not last or game.frame + 1 < last.frame + self.skill.tap_frames or self._ahead_of_pace(game):
            return 0
        buttons = drop if drop == HARD else drop | SOFT
        falling = game.seat.falling
        if falling and falling.y == falling.landing and game.rules.second_press_locks != "none" and not drop:
            return buttons & ~self._held
        return 0 if buttons & game.seat.guarded else buttons

    def _ahead_of_pace(self, game: Game) -> bool:
        """A COOL's time sets the next one's limit, so a lucky section must not be much faster than any other."""
        if not self.skill.even_pace or game.outcome:
            return False
        margin = _PACE_MARGINS[min(len(game.splits), len(_PACE_MARGINS) - 1)]
        due = game.section_start + game.level % _SECTION * (game.speed.are + margin)
        return game.clock < due and any(readout.key == "cool_by" for readout in game.readouts())


def _column(falling: Falling) -> tuple[Shape, int, int]:
    return falling.shape, falling.state, falling.x


def _frames_to_spare(game: Game) -> int:
    """How long thinking can go on before it costs the piece some of its reach."""
    seat, speed = game.seat, game.speed
    if not seat.falling:
        return seat.spawn_at - game.frame
    rows, frames = speed.gravity
    left = (forced_at(game) - game.frame) // 4
    one_row = frames // rows if rows else left
    return min(max((speed.lock - seat.falling.lock_timer) // 4, one_row), left)
