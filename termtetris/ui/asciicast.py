"""Writes a replay as an asciicast v2 file, which asciinema plays."""

from __future__ import annotations

import json
from collections.abc import Iterator

from termtetris.play.timeline import Timeline
from termtetris.storage.replays import Replay
from termtetris.terminal.canvas import BOLD, DIM, REVERSE, Canvas, Style
from termtetris.text import FPS
from termtetris.ui.views.layout import NORMAL, needed_size
from termtetris.ui.views.match import MatchView
from termtetris.ui.views.match_layout import needed_for_match
from termtetris.ui.views.solo import SoloNotes, SoloView
from termtetris.ui.views.view import View
from termtetris.ui.widgets.look import LABEL, Look

_LINGER_FRAMES = 2 * FPS  # how long the last picture stays
_LEAST_WIDTH = 80
_LEAST_HEIGHT = 24
_PANELS_WIDTH = 49

_HIDE_CURSOR = "\x1b[?25l"
_SHOW_CURSOR = "\x1b[?25h"
_CLEAR_SCREEN = "\x1b[H\x1b[2J"
_PLAIN_STYLE = "\x1b[0m"
_ATTRIBUTE_CODES = {BOLD: "1", DIM: "2", REVERSE: "7"}


def asciicast(replay: Replay, look: Look) -> Iterator[str]:
    """Yield the file's lines."""
    timeline = Timeline(replay)
    view, width, height = _view_and_size(replay, timeline, look)
    canvas = Canvas(max(width, _LEAST_WIDTH), max(height, _LEAST_HEIGHT))
    view.fit(canvas, timeline)
    title = f"termtetris: {replay.setup.title}, {replay.result.headline()}"
    header = {"version": 2, "width": canvas.width, "height": canvas.height, "title": title}
    yield json.dumps(header | {"env": {"TERM": "xterm-256color"}})
    yield _event(0, _HIDE_CURSOR + _CLEAR_SCREEN)
    frames = timeline.length + _LINGER_FRAMES
    for frame in range(frames):
        events = timeline.play_frame({}, frame / FPS)
        view.note(timeline.games, events)
        frames_since_end = frame + 1 - timeline.length if timeline.at_end else timeline.break_frames
        view.paint(timeline, ahead={}, after=frames_since_end, caption=(), hidden=False)
        if canvas.changes:
            yield _event(frame, _take_changes(canvas))
    yield _event(frames, _PLAIN_STYLE + _move_cursor(0, canvas.height - 1) + _SHOW_CURSOR)


def _view_and_size(replay: Replay, timeline: Timeline, look: Look) -> tuple[View, int, int]:
    """Return the view for a replay, and the columns and lines that it needs for whole cells and all its panels."""
    if timeline.match:
        width, height = needed_for_match(NORMAL, timeline.match.round)
        no_notes = dict  # A call to it gives an empty table of notes.
        return MatchView(look, "normal", no_notes), width, height
    rules = timeline.game.rules
    width, height = needed_size(NORMAL, rules.width, rules.height)
    notes = SoloNotes("Tab", footer=[[(replay.result.profile, LABEL)]])
    return SoloView(look, "normal", replay.setup.title, lambda: notes), width + _PANELS_WIDTH, height


def _event(frame: int, data: str) -> str:
    """Return the line that says what was written to the terminal on one frame."""
    return json.dumps([round(frame / FPS, 6), "o", data])


def _take_changes(canvas: Canvas) -> str:
    """Return what a terminal needs to show the canvas's changes, and then forget them."""
    parts = []
    last_style = None
    for x, y, text, style in canvas.changes:
        parts.append(_move_cursor(x, y))
        if style != last_style:
            parts.append(_set_style(style))
            last_style = style
        parts.append(text)
    canvas.changes = []
    return "".join(parts)


def _move_cursor(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"


def _set_style(style: Style) -> str:
    """Return the escape sequence that resets the style and then sets this one. A negative colour is the default."""
    codes = ["0"]
    for attribute, code in _ATTRIBUTE_CODES.items():
        if style.attributes & attribute:
            codes.append(code)
    if style.fg >= 0:
        codes.append(f"38;5;{style.fg}")
    if style.bg >= 0:
        codes.append(f"48;5;{style.bg}")
    return f"\x1b[{';'.join(codes)}m"
