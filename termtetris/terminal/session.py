"""Taking over the terminal, and giving it back as it was however the program ends."""

from __future__ import annotations

import os
import select
import signal
import sys
import termios
from contextlib import ExitStack, suppress
from time import monotonic

from termtetris.terminal.canvas import Canvas
from termtetris.terminal.events import Event, Notice, Paste, Reply
from termtetris.terminal.keys.keyboard import Keyboard
from termtetris.terminal.output import STDOUT, Output
from termtetris.terminal.pacing import QUERIES, LinkPacer
from termtetris.terminal.parsing.parser import Parsed, Parser
from termtetris.terminal.screen import Screen, choose_term
from termtetris.terminal.signals import Signals, Stopped
from termtetris.text import UserError

_STDIN = 0
_LONGEST_FAREWELL_S = 15.0
_MAX_SIZE = 1000
_DISAMBIGUATE, _RELEASES, _ALL_KEYS = 1, 2, 8  # of the kitty flags, all five of which are asked for
_MOUSE_ON = b"\x1b[?1000h\x1b[?1006h"
_MOUSE_OFF = b"\x1b[?1000l\x1b[?1006l"
_MODE_IS_ON = 1
_MODE_IS_OFF = (2, 4)  # the second is for good


class Terminal:
    """A context manager. Detection never waits: the answers to its queries arrive later, as input.

    A `remote` player has no shell to be suspended to, and is not at this machine's X server.
    """

    def __init__(self, source: str = "auto", *, remote: bool = False) -> None:
        self._remote = remote
        self.keyboard = Keyboard(source)
        self.replies: dict[str, int] = {}
        self._parser = Parser()
        self._pacer = LinkPacer()
        self._entered = self._win32 = self._asked_x11 = False
        self._retry_draw_at: float | None = None
        self._wheel_was_on: bool | None = None  # None until the terminal has had its chance to say
        self._mouse_reports = False

    def __enter__(self) -> Terminal:
        if not os.isatty(_STDIN):
            raise UserError("playing needs a terminal; run it in one (over SSH: ssh -t), or use `termtetris sim`")
        with ExitStack() as undo:
            if not os.isatty(STDOUT):
                _borrow_stdout(undo)
            choose_term(STDOUT)
            self._signals = Signals()
            undo.callback(self._signals.close)
            self.screen = Screen()
            self._output = Output()
            undo.callback(self._output.close)
            undo.callback(self._leave)
            self._enter()
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def _enter(self) -> None:
        self._entered = True
        with self._output.direct():
            self.screen.enter()
        self._resize()
        self._ask()

    def _ask(self) -> None:
        # Only now: the alternate screen has a stack of kitty flags of its own.
        kitty = b"\x1b[>31u\x1b[?u" if self.keyboard.allows("kitty") else b""
        self._send(b"", "status")  # ahead of the first picture, to time the link while it is empty
        self._send(kitty + b"\x1b[?1004h\x1b[?2004h\x1b[?1007$p\x1b[?2026$p\x1b[?9001$p", "device")

    def _leave(self) -> None:
        if not self._entered:
            return
        self._entered = False
        self._report_mouse(False)
        kitty = b"\x1b[<u" if self.keyboard.allows("kitty") else b""
        wheel = b"\x1b[?1007h" if self._wheel_was_on else b""
        win32 = b"\x1b[?9001l" if self._win32 else b""
        self._send(b"\x1b[?1004l\x1b[?2004l" + wheel + win32 + kitty)
        self._wheel_was_on = None
        self._win32 = False
        with self._output.direct():
            self.screen.leave()
        try:
            self._send(b"", "device")
            self._drain()
        finally:
            with self._output.direct():
                self.screen.restore_modes()

    def _drain(self) -> None:
        """Swallow input up to the answer to our last query, so that nothing meant for the game reaches the shell.

        That is late releases and replies, and the keys that were typed while the game was still on the screen.
        """
        latest = monotonic() + _LONGEST_FAREWELL_S
        with suppress(OSError, Stopped, termios.error):
            while self._pacer.awaits("device") and (left := min(self._pacer.give_up_at(), latest) - monotonic()) > 0:
                if self._select([_STDIN], left):
                    for parsed in self._parser.feed(self._read(), 0):
                        if isinstance(parsed, Reply) and parsed.query in QUERIES:
                            self._pacer.answered(parsed.query, monotonic())
            termios.tcflush(_STDIN, termios.TCIFLUSH)
        self._pacer = LinkPacer()
        self._parser.drop_unfinished()

    def _resize(self) -> None:
        width, height = 0, 0
        with suppress(OSError):
            width, height = os.get_terminal_size(self._output.fd)
        self.canvas = Canvas(min(width, _MAX_SIZE) or 80, min(height, _MAX_SIZE) or 24)  # a serial line says 0
        self.screen.resize(self.canvas.width, self.canvas.height)

    def _send(self, data: bytes, query: str = "") -> None:
        data += QUERIES.get(query, b"")
        self._output.send(data)
        self._pacer.sent(len(data), query, monotonic())

    def _select(self, inputs: list[int], timeout: float | None) -> list[int]:
        """The inputs that are ready. Meanwhile, output that had to wait goes on its way."""
        ready, room, _ = select.select(inputs, [self._output.fd] if self._output.waiting else [], [], timeout)
        if room:
            self._output.send()
        return ready

    def _read(self) -> bytes:
        try:
            data = os.read(_STDIN, 4096)
        except OSError:
            data = b""
        if not data:
            raise Stopped(signal.SIGHUP)
        return data

    def ring(self) -> None:
        if not self._output.waiting:
            self._send(b"\a")

    def draw(self) -> None:
        """Send what has changed on the canvas, unless the link is behind."""
        canvas = self.canvas
        if not (canvas.changes or canvas.cleared or canvas.skipped):
            return
        now = monotonic()
        self._retry_draw_at = self._pacer.blocked_until(now)
        if self._retry_draw_at or self._output.waiting:
            canvas.skip()
            return
        tick = len(canvas.changes) <= 2 and not (canvas.cleared or canvas.skipped)  # of the clock
        self.screen.draw(canvas)
        if picture := _shortened(self._output.drawn()):
            if not tick and self.replies.get("2026") in (1, 2):
                picture = b"\x1b[?2026h" + picture + b"\x1b[?2026l"
            self._send(picture, self._pacer.query_due(now))
        if not (self._asked_x11 or self._remote):  # after the first picture, which it would delay
            self._asked_x11 = True
            self.keyboard.connect_x11()

    def wait(self, deadline: float | None) -> list[Event]:
        """Sleep until something happens or `deadline` passes. Raises `Stopped` when it is time to leave."""
        wheel_sends_arrows = self._wheel_was_on is not None and not self.keyboard.wheel.silenced
        self._report_mouse(wheel_sends_arrows and bool(self.keyboard.modifiers.buttons))
        now = monotonic()
        for other in (self._parser.deadline(), self.keyboard.deadline(now), self._retry_draw_at):
            if other is not None and (deadline is None or other < deadline):
                deadline = other
        timeout = None if deadline is None else max(deadline - now, 0)
        ready = self._select([_STDIN, self._signals.fd], timeout)
        now = monotonic()
        events: list[Event] = []
        for parsed in self._parser.feed(self._read(), now) if _STDIN in ready else self._parser.expire(now):
            events += self._interpret(parsed, now)
        self._parser.uneven = self.keyboard.repeats.uneven
        events += self.keyboard.poll(now)
        if self._signals.fd in ready:
            os.read(self._signals.fd, 4096)
        if self._signals.pending:
            events += self._obey_signals()
        return events

    def _interpret(self, parsed: Parsed, now: float) -> list[Event]:
        if isinstance(parsed, Reply):
            self._note_reply(parsed, now)
            return []
        if isinstance(parsed, Notice):
            return [*self.keyboard.release_all(), parsed]
        if isinstance(parsed, Paste):
            return [parsed]
        letter = self.keyboard.control_letter(parsed)
        if letter in ("c", "\\"):
            raise Stopped(signal.SIGINT if letter == "c" else signal.SIGQUIT)
        if letter == "z":
            self._signals.pending.add(signal.SIGTSTP)
            return []
        return [*self.keyboard.hear(parsed, now)]

    def _note_reply(self, reply: Reply, now: float) -> None:
        self.replies[reply.query] = reply.value
        if self._wheel_was_on is None and reply.query in ("1007", "device"):
            self._turn_wheel_off(reply.value)
        if reply.query in QUERIES:
            self._pacer.answered(reply.query, now)
            self.keyboard.repeats.far = self._pacer.far
        elif reply.query == "kitty":
            self._parser.escape_is_coded = bool(reply.value & (_DISAMBIGUATE | _ALL_KEYS))
            if reply.value & _RELEASES and reply.value & _ALL_KEYS:
                self.keyboard.offer("kitty")
            elif reply.value & _RELEASES:  # Enter and Tab would seem held for ever
                self._send(b"\x1b[=2;3u")
        elif reply.query == "9001" and reply.value in (1, 2) and self.keyboard.wants_win32():
            self._win32 = True
            self._send(b"\x1b[?9001h")
            self.keyboard.offer("win32")

    def _turn_wheel_off(self, state: int) -> None:
        """Stop the mouse wheel from sending arrows (mode 1007), once we know how to leave it.

        `state` is the terminal's answer, or 0 if it gave none. The mode is then taken to be on, as it usually is.
        """
        self._wheel_was_on = state not in _MODE_IS_OFF
        self.keyboard.wheel.silenced = state == _MODE_IS_ON or state in _MODE_IS_OFF
        if self._wheel_was_on:
            self._send(b"\x1b[?1007l")

    def _report_mouse(self, wanted: bool) -> None:
        """Turn mouse reports on or off. In a terminal without mode 1007 they keep the wheel from sending arrows.

        They are on only while a game runs, because they also keep the mouse from selecting text.
        """
        if wanted != self._mouse_reports:
            self._mouse_reports = wanted
            self._send(_MOUSE_ON if wanted else _MOUSE_OFF)

    def _obey_signals(self) -> list[Event]:
        signals = self._signals
        signals.raise_if_fatal()
        events: list[Event] = []
        suspend, continued = signals.take(signal.SIGTSTP) and not self._remote, signals.take(signal.SIGCONT)
        if suspend or continued:
            if continued:  # after SIGSTOP a shell may have had the terminal
                with self._output.direct():
                    self.screen.reclaim()
            self._leave()
            if suspend:
                signals.suspend()
                signals.raise_if_fatal()
            self._enter()
            events += [*self.keyboard.release_all(), Notice.SUSPENDED, Notice.RESIZED]
        if signals.take(signal.SIGWINCH):
            self._resize()
            events.append(Notice.RESIZED)
        return events


def _shortened(picture: bytes) -> bytes:
    """Without what xterm's description makes curses repeat: a tenth of the bytes, which a slow link feels."""
    if b"\x1b(0" in picture:  # we never ask for the other character set, but a terminal's description may
        return picture
    return (
        picture.replace(b"\x1b(B", b"")
        .replace(b"\x1b[39;49m\x1b[m", b"\x1b[m")
        .replace(b"\x1b[39;49m\x1b[0", b"\x1b[0")
    )


def _borrow_stdout(undo: ExitStack) -> None:
    """Point standard output, where curses draws, at the terminal until `undo` is closed."""
    if sys.stdout:
        sys.stdout.flush()
    try:
        tty = os.open("/dev/tty", os.O_WRONLY)
    except OSError:
        tty = os.dup(_STDIN)
    saved = os.dup(STDOUT)
    undo.callback(os.close, saved)
    undo.callback(os.dup2, saved, STDOUT)
    os.dup2(tty, STDOUT)
    os.close(tty)
