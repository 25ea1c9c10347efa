"""The panels beside the well, as lines of text. They show the mode's readouts and know no mode."""

from __future__ import annotations

from collections.abc import Sequence

from termtetris.engine.block import Readout
from termtetris.engine.buttons import BITS, button_names
from termtetris.engine.events import Message
from termtetris.engine.game import Game
from termtetris.terminal.canvas import PLAIN, REVERSE, Span, width_of
from termtetris.text import FPS, clock
from termtetris.ui.keys.keymap import Keymap
from termtetris.ui.views.layout import LEFT_PANEL
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL, STRONG, Look

_METER = 12
_VERDICT_TONES = {"COOL": "good", "REGRET": "bad", "AGAIN": "bad", "FAILED": "bad"}


def ending_caption(game: Game) -> str:
    captions = {"cleared": "EXCELLENT!", "torikan": "TORIKAN", "time_up": "TIME UP"}
    return "GAME OVER" if game.blocked_out else captions.get(game.outcome or "", "GAME OVER")


def main_readouts(game: Game, readouts: Sequence[Readout], places: int = 1) -> list[Readout]:
    figures = [readout for readout in readouts if not readout.aside]
    if game.over or not game.rules.hidden_time:
        figures.append(Readout("Time", clock(game.clock, places), order=30))
    if "level" not in game.counters and all(readout.label != "Lines" for readout in figures):
        figures.append(Readout("Lines", str(game.counters["lines"]), order=20))
    return sorted(figures, key=lambda readout: readout.order)


def left_panel(
    look: Look,
    heading: Line,
    figures: Sequence[Readout],
    messages: Sequence[Message],
    footer: Sequence[Line],
    height: int,
    width: int = LEFT_PANEL,
) -> list[Line]:
    """As airy as the height allows: with gaps, then without, then one line a figure."""
    footer = [part for line in footer for part in _folded(line, width)]
    room = height - len(footer) - 1
    for density in range(3):
        lines = [heading if sum(width_of(text) for text, _ in heading) <= width else heading[:1]]
        for figure in figures:
            lines += _figure(look, figure, density, width)
        if len(lines) <= room:
            break
    if len(lines) > room:
        room, footer = height - 1, ()
    banners = [[(f" {text} ", look.tone(tone)._replace(attributes=REVERSE))] for text, tone, _ in messages]
    gap: list[Line] = [[]] if len(lines) + max(len(banners), 1) <= room else []
    lines = [*lines[:room], *gap, *banners][: room + 1]
    return [*lines, *[[]] * (height - len(lines) - len(footer)), *footer]


def _folded(line: Line, width: int) -> list[Line]:
    """A line that is too long, in two."""
    if sum(width_of(text) for text, _ in line) <= width:
        return [line]
    if line[1:]:
        return [line[:1], line[1:]]
    [(text, style)] = line
    start = text[: width + 1].rpartition(" ")[0] or text[:width]
    return [[(start, style)], [(text[len(start) :].lstrip(), style)]]


def _figure(look: Look, figure: Readout, density: int, width: int) -> list[Line]:
    label: Span = (figure.label.upper(), LABEL)
    if density == 2:
        return [[label, (f" {figure.value}", STRONG)]]
    value: Line = [(figure.value, STRONG)]
    if figure.meter is not None:
        text = figure.value.ljust(min(width, LEFT_PANEL) // 2 - 1) + " "
        value = [(text, STRONG), *look.meter(figure.meter, min(max(width - len(text), 0), _METER))]
    return [[], [label], value][density:]


def section_table(look: Look, game: Game, rows: int, places: int = 1) -> list[Line]:
    """The last sections under a heading, each with its difference from the best if there is one."""
    splits, records = game.splits[-rows:], game.profile.records
    running = game.section if game.outcome is None else ""
    width = max([7, len(running), *(len(split.name) for split in splits)])
    lines: list[Line] = []
    for name, frames, verdict in splits:
        line: Line = [(f"{name:>{width}} ", LABEL), (clock(frames, places), PLAIN)]
        line += [(" ", PLAIN), difference(look, frames - records[name])] if name in records else []
        lines.append([*line, (f" {verdict}", look.tone(_VERDICT_TONES.get(verdict, "plain")))])
    if running:
        lines.append([(f"{running:>{width}} {clock(game.clock - game.section_start, 0)}", STRONG)])
    heading = f"{'SECTION':>{width}} {'TIME':<{5 + places}}{'  BEST' if records else ''}"
    return [[(heading, LABEL)], *lines[-rows:], []] if lines else []


def difference(look: Look, frames: int) -> Span:
    seconds = frames / FPS
    return f"{seconds:+5.{1 if abs(seconds) < 99.9 else 0}f}", look.tone("good") if frames < 0 else LABEL


def right_panel(
    look: Look, game: Game, readouts: Sequence[Readout], hints: Sequence[Line], lead: int | None, height: int
) -> list[Line]:
    asides: list[Line] = [[(f"{r.label:<8} ", LABEL), (r.value, PLAIN)] for r in readouts if r.aside]
    asides += [[(tip, LABEL)] for tip in game.rules.tip]
    if lead is not None:
        asides.insert(0, [("vs best  ", LABEL), difference(look, lead)])
    if len(hints) + len(asides) + 5 > height:
        hints = ()
    lines = section_table(look, game, max(height - len(hints) - len(asides) - 3, 1)) + asides
    return [*lines, *[[]] * (height - len(lines) - len(hints)), *hints][:height]


def effect(game: Game, action: str) -> str:
    """The action that this one's key performs, in a mode that rewires its buttons; empty for none."""
    button = game.drop_button if action == "drop" else BITS.get(action, 0)
    if button not in game.wiring:
        return action
    does = game.wiring[button]
    return "drop" if does and does == game.drop_button else button_names(does)


def keys_for(keymap: Keymap, game: Game, *effects: str) -> str:
    """Up to two keys that rotate, or drop, or soft drop."""
    actions = [action for action in ("ccw", "cw", "drop", "soft") if effect(game, action) in effects]
    return keymap.first(*actions[:2])


def key_hints(keymap: Keymap, game: Game) -> list[Line]:
    """The player's own keys, and what they do under these rules."""
    entries = [
        (keymap.first("left", "right"), "move"),
        (keys_for(keymap, game, "ccw", "ccw2", "cw"), "rotate"),
        (keymap.first("left", "right") if game.rules.cancels_delays else "", "hurry"),
        ("+".join(keymap.first("ccw", "cw").split()) if game.system.double_rotation and not game.wiring else "", "180"),
        (keymap.first("wall_left", "wall_right"), "wall"),
        (keymap.first("hold") if game.rules.hold else "", "hold"),
        (keys_for(keymap, game, "drop") if game.drop_button else "", "drop"),
        (keys_for(keymap, game, "soft"), "lock" if game.soft_locks else "soft"),
        (keymap.first("pause"), "pause"),
        (keymap.first("help"), "help"),
    ]
    return hint_lines([entry for entry in entries if entry[0]])


def hint_lines(entries: Sequence[tuple[str, str]]) -> list[Line]:
    """Keys and their meanings, in two columns."""
    widths = [max((len(keys) for keys, _ in entries[column::2]), default=0) for column in (0, 1)]
    lines: list[Line] = [[] for _ in range(0, len(entries), 2)]
    for index, (keys, meaning) in enumerate(entries):
        lines[index // 2] += [
            (keys.ljust(widths[index % 2] + 1), PLAIN),
            (meaning.ljust(7 if sum(widths) < 11 else 6 - index % 2), LABEL),
        ]
    return lines
