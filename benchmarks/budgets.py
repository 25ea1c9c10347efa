"""Latency, bytes, CPU, start-up and memory for a player who has records. `benchmarks.compare` runs this."""

from __future__ import annotations

import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.sprinter import SEED, sprint_keys
from benchmarks.ttybench import first_picture, latencies, measure, own_home
from termtetris.storage.records import Records
from tests.support.fake_terminal import FakeTerminal
from tests.support.stored import fail, random_replay

STORED_MODES = ("master", "sprint", "marathon")
GAMES_IN_EACH = 100
COUNTDOWN_S = 3.0
SPRINT_PIECES = 24
SPRINT_KEY_GAP_S = 0.11  # This makes about two pieces a second.
EFFECT_S = 0.45  # how long to let an effect play before the next key that is timed
MOVES = ["left", "right"]
TURNS = ["up"]


def make_home(folder: Path, effects: str) -> Path:
    """Fill a folder as the home of a player who has stored some hundreds of games."""
    data = folder / "DATA" / "termtetris"
    config = folder / "CONFIG" / "termtetris"
    data.mkdir(parents=True)
    config.mkdir(parents=True)
    (config / "config.toml").write_text(f'[looks]\neffects = "{effects}"\n')
    records = Records(fail, str(data / "records.sqlite3"))
    for mode in STORED_MODES:
        replays = [random_replay(seed, frames=20_000, mode=mode) for seed in range(4)]
        for number in range(GAMES_IN_EACH):
            records.save(replays[number % len(replays)])
    return folder


def launch_ms(commands: dict[str, list[str]], python: str, home: Path, launches: int) -> dict[str, float]:
    """Return the median time to each command's first picture, and that of the bare imports, all taken in turns."""
    times: dict[str, list[float]] = {name: [] for name in (*commands, "bare")}
    for _ in range(launches):
        for name, argv in commands.items():
            with own_home(home) as env, FakeTerminal(argv, env=env) as terminal:
                while not terminal.chunks and terminal.alive():
                    terminal.run_for(0.05)
                terminal.run_for(0.25)
                times[name].append(first_picture(terminal))
        with FakeTerminal([python, "-c", "import click, curses, tomli"]) as terminal:
            while terminal.alive():
                time.sleep(0.0005)
            times["bare"].append(time.perf_counter() - terminal.started)
    return {name: statistics.median(seconds) * 1000 for name, seconds in times.items()}


def menu_mib(command: str, home: Path) -> float:
    with own_home(home) as env, FakeTerminal([command], env=env) as terminal:
        terminal.run_for(3)
        return terminal.resident_mib()


def hold_and_drop_ms(sprint: list[str], home: Path) -> dict[str, float]:
    """Return the median latency of each. The pieces go to the two walls and the middle in turn."""
    presses: dict[str, list[float]] = {"c": [], "s": [], "d": [], "space": []}
    with own_home(home) as env, FakeTerminal(sprint, kitty=True, env=env) as terminal:
        terminal.run_for(COUNTDOWN_S)
        for key in ["c", "s", "space", "c", "d", "space", "c", "space"] * 3:
            presses[key].append(time.perf_counter())
            terminal.tap(key)
            terminal.run_for(EFFECT_S)
    keys = {"hold": "c", "hard drop": "space"}
    return {name: statistics.median(latencies(terminal, presses[key])) * 1000 for name, key in keys.items()}


def sprint_cost(sprint: list[str], home: Path) -> tuple[float, float]:
    """Return the bytes a piece in the first part of a Sprint, and the memory at its end."""
    keys = sprint_keys(SPRINT_PIECES)
    with own_home(home) as env, FakeTerminal(sprint, kitty=True, env=env) as terminal:
        terminal.run_for(COUNTDOWN_S)
        before = len(terminal.output())
        for key in keys:
            terminal.tap(key, SPRINT_KEY_GAP_S / 2)
            terminal.run_for(SPRINT_KEY_GAP_S / 2)
        return (len(terminal.output()) - before) / SPRINT_PIECES, terminal.resident_mib()


def report_tapping(runs: dict[str, tuple[list[str], bool, list[str], list[str]]], home: Path, seconds: float) -> None:
    """Print a row for each run, which is a command, whether it gets releases, the keys to start it and those to tap."""
    print(f"{'':34}{'key to screen':>15}{'output':>12}{'CPU':>9}{'memory':>11}{'taps seen':>12}")
    for name, (argv, kitty, enter, keys) in runs.items():
        got = measure(argv, kitty=kitty, enter=enter, keys=keys, settle=1.5, seconds=seconds, home=home)
        print(
            f"{name:34}{got['latency_ms']:12.2f} ms{got['bytes_per_s']:8} B/s{got['cpu_percent']:7.2f} %"
            f"{got['resident_mib']:7.1f} MiB{got['moves_seen']:12.0%}",
            flush=True,
        )
    print("budgets: 5 x vitetris's time, 2,000 B/s, 1.5 %, 21 MiB")


def report_budgets(folder: Path, vitetris: str, *, seconds: float, launches: int, with_terminis: bool) -> None:
    """Measure the termtetris of the environment in `folder`, and print each figure with its budget."""
    command = str(folder / "bin/termtetris")
    master = [command, "--mode", "master", "--seed", str(SEED)]  # It starts with an I, whose turns can be seen.
    sprint = [command, "--mode", "sprint", "--seed", str(SEED)]
    runs = {
        "termtetris, moves": (master, False, [], MOVES),
        "termtetris, moves, key releases": (master, True, [], MOVES),
        "vitetris, moves": ([vitetris], False, ["enter"] * 3, MOVES),
        "termtetris, turns, key releases": (master, True, [], TURNS),
        "vitetris, turns": ([vitetris], False, ["enter"] * 3, TURNS),
    }
    if with_terminis:
        runs["terminis, moves"] = ([str(folder / "bin/terminis")], False, [], MOVES)
    with tempfile.TemporaryDirectory() as scratch:
        homes = {effects: make_home(Path(scratch, effects), effects) for effects in ("full", "lean")}
        report_tapping(runs, homes["full"], seconds)
        for name, latency in hold_and_drop_ms(sprint, homes["full"]).items():
            print(f"{name}: {latency:.2f} ms (budget 4 ms)", flush=True)
        for effects, home in homes.items():
            size, memory = sprint_cost(sprint, home)
            budget = " (budget 1,330)" if effects == "lean" else ""
            print(f"Sprint, {effects}: {size:,.0f} bytes a piece{budget}, {memory:.1f} MiB", flush=True)
        starts = launch_ms({"game": master, "menu": [command]}, str(folder / "bin/python"), homes["full"], launches)
        bare = starts.pop("bare")
        for name, start in starts.items():
            print(f"start of the {name}: {start:.0f} ms, {start / bare:.2f} x the bare {bare:.0f} ms (budget 2 x)")
        print(f"memory in the menu: {menu_mib(command, homes['full']):.1f} MiB (budget 21 MiB)", flush=True)
