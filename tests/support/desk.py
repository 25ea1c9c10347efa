"""The real scenes, parser and keyboard on a simulated clock, with a canvas in place of the terminal."""

from termtetris import load_mode
from termtetris.catalog.choices import Pick
from termtetris.cli.launch import open_home
from termtetris.terminal.canvas import Canvas
from termtetris.terminal.events import Key, Notice, Reply
from termtetris.terminal.keys.keyboard import Keyboard
from termtetris.terminal.parsing.parser import Parser
from termtetris.ui.app import App
from termtetris.ui.game.solo import Play
from termtetris.ui.menus.menu import Menu
from termtetris.ui.navigation import Navigation
from termtetris.ui.widgets.big_text import can_write_big
from tests.support.pictures import big_size, with_solid_cells

ARROWS = {"up": "A", "down": "B", "right": "C", "left": "D"}
NAMED = {"space": " ", "enter": "\r", "escape": "\x1b", "tab": "\t", "backspace": "\x7f"}


class Desk:
    def __init__(self, *, kitty=False, size=(80, 23), colors=256, unicode=True, theme=None, keys=None):
        self.now = 100.0
        self.kitty = kitty
        self.canvas = Canvas(*size)
        self.parser, self.keyboard = Parser(), Keyboard("kitty" if kitty else "repeat")
        if kitty:
            self.keyboard.offer("kitty")
        self.app = App(open_home(theme, keys), self.keyboard, Navigation, colors, unicode)

    def menu(self):
        self.app.push(Menu(self.app))
        self.turn()
        return self

    def play(self, setup, board=""):
        rank_by = load_mode(setup.mode).about.rank_by
        self.app.push(Play(self.app, Pick(setup, board, rank_by, fixed_seed=True), self.now))
        self.now += 1 / 120  # keys then fall between deadlines
        self.turn()
        return self

    @property
    def scene(self):
        return self.app.scenes[-1]

    @property
    def game(self):
        return self.scene.run.game

    @property
    def game_scene(self):
        return self.scene.game_scene

    @property
    def controller(self):
        return self.game_scene.people.controllers[0]

    def turn(self, *events):
        self.app.advance(events, self.canvas, self.now)

    def wait(self, seconds):
        """Wake exactly when the real loop would."""
        end = self.now + seconds
        while self.app.scenes and (wake := self._wake_at()) is not None and wake <= end:
            self.now = max(self.now, wake + 1e-9)
            self._hear(self.parser.expire(self.now))
        self.now = end
        self.turn()

    def _wake_at(self):
        times = (self.scene.wake_at(), self.parser.deadline(), self.keyboard.deadline(self.now))
        return min((time for time in times if time is not None), default=None)

    def skim(self, seconds):
        """Run every frame, but paint only the last."""
        for _ in range(round(seconds * 60)):
            self.now += 1 / 60
            self.scene.tick(self.now)
        self.turn()

    def frames(self, count):
        self.wait(count / 60)

    def until(self, condition):
        for _ in range(20_000):
            if condition():
                return
            self.frames(1)
        raise AssertionError(f"it never happened:\n{self.text()}")

    def until_piece(self):
        self.until(lambda: self.game.seat.falling)

    def send(self, data):
        """Send whole keys. A lone Esc counts at once."""
        self._hear(self.parser.feed(data, self.now) + self.parser.expire(self.now + 0.2))

    def feed(self, data):
        """Send bytes that may end in the middle of a sequence."""
        self._hear(self.parser.feed(data, self.now))

    def _hear(self, parsed):
        events = []
        for event in parsed:
            if isinstance(event, Key):
                events += self.keyboard.hear(event, self.now)
            elif not isinstance(event, Reply):
                events.append(event)
        self.turn(*events, *self.keyboard.poll(self.now))

    def _code(self, key, event):
        if not self.kitty:
            return "" if event == 3 else f"\x1b[{ARROWS[key]}" if key in ARROWS else NAMED.get(key, key)
        code, final = (1, ARROWS[key]) if key in ARROWS else (ord(NAMED.get(key, key)), "u")
        return f"\x1b[{code};1:{event}{final}"

    def press(self, *keys):
        self.send("".join(self._code(key, 1) for key in keys).encode())

    def release(self, key):
        self.send(self._code(key, 3).encode())

    def tap(self, *keys, gap=0.08):
        for key in keys:
            self.press(key)
            self.release(key)
            self.wait(gap)

    def auto_repeat(self, key, repeats, delay=0.5, interval=0.033):
        """Hold a key on a terminal that sends only bytes. Returns at the moment of the last repeat."""
        self.press(key)
        for n in range(repeats):
            self.wait(interval if n else delay)
            self.press(key)

    def resize(self, width, height):
        self.canvas = Canvas(width, height)
        self.turn(Notice.RESIZED)

    def whole_page(self):
        """Scroll a page down to its end, and return the text of every screenful on the way."""
        screens = [self.text()]
        while "↓ more" in screens[-1]:
            self.tap("down")
            screens.append(self.text())
        return "\n".join(screens)

    def shows(self, words):
        """Whether the words stand on the screen, in small letters or in large ones."""
        return words in self.text() or (can_write_big(words) and all(big_size(self, word) for word in words.split()))

    def text(self):
        return with_solid_cells(self.canvas.text())
