"""Asks tmux which client shows this pane, and whether the game can move to that client's terminal."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from typing import NamedTuple

from termtetris.text import UserError, quoted

_ANSWER_S = 10.0
_JUST_TYPED_S = 10
_MULTIPLEXERS = ("tmux", "screen")
# Terminals that report no key releases, by the start of their TERM or of the name that they gave tmux.
_PLAIN_TERMS = ("linux", "vt", "rxvt", "putty")
_PLAIN_PROGRAMS = ("XTerm", "VTE")
_OFF = ("", "0", "off")  # the ways in which tmux gives an option that is off


class CannotLeave(UserError):
    """The game has to stay in the pane. The message gives the cause and the remedy."""


class Server(NamedTuple):
    """The tmux server that this process runs under, and the program that talks to it."""

    program: str
    socket: str

    @property
    def command(self) -> list[str]:
        return [self.program, "-S", self.socket]

    def run(self, *words: str) -> list[str]:
        """Run a tmux command, and return the lines that it prints."""
        try:
            done = subprocess.run(
                [*self.command, *words], stdin=subprocess.DEVNULL, capture_output=True, timeout=_ANSWER_S, check=False
            )
        except (OSError, subprocess.TimeoutExpired):
            raise CannotLeave("tmux does not answer; check that `tmux list-clients` works here") from None
        if done.returncode:
            complaint = quoted(os.fsdecode(done.stderr).strip())
            raise CannotLeave(f"tmux said {complaint}; check that TMUX names a running tmux, version 2.4 or later")
        return os.fsdecode(done.stdout).splitlines()


class Client(NamedTuple):
    """A terminal that is attached to tmux. The fields are tmux's formats, and are empty where it is too old."""

    client_tty: str
    client_uid: str
    client_activity: str
    client_readonly: str
    client_control_mode: str
    client_utf8: str
    client_termfeatures: str
    session_id: str
    window_id: str
    destroy_unattached: str
    exit_unattached: str
    client_termname: str
    client_termtype: str

    @property
    def may_report_releases(self) -> bool:
        return not (self.client_termname.startswith(_PLAIN_TERMS) or self.client_termtype.startswith(_PLAIN_PROGRAMS))


class TmuxPlace(NamedTuple):
    """Where the player is in tmux."""

    server: Server
    client: Client
    pane_id: str


def find_place() -> TmuxPlace:
    """Find the pane on standard input and the client at which the player typed, or raise `CannotLeave`."""
    server = _find_server()
    window_id, pane_id = _find_pane(server)
    client = _find_client(server, window_id)
    if client.client_termname.startswith(_MULTIPLEXERS) or client.client_termtype.startswith(_MULTIPLEXERS):
        raise CannotLeave("this tmux runs inside another tmux or screen; start the game in the outermost one")
    # An old tmux does not give the client's user, so the owner of the server's socket stands in.
    client_user = client.client_uid or str(os.stat(server.socket).st_uid)
    if client_user != str(os.geteuid()):
        raise CannotLeave("another user attached this tmux; start the game as that user")
    if client.destroy_unattached not in _OFF or client.exit_unattached not in _OFF:
        raise CannotLeave("detaching would end this session; turn off destroy-unattached and exit-unattached")
    return TmuxPlace(server, client, pane_id)


def leaving_may_help() -> bool:
    """Say whether the game could leave tmux, for a terminal that may report key releases."""
    try:
        return find_place().client.may_report_releases
    except CannotLeave:
        return False


def list_clients(server: Server) -> list[Client]:
    """Return the terminals that are attached to the server."""
    # tmux spells the two options with hyphens.
    names = [field.replace("_unattached", "-unattached") for field in Client._fields]
    lines = server.run("list-clients", "-F", "|".join(f"#{{{name}}}" for name in names))
    rows = [line.split("|", len(names) - 1) for line in lines]
    return [Client(*row) for row in rows if len(row) == len(names)]


def _find_server() -> Server:
    program = shutil.which("tmux")
    if program is None:
        raise CannotLeave("there is no tmux program on PATH; add its folder to PATH")
    socket = os.environ.get("TMUX", "").rsplit(",", 2)[0]  # The server's process and a session follow the path.
    if not os.path.exists(socket):
        raise CannotLeave("TMUX names a tmux that is not running; unset TMUX")
    return Server(os.path.abspath(program), os.path.abspath(socket))


def _find_pane(server: Server) -> tuple[str, str]:
    """Find the window and pane by their terminal, because a window opened from a pane inherits its TMUX_PANE."""
    try:
        own_tty = os.ttyname(0)
    except OSError:
        own_tty = None
    for line in server.run("list-panes", "-a", "-F", "#{window_id}|#{pane_id}|#{pane_tty}"):
        window_id, pane_id, tty = line.split("|", 2)
        if tty == own_tty:
            return window_id, pane_id
    raise CannotLeave("this terminal is not a pane of the tmux that TMUX names; start the game in one, or unset TMUX")


def _find_client(server: Server, window_id: str) -> Client:
    """Of the clients that show the window and can type, find the one that was used last."""
    viewers = [client for client in list_clients(server) if client.window_id == window_id]
    if not viewers:
        raise CannotLeave("no attached terminal shows this pane; attach to it first")
    typists = [client for client in viewers if client.client_readonly != "1"]
    if not typists:
        raise CannotLeave("this terminal is attached read-only; attach without -r")
    # The times are in whole seconds. The client that tmux itself calls current settles a tie.
    current = server.run("display-message", "-p", "#{client_tty}") if len(typists) > 1 else []
    latest = max(typists, key=lambda client: (int(client.client_activity or 0), client.client_tty in current))
    # Typing through a control client does not count as activity, so it is the typist unless another has just typed.
    controlled = any(client.client_control_mode == "1" for client in typists)
    just_typed = time.time() - int(latest.client_activity or 0) < _JUST_TYPED_S
    if latest.client_control_mode == "1" or (controlled and not just_typed):
        raise CannotLeave("this terminal uses tmux's control mode; attach without -C or -CC")
    return latest
