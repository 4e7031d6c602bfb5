"""Save, load and find stories. A call that returns has reached the disk."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, ReadWriteLock, Timeout
from sqlite_utils import Database

from vistdesk.atomic import write_atomically
from vistdesk.errors import VistdeskError
from vistdesk.folders import library_folder
from vistdesk.library import search
from vistdesk.library.migrations import migrations
from vistdesk.story.value import Story

UNTITLED = "Untitled story"
_LARGEST_ID = 2**63 - 1
_LISTED = "SELECT id, created, title, photos, cover, cover_turns, taken, words FROM stories"


@dataclass(frozen=True)
class Entry:
    id: int
    created: datetime
    title: search.Marked
    photos: int
    cover: Path
    cover_turns: int
    day: date
    """When its first dated photo was taken or, without one, when it was begun."""
    snippet: search.Marked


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

    def add(self, story: Story, copies: Path | None = None) -> int:
        """Save a new story and give its ID. The display copies that the library lacks are in `copies`."""
        with self._transaction() as db:
            # The copies go first, so that no row ever names a missing picture.
            for photo in story.photos:
                if copies and not (self.copies / photo.copy).exists():
                    write_atomically(self.copies / photo.copy, (copies / photo.copy).read_bytes())
            return _insert(db, story)

    def replace(self, story_id: int, story: Story) -> None:
        """Save a change to a story whose display copies the library already has."""
        row = _row(story)
        with self._transaction() as db:
            self._update(db, story_id, row)
            _index(db, story_id, story, row)

    def set_deleted(self, story_id: int, deleted: bool) -> None:
        """Hide a story, or bring it back. It goes for good when the last window closes."""
        with self._transaction() as db:
            self._update(db, story_id, {"deleted": deleted})

    def get(self, story_id: int) -> Story:
        with self._database() as db:
            wanted = [story_id if 0 < story_id <= _LARGEST_ID else 0]
            row = db.execute("SELECT story FROM stories WHERE id = ? AND NOT deleted", wanted).fetchone()
        if not row:
            raise _missing(story_id)
        try:
            return msgspec.json.decode(row[0], type=Story)
        except msgspec.DecodeError as error:
            raise VistdeskError(f"Story {story_id} in {self._file} is damaged: {error}.") from error

    def find(self, query: str = "") -> list[int]:
        """The story whose ID the query is, then those that have all its words, the newest first."""
        with self._database() as db:
            if not query.strip():
                return [row[0] for row in db.execute("SELECT id FROM stories WHERE deleted = 0 ORDER BY id DESC")]
            found = list(db.execute("SELECT id FROM stories WHERE id = ?", [search.story_number(query)]))
            if expression := search.match_expression(query):
                found += db.execute("SELECT rowid FROM search(?) ORDER BY rowid DESC", [expression])
            deleted = set(db.execute("SELECT id FROM stories WHERE deleted = 1"))
        return [row[0] for row in dict.fromkeys(found) if row not in deleted]

    def entries(self, ids: list[int] | None = None, query: str = "") -> list[Entry]:
        """These stories, or all that the query finds, as a list shows them."""
        ids = self.find(query) if ids is None else ids
        with self._database() as db:
            rows = db.query(f"{_LISTED} WHERE id IN (SELECT value FROM json_each(?))", [str(ids)])
            found = {row["id"]: self._entry(row, query) for row in rows}
        return [found[story_id] for story_id in ids if story_id in found]

    @contextmanager
    def open_for_undo(self) -> Iterator[None]:
        """Keep deleted stories and unused copies, which Undo may want. The last to leave removes them."""
        with self._explained():
            windows = ReadWriteLock(self.folder / "windows.lock", is_singleton=False)
            windows.acquire_read()
        with closing(windows):
            try:
                yield
            finally:
                windows.release()
            with suppress(Timeout, VistdeskError), windows.write_lock(blocking=False):  # or the next to leave will
                self._tidy()

    def _tidy(self) -> None:
        with self._transaction() as db:
            for table, column in (("search", "rowid"), ("copies", "story"), ("stories", "id")):
                db.execute(f"DELETE FROM {table} WHERE {column} IN (SELECT id FROM stories WHERE deleted = 1)")
        with self._transaction() as db:
            used = {row[0] for row in db.execute("SELECT name FROM copies")}
            for copy in self.copies.glob("[0-9a-f]" * 32 + ".jpg"):
                if copy.name not in used:
                    copy.unlink()

    def _entry(self, row: dict[str, Any], query: str) -> Entry:
        created = datetime.fromisoformat(row["created"])
        return Entry(
            id=row["id"],
            created=created,
            title=search.marked(row["title"] or UNTITLED, query),
            photos=row["photos"],
            cover=self.copies / row["cover"],
            cover_turns=row["cover_turns"],
            day=date.fromisoformat(row["taken"]) if row["taken"] else created.date(),
            snippet=search.snippet(row["words"] if query else "", query),
        )

    def _update(self, db: Database, story_id: int, row: dict[str, object]) -> None:
        changes = ", ".join(f"{column} = :{column}" for column in row)
        if not db.execute(f"UPDATE stories SET {changes} WHERE id = :id", row | {"id": story_id}).rowcount:
            raise _missing(story_id)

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


def _missing(story_id: int) -> VistdeskError:
    return VistdeskError(f"There is no story {story_id}. `vistdesk list` shows the saved stories.")


def _insert(db: Database, story: Story) -> int:
    row = {"created": datetime.now().astimezone().isoformat(timespec="seconds"), **_row(story)}
    story_id = int(
        db.execute(f"INSERT INTO stories ({', '.join(row)}) VALUES (:{', :'.join(row)})", row).lastrowid or 0
    )
    _index(db, story_id, story, row)
    return story_id


def _row(story: Story) -> dict[str, object]:
    cover = story.moments[0].photo
    return {
        "title": story.title.text,
        "photos": len(story.moments),
        "cover": cover.copy,
        "cover_turns": cover.turns,
        "taken": next((photo.taken.date().isoformat() for photo in story.photos if photo.taken), None),
        "words": search.words_of(story),
        "story": msgspec.json.encode(story).decode(),
    }


def _index(db: Database, story_id: int, story: Story, row: dict[str, object]) -> None:
    terms = " ".join(dict.fromkeys(search.terms(f"{row['title']}\n{row['words']}")))
    db.execute("INSERT OR REPLACE INTO search (rowid, terms) VALUES (?, ?)", [story_id, terms])
    db.execute("DELETE FROM copies WHERE story = ?", [story_id])
    db.conn.executemany("INSERT OR IGNORE INTO copies VALUES (?, ?)", [(story_id, p.copy) for p in story.photos])
