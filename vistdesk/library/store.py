"""Save, load and find stories. A call that returns has reached the disk."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

import msgspec
from filelock import ReadWriteLock
from sqlite_utils import Database

from vistdesk.album.copies import is_display_copy
from vistdesk.library import conflicts, search
from vistdesk.library.database import LibraryFile
from vistdesk.story.edits import with_title
from vistdesk.story.limits import MAX_DETAIL
from vistdesk.story.value import Story
from vistdesk.system.atomic import PARTIAL, write_atomically
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import library_folder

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
    """Any thread or process may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or library_folder()
        self.copies = self.folder / "photos"
        self._file = LibraryFile(self.folder, self.copies)

    def add(self, story: Story, copies: Path | None = None) -> int:
        """Save a new story and give its ID. The display copies that the library lacks are in `copies`."""
        with self._file.writing() as db:
            self.copies.mkdir(exist_ok=True)
            # The copies go first, so that no row ever names a missing picture.
            for photo in story.photos:
                ours = self.copies / photo.copy
                if copies and not (ours.exists() and is_display_copy(ours.read_bytes())):
                    write_atomically(ours, (copies / photo.copy).read_bytes())
            return _insert(db, story)

    def replace(self, story_id: int, story: Story, base: Story | None = None) -> int | None:
        """Save a change to a story whose display copies the library already has.

        What was saved since `base` is merged in. If the two clash, the other becomes a new story, whose ID is given.
        A user's edit brings back a story that was deleted meanwhile.
        """
        kept, revived = None, {"deleted": False} if base and conflicts.is_edited(story, base) else {}
        with self._file.writing() as db:
            if base:
                stored = self._story(db, story_id, "")
                if conflicts.loses(story := conflicts.merged(stored, base, story), stored, base):
                    kept = _insert(db, marked_copy(stored, " (from another window)"))
            row = _row(story)
            self._update(db, story_id, row | revived)
            _index(db, story_id, story, row)
        return kept

    def set_deleted(self, story_id: int, deleted: bool) -> None:
        """Hide a story, or bring it back. It goes for good when the last window closes."""
        with self._file.writing() as db:
            self._update(db, story_id, {"deleted": deleted})

    def get(self, story_id: int) -> Story:
        with self._file.reading() as db:
            return self._story(db, story_id, "AND NOT deleted")

    def told(self, story_id: int) -> Story:
        story = self.get(story_id)
        if not story.is_told:
            raise VistdeskError(
                f"Story {story_id} is not written to its end yet. Open it in the window and choose Generate."
            )
        return story

    def stamp(self) -> object:
        """Changes when anything is saved, by any process. It is cheap enough to poll."""
        stamps = []
        for file in (self._file.path, self._file.log):
            with suppress(OSError):
                stamps += [(status.st_mtime_ns, status.st_size)] if (status := file.stat()).st_size else []
        return stamps

    def find(self, query: str = "") -> list[int]:
        """The story whose ID the query is, then those that have all its words, the newest first."""
        with self._file.reading() as db:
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
        with self._file.reading() as db:
            rows = db.query(f"{_LISTED} WHERE id IN (SELECT value FROM json_each(?))", [str(ids)])
            found = {row["id"]: self._entry(row, query) for row in rows}
        return [found[story_id] for story_id in ids if story_id in found]

    @contextmanager
    def open_for_undo(self) -> Iterator[None]:
        """Keep deleted stories and unused copies, which Undo may want. The last to leave removes them."""
        with ExitStack() as stack:
            stack.callback(self.tidy)
            with suppress(OSError, sqlite3.Error):  # a library that cannot be written can still be read
                stack.enter_context(closing(windows := self._windows()))
                stack.enter_context(windows.read_lock())
            yield

    def tidy(self) -> bool:
        """Remove deleted stories and unused copies for good. False if that has to wait, as for a window to close."""
        with (
            suppress(VistdeskError),
            self._file.explained(),
            closing(self._windows()) as windows,
            windows.write_lock(blocking=False),
        ):
            with self._file.writing() as db:
                for table, column in (("search", "rowid"), ("copies", "story"), ("stories", "id")):
                    db.execute(f"DELETE FROM {table} WHERE {column} IN (SELECT id FROM stories WHERE deleted = 1)")
            with self._file.writing() as db:
                used = {row[0] for row in db.execute("SELECT name FROM copies")}
                for file in (*self.copies.glob("[0-9a-f]" * 32 + ".jpg"), *self.copies.glob(PARTIAL)):
                    if file.name not in used:
                        file.unlink()
            return True
        return False

    def _windows(self) -> ReadWriteLock:
        return ReadWriteLock(self.folder / "windows.lock", is_singleton=False)

    def _story(self, db: Database, story_id: int, condition: str) -> Story:
        wanted = [story_id if 0 < story_id <= _LARGEST_ID else 0]
        if not (row := db.execute(f"SELECT story FROM stories WHERE id = ? {condition}", wanted).fetchone()):
            raise _missing(story_id)
        try:
            return msgspec.json.decode(row[0], type=Story)
        except msgspec.DecodeError as error:
            raise VistdeskError(f"Story {story_id} in {self._file.path} is damaged: {error}.") from error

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


def marked_copy(story: Story, mark: str) -> Story:
    """The story under a title that tells it from the original."""
    return with_title(story, (story.title.text or UNTITLED)[: MAX_DETAIL - len(mark)] + mark)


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
