"""What the views of a game for one and of a match have in common.

A view is called with a run, which is a game or a match in progress. It lasts as long as its scene does, while its
painter lasts only as long as the window keeps its size.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from termtetris.engine.buttons import Input
from termtetris.engine.events import Event, Locked, Message
from termtetris.engine.game import Game
from termtetris.play.run import FrameEvents, GameRun
from termtetris.terminal.canvas import Canvas
from termtetris.ui.views.stack import EffectList
from termtetris.ui.views.well import WellView

if TYPE_CHECKING:
    from termtetris.ui.views.overlay import Overlay

_GO_FRAMES = 42  # The countdown says GO for its last frames.
_MESSAGE_FRAMES = 100
_MOST_MESSAGES = 5
_TETRIS_LINES = 4
_CUES_OF_A_CLEAR = ("clear", "twist", "back-to-back", "combo", "all-clear", "cheer")

# The look-ahead, for each player who has just pressed a key: the game as the next frame will leave it if no further
# key comes, and that frame's events.
NextFrames = Mapping[int, tuple[Game, tuple[Event, ...]]]


def countdown_caption(game: Game) -> tuple[str, ...]:
    """Return what is written across the well before the first piece."""
    frames_left = game.seat.spawn_at - game.frame
    return ("READY",) if frames_left > _GO_FRAMES else ("GO",)


class Banners:
    """The messages that one player's panel shows for a while, such as TETRIS or COOL."""

    def __init__(self) -> None:
        self._shown: list[tuple[int, Message]] = []  # the newest first, each with the frame on which it appeared

    def note(self, events: Sequence[Event], frame: int) -> None:
        """Take in a frame's messages. A tetris is announced even in a mode that says nothing of it."""
        messages = [event for event in events if isinstance(event, Message)]
        if not messages and any(isinstance(event, Locked) and event.lines >= _TETRIS_LINES for event in events):
            messages = [Message("TETRIS", cue="clear")]
        if not messages:
            return
        shown = [(frame, message) for message in messages]
        for start, old in self._shown:
            # What was said of the last clear makes way for new messages. Others, such as a verdict, stay their time.
            if old.cue not in _CUES_OF_A_CLEAR and old not in messages:
                shown.append((start, old))
        self._shown = shown[:_MOST_MESSAGES]

    def at(self, frame: int) -> tuple[Message, ...]:
        """Return the messages that show on this frame, the newest first."""
        if not self._shown:
            return ()
        newest_start, _ = self._shown[0]
        if frame >= newest_start + _MESSAGE_FRAMES:
            return ()
        return tuple(message for start, message in self._shown if frame < start + _MESSAGE_FRAMES)


class Painter:
    """Paints one layout on a canvas that it has cleared. It remembers what is there, and touches only what changes."""

    def __init__(self, canvas: Canvas) -> None:
        canvas.clear()
        self.canvas = canvas
        self.generation = canvas.generation  # If the canvas's differs, somebody else has cleared it since.
        self._overlay: Overlay | None = None

    def lift_overlay(self) -> None:
        """Uncover what the effects have written over. This comes before any painting."""
        if self._overlay:
            self._overlay.lift()

    def write_overlay(self, well: WellView) -> None:
        """Add what a well's effects write on and around it. This comes after all other painting."""
        for x, y, text, style in well.writing():
            if self._overlay is None:
                from termtetris.ui.views.overlay import Overlay

                self._overlay = Overlay(self.canvas)
            self._overlay.write(x, y, text, style)


class View:
    """The picture of a run.

    It keeps each player's banners and effects. A `Painter` does the painting, and is replaced when the window changes.
    """

    _painter: Painter | None = None

    def __init__(self) -> None:
        self._games: Sequence[Game] = ()
        self._banners: list[Banners] = []
        self._effects: list[EffectList] = []

    def reset(self, games: Sequence[Game]) -> None:
        """Drop all banners and effects, because play has jumped to another moment or another game."""
        self._games = games
        self._banners = [Banners() for _ in games]
        self._effects = [EffectList() for _ in games]

    def note(self, games: Sequence[Game], events: FrameEvents) -> None:
        """Take in a frame that has been played. The games of a new round start without banners or effects."""
        if games is not self._games:
            self.reset(games)
        for player, own_events in enumerate(events):
            if own_events:
                self._banners[player].note(own_events, games[player].frame)
                self._effects[player] = self._effects[player].after(own_events, games[player])

    def fit(self, canvas: Canvas, run: GameRun) -> bool:
        """Get ready to paint on this canvas, and return whether it is large enough."""
        painter = self._painter
        if painter is None or painter.canvas is not canvas or painter.generation != canvas.generation:
            self._painter = self._make_painter(canvas, run)
        return self._painter is not None

    def least_size(self, run: GameRun) -> tuple[int, int]:
        """Return the columns and lines of the smallest window that will do."""
        raise NotImplementedError

    def paint(self, run: GameRun, ahead: NextFrames, after: int, caption: tuple[str, ...], hidden: bool) -> None:
        """Paint on the canvas that `fit` last accepted.

        `after` counts the frames since the game or the round ended. `caption` is written across the well of the
        run's own player, `run.player`. `hidden` leaves out the stack and the pieces.
        """
        raise NotImplementedError

    def still_frames(self, game: Game, steady: Input) -> int:
        """Return how many of the next frames, each with this input, are sure to leave the picture as it is."""
        return 0

    def _make_painter(self, canvas: Canvas, run: GameRun) -> Painter | None:
        """Return a painter with the best layout for this canvas, or None if none fits."""
        raise NotImplementedError

    def _game_and_effects(self, player: int, ahead: NextFrames) -> tuple[Game, EffectList]:
        """Return the game and the effects to draw for a player. Events of the look-ahead are not remembered."""
        if player not in ahead:
            return self._games[player], self._effects[player]
        game, events = ahead[player]
        if events:
            return game, self._effects[player].after(events, game)
        return game, self._effects[player]
