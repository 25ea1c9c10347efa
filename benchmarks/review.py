"""How long the review of a ten-minute game takes: python -m benchmarks.review"""

import os
import tempfile
import time

from termtetris.play.solo import SoloRun
from termtetris.text import FPS, clock
from termtetris.ui.results.review import Review
from tests.support.desk import Desk
from tests.support.games import setup_of
from tests.support.reviews import bot_plays, reference_game, replay_of

BUDGET_S = 15


def measure(name, replay):
    """CPU time of the real scene, with its painting. A turn of the loop is the longest that a key waits."""
    desk, turns = Desk(), []
    desk.app.push(Review(desk.app, replay, desk.now))
    while not desk.scene.findings:
        began = time.process_time()
        desk.turn()
        turns.append(time.process_time() - began)
    game = f"{clock(replay.inputs.length, 0)}, {replay.result.counters['pieces']} pieces"
    print(f"{name} ({game}): {sum(turns):.1f} s of {BUDGET_S}; longest turn {max(turns) * 1000:.0f} ms")
    return sum(turns)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        times = [measure("master-no-cools", reference_game("master-no-cools"))]
        fast = bot_plays(SoloRun(setup_of("ultra", {"time_limit.time": "600s"}, seed=1)), frames=600 * FPS)
        times.append(measure("the bot with no entry delay", replay_of(fast)))
    raise SystemExit(max(times) >= BUDGET_S)
