import json
import os

import pytest

from termtetris.storage.home import Home
from tests.support.desk import Desk
from tests.support.games import setup_of
from tests.support.program import STILL, Program, run


def play_two():
    """One game that is left, and one that tops out."""
    desk = Desk().play(setup_of(sets={"speed.gravity": "20G", "speed.lock": 1, "speed.are": 5}))
    desk.until_piece()
    desk.tap("r")
    desk.until(lambda: desk.game.over)
    return desk.app.home


@pytest.mark.slow
def test_each_game_is_appended_at_once_as_scores_has_it(own):
    own("config.toml", 'log = "my  games.jsonl"')
    log = own("my  games.jsonl", "{}\n")
    play_two()
    earlier, *games = map(json.loads, log.read_text().splitlines())
    assert (earlier, [game["reason"] for game in games]) == ({}, ["quit", "topped_out"])
    assert games == sorted(json.loads(run("scores", "--json").stdout), key=lambda game: game["id"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "reason"), [("no/log", "No such file"), (".", "directory"), ("fifo", "nothing reads")]
)
def test_a_log_that_cannot_be_written_costs_one_warning(own, name, reason):
    os.mkfifo(own("config.toml", f'log = "{name}"').with_name("fifo"))
    home = play_two()
    assert ([reason in warning for warning in home.warnings], len(home.records.everything(None))) == ([True], 2)


def test_a_fifo_with_a_reader_gets_the_lines(own):
    os.mkfifo(fifo := own("config.toml", 'log = "fifo"').with_name("fifo"))
    with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        play_two()
        assert [json.loads(line)["id"] for line in reader] == [1, 2]


@pytest.mark.parametrize("value", ["3", '""', '"a\\u0000"'])
def test_a_log_that_is_no_path_is_a_bad_setting(own, value):
    own("config.toml", f"log = {value}")
    home = Home()
    assert (home.settings.log, ["the path of a file" in warning for warning in home.warnings]) == (None, [True])


@pytest.mark.slow
def test_the_option_goes_over_the_setting(own, home, monkeypatch):
    unused = own("config.toml", 'log = "unused"').with_name("unused")
    monkeypatch.chdir(home)
    with Program(*STILL, "--log", "games") as program:
        program.until_piece()
        program.send(b"\x03")
        program.finish()
    assert (json.loads((home / "games").read_text())["reason"], unused.exists()) == ("quit", False)
