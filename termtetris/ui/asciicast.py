"""A replay as asciicast v2, which asciinema plays."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator

from termtetris.engine.events import Event
from termtetris.storage.matches import MatchPlayback
from termtetris.storage.replays import Playback, Replay
from termtetris.terminal.canvas import BOLD, DIM, REVERSE, Canvas, Style
from termtetris.text import FPS
from termtetris.ui.views.layout import NORMAL, needed_size, plan
from termtetris.ui.views.match import MatchBanners, MatchView
from termtetris.ui.views.match_layout import needed_for_match, plan_match
from termtetris.ui.views.solo import Banners, GameView
from termtetris.ui.widgets.look import LABEL, Look

_LINGER_FRAMES = 2 * FPS

Painter = Callable[[tuple[Event, ...], int], None]  # given a frame's events, and the frames since the last input


def asciicast(replay: Replay, look: Look) -> Iterator[str]:
    """The file's lines."""
    playback = replay.playback()
    if isinstance(playback, MatchPlayback):
        canvas, paint = _match_painter(playback, look)
    else:
        canvas, paint = _game_painter(playback, look, replay)
    title = f"termtetris: {replay.setup.title}, {replay.result.headline()}"
    header = {"version": 2, "width": canvas.width, "height": canvas.height, "title": title}
    yield json.dumps(header | {"env": {"TERM": "xterm-256color"}})
    yield _event(0, "\x1b[?25l\x1b[H\x1b[2J")
    frame = after = 0
    while after < _LINGER_FRAMES:
        after += playback.done
        paint(() if after else playback.step(), after)
        if canvas.changes:
            yield _event(frame, _drain(canvas))
        frame += 1
    yield _event(frame, f"\x1b[0m\x1b[{canvas.height};1H\x1b[?25h")


def _game_painter(playback: Playback, look: Look, replay: Replay) -> tuple[Canvas, Painter]:
    game, banners = playback.game, Banners()
    least_width, least_height = needed_size(NORMAL, game.rules.width, game.rules.height)
    canvas = Canvas(max(80, least_width + 49), max(24, least_height))
    layout = plan(canvas.width, canvas.height, game, half_blocks=False, size="normal")
    assert layout
    view = GameView(canvas, look, layout, replay.setup.title, game.system.title, "Tab")
    footer = [[(replay.result.profile, LABEL)]]

    def paint(events: tuple[Event, ...], after: int) -> None:
        banners.note(events, game.frame)
        view.paint(game, after=after, message=banners.at(game.frame), footer=footer)

    return canvas, paint


def _match_painter(playback: MatchPlayback, look: Look) -> tuple[Canvas, Painter]:
    match = playback.match
    width, height = needed_for_match(NORMAL, match.round)
    canvas, banners = Canvas(max(width, 80), max(height, 24)), MatchBanners(match)
    layouts = plan_match(canvas.width, canvas.height, match.round, [NORMAL])
    assert layouts
    view = MatchView(canvas, look, layouts)

    def paint(_events: tuple[Event, ...], after: int) -> None:
        for place, events in enumerate(() if after else playback.events):
            banners.note(match, place, events)
        view.paint(match, banners, after=max(playback.after, 0) + after)

    return canvas, paint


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
