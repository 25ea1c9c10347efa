"""Measure play over bad links, from the outside. Linux; needs pyte.

    python -m benchmarks.links [SCENE...]

Each scene runs for ten seconds on each link, with and without key releases, at five keys a second. It prints:
  speed         the stored game's frames over the wall time from its first output until Ctrl-C reached it
  lost_frames   from the stored result
  stale_s       how much later than on a direct link the clock on the screen passes each time: median and worst
  settle_s      in the menu, from the last key until the screen stands still
  idle_bytes    and what is sent in the second after that
  quit_s        from Ctrl-C until the program has ended and the line is quiet
  to_shell      bytes that were left for the shell
"""

from __future__ import annotations

import json
import os
import re
import statistics
import sys
import tempfile
import time
from functools import cache
from itertools import cycle
from pathlib import Path

from termtetris.catalog.themes import DEFAULT, load_theme
from termtetris.storage.records import Records
from termtetris.text import FPS
from termtetris.ui.widgets.look import Look
from tests.support.link import FAR, SERIAL, WORST, Link, Quality
from tests.support.pictures import has_large

SECONDS = 10
LOOK = Look(load_theme(DEFAULT))
LINKS = {"9600 baud": SERIAL, "300 ms": FAR, "both": WORST}
MOVES = ("s", "space", "down", "d", "x", "space", "down", "z", "left", "space", "down", "right", "right", "x")
SCENES = {
    "20G": ("--mode", "master", "--with", "20g", "--seed", "3"),
    "sprint": ("--mode", "sprint", "--seed", "3"),
    "match": ("versus", "--cpu", "3", "--seed", "3"),
    "demo": ("demo", "--mode", "sprint", "--seed", "3"),
    "menu": (),
}
Clocks = list[tuple[float, float]]  # the time since the first output, and the clock on the screen then


@cache
def clock_on(text: str) -> float:
    """Read the seconds of the game's clock, which is in small letters or in large ones."""
    if shown := re.search(r"(?m)(?:TIME |^ +)0:(\d\d)\b", text):
        return int(shown[1])
    lines = [line.ljust(80) for line in text.split("\n")]
    return next((second for second in range(SECONDS + 2) if has_large(lines, LOOK, f"0:{second:02}", 1)), 0)


def play(link: Link, keys: tuple[str, ...]) -> Clocks:
    screens = []
    link.until(lambda: link.first_output)
    for key in cycle(keys or [""]):
        for step in range(4):
            if key and step < 2:
                (link.press, link.release)[step](key)
            link.run_for(0.05)
            since = time.perf_counter() - link.first_output
            screens.append((since, link.text()))
        if since > SECONDS:
            break
    return [(since, clock_on(text)) for since, text in screens]


def staleness(clocks: Clocks, direct: Clocks) -> list[float]:
    def passed(samples: Clocks, value: float) -> float:
        return max(when for when, shown in samples if shown < value)

    lags = [passed(clocks, value) - passed(direct, value) for value in {shown for _, shown in direct} - {0}]
    return [round(statistics.median(lags), 2), round(max(lags), 2)]


def settling(link: Link) -> dict[str, object]:
    last_key = changed = time.perf_counter()
    text = link.text()
    while time.perf_counter() < changed + 2:
        link.run_for(0.05)
        if text != (text := link.text()):
            changed = time.perf_counter()
    idle = sum(len(data) for when, data in link.chunks if when > changed + 1)
    return {"settle_s": round(changed - last_key, 2), "idle_bytes": idle}


def measure(scene: str, quality: Quality, kitty: bool) -> tuple[dict[str, object], Clocks]:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home, DISPLAY="")
        if scene == "menu":  # Otherwise its recording would play for half a minute after the last key.
            os.mkdir(f"{home}/termtetris")
            Path(home, "termtetris/config.toml").write_text("looks.reduced_motion = true")
        with Link(*SCENES[scene], quality=quality, kitty=kitty) as link:
            clocks = play(link, {"menu": ("down",) * 9 + ("up",) * 9, "demo": ()}.get(scene, MOVES))
            figures = settling(link) if scene == "menu" else {}
            link.send(b"\x03")
            left = time.perf_counter()
            link.finish()
            figures |= {"quit_s": round(time.perf_counter() - left, 2), "to_shell": len(link.unread_input())}
        records = Records(print)
        for entry in records.everything(None):
            wall = left + quality.delay + quality.jitter / 2 - link.first_output
            replay = records.replay(entry.id)
            frames = (replay.match.rounds[0][0].inputs if replay.match else replay.inputs).length
            figures |= {"speed": round(frames / FPS / wall, 3), "lost_frames": entry.result.lost_frames}
    return figures, clocks


def main() -> None:
    for scene in sys.argv[1:] or SCENES:
        direct = measure(scene, Quality(), True)[1]
        for name, quality in LINKS.items():
            for kitty in (True, False):
                figures, clocks = measure(scene, quality, kitty)
                if scene != "menu":
                    figures["stale_s"] = staleness(clocks, direct)
                print(json.dumps({"scene": scene, "link": name, "releases": kitty} | figures), flush=True)


if __name__ == "__main__":
    main()
