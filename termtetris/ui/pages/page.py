"""A page of text with a row of keys under it: the base of every scene but the game itself."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.terminal.canvas import Canvas
from termtetris.terminal.events import Key, Stroke
from termtetris.ui.app import Scene, is_press
from termtetris.ui.widgets.lines import Line, wrap
from termtetris.ui.widgets.look import LABEL, STRONG

WIDTH, HEIGHT = 76, 23
STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**9), "end": 10**9}


def is_typing(key: Key) -> bool:
    """A press or a repeat, as lists and text fields want them."""
    return is_press(key) or (key.stroke is Stroke.REPEAT and not key.ctrl)


class Page(Scene):
    """Centred, and scrolled by the arrows when it is taller than the window."""

    scroll = 0

    def lines(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def keys(self) -> list[tuple[str, str]]:
        return [("Esc", "back")]

    def press(self, key: Key, now: float) -> None:
        if key.name in ("escape", "enter") or self.app.keymap.action(key) in ("quit", "pause", "help"):
            self.app.pop()

    def key(self, key: Key, now: float) -> None:
        if key.name in STEPS and is_typing(key):
            self.scroll += STEPS[key.name]
        elif is_press(key):
            self.press(key, now)

    def paint(self, canvas: Canvas) -> None:
        width = min(canvas.width - 2 * (canvas.width > 40), WIDTH)
        notice = wrap(self.app.take_notice(), width, self.app.look.tone("bad"))[: max(canvas.height // 5, 1)]
        footer = [*notice, *_footer(self.keys(), width)]
        height = max(min(canvas.height, HEIGHT + 8) - len(footer) - 1, 1)
        lines = self.lines(width, min(height, HEIGHT - len(footer) - 1))
        self.scroll = max(min(self.scroll, len(lines) - height), 0)
        more = [(self.app.keymap.label("down") + " more", LABEL)] if self.scroll + height < len(lines) else []
        body = lines[self.scroll : self.scroll + height]
        body += [[]] * (min(height, HEIGHT - len(footer) - 1) - len(body))
        page = [*body, more, *footer]
        canvas.clear()
        x, top = (canvas.width - width) // 2, max((canvas.height - len(page)) // 2, 0)
        for y, line in enumerate(page, top):
            canvas.line(x, y, width, line)


def _footer(keys: Sequence[tuple[str, str]], width: int) -> list[Line]:
    lines: list[Line] = [[]]
    used = 0
    for key, meaning in keys:
        size = len(key) + 1 + len(meaning)
        if used and used + size > width:
            lines.append([])
            used = 0
        lines[-1] += [(key, STRONG), (f" {meaning}   ", LABEL)]
        used += size + 3
    return lines
