"""The keys that a steady player taps in Sprint: turn, move and hard drop, with a clear every few pieces."""

from __future__ import annotations

from termtetris import Game, Input, buttons, load_mode, make_game, make_setup

SEED = 3
KEYS = {"left": "left", "right": "right", "cw": "x", "ccw": "z", "hard": "space"}
TURNS = ([], ["cw"], ["ccw"], ["cw", "cw"])
SHIFTS = [[way] * count for count in range(6) for way in ("left", "right")]
HOLE_COST = 8


def sprint_keys(pieces: int) -> list[str]:
    """Return the keys for the first pieces of the game with `SEED`."""
    game = make_game(make_setup(load_mode("sprint"))._replace(seed=SEED))
    keys = []
    for _ in range(pieces):
        tries = [[*turns, *shifts, "hard"] for turns in TURNS for shifts in SHIFTS]
        best = min(tries, key=lambda taps: untidiness(after(game, taps)))
        game = after(game, best)
        keys += [KEYS[tap] for tap in best]
    return keys


def after(game: Game, taps: list[str]) -> Game:
    """Return a copy of the game in which the next piece has had these taps, and any lines have gone."""
    game = game.copy()
    while not game.seat.falling:
        game.step()
    for tap in taps:
        game.step(Input(buttons(tap), buttons(tap)))
        game.step()
    while game.seat.is_clearing:
        game.step()
    return game


def untidiness(game: Game) -> int:
    """Score a stack by its holes, its steps and its height. Lower is better."""
    cells = game.field.cells()
    heights = [max((y + 1 for x, y in cells if x == column), default=0) for column in range(game.rules.width)]
    holes = sum(heights) - len(cells)
    steps = sum(abs(heights[x] - heights[x - 1]) for x in range(1, len(heights)))
    return HOLE_COST * holes + steps + sum(heights)
