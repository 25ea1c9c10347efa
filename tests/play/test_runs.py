"""Runs and their sources, without a screen."""

import pytest

from termtetris import Input, buttons, load_mode
from termtetris.bot.player import Bot
from termtetris.bot.rival import Rival
from termtetris.engine.buttons import IDLE
from termtetris.engine.events import Locked
from termtetris.play.match import MatchRun
from termtetris.play.solo import SoloRun
from termtetris.play.sources import BotSource
from termtetris.play.timeline import Timeline
from termtetris.storage.matches import BREAK_FRAMES, Recording
from termtetris.versus.match import Lineup
from tests.support.games import setup_of
from tests.support.sources import Scripted
from tests.support.stored import random_replay

DROP = Input(buttons("hard"), buttons("hard"))
PILES_UP = Scripted(lambda game: DROP if game.frame % 2 else IDLE)
WAITS = Scripted(lambda game: IDLE)


def match_of(players, people, wins=2):
    """Return a match of Versus, in which `people` are the players at the keyboard."""
    setup = setup_of("versus", {"match.wins": wins}, seed=1)
    lineup = Lineup.of([setup] * players, "abcd"[:players], load_mode("versus").about.rank_by)
    return MatchRun(Recording(lineup, 0), people)


def play_until(run, sources, done):
    """Play until `done()` is true, and return how many frames that took."""
    for frames in range(5000):
        if done():
            return frames
        run.play_frame(sources, 0.0)
    raise AssertionError("it never happened")


def test_a_game_waits_for_a_source_that_has_no_input_yet():
    run = SoloRun(setup_of())
    assert run.play_frame({0: Scripted(lambda game: None)}, 0.0) == ((),)
    assert (run.game.frame, run.inputs.length) == (-1, 0)


@pytest.mark.parametrize("make", [lambda: SoloRun(setup_of("sprint")), lambda: match_of(2, [0])])
def test_peeking_leaves_the_run_as_it_is(make):
    run = make()
    play_until(run, {0: WAITS, 1: WAITS}, lambda: run.games[0].seat.falling)
    ahead, events = run.peek(0, DROP)
    assert any(isinstance(event, Locked) for event in events)
    assert (ahead.counters["pieces"], run.games[0].counters["pieces"]) == (1, 0)


def test_a_bot_source_plays_each_new_game_as_a_new_bot_would():
    setup = setup_of("sprint", seed=4)
    source = BotSource(Bot, "clumsy")
    for _ in range(2):
        run = SoloRun(setup)
        by_hand = SoloRun(setup)
        bot = Bot("clumsy", 4)
        for _ in range(300):
            run.play_frame({0: source}, 0.0)
            by_hand.step(bot.take(by_hand.game))
        assert run.inputs.plain() == by_hand.inputs.plain()


def test_a_match_has_a_break_after_each_round_and_is_over_after_the_last():
    run = match_of(2, [0])
    sources = {0: PILES_UP, 1: WAITS}
    first = run.games
    play_until(run, sources, lambda: run.match.round.winners() is not None)
    assert play_until(run, sources, lambda: run.games is not first) == BREAK_FRAMES
    assert (run.break_frames, run.is_over, run.frames_at_stake > 0) == (0, False, True)
    play_until(run, sources, lambda: run.match.winners() is not None)
    assert play_until(run, sources, lambda: run.is_over) == BREAK_FRAMES
    assert (run.match.wins(), run.frames_at_stake) == ([0, 2], 0)


@pytest.mark.parametrize(("people", "speed"), [([0], 4), ([0, 1], 1), ([], 1)])
def test_bots_hurry_only_when_all_the_people_are_out(people, speed):
    run = match_of(3, people, wins=1)
    sources = {0: PILES_UP, 1: BotSource(Rival, "clumsy"), 2: BotSource(Rival, "clumsy")}
    play_until(run, sources, lambda: run.games[0].over)
    assert (run.speed, run.is_lost) == (speed, speed > 1)


def test_a_timeline_stops_at_its_end_and_is_not_over():
    replay = random_replay(frames=300)
    timeline = Timeline(replay)
    assert play_until(timeline, {}, lambda: timeline.at_end) == replay.inputs.length
    timeline.play_frame({}, 0.0)
    assert (timeline.game.field.text(), timeline.is_over) == (list(replay.result.stack), False)
