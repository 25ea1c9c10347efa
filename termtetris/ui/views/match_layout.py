"""Decides where the wells, previews and panels of a match go in a window of a given size."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from termtetris.ui.views.layout import NORMAL, SLOT_ROWS, Box, Layout, Scale, slot_columns
from termtetris.versus.round import Round

_NARROWEST_PANEL = slot_columns(NORMAL)  # A panel beside the well has the hold box above it.
_WIDEST_PANEL = 13
_WIDEST_PLAYER_COLUMN = 17  # beside a shared well
_LEAST_LINES_UNDER = 6  # for a panel under the well
_MOST_LINES_UNDER = 12
_LINES_BESIDE = 23  # A window needs this many for panels beside the wells.
_LEAST_HOLD_LINES = 3  # for the hold box and its label
_SLOTS_BESIDE_SHARED_WELL = 4  # for each player's held piece and previews together
_BAR_AND_LEFT_WALL = 2  # columns; the bar shows the incoming garbage


class SeatLayout(NamedTuple):
    """The places of one player's things. The panel is also in `layout.left_panel` if it stands left of the well."""

    layout: Layout
    panel: Box


def _framed_well_size(scale: Scale, played: Round) -> tuple[int, int]:
    """Return the columns and lines of a well with its border, its garbage bar and the space at its mouth."""
    rules = played.games[0].rules
    width = _BAR_AND_LEFT_WALL + rules.width * scale.columns + 1
    height = scale.lines_for(SLOT_ROWS) + scale.lines_for(rules.height) + 1
    return width, height


def needed_for_match(scale: Scale, played: Round) -> tuple[int, int]:
    """Return the columns and lines that a round needs. At the normal scale that is with panels beside the wells."""
    well_width, well_height = _framed_well_size(scale, played)
    players = len(played.games)
    queue_width = slot_columns(scale) + 1
    if played.shares == "well":
        return well_width + players * queue_width, well_height
    if scale is NORMAL:
        return players * (_NARROWEST_PANEL + well_width + queue_width), max(well_height, _LINES_BESIDE)
    return players * (well_width + queue_width), well_height + _LEAST_LINES_UNDER


def plan_match(width: int, height: int, played: Round, scales: Sequence[Scale]) -> list[SeatLayout] | None:
    """Return each player's layout at the first scale that fits, or None.

    A player's panel goes beside the well if there is room, and otherwise under it.
    """
    for scale in scales:
        if played.shares == "well":
            least_width, least_height = needed_for_match(scale, played)
            if width >= least_width and height >= least_height:
                return _around_one_well(width, height, scale, played)
            continue
        well_width, well_height = _framed_well_size(scale, played)
        spare = width // len(played.games) - well_width - slot_columns(scale) - 1
        if spare >= _NARROWEST_PANEL and height >= max(well_height, _LINES_BESIDE):
            return _side_by_side(width, height, scale, played, panel_width=min(spare, _WIDEST_PANEL))
        if spare >= 0 and height >= well_height + _LEAST_LINES_UNDER:
            return _side_by_side(width, height, scale, played, panel_width=0)
    return None


def _well_layout(scale: Scale, played: Round, x: int, top: int, left_panel: Box | None, queue_column: Box) -> Layout:
    """Make the layout of a well whose garbage bar is in column `x`."""
    rules = played.games[0].rules
    mouth_lines = scale.lines_for(SLOT_ROWS)
    well_y = top + 1 if rules.flipped else top + mouth_lines
    well = Box(x + _BAR_AND_LEFT_WALL, well_y, rules.width * scale.columns, scale.lines_for(rules.height))
    return Layout(
        scale=scale,
        well=well,
        queue_y=top,
        floor_y=top if rules.flipped else well.y + well.height,
        flipped=rules.flipped,
        left_panel=left_panel,
        right_panel=None,
        queue_column=queue_column,
        headroom=mouth_lines,
    )


def _side_by_side(width: int, height: int, scale: Scale, played: Round, *, panel_width: int) -> list[SeatLayout]:
    """Give each player an equal share of the columns. With a `panel_width` of 0, the panels go under the wells."""
    well_width, well_height = _framed_well_size(scale, played)
    queue_width = slot_columns(scale)
    share = width // len(played.games)
    margin = (share - panel_width - well_width - queue_width - 1) // 2
    used_lines = max(well_height, _LINES_BESIDE) if panel_width else min(height, well_height + _MOST_LINES_UNDER)
    top = (height - used_lines) // 2
    seats = []
    for player, game in enumerate(played.games):
        x = player * share + margin
        queue_column = Box(x + panel_width + well_width, top, queue_width, well_height)
        if panel_width:
            hold_lines = 0
            if game.rules.hold:
                hold_lines = max(scale.lines_for(SLOT_ROWS) + 1, _LEAST_HOLD_LINES) + 1
            panel = Box(x, top + hold_lines, panel_width, used_lines - hold_lines)
            layout = _well_layout(scale, played, x + panel_width, top, panel, queue_column)
        else:
            panel = Box(x + 1, top + well_height, well_width + queue_width - 1, used_lines - well_height)
            layout = _well_layout(scale, played, x, top, None, queue_column)
        seats.append(SeatLayout(layout, panel))
    return seats


def _around_one_well(width: int, height: int, scale: Scale, played: Round) -> list[SeatLayout]:
    """Give each player a column, with half of them on each side of the well.

    A column has the held piece and the previews at the top, and the panel under them.
    """
    well_width, well_height = _framed_well_size(scale, played)
    players = len(played.games)
    players_on_left = (players + 1) // 2
    column_width = min((width - well_width) // players, _WIDEST_PLAYER_COLUMN)
    margin = (width - well_width - players * column_width) // 2
    well_x = margin + players_on_left * column_width
    used_lines = max(well_height, min(height, _LINES_BESIDE))
    top = (height - used_lines) // 2
    slot_lines = min(scale.lines_for(SLOT_ROWS), NORMAL.lines_for(SLOT_ROWS))
    queue_lines = _SLOTS_BESIDE_SHARED_WELL * (slot_lines + 1)
    seats = []
    for player in range(players):
        x = margin + player * column_width
        if player >= players_on_left:
            x += well_width + 1
        queue_column = Box(x, top, slot_columns(scale), queue_lines)
        panel = Box(x, top + queue_lines, column_width - 1, used_lines - queue_lines)
        seats.append(SeatLayout(_well_layout(scale, played, well_x, top, None, queue_column), panel))
    return seats
