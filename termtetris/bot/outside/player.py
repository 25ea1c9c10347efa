"""A Tetris Bot Protocol program as a player or an adviser. See docs/outside-bots.md."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from termtetris.bot.outside.dialogue import Dialogue
from termtetris.bot.outside.process import Fault, Process
from termtetris.bot.outside.protocol import Move, Position, check_mode, position
from termtetris.bot.outside.routes import Route, first_route
from termtetris.bot.wiring import buttons_for
from termtetris.engine.buttons import Input
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.text import UserError, quoted


class OutsideBot:
    """Inside `with`, call `take` or `think` once a frame. Neither waits, and either can raise a UserError.

    The bot gets `pause` seconds to think before it is asked, and `limit` seconds for each answer.
    """

    def __init__(self, command: str, limit: float = 10.0, pause: float = 0.1) -> None:
        self._command, self._limit, self._pause = command, limit, pause
        self._failure = ""
        self._waiting = False
        self._route: Route | None = None
        self._routed: object = None  # the piece and stack that the route is for
        self._hinted: Position | None = None
        self._hinted_at = 0
        self._hint: tuple[Point, ...] | None = None

    def __enter__(self) -> OutsideBot:
        self._process = Process(self._command)
        self._dialogue = Dialogue(self._process, self._limit, self._pause)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._process.close()

    @property
    def name(self) -> str:
        """What the bot calls itself; empty until it has said."""
        return self._dialogue.name

    @property
    def waiting(self) -> bool:
        """Whether the last `take` or `think` had no answer yet. The game may be held still until it has."""
        return self._waiting

    def take(self, game: Game) -> Input:
        """The buttons for the game's next step."""
        with self._listening(game):
            route = self._plan(game)
        held = buttons_for(route.buttons(game), game.wiring) if route else 0
        return Input(held, held & ~game.input.held)

    def think(self, game: Game) -> tuple[Point, ...] | None:
        """The cells suggested for the piece in play, or None while there is no answer or it is out of reach."""
        with self._listening(game):
            if game.over or not game.seat.falling:
                return None
            now = position(game, hold=False)
            if now != self._hinted or game.frame < self._hinted_at:  # an undo can bring a place back in reach
                if (moves := self._ask(game, now)) is None:
                    return None
                # It is not the bot's fault if the person has taken the piece past its place, or lost the game.
                if moves and not any(move.piece == now.queue[0] and move.rests_on(now.stack) for move in moves):
                    raise _forfeit(moves)
                route = first_route(game, moves, hold=False)
                self._hinted, self._hinted_at = now, game.frame
                self._hint = route.move.cells if route else None
            return self._hint

    def _plan(self, game: Game) -> Route | None:
        falling = game.seat.falling
        subject = game.counters["pieces"], game.field.bits
        if game.over or not falling:
            self._route = None
            return None
        if subject != self._routed:
            self._route = None
        elif self._route and not self._route.holds(falling, game.frame):
            self._route = first_route(game, [self._route.move], hold=True)
        if not self._route and (moves := self._ask(game, position(game, hold=True))) is not None:
            self._route, self._routed = first_route(game, moves, hold=True), subject
            if not self._route:
                raise _forfeit(moves)
            self._dialogue.play(self._route.move)  # now, so that it thinks while the piece travels
        return self._route

    def _ask(self, game: Game, now: Position) -> list[Move] | None:
        moves = self._dialogue.moves(game, now)
        self._waiting = moves is None
        return moves

    @contextmanager
    def _listening(self, game: Game) -> Iterator[None]:
        """Hear the bot out. A fault, then or in the body, is the end of it."""
        self._waiting = False
        if self._failure:
            raise UserError(self._failure)
        check_mode(game)
        try:
            self._dialogue.listen()
            if game.over:
                self._dialogue.stop()
            yield
        except Fault as fault:
            self._process.kill()
            words = self._process.last_words
            self._failure = f"the bot {quoted(self.name or self._command)} {fault}"
            self._failure += f"; it last said: {words}" if words else ""
            raise UserError(self._failure) from None


def _forfeit(moves: list[Move]) -> Fault:
    if not moves:
        return Fault("has no move to suggest")
    return Fault(f"suggested only moves that are impossible here, such as {quoted(str(moves[0]))}")
