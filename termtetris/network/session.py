"""Matches over a link. Each side plays its own game at once, and replays the other's inputs, which also checks them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator

from termtetris.engine.buttons import Input
from termtetris.engine.events import Event
from termtetris.engine.game import Game
from termtetris.network.handshake import Meeting
from termtetris.network.link import Dropped
from termtetris.params import COUNT, Choice, Invalid, Number, Record, Table, required
from termtetris.storage.input_log import InputLog, InputRows
from termtetris.storage.matches import Recording
from termtetris.text import FPS

MOST_APART = 10 * FPS  # frames between the other game and the clock, and between an attack and its being taken
_MOST_EARLY = 1000  # messages of a round that has yet to start here


class _Frame(Record):
    type = required(Choice("frame"), "One frame of the sender's game.")
    input = required(InputRows(), "Its input, as a row of a replay.")
    take = required(COUNT, "How many attacks it took.")
    crc = required(Number(0, 2**32 - 1), "A checksum of the game after it.")


def checksum(game: Game) -> int:
    falling = game.seat.falling
    pose = falling and (falling.piece.name, falling.x, falling.y, falling.state)
    return zlib.crc32(repr((game.frame, game.field.rows, pose, sorted(game.counters.items()))).encode())


class Session:
    """Its methods raise `Dropped` once the other side is lost."""

    def __init__(self, meeting: Meeting, now: float) -> None:
        self.link, self.lineup, self.board, self.place = meeting
        self.link.start_clock(now)
        self.other = 1 - self.place
        self.other_name = self.lineup.names[self.other]
        self.recording: Recording | None = None
        self.ready = self.other_ready = False
        self._early: list[Table] = []
        self._open_round(now)

    def _open_round(self, now: float) -> None:
        self._began, self._other_done = now, False
        self._done_at: float | None = None  # when this side knew the round's winner

    def say_ready(self, now: float) -> None:
        if not self.ready:
            self.ready = True
            self.link.send({"type": "ready"}, now)

    def start_match(self, now: float) -> Recording:
        """Once both are ready."""
        if self.recording:
            self.lineup = self.lineup.reseeded("garbage")
        self.recording = Recording(self.lineup, self.place)
        self.ready = self.other_ready = False
        self._open_round(now)
        return self.recording

    def next_round(self, now: float) -> None:
        """Once the last is `settled`."""
        assert self.recording
        self.recording.next_round()
        self._open_round(now)

    @property
    def settled(self) -> bool:
        """Whether each side has all that the other played in this round."""
        return self._done_at is not None and self._other_done

    def step(self, frame_input: Input, now: float) -> tuple[Event, ...]:
        assert self.recording
        played, inputs = self.recording.match.round, InputLog()
        take = played.due(self.place)
        events = self.recording.step(self.place, frame_input, take)
        inputs.append(frame_input)
        crc = checksum(played.games[self.place])
        self.link.send({"type": "frame", "input": inputs.plain(), "take": take, "crc": crc}, now)
        return events

    def poll(self, now: float) -> list[Event]:
        """Hear the other side out. Returns what happened in its game."""
        events: list[Event] = []
        for message in self._messages(now):
            between = self.recording is None or self._other_done
            if message["type"] == "ready" and between and not self.other_ready:
                self.other_ready = True
            elif between and (self.recording or self.other_ready) and len(self._early) < _MOST_EARLY:
                self._early.append(message)
            elif between:
                raise Dropped("spoke out of turn")
            else:
                events += self._hear(message, now)
        self.link.keep_alive(now)
        if self.recording and self._done_at is None and self.recording.match.round.winners() is not None:
            self._done_at = now
            self.link.send({"type": "done"}, now)
        if self._lag(now) > MOST_APART:
            raise Dropped("has fallen too far behind")
        return events

    def _lag(self, now: float) -> float:
        """In frames, and by the clock: this side's game may be over while the other's goes on."""
        if self.recording is None or self._other_done:
            return 0
        if self._done_at is not None:
            return (now - self._done_at) * FPS
        played = self.recording.match.round
        return (now - self._began) * FPS - played.positions[self.other] if played.ends[self.other] is None else 0

    def _messages(self, now: float) -> Iterator[Table]:
        while True:
            if self._early and self.recording and not self._other_done:
                yield self._early.pop(0)
            elif (message := self.link.receive(now)) is None:
                return
            elif message["type"] != "ping":
                yield message

    def _hear(self, message: Table, now: float) -> tuple[Event, ...]:
        assert self.recording
        played, other = self.recording.match.round, self.other
        if message["type"] == "done" and played.winners() is not None:
            self._other_done = True
            return ()
        try:
            frame = _Frame.parse(message)
        except Invalid:
            raise Dropped("spoke out of turn") from None
        position, waiting = played.positions[other], played.inboxes[other][frame.take :]
        if self._lag(now) < -MOST_APART:
            raise Dropped("has run too far ahead")
        if (
            frame.input.length != 1
            or played.ends[other] is not None
            or frame.take > played.due(other)
            or (waiting and waiting[0][0] + MOST_APART < position)
        ):
            raise Dropped("is not playing the same game")
        events = self.recording.step(other, frame.input.at(0), frame.take)
        if checksum(played.games[other]) != frame.crc:
            raise Dropped("is not playing the same game")
        return events
