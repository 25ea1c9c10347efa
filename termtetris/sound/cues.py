"""Works out which cues a frame calls for. A cue is the name of a sound, such as "lock" or "clear-4"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from termtetris.engine.events import Chained, Ended, Event, Locked, Message, Spawned
from termtetris.engine.game import Game
from termtetris.engine.seat import Phase

_MOST_LINES = 4  # A bigger clear sounds like a clear of this many lines.


class SoundState(NamedTuple):
    """The things that make a sound but that no event reports. They are compared before and after a frame."""

    counting_down: bool
    sections: int  # how many are finished
    level: int
    grade: int


def marks(game: Game) -> SoundState:
    """Return the game's present `SoundState`. Call this before a frame, and give the result to `cues` after it."""
    # A level with a goal rises with every piece, so only its sections are worth a sound.
    level = 0 if "goal" in game.counters else game.level
    counting_down = game.seat.phase is Phase.COUNTDOWN
    return SoundState(counting_down, len(game.splits), level, game.counters.get("grade", 0))


def cues(before: SoundState, events: Iterable[Event], game: Game) -> Iterator[str]:
    """Yield the cues for the frame that the game has just played. `before` is what `marks` gave before that frame."""
    for event in events:
        if isinstance(event, Locked | Chained):
            yield f"clear-{min(event.lines, _MOST_LINES)}" if event.lines else "lock"
        elif isinstance(event, Message):
            yield event.cue or event.tone
        elif isinstance(event, Ended):
            yield "cleared" if event.reason == "cleared" else "game-over"
        elif isinstance(event, Spawned) and _announces_next_piece(game):
            yield f"next-{game.seat.queue[0].name}"
    after = marks(game)
    if before.counting_down and not after.counting_down:
        yield "go"
    if after.sections > before.sections or after.level > before.level:
        yield "level"
    if after.grade > before.grade and _shows_grade(game):
        yield "grade"


def _announces_next_piece(game: Game) -> bool:
    """Say whether a tone is to announce the next piece. It never gives away a piece that the player cannot see."""
    rules = game.rules
    if not rules.announce_next or game.over:
        return False
    return rules.previews > 0 and not rules.hidden_previews.at(game.level)


def _shows_grade(game: Game) -> bool:
    return any(readout.key == "grade" for readout in game.readouts())
