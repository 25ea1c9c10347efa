"""What the menu says of a player's results in a mode."""

from __future__ import annotations

from termtetris.storage.records import Records
from termtetris.storage.results import Result

_CHART_GAMES = 20
_SELF_EVIDENT = ("score", "time", "won")  # These figures need no name beside them.
_NAMED_AFTER = ("stages", "lines", "pieces", "segments", "dug", "clean")  # "6 stages", but "grade S4"


def in_brief(result: Result) -> str:
    """Put a result in a word or two, such as "129,804", "grade S4" or "6 stages"."""
    key = result.main_key()
    if result.figure(key) == "none":  # No grade was earned, so the next figure says more.
        key = result.rank_by[min(1, len(result.rank_by) - 1)]
    figure = result.figure(key)
    if key in _SELF_EVIDENT:
        return figure
    if key in _NAMED_AFTER:
        return f"{figure} {key.removesuffix('s') if figure == '1' else key}"
    return f"{key.replace('_', ' ')} {figure}"


def recent_figures(records: Records, best: Result) -> list[int]:
    """Return the main figure of the latest games that can be compared with a best, the oldest first."""
    key = best.main_key()
    latest = [entry.result for entry in records.latest(best.profile, best.mode, best.board, _CHART_GAMES)]
    return [result.value(key) for result in reversed(latest) if result.ranked and result.main_key() == key]
