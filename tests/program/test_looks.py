"""The terminal tells the program when box characters are wide, and when the link is slow."""

import sys

import pytest

from tests.support.link import FAR, SERIAL, Link
from tests.support.program import Program

pytestmark = pytest.mark.slow

# This fills the screen, shows what it has been told, and leaves at the first key.
REPORTER = """
from termtetris.terminal.canvas import Style
from termtetris.terminal.events import Key, Notice
from termtetris.terminal.session import Terminal

with Terminal() as terminal:
    events = []
    while not any(isinstance(event, Key) for event in events):
        told = events.count(Notice.LOOKS_CHANGED)
        state = f"told {told} unicode {terminal.screen.unicode} slow {terminal.link_is_slow} ─ 日本"
        terminal.canvas.put(0, 0, f"{state} answered {'device' in terminal.replies} ")
        for cell in range(200):
            terminal.canvas.put(cell % 40, 3 + cell // 40, "x", Style(16 + cell))
        terminal.draw()
        events += terminal.wait(None)
"""
ARGV = [sys.executable, "-c", REPORTER]


@pytest.mark.parametrize(
    ("report", "state"),
    [
        (b"\x1b[2;3R", "told 0 unicode True slow False ─ 日本"),
        (b"\x1b[2;5R", "told 1 unicode False slow False ? 日本"),
        (b"\x1b[1;5R", "told 0 unicode True slow False ─ 日本"),  # Ctrl+F3
        (b"", "told 0 unicode True slow False ─ 日本"),
    ],
)
def test_wide_boxes_are_found_and_the_probe_leaves_no_trace(report, state):
    with Program(argv=ARGV) as program:
        program.cursor_report = report
        program.until(f"{state} answered True")
        assert program.text().split("\n")[1] == ""
        program.tap("q")
        assert (program.finish(), program.left_behind(), program.unread_input()) == (0, [], b"")


def test_doctor_reports_wide_boxes():
    with Program("doctor") as program:
        program.cursor_report = b"\x1b[2;5R"
        program.until("two columns wide")


def test_one_picture_shows_that_a_link_is_slow():
    with Link(argv=ARGV, quality=SERIAL) as link:
        link.until("told 1 unicode True slow True")


def test_a_far_link_is_not_slow():
    with Link(argv=ARGV, quality=FAR) as link:
        link.until("answered True")
        link.run_for(1)
        assert "told 0 unicode True slow False" in link.text()
