"""Seeded pictures, and a program that draws them with curses and keeps what curses wrote.

python -m tests.support.painter SCENE FILE
"""

import pickle
import random
import sys

from termtetris.terminal.canvas import BOLD, DIM, REVERSE, UNDERLINE, Canvas, Paper, Style
from termtetris.terminal.output import STDOUT, Output
from termtetris.terminal.screen import Screen, choose_term

SIZE = (40, 12)
TEXTS = ("██", "  ", " ▕", "░░", " ·", "▀█▄█", "two words", " " * 30, "=" * 20, "█" * 12)
ATTRIBUTES = (0, 0, 0, 0, BOLD, DIM, REVERSE, UNDERLINE, BOLD | REVERSE, BOLD | UNDERLINE)


def scribbles(canvas, colors):
    """Text of all kinds, with changes of paper, skipped pictures, and rows that shift as after a line clear."""
    rng = random.Random(1)
    palette = [-1, -1, *rng.sample(range(min(colors, 256)), min(colors, 6))]
    for number in range(60):
        if number % 15 == 5:
            canvas.use_paper(Paper(rng.choice(palette), rng.choice(palette), palette[-1 - number // 15 % 2]))
        for _ in range(rng.choice((1, 3, 40))):
            style = Style(rng.choice(palette), rng.choice(palette), rng.choice(ATTRIBUTES))
            canvas.put(rng.randrange(canvas.width), rng.randrange(canvas.height - 1), rng.choice(TEXTS), style)
            if rng.random() < 0.02:
                canvas.skip()
        if number % 7 == 6:
            _shift_down(canvas)
        yield


def _shift_down(canvas):
    for y in range(canvas.height - 2, 1, -1):
        for x in range(canvas.width):
            canvas.put(x, y, canvas.chars[y - 2][x], canvas.styles[y - 2][x])


def many_colors(canvas, colors):
    """A row that stays, and others that go through far more pairs of colours than curses has."""
    rng = random.Random(2)
    for number in range(60):
        if number % 20 == 0:
            canvas.use_paper(Paper(7, -1, number // 20))
            canvas.put(0, 0, "stays ██ here", Style(3, 4))
        for x in range(canvas.width):
            canvas.put(x, 1, rng.choice("x█"), Style(rng.randrange(-1, colors), rng.randrange(-1, colors)))
        yield


def same_page(canvas, _colors):
    """A page that is cleared and painted again, twice as it was and then with one letter changed."""
    canvas.use_paper(Paper(252, 244, 233))
    for last in "aaab":
        canvas.clear()
        for y in range(canvas.height):
            canvas.put(2, y, f"line ██ {y}", Style(20 + y))
        canvas.put(20, 3, last)
        yield


def half_block(canvas, _colors):
    """A half block comes and goes, twice."""
    canvas.use_paper(Paper(252, 244, 233))
    for char in " ▀ ▄ ":
        canvas.put(5, 2, char, Style(51))
        yield


def names(canvas, _colors):
    canvas.put(0, 0, "น้ำฝน|")
    canvas.put(0, 1, "\u0e49x|")
    yield
    canvas.put(0, 2, "ที่นี่|日本|")
    canvas.skip()
    canvas.put(canvas.width - 2, 3, "ฝน้ำ")
    yield


def main(scene, path):
    choose_term(STDOUT)
    screen = Screen()
    output = Output()
    screen.enter()
    output.drawn()
    canvas = Canvas(*SIZE)
    screen.resize(*SIZE)
    pictures = []
    for _ in globals()[scene](canvas, screen.colors):
        screen.draw(canvas)
        rows = [list(zip(*row, strict=True)) for row in zip(canvas.chars, canvas.styles, strict=True)]
        pictures.append((output.drawn(), canvas.paper, rows))
    screen.leave()
    with open(path, "wb") as file:
        pickle.dump((pictures, output.drawn()), file)


if __name__ == "__main__":
    main(*sys.argv[1:])
