"""A game as other programs read it, and the log that gets a line of that for each."""

from __future__ import annotations

import errno
import json
import os

from termtetris.params import Table
from termtetris.storage.results import Result
from termtetris.text import UserError, clock

COLUMNS = (
    *("id", "mode", "board", "ranked", "profile", "played_at", "reason", "grade", "level", "lines", "score", "pieces"),
    *("time", "time_frames", "frames", "rotation", "input", "wall_keys", "pauses", "lost_frames", "splits"),
    *("faults", "judged", "tapped_irs"),
)
# Without O_NONBLOCK, a FIFO that nobody reads would stop the game.
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK | os.O_NOCTTY


def facts(number: int | None, result: Result) -> Table:
    table = result.plain() | {"id": number, "time": clock(result.time), "time_frames": result.time}
    table |= {key: result.counters.get(key) for key in ("level", "lines", "score", "pieces")}
    table |= {"grade": result.labels.get("grade"), "splits": [split._asdict() for split in result.splits]}
    return {key: table.get(key) for key in (*COLUMNS, "counters", "labels")}


def append(path: str, number: int | None, result: Result) -> None:
    """In one write, so that the lines of players who share a log do not mix."""
    line = f"{json.dumps(facts(number, result))}\n".encode()
    try:
        descriptor = os.open(path, _APPEND, 0o666)
        try:
            while line:  # after a short write, the next one gives the reason
                line = line[os.write(descriptor, line) :]
        finally:
            os.close(descriptor)
    except OSError as error:
        unread = error.errno in (errno.ENXIO, errno.EAGAIN, errno.EPIPE)
        reason, remedy = ("nothing reads it", "start its reader") if unread else (error.strerror, "choose another file")
        raise UserError(f"{path}: the result log cannot be written ({reason}); {remedy}") from None
