"""Watching a stored match."""

from __future__ import annotations

from termtetris.storage.matches import MatchPlayback
from termtetris.storage.replays import Replay
from termtetris.terminal.canvas import Canvas
from termtetris.text import UserError, clock
from termtetris.ui.app import App
from termtetris.ui.game.replay import Viewer
from termtetris.ui.views.match import MatchBanners, MatchView, Notes, match_view


class MatchViewer(Viewer):
    def __init__(self, app: App, replay: Replay, now: float) -> None:
        super().__init__(app, replay, now)
        self._match_view: MatchView | None = None
        self._said = MatchBanners(self._playback.match)

    @property
    def _playback(self) -> MatchPlayback:
        assert isinstance(self.timeline.playback, MatchPlayback)
        return self.timeline.playback

    def take_over(self, now: float) -> None:
        raise UserError("Only a game for one can be taken over.")

    def seek(self, position: int) -> None:
        super().seek(position)
        self._said = MatchBanners(self._playback.match)

    def stepped(self) -> None:
        for place, events in enumerate(self._playback.events):
            self._said.note(self._playback.match, place, events)

    def paint(self, canvas: Canvas) -> None:
        playback, timeline = self._playback, self.timeline
        self._match_view = match_view(self, self._match_view, canvas, playback.match)
        where = f"{clock(timeline.position, 0)} of {clock(timeline.length, 0)}"
        footer = (self.app.notice or "REPLAY", self.status(), where, f"{self.app.keymap.first('help')} keys", "Q back")
        if self._match_view:
            warning = ("rules changed" if self._replay.outdated else "altered") if timeline.difference else ""
            notes = {playback.log.place: Notes(footer=footer, warning=warning)}
            after = max(playback.after, 0) + playback.done
            self._match_view.paint(playback.match, self._said, notes, after=after)
