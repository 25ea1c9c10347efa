"""Where the wells of a match go."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from termtetris.ui.views.layout import NORMAL, SLOT, Box, Layout, Scale
from termtetris.versus.round import Round

_WIDEST_PANEL = 13
_LINES_UNDER = 6  # the least for a panel under the well
_LINES_BESIDE = 23
_HOLD_LINES = 3


class SeatLayout(NamedTuple):
    layout: Layout
    panel: Box


def _queue_width(scale: Scale) -> int:
    return SLOT * min(scale.columns, NORMAL.columns)


def _sizes(scale: Scale, played: Round) -> tuple[int, int]:
    """The columns and lines of a well with its border, its meter and its mouth."""
    rules = played.games[0].rules
    return rules.width * scale.columns + 3, scale.rows(rules.height) + scale.rows(2) + 1


def needed_for_match(scale: Scale, played: Round) -> tuple[int, int]:
    (width, height), count, queue = _sizes(scale, played), len(played.games), _queue_width(scale) + 1
    if played.shares == "well":
        return width + count * queue, height
    if scale is NORMAL:
        return count * (queue - 1 + width + queue), max(height, _LINES_BESIDE)
    return count * (width + queue), height + _LINES_UNDER


def plan_match(width: int, height: int, played: Round, scales: Sequence[Scale]) -> list[SeatLayout] | None:
    """The largest that fits: with each player's figures beside the well, or else under it."""
    count = len(played.games)
    for scale in scales:
        (well, lines), queue = _sizes(scale, played), _queue_width(scale)
        if played.shares == "well":
            if width >= well + count * (queue + 1) and height >= lines:
                return _around_one_well(width, height, scale, played)
        elif (spare := width // count - well - queue - 1) >= _queue_width(NORMAL) and height >= max(
            lines, _LINES_BESIDE
        ):
            return _side_by_side(width, height, scale, played, min(spare, _WIDEST_PANEL))
        elif spare >= 0 and height >= lines + _LINES_UNDER:
            return _side_by_side(width, height, scale, played, 0)
    return None


def _layout(scale: Scale, played: Round, x: int, top: int, left: Box | None, queue: Box) -> Layout:
    rules, mouth = played.games[0].rules, scale.rows(2)
    well = Box(x, top + (1 if rules.flipped else mouth), rules.width * scale.columns, scale.rows(rules.height))
    return Layout(
        scale, well, top, top if rules.flipped else well.y + well.height, rules.flipped, left, None, queue, mouth
    )


def _side_by_side(width: int, height: int, scale: Scale, played: Round, panel: int) -> list[SeatLayout]:
    (well, lines), queue, share = _sizes(scale, played), _queue_width(scale), width // len(played.games)
    used = max(lines, _LINES_BESIDE) if panel else min(height, lines + 2 * _LINES_UNDER)
    top, seats = (height - used) // 2, []
    for place, game in enumerate(played.games):
        x = place * share + (share - panel - well - queue - 1) // 2
        previews = Box(x + panel + well, top, queue, lines)
        if panel:
            below = max(scale.rows(2) + 1, _HOLD_LINES) + 1 if game.rules.hold else 0
            box = Box(x, top + below, panel, used - below)
        else:
            box = Box(x + 1, top + lines, well + queue - 1, used - lines)
        seats.append(SeatLayout(_layout(scale, played, x + panel + 2, top, box if panel else None, previews), box))
    return seats


def _around_one_well(width: int, height: int, scale: Scale, played: Round) -> list[SeatLayout]:
    """Half the players have their column on each side: hold and previews above, name and keys below."""
    (well, lines), queue, count = _sizes(scale, played), _queue_width(scale), len(played.games)
    column = min((width - well) // count, _WIDEST_PANEL + 4)
    used = max(lines, min(height, _LINES_BESIDE))
    x, top, on_left = (width - well - count * column) // 2, (height - used) // 2, -(-count // 2)
    queue_lines, seats = 4 * (min(scale.rows(2), 2) + 1), []
    for place in range(count):
        left = x + place * column + (well + 1) * (place >= on_left)
        previews = Box(left, top, queue, queue_lines)
        panel = Box(left, top + queue_lines, column - 1, used - queue_lines)
        seats.append(SeatLayout(_layout(scale, played, x + on_left * column + 2, top, None, previews), panel))
    return seats
