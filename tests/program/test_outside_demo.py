import os
import signal

import pytest

from tests.support.outside import Guest
from tests.support.program import Program, run

pytestmark = pytest.mark.slow


def test_it_plays_marathon_under_its_own_name_and_starts_again(home):
    guest = Guest(home)
    with Program("demo", "--bot", guest.command) as program:
        program.until("DEMO  Testbot")
        program.until(lambda: guest.kinds().count("play") >= 3)
        program.press("r")
        program.until(lambda: guest.kinds().count("start") == 2)
        program.press("q")
        assert (program.finish(), program.left_behind(), guest.left_over()) == (0, [], [])
        assert b"Demo, Testbot: Marathon" in program.output()
    assert guest.kinds()[-1] == "quit"


@pytest.mark.parametrize(("way", "status"), [("q", 0), ("ctrl-c", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_hung_bot_is_gone_however_the_demo_ends(home, way, status):
    guest = Guest(home, "hangs")
    with Program("demo", "--bot", guest.command) as program:
        program.until(lambda: "suggest" in guest.kinds())
        if way.startswith("SIG"):
            os.kill(program.pid, getattr(signal, way))
        else:
            program.send(b"q" if way == "q" else b"\x03")
        assert (program.finish(), program.left_behind(), guest.left_over()) == (status, [], [])


def test_a_failure_ends_the_program_with_its_line(home):
    guest = Guest(home, "dies")
    with Program("demo", "--bot", guest.command) as program:
        assert (program.finish(), program.left_behind(), guest.left_over()) == (1, [], [])
        assert b"termtetris: the bot 'Testbot' exited with status 1; it last said: out of" in program.output()
        assert b"first line" not in program.output()


def test_a_bot_that_cannot_start():
    with Program("demo", "--bot", "./no-such-bot") as program:
        assert (program.finish(), program.left_behind()) == (1, [])
        assert b"cannot start the bot './no-such-bot'" in program.output()


@pytest.mark.parametrize(("option", "words"), [("--set=game.width=8", "8 columns"), ("--skill=casual", "built-in bot")])
def test_refusals(home, option, words):
    result = run("demo", "--bot", Guest(home).command, option)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1) and words in result.stderr
