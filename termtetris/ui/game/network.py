"""A match over a network: waiting for each other, and playing."""

from __future__ import annotations

from termtetris.catalog.choices import Pick
from termtetris.catalog.setup import make_game
from termtetris.engine.buttons import Input
from termtetris.engine.events import Event
from termtetris.network.handshake import Host, Meeting
from termtetris.network.link import Dropped
from termtetris.network.session import Session
from termtetris.terminal.canvas import PLAIN
from termtetris.terminal.events import Key
from termtetris.text import FPS
from termtetris.ui.app import App
from termtetris.ui.game.match import MatchStage
from termtetris.ui.game.scene import FRAME_S
from termtetris.ui.game.seating import AGAINST_PEOPLE, key_help, ranked_apart
from termtetris.ui.pages.page import Page
from termtetris.ui.results.match import MatchResults
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

_POLL_S = 0.05
_QUESTION_FRAMES = 3 * FPS


class Waiting(Page):
    """It lies under each match and its results, and holds the link for as long as it is open."""

    def __init__(self, app: App, title: str, way_in: Host | Meeting, now: float) -> None:
        super().__init__(app)
        self._title = title
        self.host = way_in if isinstance(way_in, Host) else None
        self.session = Session(way_in, now) if isinstance(way_in, Meeting) else None
        self.lost = ""  # how the other side was
        self._next_poll = 0.0
        app.background_tasks.append(self.listen)

    def listen(self, now: float) -> float:
        """Whatever scene is showing, callers are answered and the link is kept alive."""
        playing = isinstance(self.app.scenes[-1], NetworkMatch)
        if now >= self._next_poll:
            self._next_poll = now + _POLL_S
            if self.host and (meeting := self.host.poll(now, full=self.session is not None)):
                self.session, self.lost = Session(meeting, now), ""
            if not playing:
                self.poll(now)
        return now + 2 * _POLL_S if playing else self._next_poll  # a match wakes sooner by itself

    def poll(self, now: float) -> list[Event]:
        try:
            return self.session.poll(now) if self.session else []
        except Dropped as reason:
            assert self.session
            self.lost = f"{self.session.other_name} {reason}"
            self.session.link.close()
            self.session = None
            return []

    def tick(self, now: float) -> None:
        if self.session and self.session.ready and self.session.other_ready:
            self.app.push(NetworkMatch(self.app, self, self.session, now))

    def keys(self) -> list[tuple[str, str]]:
        return [*[("Enter", "ready")] * bool(self.session and not self.session.ready), ("Q", "quit")]

    def press(self, key: Key, now: float) -> None:
        if key.name == "enter" and self.session:
            self.session.say_ready(now)
        elif key.name == "escape" or key.letter == "q":
            self.app.pop()

    def lines(self, width: int, height: int) -> list[Line]:
        look, session, host = self.app.look, self.session, self.host
        lines: list[Line] = [
            [(self._title.upper(), STRONG)],
            [],
            *wrap(self.lost and f"{self.lost}.", width, look.tone("bad")),
        ]
        if session:
            for place, ready in sorted(((session.place, session.ready), (session.other, session.other_ready))):
                state = ("ready", look.tone("good")) if ready else ("has yet to press Enter", LABEL)
                lines.append([(session.lineup.names[place], look.accent), ("  ", PLAIN), state])
            rules = f"Not the standard rules: {session.board}" if session.board else ""
            keys = ", ".join(key_help(self.app.keymap, make_game(session.lineup.setups[session.place])))
            return [*lines, [], *wrap(rules, width), *wrap(f"{keys}. A network match cannot be paused.", width, LABEL)]
        if host:
            where = f"THIS-MACHINE:{host.address.port}" if host.address.host in ("0.0.0.0", "::") else host.address
            command = f"termtetris versus --join {where}" + f" --code {host.code}" * bool(host.code)
            lines += [
                [(f"Waiting for a guest on {host.address}, who runs:", PLAIN)],
                [],
                *wrap(command, width, look.accent),
                [],
            ]
            lines += wrap(f"Join code: {host.code}" if host.code else "Only this machine can reach it.", width)
            lines += wrap(host.turned_away and f"A caller {host.turned_away}, and was turned away.", width, LABEL)
        return lines

    def close(self) -> None:
        self.app.background_tasks.remove(self.listen)
        if self.session:
            self.session.link.close()
        if self.host:
            self.host.close()
        self.app.exit_message = self.app.exit_message or self.lost


class NetworkMatch(MatchStage):
    def __init__(self, app: App, waiting: Waiting, session: Session, now: float) -> None:
        recording = session.start_match(now)
        pick = Pick(session.lineup.setups[session.place], session.board, session.lineup.rank_by)
        super().__init__(app, ranked_apart(pick, AGAINST_PEOPLE), recording, {session.place: app.keymap}, now)
        self._waiting, self.session = waiting, session
        self._asked_for = 0  # frames

    def advance(self, place: int, frame_input: Input, now: float) -> tuple[Event, ...]:
        return self.session.step(frame_input, now)

    def frame(self, now: float) -> None:
        session = self.session
        self.said.note(self.match, session.other, self._waiting.poll(now))
        self._asked_for += 1
        self.question = self.question if self._asked_for < _QUESTION_FRAMES else ""
        if self._waiting.session is not session and not (session.settled and self.match.winners() is not None):
            self.note = self._waiting.lost
            self.show_results(now)
        elif self.match.round.winners() is None:
            if self.match.round.ends[self.place] is None:
                self.step(self.place, self.take(self.place, now), now)
        elif session.settled and self.take_a_break(now):
            session.next_round(now)
            self.after = 0

    def fell_behind(self, frames: int) -> None:
        """The other game has not waited, so these frames are caught up too."""
        assert self.deadline is not None
        self.deadline -= frames * FRAME_S

    def show_results(self, now: float) -> None:
        self.record()
        self.deadline = None
        self.app.replace(NetworkResults(self, self._waiting, now))

    def command(self, action: str, now: float) -> None:
        if action == "quit" and self.must_ask(action):
            self.question, self._asked_for = action, 0
        elif action == "quit":
            self.app.close()

    def footer(self, place: int) -> tuple[str, ...]:
        asking = [f"{self.app.keymap.first('quit')} again to leave"] * bool(self.question)
        return (*asking, *super().footer(place))

    def rematch(self, now: float) -> None:
        self.app.pop()
        if self._waiting.session is self.session:
            self.session.say_ready(now)


class NetworkResults(MatchResults):
    """It also tells what has become of the other side since."""

    def __init__(self, played: NetworkMatch, waiting: Waiting, now: float) -> None:
        super().__init__(played, now)
        self._session, self._waiting = played.session, waiting

    def keys(self) -> list[tuple[str, str]]:
        usual = super().keys()
        if self._waiting.session is self._session:
            return usual
        return [*[("Enter", "next guest")] * bool(self._waiting.host), *(each for each in usual if each[0] != "Enter")]

    def press(self, key: Key, now: float) -> None:
        if key.name != "enter" or self._waiting.session is self._session:
            super().press(key, now)
        elif self._waiting.host:
            self.app.pop()

    def lines(self, width: int, height: int) -> list[Line]:
        session, lost = self._waiting.session, self._waiting.lost
        if session is None:
            news = "" if lost == self._played.note else f"{lost}."
        elif session is self._session:
            news = f"{session.other_name} wants a rematch." * session.other_ready
        else:
            news = f"{session.other_name} has joined."
        return [*super().lines(width, height), [], *wrap(news, width, self.app.look.accent)]
