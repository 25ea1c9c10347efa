"""The wheel, pastes and Ctrl-C through the real program, and the modes that they need."""

import os
import signal

import pytest

from tests.support.program import STILL, Program, columns_of, rows_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("diagnostics")]

WHEEL_OFF = b"\x1b[?1007l"
WHEEL_ON = b"\x1b[?1007h"


def test_the_wheel_sticks_nowhere_and_a_paste_plays_nothing():
    with Program(*STILL, kitty=True) as program:
        program.until_piece()
        program.tap("tab")
        program.until("Input kitty keyboard")
        assert b"\x1b[?2004h" in program.output()
        start = program.piece()
        program.send(b"\x1b[200~see you tomorrow\r\x03q\x1b[201~\x1bOB")
        program.until(lambda: program.piece() != start)
        program.run_for(0.5)
        assert program.piece() == {(x, y - 1) for x, y in start}


@pytest.mark.parametrize(("answer", "switches"), [(1, 2), (2, 0), (0, 2)], ids=["on", "off", "unknown"])
def test_the_wheel_is_given_back_as_it_was_found_on_suspending_and_on_leaving(answer, switches):
    with Program(*STILL, modes={1007: answer}) as program:
        program.until_piece()
        program.send(b"\x1a")
        program.until(lambda: not program.left_behind() or "PAUSED" in program.text())
        os.kill(program.pid, signal.SIGCONT)
        program.until("PAUSED")
        program.run_for(0.3)
        os.kill(program.pid, signal.SIGTERM)
        program.finish()
        assert program.left_behind() == []
        assert program.output().count(WHEEL_OFF) == program.output().count(WHEEL_ON) >= switches
        assert (WHEEL_OFF in program.output()) == bool(switches)


@pytest.mark.parametrize("data", [b"\x1b[1089;5u", b"\x1b[27;5;99~", b"\x1b[200~never ended\x03"])
def test_ctrl_c_leaves(data):
    with Program(*STILL, kitty=True) as program:
        program.until_piece()
        program.send(data)
        assert program.finish() in (130, -signal.SIGINT)
        assert program.left_behind() == []


def test_a_ctrl_that_is_a_button_neither_leaves_nor_suspends_but_the_other_one_leaves(own):
    own("config.toml", '[keys]\nflip = "lctrl"\nleft = "c"\nhold = []')
    with Program(*STILL, kitty=True) as program:
        program.until_piece()
        program.tap("tab")
        edge = columns_of(program.piece())[0]
        program.send(b"\x1b[57442;5u\x1b[99;5u\x1b[99;5:3u")
        program.until(lambda: columns_of(program.piece())[:1] == [edge - 1])
        program.send(b"\x1b[122;5u\x1b[122;5:3u")
        program.until(lambda: len(rows_of(program.piece())) > 2)
        program.send(b"\x1b[57448;5u\x1b[99;5u")
        assert program.finish() in (130, -signal.SIGINT)


def test_without_mode_1007_mouse_reports_take_the_wheel_while_a_game_runs():
    with Program(*STILL, kitty=True, modes={1007: 0}) as program:
        program.until(lambda: "mouse reports" in program.left_behind())
        program.tap("p")
        program.until(lambda: "mouse reports" not in program.left_behind())
