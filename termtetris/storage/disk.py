"""Writes a file so that a crash leaves either the whole new file or the old one."""

from __future__ import annotations

import os
from contextlib import suppress


def write_whole(path: str, data: bytes) -> None:
    """Write to a temporary file and then move it into place. A file that is replaced keeps its permissions."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    partial = f"{path}.{os.getpid()}.partial"
    try:
        with open(partial, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # There may be no file to take them from.
            os.chmod(partial, os.stat(path).st_mode)
        os.replace(partial, path)
    finally:
        with suppress(OSError):
            os.remove(partial)
