"""Borrows the terminal outside tmux.

`tmux detach-client -E` replaces the player's client with a short script. The script runs `lender.py`, which passes
the terminal to this process over a private socket, and then it attaches again. The game itself never moves, so it keeps
its folder, arguments, environment, open sockets, output and exit status.
"""

from __future__ import annotations

import json
import os
import re
import select
import shlex
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from termtetris.terminal.tmux import lender
from termtetris.terminal.tmux.clients import CannotLeave, TmuxPlace, find_place, list_clients

_ARRIVAL_S = 30.0  # The player's shell reads its start-up files first.
_RETURN_S = 5.0
_POLL_S = 0.02
# A folder whose name no shell needs to have quoted, and which is short enough to hold a socket.
_PLAIN_FOLDER = re.compile(r"/[A-Za-z0-9_./-]{0,70}")
_NOT_LENT = "the terminal outside tmux was not handed over; check that tmux's default-shell can run /bin/sh"

# The pane or its whole session may have ended by the time the script attaches.
_SCRIPT = """\
trap '' INT QUIT TSTP
tty_modes=$(stty -g)
modes=$({lender} lend {socket}) || {lender} reset {socket} "$modes"
stty "$tty_modes" 2>/dev/null
rm -rf {folder}
for target in {pane} {session}; do
    if {tmux} has-session -t "$target" 2>/dev/null; then
        trap - INT QUIT TSTP
        exec {tmux} {features} attach-session -E -t "$target"
    fi
done
"""


@contextmanager
def outer_terminal() -> Iterator[None]:
    """Make the terminal outside tmux this process's standard input and output, or raise `CannotLeave`."""
    place = find_place()
    with ExitStack() as undo:
        try:
            folder = _private_folder()
            undo.callback(shutil.rmtree, folder, ignore_errors=True)
            listener = undo.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(os.path.join(folder, "socket"))
            listener.listen()
            script = _write_script(place, folder)
        except OSError as error:
            raise CannotLeave(f"no temporary file can be made ({error.strerror}); set TMPDIR") from None
        place.server.run("detach-client", "-t", place.client.client_tty, "-E", f"exec /bin/sh {script}")
        link, terminal, variables = _receive(listener, script)
        undo.callback(os.close, terminal)
        undo.callback(_await_return, place, terminal)
        undo.callback(listener.close)  # Before that wait, since the lender's reset may be waiting for this.
        with link, _following(link), _standard_streams(terminal), _environment(variables):
            yield


def _private_folder() -> str:
    """Make a folder for the script and the socket, which only this user can enter."""
    parent = tempfile.gettempdir()
    return tempfile.mkdtemp(prefix="leave-tmux-", dir=parent if _PLAIN_FOLDER.fullmatch(parent) else "/tmp")


def _write_script(place: TmuxPlace, folder: str) -> str:
    """Write the script that stands in for the client. It is a file so that the player's shell parses none of it."""
    client = place.client
    features = []
    if client.client_utf8 == "1":
        features.append("-u")
    if client.client_termfeatures:
        features += ["-T", client.client_termfeatures]
    text = _SCRIPT.format(
        lender=shlex.join([sys.executable, "-I", "-S", os.path.abspath(lender.__file__)]),
        socket=shlex.quote(os.path.join(folder, "socket")),
        folder=shlex.quote(folder),
        tmux=shlex.join(place.server.command),
        features=shlex.join(features),
        pane=shlex.quote(f"{client.session_id}:{client.window_id}.{place.pane_id}"),
        session=shlex.quote(client.session_id),
    )
    path = os.path.join(folder, "script")
    with open(path, "wb") as file:
        file.write(os.fsencode(text))
    return path


def _receive(listener: socket.socket, script: str) -> tuple[socket.socket, int, dict[str, str]]:
    """Wait for the lender, and return the link to it, the terminal and the terminal's variables."""
    deadline = time.monotonic() + _ARRIVAL_S
    while not select.select([listener], [], [], _POLL_S)[0]:
        if time.monotonic() > deadline or not os.path.exists(script):  # The script removes itself when it ends.
            raise CannotLeave(_NOT_LENT)
    link, _ = listener.accept()
    try:
        message, (terminal,), _, _ = socket.recv_fds(link, 65536, 1)
        os.set_inheritable(terminal, False)
        return link, terminal, json.loads(message.partition(b"\n")[0])
    except (OSError, ValueError):
        link.close()
        raise CannotLeave(_NOT_LENT) from None


@contextmanager
def _following(link: socket.socket) -> Iterator[None]:
    """Turn the lender's news into signals, since the terminal sends its own only to the lender."""
    finished = threading.Event()

    def follow() -> None:
        with suppress(OSError):
            while link.recv(1) == lender.RESIZED:
                os.kill(os.getpid(), signal.SIGWINCH)
        if not finished.is_set():
            os.kill(os.getpid(), signal.SIGHUP)

    # The game catches SIGHUP while it runs. One that comes just after it has ended must not cost the result line.
    handler = signal.signal(signal.SIGHUP, lambda *_: None)
    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        with suppress(OSError):
            link.send(lender.GIVEN_BACK)
        with suppress(OSError):
            link.shutdown(socket.SHUT_RDWR)
        thread.join()
        signal.signal(signal.SIGHUP, handler)


@contextmanager
def _standard_streams(terminal: int) -> Iterator[None]:
    """Point standard input and output at `terminal` for a while."""
    sys.stdout.flush()
    with ExitStack() as undo:
        for stream in (0, 1):
            saved = os.dup(stream)
            undo.callback(os.close, saved)
            undo.callback(os.dup2, saved, stream)
            os.dup2(terminal, stream)
        yield


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    """Swap the variables that describe the pane for those of the outer terminal, for a while."""
    before = dict(os.environ)
    for name in (*lender.TERMINAL_VARIABLES, "TMUX", "TMUX_PANE"):
        os.environ.pop(name, None)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _await_return(place: TmuxPlace, terminal: int) -> None:
    """Wait until the client is back, so that the next command in the pane finds it. A dropped link ends the wait."""
    deadline = time.monotonic() + _RETURN_S
    with suppress(CannotLeave):
        while os.isatty(terminal) and time.monotonic() < deadline:
            if any(client.client_tty == place.client.client_tty for client in list_clients(place.server)):
                return
            time.sleep(_POLL_S)
