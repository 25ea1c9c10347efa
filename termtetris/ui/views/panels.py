"""Builds the panels beside a well as lines of text. They show whatever readouts a mode offers, and know no mode.

A figure is a readout that is shown prominently in the main panel. The other readouts are asides, which get one line
each in the right panel of a game for one. A readout is told from the others by its key, and never by its label.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from termtetris.engine.block import Readout
from termtetris.engine.events import Message
from termtetris.engine.game import Game
from termtetris.engine.released import key_for
from termtetris.terminal.canvas import PLAIN, REVERSE, Span, Style, width_of
from termtetris.text import FPS, clock
from termtetris.ui.views.layout import LEFT_PANEL, Box
from termtetris.ui.widgets.lines import Line, line_width, wrap
from termtetris.ui.widgets.look import LABEL, STRONG, Look

_CLOCK_KEY = "clock"  # the key of the figure that shows the time played
_LINES_ORDER = 20
_CLOCK_ORDER = 30
_METER_WIDTH = 12
_COMPACT_METERS_BEFORE = 15  # In a match, only figures with a lower order have room for their meters.
_NARROW_PANEL = 13  # In a match, a panel no wider than this has every value under its label.
_LOW_PANEL = 8  # In a match, a panel no taller than this keeps no lines free for messages.
_MESSAGE_LINES = 2  # A taller one keeps this many free.
_TITLE_LINES = 2  # Messages never cover this many lines at the top of a match's panel.

_SECTION_NAME_WIDTH = len("SECTION")
_SECTION_FRAME_LINES = 3  # The section table has a heading and a blank line after it, and one more line stays free.
_LEAST_SECTION_ROWS = 2  # The key hints are left out if they leave room for fewer.
_VERDICT_TONES = {"COOL": "good", "REGRET": "bad", "AGAIN": "bad", "FAILED": "bad"}
_ENDING_CAPTIONS = {"cleared": "EXCELLENT!", "torikan": "TORIKAN", "time_up": "TIME UP"}


def ending_caption(game: Game) -> str:
    """Return the words that are written across the well of a game that is over."""
    if game.blocked_out:
        return "GAME OVER"
    return _ENDING_CAPTIONS.get(game.outcome or "", "GAME OVER")


def key_of(readout: Readout) -> str:
    """Return a readout's key. An installed block may have given it none, and then the engine supplies one."""
    return readout.key or key_for(readout.label)


def main_readouts(game: Game, readouts: Sequence[Readout], places: int = 1) -> list[Readout]:
    """Return the figures among these readouts in order, with the time added. It has `places` decimal places.

    A game without levels also gets its count of lines, unless the mode shows that already.
    """
    figures = [readout for readout in readouts if not readout.aside]
    if "level" not in game.counters and "lines" not in map(key_of, figures):
        figures.append(Readout("Lines", str(game.counters["lines"]), order=_LINES_ORDER, key="lines"))
    if game.over or not game.rules.hidden_time:
        figures.append(Readout("Time", clock(game.clock, places), order=_CLOCK_ORDER, key=_CLOCK_KEY))
    return sorted(figures, key=lambda readout: readout.order)


class Panel(NamedTuple):
    """The text of a main panel."""

    lines: list[Line]
    clock_line: int | None = None  # the index of the line that holds the time played and nothing else, if one does


class _Spacing(Enum):
    """The ways to set out a figure in a game for one, from the most spacious."""

    WITH_GAP = auto()  # a blank line, the label and the value
    TWO_LINES = auto()
    ONE_LINE = auto()


class PanelBuilder:
    """Turns a game's readouts into panels, both for a game for one and for a player in a match.

    A match has little room for each player, so its builder is `compact`: it shows fewer figures, and shortens them.
    """

    def __init__(self, look: Look, *, compact: bool = False) -> None:
        self._look = look
        self._compact = compact

    # Choosing what to show.

    def figures(self, game: Game, readouts: Sequence[Readout], action_key: str) -> list[Readout]:
        """Return the figures for the main panel. `action_key` names the player's key for the mode's action."""
        figures = _compact_figures(game, readouts) if self._compact else main_readouts(game, readouts)
        return self._filled_in(figures, action_key)

    def asides(self, readouts: Sequence[Readout], action_key: str) -> list[Readout]:
        """Return the readouts for the right panel."""
        return self._filled_in([readout for readout in readouts if readout.aside], action_key)

    def _filled_in(self, readouts: Sequence[Readout], action_key: str) -> list[Readout]:
        """Put the key's name for `{action}` in a value, and the theme's glyph for a label such as `{bomb}`."""
        if self._compact and action_key:
            action_key = f"press {action_key}"
        filled = []
        for readout in readouts:
            if "{" in readout.value:
                readout = readout._replace(value=readout.value.replace("{action}", action_key))
            if readout.label.startswith("{"):
                readout = readout._replace(label=getattr(self._look.glyphs, readout.label.strip("{}"), readout.label))
            filled.append(readout)
        return filled

    # The panels of a game for one.

    def left_panel(
        self, box: Box, heading: Line, figures: Sequence[Readout], messages: Sequence[Message], footer: Sequence[Line]
    ) -> Panel:
        """Set out the heading, the figures and the messages from the top, and the footer at the bottom.

        The figures are spaced as widely as the height allows. If they need the footer's lines too, it is left out.
        """
        if line_width(heading) > box.width:
            heading = heading[:1]
        footer = [part for line in footer for part in _folded(line, box.width)]
        room = box.height - len(footer) - 1  # One line is kept for a message.
        for spacing in _Spacing:
            lines, clock_line = self._spaced_figures(heading, figures, spacing, box.width)
            if len(lines) <= room:
                break
        if len(lines) > room:
            footer = []
            room = box.height - 1
            lines = lines[:room]

        if len(lines) + max(len(messages), 1) <= room:
            lines.append([])
        lines += [[(f" {message.text} ", self._message_style(message))] for message in messages]
        return Panel(_with_footer(lines[: room + 1], footer, box.height), clock_line)

    def _spaced_figures(self, heading: Line, figures: Sequence[Readout], spacing: _Spacing, width: int) -> Panel:
        lines = [heading]
        clock_line = None
        for figure in figures:
            label = (figure.label.upper(), LABEL)
            if spacing is _Spacing.ONE_LINE:
                lines.append([label, (f" {figure.value}", STRONG)])
                continue
            if spacing is _Spacing.WITH_GAP:
                lines.append([])
            lines.append([label])
            if figure.key == _CLOCK_KEY:
                clock_line = len(lines)
            if figure.meter is None:
                lines.append([(figure.value, STRONG)])
            else:
                lines.append(self._value_with_meter(figure.value, figure.meter, width))
        return Panel(lines, clock_line)

    def _value_with_meter(self, value: str, fraction: float, width: int) -> Line:
        """Return a line whose meter starts at the middle of the panel, or further right after a long value."""
        middle = min(width, LEFT_PANEL) // 2
        text = f"{value} ".ljust(middle)
        meter_width = min(max(width - len(text), 0), _METER_WIDTH)
        return [(text, STRONG), *self._look.meter(fraction, meter_width)]

    def clock_span(self, game: Game) -> Span:
        """Return all that belongs on the left panel's `clock_line` now."""
        return clock(game.clock, 1), STRONG

    def right_panel(
        self, box: Box, game: Game, asides: Sequence[Readout], hints: Sequence[Line], frames_behind: int | None
    ) -> list[Line]:
        """Set out the section times, the asides and the mode's tips from the top, and the key hints at the bottom.

        `frames_behind` compares this game with the player's best one.
        """
        lines: list[Line] = []
        if frames_behind is not None:
            lines.append([("vs best  ", LABEL), _time_difference(self._look, frames_behind)])
        lines += [[(f"{aside.label:<8} ", LABEL), (aside.value, PLAIN)] for aside in asides]
        lines += [[(tip, LABEL)] for tip in game.rules.tip]
        room = box.height - len(lines) - _SECTION_FRAME_LINES
        if room - len(hints) < _LEAST_SECTION_ROWS:
            hints = ()
        sections = section_table(self._look, game, max(room - len(hints), 1))
        return _with_footer(sections + lines, hints, box.height)[: box.height]

    # The panel of a player in a match.

    def match_panel(
        self,
        box: Box,
        heading: Sequence[Line],
        figures: Sequence[Readout],
        messages: Sequence[Message],
        footer: Sequence[str],
    ) -> list[Line]:
        """Set out the heading, the figures that fit and the messages from the top, and the footer at the bottom."""
        lines = list(heading)
        room = box.height - _MESSAGE_LINES if box.height > _LOW_PANEL else box.height
        for figure in figures:
            figure_lines = self._wrapped_figure(figure, box.width)
            if len(lines) + len(figure_lines) <= room:
                lines += figure_lines

        said: list[Line] = []
        for message in messages:
            said += wrap(message.text, box.width, self._message_style(message))
        said = said[: box.height - _TITLE_LINES]
        lines = lines[: box.height - len(said)]

        footer_lines: list[Line] = []
        for hint in footer:
            footer_lines += wrap(_shortened_hint(hint, box.width), box.width, LABEL)
        # The footer keeps its place. A message covers it, and does not push it about.
        panel = _with_footer(lines, footer_lines[: box.height - len(lines)], box.height)
        panel[len(lines) : len(lines) + len(said)] = said
        return panel

    def _wrapped_figure(self, figure: Readout, width: int) -> list[Line]:
        """Return a figure on one line if it fits, or else with its value under its label. A meter gets its own line."""
        label = figure.label.upper()
        lines: list[Line]
        if width > _NARROW_PANEL and width_of(f"{label} {figure.value}") <= width:
            lines = [[(f"{label} ", LABEL), (figure.value, STRONG)]]
        else:
            lines = [[(label, LABEL)], *wrap(figure.value, width, STRONG)]
        if figure.meter is not None:
            lines.append(self._look.meter(figure.meter, min(width, _METER_WIDTH)))
        return lines

    def _message_style(self, message: Message) -> Style:
        return self._look.tone(message.tone)._replace(attributes=REVERSE)


def _compact_figures(game: Game, readouts: Sequence[Readout]) -> list[Readout]:
    """Return the figures of a player in a match.

    The garbage sent is one of them. Times are in whole seconds, and the time left stands in for the time played.
    """
    chosen = []
    has_time_limit = False
    for readout in readouts:
        key = key_of(readout)
        if key == "sent":
            readout = readout._replace(aside=False)
        elif key == "time_left":
            has_time_limit = True
            readout = readout._replace(label="Time", value=readout.value.partition(".")[0])
        chosen.append(readout)

    figures = []
    for figure in main_readouts(game, chosen, places=0):
        if figure.key == _CLOCK_KEY and has_time_limit:
            continue
        meter = figure.meter if figure.order < _COMPACT_METERS_BEFORE else None
        figures.append(Readout(figure.label, figure.value.replace(" / ", "/"), meter))
    return figures


def _with_footer(lines: Sequence[Line], footer: Sequence[Line], height: int) -> list[Line]:
    """Return the lines and then the footer, with enough blank lines between them to fill the height."""
    blank: Line = []
    gap = [blank] * (height - len(lines) - len(footer))
    return [*lines, *gap, *footer]


def _folded(line: Line, width: int) -> list[Line]:
    """Break a line that is too long in two: after its first span, or at a space if it has only one span."""
    if line_width(line) <= width:
        return [line]
    if len(line) > 1:
        return [line[:1], line[1:]]
    text, style = line[0]
    start = text[: width + 1].rpartition(" ")[0] or text[:width]
    rest = text[len(start) :].lstrip()
    return [[(start, style)], [(rest, style)]]


def _shortened_hint(hint: str, width: int) -> str:
    if len(hint) <= width:
        return hint
    return hint.replace("Space", "Spc").replace("<- ->", "<->")


# The section times.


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
            line += [(" ", PLAIN), _time_difference(look, frames - best_times[name])]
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


def _time_difference(look: Look, frames: int) -> Span:
    """Return a difference in seconds with its sign. A large one loses its decimal place, to stay in five columns."""
    seconds = frames / FPS
    places = 1 if abs(seconds) < 99.9 else 0
    style = look.tone("good") if frames < 0 else LABEL
    return f"{seconds:+5.{places}f}", style


# The key hints.
