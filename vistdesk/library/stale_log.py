"""Tell the write-ahead log of a crashed library from that of the file that has since been put in its place.

SQLite applies whatever log lies beside a database. So each write is counted in the file's header, as `user_version`.
"""

import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path

from vistdesk.library.connections import connect, has_log, is_sound, log_of
from vistdesk.library.snapshots import is_snapshot

_FIRST_FRAME = struct.Struct(">32xI20x60xi")
"""Past the log's header, the number of its first page and, if that is page 1, the `user_version` on it."""


def writes(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def count_write(connection: sqlite3.Connection, before: int) -> None:
    connection.execute(f"PRAGMA user_version = {before + 1}")


def has_stale_log(path: Path) -> bool:
    """False in any doubt, since a library's own log holds its last saves."""
    if not has_log(path):
        return False
    with suppress(OSError, sqlite3.Error, UnicodeError, struct.error):
        with log_of(path).open("rb") as log:  # first, since the file's count may rise meanwhile
            page, first_write = _FIRST_FRAME.unpack(log.read(_FIRST_FRAME.size))
        with closing(connect(path, "immutable=1")) as alone:
            # A snapshot is unpacked before it gets a log of its own.
            older = is_snapshot(alone) or (page == 1 and writes(alone) < first_write - 1)
        return (older or not is_sound(path, "mode=ro")) and is_sound(path, "immutable=1")
    return False
