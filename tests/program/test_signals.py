"""Keys, resizes and real signals at random: what the terminal is left showing equals a full repaint.

MONKEY_SEEDS=20 makes a longer run.
"""

import os
import random
import re
import signal

import pytest

from tests.support.fake_terminal import Display
from tests.support.program import Program

pytestmark = pytest.mark.slow

SIZES = [(80, 24), (100, 30), (130, 47), (64, 24), (70, 26)]
KEYS = ["left", "right", "s", "d", "z", "x", "c"]
ERASE = b"\x1b[2J"


def cells(program, start, size):
    """What the output from `start` on leaves on a screen. A blank has no ink."""
    display = Display(*size)
    pen = b"".join(re.findall(rb"\x1b\[[0-9;]*m", program.output()[:start]))  # Colours carry over from before.
    display.feed(pen + program.output()[start:])
    rows = ([display.screen.buffer[y][x] for x in range(size[0])] for y in range(size[1]))
    seen = [[cell.bg if cell.data == " " and not cell.reverse else cell for cell in row] for row in rows]
    return seen, display.text()


def signalled(program, *numbers):
    """Returns where in the output the answer begins, once it has erased the screen."""
    start = len(program.output())
    for number in numbers:
        os.kill(program.pid, number)
        program.run_for(0.02)
    program.until(lambda: ERASE in program.output()[start:])
    return start


def play(program, rng):
    for key in (*rng.choices(KEYS, k=3), "space"):
        program.tap(key, 0.02)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_SEEDS", "1"))))
def test_the_terminal_shows_what_a_repaint_would(seed):
    rng = random.Random(seed)
    with Program("--mode", "practice", "--seed", str(seed), kitty=seed % 2 == 1) as program:
        program.until("PRACTICE")
        program.run_for(2)  # The countdown is over.
        for stop in (signal.SIGTSTP, signal.SIGSTOP):
            program.resize(rng.randint(1, 40), rng.randint(1, 12))
            program.run_for(0.02)
            program.resize(*(size := rng.choice(SIZES)))
            start = signalled(program, stop, signal.SIGCONT)
            program.until(lambda start=start, size=size: "PAUSED" in cells(program, start, size)[1])
            program.tap("p")
            program.run_for(1.2)
            play(program, rng)
        program.tap("?")
        program.until(lambda: "IN PRACTICE" in cells(program, start, size)[1])
        program.tap("enter")
        program.until(lambda: "PAUSED" in cells(program, start, size)[1])
        program.tap("p")
        program.run_for(1.2)
        play(program, rng)
        program.tap(".")  # the game stands still, and so does its clock
        program.until(lambda: ", to run" in cells(program, start, size)[1] and quiet(program))
        drawn = cells(program, start, size)
        start = signalled(program, signal.SIGWINCH)
        program.until(lambda: cells(program, start, size) == drawn)
        assert program.alive()


def quiet(program):
    before = len(program.chunks)
    program.run_for(0.4)
    return len(program.chunks) == before
