"""A match against a player on another machine."""

from __future__ import annotations

from collections.abc import Mapping

from termtetris.engine.buttons import Input
from termtetris.engine.events import Event
from termtetris.network.handshake import Host, Meeting
from termtetris.network.link import Dropped
from termtetris.network.session import Session
from termtetris.play.match import MatchRun
from termtetris.play.run import FrameEvents
from termtetris.play.sources import Source


class Peer:
    """The other machine, through any number of matches. For a host, it is whichever guest is there now."""

    def __init__(self, way_in: Host | Meeting, now: float) -> None:
        self.host = way_in if isinstance(way_in, Host) else None
        self.session = Session(way_in, now) if isinstance(way_in, Meeting) else None
        self.lost = ""  # how the last session ended, in words

    def answer_callers(self, now: float) -> None:
        """Let a guest in if there is room for one, and turn away any others."""
        if self.host is None:
            return
        meeting = self.host.poll(now, full=self.session is not None)
        if meeting:
            self.session = Session(meeting, now)
            self.lost = ""

    def poll(self, now: float) -> tuple[Event, ...]:
        """Play the inputs that have arrived, and return what happened in the other player's game."""
        if self.session is None:
            return ()
        try:
            return tuple(self.session.poll(now))
        except Dropped as reason:
            self.lost = f"{self.session.other_name} {reason}"
            self.session.link.close()
            self.session = None
            return ()

    def close(self) -> None:
        if self.session:
            self.session.link.close()
        if self.host:
            self.host.close()


class NetworkRun(MatchRun):
    """A match in which our game keeps to the clock, and the other is played as fast as its inputs arrive."""

    def __init__(self, peer: Peer, session: Session, now: float) -> None:
        super().__init__(session.start_match(now), [session.player])
        self.peer = peer
        self.session = session

    @property
    def is_connected(self) -> bool:
        """Whether the player whom this match was against is still there."""
        return self.peer.session is self.session

    @property
    def only_bots_left(self) -> bool:
        return False

    def play_frame(self, sources: Mapping[int, Source], now: float) -> FrameEvents:
        session = self.session
        current_round = self.match.round
        events: list[tuple[Event, ...]] = [()] * len(current_round.games)
        events[session.other] = self.peer.poll(now)
        is_finished = session.settled and self.match.winners() is not None
        if not self.is_connected and not is_finished:
            self.note = self.peer.lost
        elif current_round.winners() is None:
            if current_round.ends[self.player] is None:
                events[self.player] = self._play(self.player, sources[self.player], now)
        elif session.settled and self._count_break():
            session.next_round(now)
        return events

    def step(self, player: int, frame_input: Input, now: float) -> tuple[Event, ...]:
        return self.session.step(frame_input, now)
