"""Draws fireworks, and the end of a game: the credits behind a roll, a win and a top-out."""

from __future__ import annotations

from termtetris.play.moments import Moment
from termtetris.ui.views.effects.effect import NEVER, Effect, MomentEffect, Picture, scatter

FIREWORKS_FRAMES = 300  # how long the fireworks of a win go on

_BURST_FRAMES = 40
_BURST_STEP_FRAMES = 4
_FRAMES_BETWEEN_BURSTS = 12
_BURST_COLORS = ("yellow", "cyan", "magenta", "green", "orange")
_GOLDEN_RATIO = 1.618
_GRAY_FRAMES_PER_ROW = 2


def _draw_burst(picture: Picture, rose_on: int, age: int, spread: float) -> None:
    """Draw a firework in the upper part of the well. `spread` is how many wells wide the sky is."""
    time = age / _BURST_FRAMES
    place = rose_on / _FRAMES_BETWEEN_BURSTS * _GOLDEN_RATIO % 1  # This keeps each far from the one before.
    column = picture.columns * (0.5 + spread * (place - 0.5))
    line = picture.lines * (0.35 + 0.6 * scatter(rose_on, 0, 1)) - 2 * time * time  # It sinks as it fades.
    color = _BURST_COLORS[int(scatter(rose_on, 0, 2) * len(_BURST_COLORS))]
    radius = 5 * time**0.5 * picture.zoom
    picture.ring(column, line, radius, color, time, sparks=16)
    picture.ring(column, line, radius / 2, color, time, sparks=8, turn=1 / 32)


class RuleFireworks(Effect):
    """Draws the fireworks that the rules set off."""

    def draw(self, picture: Picture, frame: int) -> int:
        if not picture.look.moves or picture.game.over:
            return NEVER
        stepped = frame - frame % _BURST_STEP_FRAMES
        burning = [rose_on for rose_on in picture.game.overlays.fireworks if stepped < rose_on + _BURST_FRAMES]
        for rose_on in burning[-3:]:
            _draw_burst(picture, rose_on, max(stepped - rose_on, 0), spread=0.9)
        return stepped + _BURST_STEP_FRAMES if burning else NEVER


class BravoFireworks(MomentEffect):
    """Sets off a few fireworks for an all clear, or for a stage that has been cleared."""

    kinds = ("all-clear", "stage")
    frames = _BURST_FRAMES + 2 * _FRAMES_BETWEEN_BURSTS
    step = _BURST_STEP_FRAMES
    needs = "sparkles"

    def paint(self, picture: Picture, moment: Moment, age: int) -> None:
        _draw_volley(picture, self.began, age, self.frames, spread=1)


class WinFireworks(Effect):
    """Fills the sky with fireworks when the game has been cleared, or the round won."""

    def draw(self, picture: Picture, frame: int) -> int:
        age = frame - picture.game.frame
        if not (picture.has_won and picture.look.sparkles and age < FIREWORKS_FRAMES):
            return NEVER
        age -= age % _BURST_STEP_FRAMES
        _draw_volley(picture, picture.game.frame, age, FIREWORKS_FRAMES, spread=3)
        return picture.game.frame + age + _BURST_STEP_FRAMES


def _draw_volley(picture: Picture, began: int, age: int, frames: int, spread: float) -> None:
    """Draw one firework after another. The last is over after `frames`."""
    for delay in range(0, frames - _BURST_FRAMES + 1, _FRAMES_BETWEEN_BURSTS):
        if 0 <= age - delay < _BURST_FRAMES:
            _draw_burst(picture, began + delay, age - delay, spread)


class RollCredits(Effect):
    """Scrolls the credits up the well during a roll. They pass behind all that can be seen."""

    def draw(self, picture: Picture, frame: int) -> int:
        began = picture.game.overlays.credits_from
        if began is None or picture.game.over:
            return NEVER
        from termtetris.ui.views.effects.credits import draw_credits

        return began + draw_credits(picture, frame - began)


class TopOutGray(Effect):
    """Turns the stack grey after a top-out, from the floor up."""

    def draw(self, picture: Picture, frame: int) -> int:
        game = picture.game
        if game.outcome != "topped_out" and not game.blocked_out:
            return NEVER
        if not game.over or not picture.look.moves:
            return NEVER
        gray_rows = (frame - game.frame) // _GRAY_FRAMES_PER_ROW
        for (x, y), cell in game.field.cells().items():
            if y < gray_rows:
                picture.tiles[x, y] = picture.look.tile("lock" if y == gray_rows - 1 else "stack", "gray", cell.mark)
        return frame + 1 if gray_rows <= len(game.field.rows) else NEVER
