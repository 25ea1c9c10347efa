"""A replay as asciicast v2, which asciinema plays."""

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

_LINGER_FRAMES = 2 * FPS
_LEAST_WIDTH, _LEAST_HEIGHT = 80, 24
_PANELS_WIDTH = 49


def asciicast(replay: Replay, look: Look) -> Iterator[str]:
    """Yield the file's lines."""
    timeline = Timeline(replay)
    view, width, height = _view_and_size(replay, timeline, look)
    canvas = Canvas(max(width, _LEAST_WIDTH), max(height, _LEAST_HEIGHT))
    view.fit(canvas, timeline)
    title = f"termtetris: {replay.setup.title}, {replay.result.headline()}"
    header = {"version": 2, "width": canvas.width, "height": canvas.height, "title": title}
    yield json.dumps(header | {"env": {"TERM": "xterm-256color"}})
    yield _event(0, "\x1b[?25l\x1b[H\x1b[2J")
    frames = timeline.length + _LINGER_FRAMES
    for frame in range(frames):
        events = timeline.play_frame({}, frame / FPS)
        view.note(timeline.games, events)
        after = frame + 1 - timeline.length if timeline.at_end else timeline.break_frames
        view.paint(timeline, ahead={}, after=after, caption=(), hidden=False)
        if canvas.changes:
            yield _event(frame, _drain(canvas))
    yield _event(frames, f"\x1b[0m\x1b[{canvas.height};1H\x1b[?25h")


def _view_and_size(replay: Replay, timeline: Timeline, look: Look) -> tuple[View, int, int]:
    """Return the view for a replay, and the columns and lines that it needs for whole cells and all its panels."""
    if timeline.match:
        width, height = needed_for_match(NORMAL, timeline.match.round)
        return MatchView(look, "normal", dict), width, height
    rules = timeline.game.rules
    width, height = needed_size(NORMAL, rules.width, rules.height)
    notes = SoloNotes("Tab", footer=[[(replay.result.profile, LABEL)]])
    return SoloView(look, "normal", replay.setup.title, lambda: notes), width + _PANELS_WIDTH, height


def _event(frame: int, data: str) -> str:
    return json.dumps([round(frame / FPS, 6), "o", data])


def _drain(canvas: Canvas) -> str:
    parts, pen = [], None
    for x, y, text, style in canvas.changes:
        parts.append(f"\x1b[{y + 1};{x + 1}H{_sgr(style) if style != pen else ''}{text}")
        pen = style
    canvas.changes = []
    return "".join(parts)


def _sgr(style: Style) -> str:
    codes = ["0", *(code for bit, code in ((BOLD, "1"), (DIM, "2"), (REVERSE, "7")) if style.attributes & bit)]
    codes += [f"{ground}8;5;{color}" for ground, color in ((3, style.fg), (4, style.bg)) if color >= 0]
    return f"\x1b[{';'.join(codes)}m"
