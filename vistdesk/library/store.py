"""Save and load stories. A call that returns has reached the disk."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec
from filelock import FileLock
from sqlite_utils import Database

from vistdesk.album.gathering import copy_name
from vistdesk.atomic import write_atomically
from vistdesk.errors import VistdeskError
from vistdesk.folders import library_folder
from vistdesk.library.migrations import migrations
from vistdesk.story.value import Story

_LARGEST_ID = 2**63 - 1


@dataclass(frozen=True)
class Entry:
    id: int
    created: datetime
    title: str
    photos: int
    cover: Path


class Library:
    """Each call has its own connection, so any thread or process may use the library."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or library_folder()
        self.copies = self.folder / "photos"
        self._file = self.folder / "library.db"
        with self._explained():
            self.copies.mkdir(parents=True, exist_ok=True)
            # Two processes that start together would both find the same migrations pending.
            with FileLock(self.folder / "library.lock"), self._database() as db:
                if len(migrations.applied(db)) > len(migrations.pending(Database(memory=True))):
                    raise VistdeskError(f"{self._file} was made by a newer vistdesk. Update vistdesk to open it.")
                db.enable_wal()
                migrations.apply(db)

    def add(self, story: Story, copies: Path) -> int:
        """Save a new story, taking its display copies from the folder `copies`, and give its ID."""
        with self._explained():
            # The copies go first, so that no row ever names a missing picture.
            for moment in story.moments:
                name = copy_name(moment.photo)
                if not (self.copies / name).exists():
                    write_atomically(self.copies / name, (copies / name).read_bytes())
        created = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._transaction() as db:
            return int(db.table("stories").insert({"created": created, **_row(story)}).last_rowid or 0)

    def replace(self, story_id: int, story: Story) -> None:
        """Save a change to a story whose display copies the library already has."""
        with self._transaction() as db:
            self._stored(db, story_id)
            db.table("stories").update(story_id, _row(story))

    def get(self, story_id: int) -> Story:
        with self._database() as db:
            stored = self._stored(db, story_id)
        try:
            return msgspec.json.decode(stored, type=Story)
        except msgspec.DecodeError as error:
            raise VistdeskError(f"Story {story_id} in {self._file} is damaged: {error}.") from error

    def entries(self) -> list[Entry]:
        """Every story, the newest first."""
        with self._database() as db:
            return [
                Entry(r["id"], datetime.fromisoformat(r["created"]), r["title"], r["photos"], self.copies / r["cover"])
                for r in db.query("SELECT id, created, title, photos, cover FROM stories ORDER BY id DESC")
            ]

    def _stored(self, db: Database, story_id: int) -> str:
        if 0 < story_id <= _LARGEST_ID:
            for row in db.query("SELECT story FROM stories WHERE id = ?", [story_id]):
                return str(row["story"])
        raise VistdeskError(f"There is no story {story_id}. `vistdesk list` shows the saved stories.")

    @contextmanager
    def _database(self) -> Iterator[Database]:
        with self._explained(), closing(sqlite3.connect(self._file, timeout=15)) as connection:
            db = Database(connection, execute_plugins=False)
            db.execute("PRAGMA synchronous = FULL")
            yield db

    @contextmanager
    def _transaction(self) -> Iterator[Database]:
        """Take the write lock first: SQLite fails, without waiting, a reader that turns writer too late."""
        with self._database() as db, db.conn:
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise VistdeskError(f"The library in {self.folder} cannot be used: {cause}.") from error


def _row(story: Story) -> dict[str, object]:
    return {
        "title": story.title.text,
        "photos": len(story.moments),
        "cover": copy_name(story.moments[0].photo),
        "story": msgspec.json.encode(story).decode(),
    }
