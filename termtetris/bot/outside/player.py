"""Uses a Tetris Bot Protocol program as a player or as an adviser. See docs/outside-bots.md."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from termtetris.bot.outside.dialogue import Dialogue
from termtetris.bot.outside.process import Fault, Process
from termtetris.bot.outside.protocol import Move, Position, check_mode, position_of
from termtetris.bot.outside.routes import Route, first_route
from termtetris.bot.wiring import buttons_for
from termtetris.engine.buttons import Input
from termtetris.engine.game import Game
from termtetris.engine.pieces import Point
from termtetris.text import UserError, quoted


class OutsideBot:
    """Another program that chooses the placements. It runs for as long as a `with` block on this object lasts.

    Once a frame, call `take` to have it play or `think` to have it advise. Neither waits, and either can raise
    `UserError`. The bot gets `pause` seconds to think before it is asked, and `limit` seconds for each answer.
    """

    def __init__(self, command: str, limit: float = 10.0, pause: float = 0.1) -> None:
        self._command = command
        self._answer_seconds = limit
        self._think_seconds = pause
        self._failure = ""  # Once the bot has failed, every call raises this message.
        self._waiting = False
        self._route: Route | None = None
        self._route_situation: object = None  # the turn and the stack that the route is for
        self._hint: tuple[Point, ...] | None = None
        self._hint_position: Position | None = None
        self._hint_frame = 0

    def __enter__(self) -> OutsideBot:
        self._process = Process(self._command)
        self._dialogue = Dialogue(self._process, self._answer_seconds, self._think_seconds)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the bot's process."""
        self._process.close()

    @property
    def name(self) -> str:
        """What the bot calls itself. It is empty until the bot has said."""
        return self._dialogue.name

    @property
    def waiting(self) -> bool:
        """Whether the last `take` or `think` had no answer yet. The caller may hold the game still until it has."""
        return self._waiting

    def take(self, game: Game) -> Input:
        """Return the input for the game's next step."""
        with self._listening(game):
            self._update_route(game)
        held = 0
        if self._route:
            held = buttons_for(self._route.buttons(game), game.wiring)
        return Input(held=held, pressed=held & ~game.input.held)

    def think(self, game: Game) -> tuple[Point, ...] | None:
        """Return the cells suggested for the piece in play, or None while there is no answer or it is out of reach."""
        with self._listening(game):
            if game.over or not game.seat.falling:
                return None
            position = position_of(game, hold=False)
            was_undone = game.frame < self._hint_frame  # An undo can bring a place back into reach.
            if position != self._hint_position or was_undone:
                moves = self._ask(game, position)
                if moves is None:
                    return None
                self._update_hint(game, position, moves)
            return self._hint

    def _update_hint(self, game: Game, position: Position, moves: list[Move]) -> None:
        """Make the first move that is still in reach the hint."""
        # It is not the bot's fault if the person has taken the piece past its place, or has lost the game. So the bot
        # fails only if it has moves, and none of them could ever have been played.
        piece = position.queue[0]
        if moves and not any(move.piece == piece and move.rests_on(position.stack) for move in moves):
            raise _no_playable_move(moves)
        route = first_route(game, moves, hold=False)
        self._hint = route.move.cells if route else None
        self._hint_position = position
        self._hint_frame = game.frame

    def _update_route(self, game: Game) -> None:
        """Keep the route if it still holds, mend it if the piece has strayed, or else ask the bot for a move."""
        falling = game.seat.falling
        if game.over or not falling:
            self._route = None
            return
        situation = (game.counters["pieces"], game.field.bits)
        if situation != self._route_situation:
            self._route = None
        elif self._route and not self._route.is_followed_by(falling, game.frame):
            self._route = first_route(game, [self._route.move], hold=True)
        if self._route:
            return
        moves = self._ask(game, position_of(game, hold=True))
        if moves is None:
            return
        self._route = first_route(game, moves, hold=True)
        self._route_situation = situation
        if not self._route:
            raise _no_playable_move(moves)
        self._dialogue.play(self._route.move)  # The bot is told now, so that it thinks while the piece travels.

    def _ask(self, game: Game, position: Position) -> list[Move] | None:
        moves = self._dialogue.moves(game, position)
        self._waiting = moves is None
        return moves

    @contextmanager
    def _listening(self, game: Game) -> Iterator[None]:
        """Read the bot's messages, and then run the body. A `Fault` in either kills the bot and raises `UserError`."""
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
            self._failure = f"the bot {quoted(self.name or self._command)} {fault}"
            last_words = self._process.last_words
            if last_words:
                self._failure += f"; it last said: {last_words}"
            raise UserError(self._failure) from None


def _no_playable_move(moves: list[Move]) -> Fault:
    if not moves:
        return Fault("has no move to suggest")
    return Fault(f"suggested only moves that are impossible here, such as {quoted(str(moves[0]))}")
