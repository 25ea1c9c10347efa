"""A keyboard, a terminal and a link between a simulated player and the game, on a simulated clock."""

from __future__ import annotations

from collections import deque
from random import Random
from typing import NamedTuple

from termtetris.bot.search.reach import landed
from termtetris.catalog.keymaps import load_keymap
from termtetris.engine.events import Locked
from termtetris.storage.settings import InputSettings
from termtetris.terminal.keys.keyboard import Keyboard
from termtetris.terminal.parsing.parser import Parser
from termtetris.text import FPS
from termtetris.ui.keys.controller import Controller
from termtetris.ui.keys.keymap import Keymap
from tests.support.fingers.hands import Hands
from tests.support.fingers.plans import choose

_ARROWS = {"up": "A", "down": "B", "right": "C", "left": "D"}
_TICKS_A_FRAME = 8


class Line(NamedTuple):
    """A kind of terminal. One with no repeat delay reports key releases. The times are in seconds."""

    repeat_delay: float | None = None
    repeat_interval: float = 1 / 30
    jitter: float = 0.002  # each key is late by up to this much


class Terminal:
    """The game is told nothing about the line, so it has to learn the repeat rate and the jitter from the keys."""

    def __init__(self, line, seed=0, settings=None):
        self.line = line
        self.rng = Random(seed)
        self.now = 0.0
        self.down = {}  # the time at which each key that is down will come up
        self.repeating = None  # only the key that was pressed last repeats
        self.next_repeat = 0.0
        self.on_the_way = deque()
        self.parser = Parser()
        self.keymap = Keymap(load_keymap("arcade"))
        self.keyboard = Keyboard("repeat" if line.repeat_delay else "kitty")
        if not line.repeat_delay:
            self.keyboard.offer("kitty")
        self.controller = Controller(self.keyboard, InputSettings.parse(settings or {}))

    def play_piece(self, game, presses):
        """Run the game until a piece locks, and return its cells. Presses that were still to come are given up."""
        start = self.now
        presses = deque(presses)
        entry_column = None
        while not game.over:
            falling = game.seat.falling
            if falling and entry_column is None:
                entry_column = falling.x
            for _ in range(_TICKS_A_FRAME):
                self.now += 1 / FPS / _TICKS_A_FRAME
                while presses and start + presses[0].down <= self.now:
                    press = presses.popleft()
                    if not (press.only_if_unmoved and falling and falling.x != entry_column):
                        self.press(press.key, start + press.up)
                self.tick(game)
            for event in game.step(self.controller.take(game, self.now)):
                if isinstance(event, Locked):
                    return landed(event.falling)
        return None

    def press(self, key, until):
        if key in self.down:
            self.release(key)
        self.down[key] = until
        self.send(key, "1")
        if self.line.repeat_delay:
            self.repeating = key
            self.next_repeat = self.now + self.line.repeat_delay

    def release(self, key):
        del self.down[key]
        if not self.line.repeat_delay:
            self.send(key, "3")

    def tick(self, game):
        for key in [key for key, until in self.down.items() if until <= self.now]:
            self.release(key)
        if self.repeating in self.down and self.next_repeat <= self.now:
            self.send(self.repeating, "2")
            self.next_repeat += self.line.repeat_interval
        while self.on_the_way and self.on_the_way[0][0] <= self.now:
            for key in self.parser.feed(self.on_the_way.popleft()[1], self.now):
                for stroke in self.keyboard.hear(key, self.now):
                    self.controller.key(stroke, self.keymap.action(stroke), game, self.now)

    def send(self, key, event):
        letter = " " if key == "space" else key
        if self.line.repeat_delay:
            text = f"\x1b[{_ARROWS[key]}" if key in _ARROWS else letter
        else:
            text = f"\x1b[1;1:{event}{_ARROWS[key]}" if key in _ARROWS else f"\x1b[{ord(letter)};1:{event}u"
        self.on_the_way.append((self.now + self.rng.uniform(0, self.line.jitter), text.encode()))


def play_game(game, player, terminal, seed=0):
    """Play until the outcome is decided, living with every piece that goes wrong."""
    rng = Random(seed)
    while not game.outcome:
        plan = choose(game, player)
        terminal.play_piece(game, Hands(game, player, rng).presses(plan) if plan else [])
