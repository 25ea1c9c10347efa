"""Which cues a frame calls for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from termtetris.engine.events import Chained, Ended, Event, Locked, Message, Spawned
from termtetris.engine.game import Game
from termtetris.engine.seat import Phase


class SoundState(NamedTuple):
    """What no event reports, and so has to be compared across a frame."""

    counting_down: bool
    sections: int
    level: int
    grade: int


def marks(game: Game) -> SoundState:
    # A level with a goal rises with every piece, so only its sections are worth a sound.
    level = 0 if "goal" in game.counters else game.level
    return SoundState(game.seat.phase is Phase.COUNTDOWN, len(game.splits), level, game.counters.get("grade", 0))


def cues(before: SoundState, events: Iterable[Event], game: Game) -> Iterator[str]:
    """For the frame that `game` has just run. `before` is its marks from before that frame."""
    for event in events:
        if isinstance(event, Locked | Chained):
            yield f"clear-{min(event.lines, 4)}" if event.lines else "lock"
        elif isinstance(event, Message):
            yield event.cue or event.tone
        elif isinstance(event, Ended):
            yield "cleared" if event.reason == "cleared" else "game-over"
        elif (
            isinstance(event, Spawned)
            and game.rules.announce_next
            and game.rules.previews
            and not game.rules.hidden_previews.at(game.level)
            and not game.over
        ):
            yield f"next-{game.seat.queue[0].name}"
    after = marks(game)
    if before.counting_down and not after.counting_down:
        yield "go"
    if after.sections > before.sections or after.level > before.level:
        yield "level"
    if after.grade > before.grade and any(readout.key == "grade" for readout in game.readouts()):
        yield "grade"
