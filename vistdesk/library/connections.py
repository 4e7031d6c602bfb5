"""Open SQLite files, without ever making one by the way."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Literal
from urllib.parse import quote

Access = Literal["mode=rwc", "mode=rw", "mode=ro", "immutable=1"]
"""To make it if need be, to write, to read it with its log, or to read the file alone and touch nothing."""

_PATIENCE = 15


def connect(path: Path, access: Access = "mode=rw") -> sqlite3.Connection:
    connection = sqlite3.connect(f"file:{quote(os.fsencode(path), safe='')}?{access}", _PATIENCE, uri=True)
    try:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("SELECT count(*) FROM sqlite_master")
    except BaseException:
        connection.close()
        raise
    return connection


def log_of(path: Path) -> Path:
    """SQLite's write-ahead log."""
    return path.with_name(f"{path.name}-wal")


def has_log(path: Path) -> bool:
    try:
        return log_of(path).stat().st_size > 0
    except FileNotFoundError:
        return False


def code(error: Exception) -> int:
    """SQLite's primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: Exception) -> bool:
    return code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or isinstance(error, UnicodeError)


def is_sound(path: Path, access: Access) -> bool:
    try:
        with closing(connect(path, access)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except (sqlite3.Error, UnicodeError) as error:
        if is_damage(error):
            return False
        raise


def has_table(connection: sqlite3.Connection, name: str) -> bool:
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", [name]).fetchone())
