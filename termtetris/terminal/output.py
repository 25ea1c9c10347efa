"""Writes to the terminal without ever waiting for it.

curses waits until a write is done, and does not say how much it wrote. So while the game runs, standard output is
a file in memory, called the spool, and what gathers there is passed on as fast as the terminal takes it.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

STDOUT = 1


class Output:
    """Points standard output at the spool until it is closed, and writes to the real terminal itself."""

    def __init__(self) -> None:
        self.fd = os.dup(STDOUT)  # the terminal
        self.waiting = b""  # the bytes that the terminal has had no room for yet
        self._spool = _scratch_file()
        os.dup2(self._spool, STDOUT)

    def drawn(self) -> bytes:
        """Return what curses has written since the last call."""
        size = os.lseek(self._spool, 0, os.SEEK_CUR)
        os.lseek(self._spool, 0, os.SEEK_SET)
        return os.pread(self._spool, size, 0)

    def send(self, data: bytes = b"") -> None:
        """Add `data` to what is waiting, and write as much of that as the terminal takes now."""
        self.waiting += data
        try:
            os.set_blocking(self.fd, False)  # The shell shares this flag, so it is put back at once.
            try:
                written = os.write(self.fd, self.waiting)
                self.waiting = self.waiting[written:]
            finally:
                os.set_blocking(self.fd, True)
        except BlockingIOError:
            pass
        except OSError:  # The link has dropped, which the next read will report.
            self.waiting = b""

    @contextmanager
    def direct(self) -> Iterator[None]:
        """Give curses the real terminal for a moment, because it sets the terminal's modes through standard output.

        Everything that is waiting is written first, so this may block.
        """
        data = self.waiting + self.drawn()
        self.waiting = b""
        with suppress(OSError):
            while data:
                written = os.write(self.fd, data)
                data = data[written:]
        os.dup2(self.fd, STDOUT)
        try:
            yield
        finally:
            os.dup2(self._spool, STDOUT)

    def close(self) -> None:
        os.dup2(self.fd, STDOUT)
        os.close(self.fd)
        os.close(self._spool)


def _scratch_file() -> int:
    """Open a file that has no name, in memory if possible, and return its descriptor."""
    with suppress(AttributeError, OSError):  # Not every system has files in memory.
        return os.memfd_create("picture")
    import tempfile

    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())
