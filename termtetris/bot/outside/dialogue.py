"""The order of the protocol's messages, and how long a bot has to answer."""

from __future__ import annotations

from time import monotonic

from termtetris.bot.outside.process import Fault, Message, Process
from termtetris.bot.outside.protocol import Move, Position, read_moves, start_message
from termtetris.engine.game import Game
from termtetris.text import printable, quoted

_LONGEST_NAME = 30


class Dialogue:
    def __init__(self, process: Process, limit: float, pause: float) -> None:
        self.name = ""
        self._process, self._limit, self._pause = process, limit, pause
        self._known: Position | None = None  # what the bot is thinking about
        self._moves: list[Move] | None = None  # its answer to that
        self._ask_at = 0.0
        self._expect("info")

    def listen(self) -> None:
        for message in self._process.receive():
            self._hear(message)
        if self._awaited and monotonic() > self._deadline:
            raise Fault(f"sent no '{self._awaited}' message within {self._limit:g} s")

    def moves(self, game: Game, position: Position) -> list[Move] | None:
        """The suggestion for this position, or None until it has come.

        An answer does not name its question, so nothing is said while one is due.
        """
        if self._awaited:
            return None
        if position != self._known:
            self._tell(game, position)
        if self._moves is None and monotonic() >= self._ask_at:
            self._process.send({"type": "suggest"})
            self._expect("suggestion")
        return self._moves

    def play(self, move: Move) -> None:
        assert self._known
        self._process.send(move.message())
        self._known, self._moves, self._ask_at = self._known.after(move), None, monotonic() + self._pause

    def stop(self) -> None:
        if self._known and not self._awaited:
            self._process.send({"type": "stop"})
            self._known = None

    def _tell(self, game: Game, position: Position) -> None:
        if self._known and self._known.leads_to(position):
            for piece in position.queue[len(self._known.queue) :]:
                self._process.send({"type": "new_piece", "piece": piece})
        else:
            self.stop()
            self._process.send(start_message(game, position))
            self._ask_at = monotonic() + self._pause
        self._known, self._moves = position, None

    def _expect(self, kind: str) -> None:
        self._awaited, self._deadline = kind, monotonic() + self._limit

    def _hear(self, message: Message) -> None:
        kind = message["type"]
        if kind == "error":
            reason = message.get("reason")
            raise Fault("refused the rules" if reason == "unsupported_rules" else f"gave up: {quoted(reason)}")
        if kind not in ("info", "ready", "suggestion"):
            return  # the protocol leaves room for extensions
        if kind != self._awaited:
            raise Fault(f"sent '{kind}' out of turn")
        self._awaited = ""
        if kind == "info":
            name = message.get("name")
            self.name = printable(name[:_LONGEST_NAME]).strip() if isinstance(name, str) else ""
            self._process.send({"type": "rules"})
            self._expect("ready")
        elif kind == "suggestion":
            self._moves = read_moves(message)
