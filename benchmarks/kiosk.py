"""Many kiosk visitors at once on one records file. Linux; needs pyte.

    python -m benchmarks.kiosk

Each visitor is a real process on a pseudo-terminal, without sshd. It plays Marathon at about six keys a second and
restarts every ten seconds or so, so that games are saved while others run. It prints one JSON line, and fails if a
game was slowed or a result is missing:
  games, results   games that were begun, and results that are stored
  fps, worst_fps   stored frames over the wall time from start to restart: all games together, and the slowest
  lost_frames      from the stored results, as are pauses, which a stall of a second causes
  cpu_percent      of one core, for each visitor
  resident_mib     for each visitor
"""

from __future__ import annotations

import argparse
import json
import os
import random
import select
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import pairwise

from termtetris.storage.records import Records
from tests.support.fake_terminal import FakeTerminal

COMMAND = [sys.executable, "-m", "termtetris", "--kiosk", "--mode", "marathon"]
LEAST_FPS = 59.5  # a game's ends are known only to a frame or two


class Visitor(FakeTerminal):
    def __init__(self, number: int) -> None:
        super().__init__(COMMAND, kitty=True)
        self.name, self.random = f"v{number}", random.Random(number)
        self.marks: list[float] = []  # when each game began, and when the last ended

    def script(self, games: int) -> Iterator[float]:
        """Yields the seconds to wait. Eight pieces a game cannot top out."""
        yield self.random.random() * 2
        for letter in self.name:
            yield from self.stroke(letter)
        for command in ["enter", *["r"] * (games - 1)]:
            self.marks.append(time.perf_counter())
            yield from self.stroke(command)
            for turn in range(1, self.random.randrange(55, 66)):
                yield from self.stroke(self.random.choice(["left", "right", "z", "x"]) if turn % 8 else "space")
        self.marks.append(time.perf_counter())
        self.cpu_used, self.resident = self.cpu_seconds(), self.resident_mib()
        self.press("q")

    def hear(self) -> None:
        data = os.read(self.fd, 65536)
        self.chunks.append((time.perf_counter(), data))
        self.answer(data)

    def stroke(self, key: str) -> Iterator[float]:
        self.press(key)
        yield 0.05
        self.release(key)
        yield 0.08 + self.random.random() * 0.08


def listen(visitors: list[Visitor], seconds: float) -> None:
    by_fd = {visitor.fd: visitor for visitor in visitors}
    for fd in select.select(list(by_fd), [], [], max(seconds, 0))[0]:
        by_fd[fd].hear()


def listen_until(visitors: list[Visitor], done: Callable[[Visitor], bool]) -> None:
    give_up = time.perf_counter() + 60
    while not all(map(done, visitors)):
        if time.perf_counter() > give_up:
            raise SystemExit("a visitor's program is stuck")
        listen(visitors, 0.05)


def play(visitors: list[Visitor], games: int) -> None:
    scripts = {visitor: visitor.script(games) for visitor in visitors}
    due = dict.fromkeys(visitors, 0.0)
    while due:
        visitor = min(due, key=due.__getitem__)
        listen(visitors, due[visitor] - time.perf_counter())
        if time.perf_counter() < due[visitor]:
            continue
        if (wait := next(scripts[visitor], None)) is None:
            del due[visitor]
        else:
            due[visitor] = time.perf_counter() + wait


def measure(count: int, games: int) -> dict[str, float]:
    with ExitStack() as stack:
        visitors = [stack.enter_context(Visitor(number)) for number in range(count)]
        listen_until(visitors, lambda visitor: b"WELCOME" in visitor.output())
        before = [visitor.cpu_seconds() for visitor in visitors]
        play(visitors, games)
        listen_until(visitors, lambda visitor: not visitor.alive())
    records, timed = Records(print), []
    entries = sorted(records.everything(None), key=lambda entry: entry.id)
    for visitor in visitors:
        own = [entry for entry in entries if entry.result.profile == visitor.name]
        for entry, (began, ended) in zip(own, pairwise(visitor.marks), strict=False):
            timed.append((entry.result.frames + records.replay(entry.id).setup.countdown, ended - began))
    loads = [(v.cpu_used - used) / (v.marks[-1] - v.marks[0]) for v, used in zip(visitors, before, strict=True)]
    return {
        "visitors": count,
        "games": count * games,
        "results": len(entries),
        "fps": round(sum(frames for frames, _ in timed) / sum(seconds for _, seconds in timed), 2),
        "worst_fps": round(min(frames / seconds for frames, seconds in timed), 2),
        "lost_frames": sum(entry.result.lost_frames for entry in entries),
        "pauses": sum(entry.result.pauses for entry in entries),
        "cpu_percent": round(statistics.mean(loads) * 100, 2),
        "resident_mib": round(statistics.mean(visitor.resident for visitor in visitors), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--visitors", type=int, default=20)
    parser.add_argument("--games", type=int, default=3, help="for each visitor")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{kind}_HOME": f"{home}/{kind}" for kind in ("CONFIG", "DATA")})
        figures = measure(args.visitors, args.games)
    print(json.dumps(figures))
    slowed = figures["lost_frames"] or figures["pauses"] or figures["fps"] < LEAST_FPS
    sys.exit(bool(slowed or figures["results"] != figures["games"]))


if __name__ == "__main__":
    main()
