"""The library's SQLite file: opening it, refusing one that is missing, damaged or newer, and migrating it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, ReadWriteLock
from sqlite_utils import Database

from vistdesk.library import snapshots
from vistdesk.library.connections import Access, code, connect, has_log, is_damage, log_of
from vistdesk.library.copies import Copies
from vistdesk.library.migrations import migrations
from vistdesk.library.stale_log import count_write, has_stale_log, writes
from vistdesk.system.errors import VistdeskError

_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


class UnusableError(VistdeskError):
    """The database is missing, damaged or from a newer version, so a restore may take its place."""


class LibraryFile:
    """Each use has its own connection, so any thread or process may use it."""

    def __init__(self, folder: Path) -> None:
        self.path, self.folder, self._copies = folder / "library.db", folder, Copies(folder)
        self.log, self._sound = log_of(self.path), False

    def open(self) -> None:
        """Make it, or bring it up to date."""
        with self.explained():
            if has_stale_log(self.path) or self._pending():
                self._copies.folder.mkdir(parents=True, exist_ok=True)
                with self.lock():
                    self._drop_a_stale_log()
                    self._migrate()

    def lock(self) -> FileLock:
        """Two processes that start together would both find the same migrations pending."""
        return FileLock(self.folder / "library.lock")

    def windows(self) -> ReadWriteLock:
        """Each window holds it to read. Erasing and restoring hold it to write."""
        return ReadWriteLock(self.folder / "windows.lock", is_singleton=False)

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """Also on a full or read-only disk, where SQLite cannot make the files that readers share."""
        with self.explained():
            try:
                connection = self._connect()
            except sqlite3.OperationalError as error:
                if code(error) not in _UNWRITABLE or has_log(self.path):
                    raise
                connection = self._connect("immutable=1")
            with closing(connection):
                yield Database(connection, execute_plugins=False, recursive_triggers=False)

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """Take the write lock first: SQLite fails, without waiting, a reader that turns writer too late."""
        with self.checked() as db, db.conn:
            db.execute("BEGIN IMMEDIATE")
            steps_of(db, self.path)  # a newer one may have come while this process was running
            yield db
            if db.conn.total_changes:
                count_write(db.conn, writes(db.conn))

    @contextmanager
    def checked(self, access: Access = "mode=rw") -> Iterator[Database]:
        """The whole file is checked before this process first writes to it."""
        with self.explained(), closing(self._connect(access)) as connection:
            if not self._sound and (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise self._damaged(verdict.splitlines()[-1])
            self._sound = True
            yield Database(connection, execute_plugins=False)

    def compact(self) -> None:
        """Write it anew: a page that was ever split may hold stray bytes of rows that are gone."""
        with self.checked() as db:
            db.execute("VACUUM")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError) as error:
            if is_damage(error):
                raise self._damaged(str(error)) from error
            cause = getattr(error, "strerror", None) or error
            unwritable = isinstance(error, OSError) or code(error) in _UNWRITABLE
            advice = " Check that its disk has room and that the folder can be written to." * unwritable
            raise VistdeskError(f"The library in {self.folder} cannot be used: {cause}.{advice}") from error

    def _pending(self) -> bool:
        had_photos = any(self._copies.folder.glob("*.jpg"))  # first, since another process may be making the library
        if not (had_photos or self.path.exists()):
            return True
        if had_photos and self.path.exists() and not self.path.stat().st_size:  # SQLite would remove its log
            raise self._damaged("it is empty, though there are photos beside it")
        with self.reading() as db:
            db.execute("BEGIN")
            steps = steps_of(db, self.path)
            if not steps and set(db.table_names()) - {"_sqlite_migrations", "sqlite_sequence"}:
                raise self._damaged("it holds something else")
            if not steps and had_photos:
                raise self._damaged("it is empty, though there are photos beside it")
            return steps != _known_steps() or snapshots.is_snapshot(db.conn)

    def _drop_a_stale_log(self) -> None:
        """It is kept, since it has the last saves of the file that was here."""
        if has_stale_log(self.path):
            self.log.replace(log_of(snapshots.new_backup_path(self.folder, "unusable")))
            self.path.with_name(f"{self.path.name}-shm").unlink(missing_ok=True)

    def _migrate(self) -> None:
        if not self._pending():
            return
        with self.checked("mode=rwc") as db:
            if snapshots.is_snapshot(db.conn):
                snapshots.adopt(db.conn, self.folder)
            if migrations.applied(db) and migrations.pending(db) and db["stories"].count:
                self._copies.claim_for_newcomers(db.conn)
                with snapshots.snapshot(db.conn, snapshots.new_backup_path(self.folder)):
                    pass
            db.enable_wal()
            migrations.apply(db)

    def _connect(self, access: Access = "mode=rw") -> sqlite3.Connection:
        if access != "mode=rwc" and not self.path.exists():
            raise UnusableError(
                f"{self.path} is missing, and nothing has been changed. Put it back, or {self._ways_out()}"
            )
        return connect(self.path, access)

    def _damaged(self, cause: str) -> UnusableError:
        return UnusableError(
            f"{self.path} is damaged ({cause}), and has been left as it is. You can {self._ways_out()}"
        )

    def _ways_out(self) -> str:
        return (
            f"restore a backup (`vistdesk restore FILE`). To begin a new library, move the folder {self.folder} aside."
        )


def steps_of(db: Database, path: Path) -> set[str]:
    """The migrations that it has been through, unless it is from a newer version."""
    if not db["_sqlite_migrations"].exists():
        return set()
    steps = {name for (name,) in db.execute("SELECT name FROM _sqlite_migrations WHERE migration_set = 'vistdesk'")}
    if steps - _known_steps():
        raise UnusableError(f"{path} was made by a newer vistdesk. Update vistdesk to open it.")
    return steps


def _known_steps() -> set[str]:
    with closing(sqlite3.connect(":memory:")) as empty:
        return {step.name for step in migrations.pending(Database(empty, execute_plugins=False))}
