"""A replay that can be put at any frame."""

from __future__ import annotations

from termtetris.engine.events import Event, Spawned
from termtetris.engine.game import Game
from termtetris.storage.replays import Replay

_SNAPSHOT_FRAMES = 600


class Timeline:
    """It plays the replay through once, keeping a copy every ten seconds. `position` counts the inputs played."""

    def __init__(self, replay: Replay) -> None:
        self.inputs = replay.inputs
        self.spawns: list[int] = []
        playback = replay.playback()
        self._snapshots = [playback.copy()]
        self.length = 0
        while not playback.done:
            self.length += 1
            if (events := playback.step()) and any(isinstance(event, Spawned) for event in events):
                self.spawns.append(self.length)
            if self.length % _SNAPSHOT_FRAMES == 0:
                self._snapshots.append(playback.copy())
        self.difference = replay.judge(playback)
        self.playback, self.position = self._snapshots[0].copy(), 0

    @property
    def game(self) -> Game:
        return self.playback.game

    def step(self) -> tuple[Event, ...]:
        if self.position >= self.length:
            return ()
        self.position += 1
        return self.playback.step()

    def seek(self, position: int) -> None:
        position = min(max(position, 0), self.length)
        index = position // _SNAPSHOT_FRAMES
        if not index * _SNAPSHOT_FRAMES <= self.position <= position:
            self.playback, self.position = self._snapshots[index].copy(), index * _SNAPSHOT_FRAMES
        while self.position < position:
            self.step()
