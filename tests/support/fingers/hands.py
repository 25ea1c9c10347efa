"""When a player's fingers go down and come up to carry out a plan. The keys are those of the arcade preset."""

from __future__ import annotations

from dataclasses import dataclass

from termtetris.bot.search.motion import Motion
from termtetris.engine.buttons import CCW, CW, HARD, HOLD, LEFT, RIGHT
from termtetris.text import FPS
from tests.support.fingers.plans import SIGNS, SPARE_FRAMES, entry_frame

KEYS = {LEFT: "left", RIGHT: "right", CW: "x", CCW: "z", HOLD: "space"}
WALL_KEYS = {LEFT: "s", RIGHT: "d"}
_UNSTEADINESS_S = 0.012  # the standard deviation of a press from its plan


@dataclass
class Press:
    """One press of a key, with its times in seconds from the lock of the piece before."""

    key: str
    down: float
    up: float
    only_if_unmoved: bool = False  # it makes up for an early tap, if the player sees that that did nothing


class Hands:
    def __init__(self, game, player, rng):
        self.game = game
        self.player = player
        self.rng = rng
        self.entry = self.seconds(entry_frame(game))

    def seconds(self, frame):
        """Return the time at which to aim a key, so that it counts on this frame."""
        return (frame - self.game.frame - 0.5) / FPS

    def tap(self, key, down):
        return Press(key, down, down + self.rng.uniform(0.04, 0.07))

    def tap_on(self, key, frame):
        return self.tap(key, self.seconds(frame) + self.rng.gauss(0, _UNSTEADINESS_S))

    def let_go_after(self, frame):
        return self.seconds(frame) + self.rng.uniform(0.03, 0.07)

    def presses(self, plan):
        presses = []
        slide = None
        for kind, button, frame in plan.moves:
            if kind == "initial":
                presses.append(self.initial_action(button))
            elif kind == "tap":
                presses.append(self.tap_on(KEYS[button], frame))
            elif kind == "slide":
                slide = self.slide(button, frame)
                presses.append(slide)
            elif self.player.slides_with == "das":
                slide.up = self.let_go_after(frame)
        presses += self.early_tap(plan, presses) + self.drop(plan)
        presses.sort(key=lambda press: press.down)
        for index, press in enumerate(presses):  # a finger comes up before it goes down again
            for later in presses[index + 1 :]:
                if later.key == press.key:
                    press.up = max(press.down + 0.005, min(press.up, later.down - 0.01))
        return presses

    def initial_action(self, button):
        press = self.tap(KEYS[button], max(0.03, self.entry - self.rng.uniform(0.06, 0.16)))
        if self.player.initial_actions == "held":
            press.up = self.entry + self.rng.uniform(0.03, 0.07)
        return press

    def slide(self, direction, last_frame):
        """Press early enough for DAS to be charged when the piece enters, or else as soon as the last has locked."""
        down = max(0.01, self.entry - self.game.speed.das / FPS - self.rng.uniform(0.03, 0.1))
        if self.player.slides_with == "wall keys":
            return self.tap(WALL_KEYS[direction], down)
        return Press(KEYS[direction], down, self.let_go_after(last_frame))

    def early_tap(self, plan, presses):
        """Now and then, make the first tap of a direction at any time before the piece is there."""
        if not plan.moves or plan.moves[0].button not in SIGNS or self.entry <= 0:
            return []
        if self.rng.random() >= self.player.early_share:
            return []
        first = presses[0]
        first.only_if_unmoved = True
        return [self.tap(first.key, self.rng.uniform(0, self.entry))]

    def drop(self, plan):
        """Drop and lock the piece, unless it is about to lock by itself."""
        motion = Motion(self.game)
        step = motion.wait(plan.step, self.player.tap_frames if plan.moves else self.player.first_tap_frames)
        hard = self.game.drop_button == HARD
        presses = []
        if motion.wait(step, SPARE_FRAMES).locked:
            return presses
        if hard or step.falling.y > step.falling.landing:
            presses.append(self.tap_on("up", step.frame))
            step = motion.wait(step, 6)
        if not hard and not motion.wait(step, SPARE_FRAMES).locked:
            presses.append(self.tap_on("down", step.frame))
        return presses
