"""How many pieces simulated players put in the wrong place, on each kind of terminal.

    python -m benchmarks.fingers [--games N] [--mode NAME] [--player NAME] [--set early_direction=hold]

Every terminal gets the same position and the same finger movements for each piece. The game then goes on from a
terminal on which the piece went where it was meant to, so that one mistake does not lead to the next.
"""

from __future__ import annotations

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from random import Random

from termtetris.catalog.patches import toml_value
from tests.support.fingers.hands import Hands
from tests.support.fingers.plans import BEGINNER, HOLDER, TAPPER, choose
from tests.support.fingers.terminals import Line, Terminal
from tests.support.games import game_of

MODES = ("master", "shirase", "sprint")
PLAYERS = {player.name: player for player in (HOLDER, TAPPER, BEGINNER)}
KEYBOARDS = {"releases": Line(), "250 ms": Line(0.25), "400 ms": Line(0.4), "500 ms": Line(0.5)}
KEYBOARDS["660 ms"] = Line(0.66, 0.04)
LINKS = {"steady": 0.002, "30 ms jitter": 0.03, "80 ms jitter": 0.08}


def measure(mode, player, seed, settings):
    """Play one game, and return the counts of its pieces and of the misplaced ones."""
    terminals = {
        (link, keyboard): Terminal(line._replace(jitter=jitter), seed, settings)
        for (link, jitter), (keyboard, line) in product(LINKS.items(), KEYBOARDS.items())
    }
    game = game_of(mode, seed=seed, countdown=100)
    rng = Random(seed)
    counts = Counter()
    while not game.outcome and (plan := choose(game, player)):
        presses = Hands(game, player, rng).presses(plan)
        rows, frames = game.speed.gravity
        parts = ("all", "20G") if rows >= 20 * frames else ("all",)
        counts.update(parts)
        games = {name: game.copy() for name in terminals}
        wrong = [name for name in terminals if terminals[name].play_piece(games[name], presses) != plan.cells]
        counts.update(product(parts, wrong))
        game = games[min(terminals, key=lambda name: name in wrong)]
    return counts


def report(mode, player, counts):
    parts = ("all", "20G") if 0 < counts["20G"] < counts["all"] else ("all",)
    for part, link in product(parts, LINKS):
        shares = [f"{100 * counts[part, (link, keyboard)] / counts[part]:8.1f} %" for keyboard in KEYBOARDS]
        print(f"{mode:8}{player.name:9}{part:4}{counts[part]:6}  {link:13}", *shares, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=5, help="games for each mode and player")
    parser.add_argument("--mode", action="append")
    parser.add_argument("--player", action="append", choices=PLAYERS)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting under [input]")
    options = parser.parse_args()
    settings = {key: toml_value(value) for key, _, value in (entry.partition("=") for entry in options.set)}
    print(f"{'Mode':8}{'Player':9}{'Pieces':>10}  {'Link':13}", *(f"{keyboard:>10}" for keyboard in KEYBOARDS))
    with ProcessPoolExecutor() as pool:
        for mode, name in product(options.mode or MODES, options.player or PLAYERS):
            games = [pool.submit(measure, mode, PLAYERS[name], seed, settings) for seed in range(1, options.games + 1)]
            report(mode, PLAYERS[name], sum((game.result() for game in games), Counter()))


if __name__ == "__main__":
    main()
