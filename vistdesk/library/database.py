"""The library's SQLite file: opening it, refusing one that is damaged or newer, and migrating it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock
from sqlite_utils import Database

from vistdesk.library.migrations import migrations
from vistdesk.system.atomic import write_atomically
from vistdesk.system.errors import VistdeskError

_PATIENCE = 15
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


class LibraryFile:
    """Each use has its own connection, so any thread or process may use it."""

    def __init__(self, folder: Path, copies: Path) -> None:
        self.path, self._folder, self._copies = folder / "library.db", folder, copies
        self.log, self._sound = folder / "library.db-wal", False
        with self.explained():
            if self._pending():
                copies.mkdir(parents=True, exist_ok=True)
                # Two processes that start together would both find the same migrations pending.
                with FileLock(folder / "library.lock"):
                    self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """Also on a full or read-only disk, where SQLite cannot make the files that readers share."""
        with self.explained():
            try:
                connection = self._connect()
            except sqlite3.OperationalError as error:
                if _code(error) not in _UNWRITABLE or (self.log.exists() and self.log.stat().st_size):
                    raise
                connection = sqlite3.connect(f"{self.path.absolute().as_uri()}?immutable=1", uri=True)
            with closing(connection):
                yield Database(connection, execute_plugins=False, recursive_triggers=False)

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """Take the write lock first: SQLite fails, without waiting, a reader that turns writer too late."""
        with self._sound_database() as db, db.conn:
            db.execute("BEGIN IMMEDIATE")
            self._refuse_a_newer(db)  # one may have come while this process was running
            yield db

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError) as error:
            if _code(error) in _DAMAGED or isinstance(error, UnicodeError):
                raise self._damaged(str(error)) from error
            cause = getattr(error, "strerror", None) or error
            unwritable = isinstance(error, OSError) or _code(error) in _UNWRITABLE
            advice = " Check that its disk has room and that the folder can be written to." * unwritable
            raise VistdeskError(f"The library in {self._folder} cannot be used: {cause}.{advice}") from error

    def _pending(self) -> bool:
        if not self.path.exists():
            return True
        with self.reading() as db:
            steps = self._refuse_a_newer(db)
            if not steps and set(db.table_names()) - {"_sqlite_migrations", "sqlite_sequence"}:
                raise self._damaged("it holds something else")
            # It is asked again, since another process may have just made it and saved a story.
            if not steps and any(self._copies.glob("*.jpg")) and not self._refuse_a_newer(db):
                raise self._damaged("it is empty, though there are photos beside it")
        return steps != _known_steps()

    def _migrate(self) -> None:
        if not self._pending():
            return
        with self._sound_database() as db:
            if migrations.applied(db):
                backups = self._folder / "backups"
                backups.mkdir(exist_ok=True)
                write_atomically(backups / f"library-{datetime.now():%Y%m%d-%H%M%S}.db", db.conn.serialize())
            db.enable_wal()
            migrations.apply(db)

    def _refuse_a_newer(self, db: Database) -> set[str]:
        """Give the migrations that it has been through."""
        if not db["_sqlite_migrations"].exists():
            return set()
        steps = {name for (name,) in db.execute("SELECT name FROM _sqlite_migrations WHERE migration_set = 'vistdesk'")}
        if steps - _known_steps():
            raise VistdeskError(f"{self.path} was made by a newer vistdesk. Update vistdesk to open it.")
        return steps

    @contextmanager
    def _sound_database(self) -> Iterator[Database]:
        """The whole file is checked before this process first writes to it."""
        with self.explained(), closing(self._connect()) as connection:
            if not self._sound and (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise self._damaged(verdict.splitlines()[-1])
            self._sound = True
            connection.execute("PRAGMA secure_delete = ON")
            yield Database(connection, execute_plugins=False)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=_PATIENCE)
        try:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("SELECT count(*) FROM sqlite_master")
        except BaseException:
            connection.close()
            raise
        return connection

    def _damaged(self, cause: str) -> VistdeskError:
        return VistdeskError(
            f"{self.path} is damaged ({cause}), and has been left as it is. Put a backup in its place or, to begin a "
            f"new library, move the folder {self._folder} aside."
        )


def _known_steps() -> set[str]:
    with closing(sqlite3.connect(":memory:")) as empty:
        return {step.name for step in migrations.pending(Database(empty, execute_plugins=False))}


def _code(error: Exception) -> int:
    """SQLite's primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
