"""A child process that is talked to in lines of JSON, and never waited for while it plays."""

from __future__ import annotations

import json
import os
import shlex
import signal
import subprocess
from contextlib import suppress
from time import monotonic
from typing import Any

from termtetris.text import UserError, quoted

Message = dict[str, Any]

LONGEST_LINE = 256 * 1024
LINES_A_SECOND = 1000
BYTES_A_SECOND = 1024 * 1024
_CHUNK = 64 * 1024  # read on one frame
_MOST_UNREAD = 1024 * 1024
_LAST_WORDS = 200  # characters of standard error
_GRACE_S = 0.3  # to act on `quit`, and again on SIGTERM


class Fault(Exception):
    """What a bot did wrong, in words that follow its name."""


class Process:
    def __init__(self, command: str) -> None:
        try:
            words = shlex.split(command)
            if not words:
                raise ValueError("the command is empty")
            # A session of its own keeps it off our terminal, and lets one signal reach all that it starts.
            pipe = subprocess.PIPE
            self._child = child = subprocess.Popen(
                words, 0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise UserError(f"cannot start the bot {quoted(command)}: {reason}; check the command") from None
        assert child.stdin and child.stdout and child.stderr
        self._pipes = child.stdin, child.stdout, child.stderr
        self._input, self._output, self._errors = (stream.fileno() for stream in self._pipes)
        for descriptor in (self._input, self._output, self._errors):
            os.set_blocking(descriptor, False)
        self._unsent = self._partial = self._said = b""
        self._second, self._lines, self._bytes = monotonic(), 0, 0
        self._hung_up_at: float | None = None
        self._gone = False

    @property
    def last_words(self) -> str:
        """The last line of its standard error."""
        lines = self._said.decode(errors="replace").strip().splitlines()
        return lines[-1].strip()[:_LAST_WORDS] if lines else ""

    def send(self, message: Message) -> None:
        self._unsent += json.dumps(message, separators=(",", ":")).encode() + b"\n"
        self._flush()

    def receive(self) -> list[Message]:
        """The messages that have arrived. A bot's death is raised only after all that it sent has been read."""
        self._flush()
        if len(self._unsent) > _MOST_UNREAD:
            raise Fault("has stopped reading its input")
        status = self._child.poll()
        data = _read(self._output)
        self._said = (self._said + (_read(self._errors) or b""))[-_CHUNK:]
        if data:
            return [_parsed(line) for line in self._split(data) if line.strip()]
        if status is not None:
            raise Fault(f"was ended by signal {-status}" if status < 0 else f"exited with status {status}")
        if data is not None:  # a dying process closes its pipes a moment before it has a status
            self._hung_up_at = self._hung_up_at or monotonic()
            if monotonic() - self._hung_up_at > _GRACE_S:
                raise Fault("closed its output")
        return []

    def close(self) -> None:
        """Ask it to quit, then tell it to, then kill it."""
        if self._gone:
            return
        try:
            self.send({"type": "quit"})
            self._pipes[0].close()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(_GRACE_S)
            self._signal(signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(_GRACE_S)
        finally:  # even if a second Ctrl-C cuts the wait short
            self.kill()

    def kill(self) -> None:
        if not self._gone:
            self._gone = True
            self._signal(signal.SIGKILL)
            self._child.wait()
            for pipe in self._pipes:
                pipe.close()

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
            os.killpg(self._child.pid, number)

    def _flush(self) -> None:
        with suppress(BlockingIOError, BrokenPipeError):  # `receive` reports why it is not listening
            if self._unsent:
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]

    def _split(self, data: bytes) -> list[bytes]:
        *lines, self._partial = parts = (self._partial + data).split(b"\n")
        if max(map(len, parts)) > LONGEST_LINE:
            raise Fault(f"sent a line of more than {LONGEST_LINE // 1024} KiB")
        if (now := monotonic()) - self._second >= 1:
            self._second, self._lines, self._bytes = now, 0, 0
        self._lines += len(lines)
        self._bytes += len(data)
        if self._lines > LINES_A_SECOND or self._bytes > BYTES_A_SECOND:
            raise Fault(f"flooded the game with over {LINES_A_SECOND} lines or {BYTES_A_SECOND >> 20} MiB in a second")
        return lines


def _read(descriptor: int) -> bytes | None:
    """None if there is nothing yet, and empty if there never will be."""
    try:
        return os.read(descriptor, _CHUNK)
    except BlockingIOError:
        return None


def _parsed(line: bytes) -> Message:
    with suppress(ValueError, RecursionError):
        message = json.loads(line)
        if isinstance(message, dict) and isinstance(message.get("type"), str):
            return message
    raise Fault(f"sent a line that is not a protocol message: {quoted(line.decode(errors='replace'))}")
