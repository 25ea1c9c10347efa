"""Catches signals. A handler only notes the signal and wakes the loop, so that nothing is interrupted halfway."""

from __future__ import annotations

import os
import signal
from contextlib import suppress

FATAL = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM)
_CAUGHT = (*FATAL, signal.SIGTSTP, signal.SIGCONT, signal.SIGWINCH)
_STDIN = 0


class Stopped(BaseException):
    """The program was told to stop, by a signal, by Ctrl-C or by a dropped link. `status` is its exit status."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.status = 128 + number  # This is how a shell reports a program that a signal ended.


class Signals:
    """Collects signals in `pending` until it is closed. `fd` becomes readable whenever one arrives."""

    def __init__(self) -> None:
        self.pending: set[int] = set()
        self.fd, self._write_end = os.pipe()
        os.set_blocking(self._write_end, False)
        self._previous_wakeup_fd = signal.set_wakeup_fd(self._write_end, warn_on_full_buffer=False)
        self._previous_handlers = {number: signal.signal(number, self._note) for number in _CAUGHT}

    def _note(self, number: int, _frame: object) -> None:
        self.pending.add(number)

    def take(self, number: int) -> bool:
        """Say whether a signal is pending, and clear it."""
        found = number in self.pending
        self.pending.discard(number)
        return found

    def raise_if_fatal(self) -> None:
        for number in FATAL:
            if number in self.pending:
                raise Stopped(number)

    def suspend(self) -> None:
        """Stop this process and the rest of its pipeline, as Ctrl-Z would. Return when the shell brings it back."""
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        with suppress(OSError):
            os.killpg(os.getpgrp(), signal.SIGTSTP)
            # After `bg` the process runs, but the terminal is someone else's. So it stops again until `fg`.
            while self.take(signal.SIGCONT) and _in_background() and self.pending.isdisjoint(FATAL):
                os.kill(os.getpid(), signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, self._note)
        self.pending.discard(signal.SIGCONT)

    def close(self) -> None:
        signal.set_wakeup_fd(self._previous_wakeup_fd)
        for number, handler in self._previous_handlers.items():
            signal.signal(number, handler)
        os.close(self.fd)
        os.close(self._write_end)


def _in_background() -> bool:
    return os.tcgetpgrp(_STDIN) != os.getpgrp()
