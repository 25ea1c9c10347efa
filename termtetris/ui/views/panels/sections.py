"""Writes the times of a game's sections."""

from __future__ import annotations

from termtetris.engine.game import Game
from termtetris.terminal.canvas import PLAIN, Span
from termtetris.text import FPS, clock
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, STRONG, Look

_SECTION_NAME_WIDTH = len("SECTION")
_VERDICT_TONES = {"COOL": "good", "REGRET": "bad", "AGAIN": "bad", "FAILED": "bad"}
_VERDICT_COLORS = {"good": "green", "bad": "red", "plain": "gray"}
_DIFFERENCE_WIDTH = len(" +12.3")
_LEAST_BAR = 4  # columns
_LONGEST_BAR = 14
_MINUTE = 60 * FPS


def section_bars(look: Look, game: Game, rows: int, width: int, color: str) -> list[Line]:
    """Return the last `rows` sections, each with a bar as long as it took. The one being played has this colour.

    A finished section is followed by its verdict, and by how it differs from the player's best time for it.
    """
    shown = [(split.name, split.frames, split.verdict) for split in game.splits]
    if game.section and game.outcome is None:
        shown.append((game.section, (game.clock - game.section_start) // FPS * FPS, ""))
    running = len(game.splits)
    first = max(len(shown) - rows, 0)
    shown = shown[first:]
    best_times = game.profile.records
    name_width = max(len(_short_name(name)) for name, _, _ in shown)
    time_width = max(len(_short_time(frames)) for _, frames, _ in shown)
    verdict_width = max(len(f" {verdict}".rstrip()) for _, _, verdict in shown)
    spare = width - name_width - 1 - time_width - verdict_width
    compares = bool(best_times) and spare >= _DIFFERENCE_WIDTH
    if compares:
        spare -= _DIFFERENCE_WIDTH
    longest = max(max(frames for _, frames, _ in shown), 1)
    lines = []
    for index, (name, frames, verdict) in enumerate(shown, first):
        tone = _VERDICT_TONES.get(verdict, "plain")
        line: Line = [(f"{_short_name(name):>{name_width}} ", LABEL)]
        if spare > _LEAST_BAR:
            bar_color = color if index == running else _VERDICT_COLORS[tone]
            line += [*look.meter(frames / longest, min(spare - 1, _LONGEST_BAR), bar_color), (" ", PLAIN)]
        if index == running:  # It shows whole seconds, which line up with those of the others.
            lines.append([*line, (_short_time(frames).rjust(time_width).removesuffix(".0"), STRONG)])
            continue
        line.append((_short_time(frames).rjust(time_width), PLAIN))
        if compares and name in best_times:
            line += [(" ", PLAIN), time_difference(look, frames - best_times[name])]
        if verdict and spare >= 0:
            line.append((f" {verdict}", look.tone(tone)))
        lines.append(line)
    return lines


def _short_name(name: str) -> str:
    """Name a section such as 100-199 by where it starts."""
    start, _, end = name.partition("-")
    is_range = start.isdecimal() and end.isdecimal() and int(end) >= int(start) + 9
    return start if is_range else name


def _short_time(frames: int) -> str:
    text = clock(frames, 1)
    return text.removeprefix("0:").removeprefix("0") if frames < _MINUTE else text


def section_table(look: Look, game: Game, rows: int, places: int = 1) -> list[Line]:
    """Return a heading, the times of the last `rows` sections and a blank line, or nothing if there are no sections.

    A finished section shows how it differs from the player's best time for it. Times have `places` decimal places.
    """
    splits = game.splits[-rows:]
    best_times = game.profile.records
    running = game.section if game.outcome is None else ""
    name_width = max([_SECTION_NAME_WIDTH, len(running), *(len(split.name) for split in splits)])
    lines: list[Line] = []
    for name, frames, verdict in splits:
        line: Line = [(f"{name:>{name_width}} ", LABEL), (clock(frames, places), PLAIN)]
        if name in best_times:
            line += [(" ", PLAIN), time_difference(look, frames - best_times[name])]
        line.append((f" {verdict}", look.tone(_VERDICT_TONES.get(verdict, "plain"))))
        lines.append(line)
    if running:
        lines.append([(f"{running:>{name_width}} {clock(game.clock - game.section_start, 0)}", STRONG)])
    if not lines:
        return []
    time_width = len("0:00.") + places
    heading = f"{'SECTION':>{name_width}} {'TIME':<{time_width}}"
    if best_times:
        heading += "  BEST"
    return [[(heading, LABEL)], *lines[-rows:], []]


def time_difference(look: Look, frames: int) -> Span:
    """Return a difference in seconds with its sign. A large one loses its decimal place, to stay in five columns."""
    seconds = frames / FPS
    places = 1 if abs(seconds) < 99.9 else 0
    style = look.tone("good") if frames < 0 else LABEL
    return f"{seconds:+5.{places}f}", style
