"""The program that runs outside tmux, and lends that terminal to the game in the pane.

`lender.py lend SOCKET` passes the terminal to the game, and succeeds when the game has given it back in order.
Otherwise `lender.py reset SOCKET MODES` turns off whatever the game may have left on.

It runs without the pane's environment, so it imports only the standard library.
"""

from __future__ import annotations

import json
import os
import re
import select
import signal
import socket
import sys
import termios
import tty
from contextlib import suppress
from time import monotonic

# The variables that describe a terminal and the way to it. The game takes these from here, and keeps all others.
TERMINAL_VARIABLES = (
    "TERM",
    "TERMINFO",
    "TERM_PROGRAM",
    "TERM_PROGRAM_VERSION",
    "COLORTERM",
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "WINDOWID",
    "SSH_CONNECTION",
    "SSH_CLIENT",
    "SSH_TTY",
)
RESIZED = b"r"  # The lender sends this to the game.
GIVEN_BACK = b"g"  # The game sends this to the lender.

_TERMINAL = 0
_ANSWER_S = 2.0
# The kitty flags go before the alternate screen does, because that screen has flags of its own.
# In order, this turns off synchronised output, kitty keys, win32 keys, the mouse, focus reports and paste marks.
# It resets the style, the scrolling region, the cursor keys and the keypad, shows the cursor, and leaves the screen.
_RESET = (
    b"\x1b[?2026l\x1b[<u\x1b[?9001l\x1b[?1000l\x1b[?1006l\x1b[?1004l\x1b[?2004l"
    b"\x1b[m\x1b[r\x1b[?1l\x1b>\x1b[?25h\x1b[?1049l"
)


def lend(path: str) -> bool:
    """Lend the terminal and wait. Print the sequence that would put back the modes that only the terminal knows."""
    # The answer to this also comes after any answers that were meant for tmux, which would look like keys.
    answers = _ask(b"\x1b[?1007$p\x1b[5n", rb"\x1b\[0n")
    if not re.search(rb"\x1b\[\?1007;[24]\$y", answers):  # As in the game, the wheel is on unless it is said to be off.
        print("\x1b[?1007h", flush=True)
    variables = {name: os.environ[name] for name in TERMINAL_VARIABLES if name in os.environ}
    with socket.socket(socket.AF_UNIX) as game:

        def report_resize(*_: object) -> None:
            with suppress(OSError):
                game.send(RESIZED)

        game.connect(path)
        socket.send_fds(game, [json.dumps(variables).encode() + b"\n"], [_TERMINAL])
        signal.signal(signal.SIGWINCH, report_resize)
        return game.recv(1) == GIVEN_BACK


def reset(path: str, modes: str) -> None:
    """Put the terminal in order after the game or the lender was killed."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as game:
        # A game that outlived its lender is leaving now. This connection ends when it has left.
        game.connect(path)
        game.shutdown(socket.SHUT_WR)
        game.recv(1)
    os.set_blocking(_TERMINAL, True)
    _ask(_RESET + modes.encode() + b"\x1b[c", rb"\x1b\[\?[\d;]*c")


def _ask(query: bytes, answer_pattern: bytes) -> bytes:
    """Send a query, and take all input up to its answer so that none of it reaches the next program."""
    modes = termios.tcgetattr(_TERMINAL)
    heard = b""
    deadline = monotonic() + _ANSWER_S
    try:
        tty.setraw(_TERMINAL)
        os.write(_TERMINAL, query)
        while not re.search(answer_pattern, heard):
            seconds_left = deadline - monotonic()
            if seconds_left <= 0 or not select.select([_TERMINAL], [], [], seconds_left)[0]:
                break
            data = os.read(_TERMINAL, 4096)
            if not data:
                break
            heard += data
    finally:
        termios.tcsetattr(_TERMINAL, termios.TCSANOW, modes)
    return heard


def main(action: str, path: str, modes: str = "") -> int:
    """Carry out "lend" or "reset", and return the exit status."""
    with suppress(OSError, termios.error):  # The link has dropped, or the game is gone.
        if action == "reset":
            reset(path, modes)
            return 0
        if lend(path):
            return 0
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
