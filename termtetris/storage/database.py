"""Opens the SQLite file that holds the records, and refuses a file that is damaged, newer or another program's."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

FORMAT = 1
_APPLICATION_ID = 0x74657472  # "tetr" in ASCII
_OLDEST_SQLITE = (3, 24)  # This is the first version with ON CONFLICT DO UPDATE.
_READ_WAIT_S = 3
_WRITE_WAIT_S = 15
_IMPATIENT_DIVISOR = 30
# In these tables, `board` is the name of a ranking, and `rank` is what `Result.rank` returns.
_SCHEMA = (
    "CREATE TABLE profiles (name TEXT PRIMARY KEY COLLATE NOCASE)",
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY, profile TEXT NOT NULL COLLATE NOCASE, mode TEXT NOT NULL, board TEXT NOT NULL,
        ranked INTEGER NOT NULL, rank BLOB NOT NULL, result TEXT NOT NULL)""",
    "CREATE INDEX ranking ON games (mode, board, ranked, rank DESC, id)",
    "CREATE INDEX personal ON games (profile, mode, board, ranked, rank DESC, id)",
    "CREATE INDEX history ON games (profile, mode, id)",
    "CREATE TABLE replays (game INTEGER PRIMARY KEY REFERENCES games, data BLOB NOT NULL)",
    """CREATE TABLE best_sections (
        profile TEXT COLLATE NOCASE, mode TEXT, board TEXT, name TEXT, frames INTEGER NOT NULL,
        PRIMARY KEY (profile, mode, board, name))""",
    "CREATE TABLE standings (profile TEXT COLLATE NOCASE, mode TEXT, keeps TEXT NOT NULL, PRIMARY KEY (profile, mode))",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class Unusable(Exception):
    """The records file cannot be used. The message follows the file's path, and gives the reason and the remedy."""


@contextmanager
def transaction(path: str, *, write: bool, patient: bool = True) -> Iterator[sqlite3.Connection]:
    """Open the file for one transaction, which is committed unless it raises. Any fault becomes `Unusable`.

    The connection is closed afterwards, so that no lock or cache is held during play. A caller that is not `patient`
    waits only briefly for another program's lock.
    """
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        major, minor = _OLDEST_SQLITE
        raise Unusable(f"needs SQLite {major}.{minor} or later; use a Python that has it")
    wait_s: float = _WRITE_WAIT_S if write else _READ_WAIT_S
    if not patient:
        wait_s /= _IMPATIENT_DIVISOR
    try:
        if write:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        connection = sqlite3.connect(path, timeout=wait_s, isolation_level=None)
        try:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if _needs_tables(connection):
                if not write:  # Another process has only just created the file, so read from empty tables instead.
                    connection.close()
                    connection = sqlite3.connect(":memory:", isolation_level=None)
                for statement in _SCHEMA:
                    connection.execute(statement)
            yield connection
            connection.commit()
        finally:
            connection.close()
    except (sqlite3.Error, OSError) as error:
        raise Unusable(_explain(error)) from None


def _explain(error: Exception) -> str:
    """Word an error as the message of `Unusable`."""
    reason = str(getattr(error, "strerror", None) or error)
    # A missing table or column is damage, although SQLite reports it as an OperationalError.
    part_is_missing = reason.startswith("no such ") or " has no column " in reason
    if part_is_missing or not isinstance(error, sqlite3.OperationalError | OSError):
        return f"is damaged ({reason}) and is left as it is; restore it, or move it away"
    if "locked" in reason:
        return f"cannot be used ({reason}); close the program that holds it"
    return f"cannot be used ({reason}); check that its folder can be written and has room"


def _needs_tables(connection: sqlite3.Connection) -> bool:
    """Return True for a blank database and False for one of ours. Raise `Unusable` for any other."""
    [version] = connection.execute("PRAGMA user_version").fetchone()
    [application] = connection.execute("PRAGMA application_id").fetchone()
    is_ours = application == _APPLICATION_ID  # The version alone proves nothing, since other programs set it too.
    if is_ours and version > FORMAT:
        raise Unusable(f"has format {version}, from a newer termtetris, and is left as it is; upgrade")
    if is_ours and version == FORMAT:
        return False
    if application or version or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise Unusable("is another program's database and is left as it is; move it away")
    return True
