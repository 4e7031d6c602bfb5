"""Save, load and find stories. A call that returns has reached the disk."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

import msgspec
from filelock import ReadWriteLock, Timeout
from sqlite_utils import Database

from vistdesk.album.photo import Photo
from vistdesk.library import conflicts, people, search, stale_log
from vistdesk.library.copies import Copies, story_keys
from vistdesk.library.database import LibraryFile
from vistdesk.library.erasing import erase_deleted
from vistdesk.method.upgrade import VERSION, opened
from vistdesk.story.cast import Person
from vistdesk.story.edits import with_title
from vistdesk.story.limits import MAX_DETAIL
from vistdesk.story.value import Story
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
        self._copies = Copies(self.folder)
        self.copies = self._copies.folder
        self.file = LibraryFile(self.folder)
        self.file.open()
        self._holds: list[ReadWriteLock] = []

    def add(self, story: Story, copies: Path | None = None) -> int:
        """Save a new story and give its ID. The display copies that the library lacks are in `copies`."""
        with ExitStack() as on_failure:
            with self.file.writing() as db:
                unsaved = self._copies.expect(photo.copy for photo in story.photos)
                # The copies and the claim go first, so that no row ever names a picture that is missing or may go.
                if copies:
                    for photo in story.photos:
                        self._copies.put(photo.copy, copies / photo.copy)
                story_id = _insert(db, story)
                on_failure.callback(self._copies.withdraw, self._claim(db, story_id))
            on_failure.pop_all()
        self._copies.withdraw(unsaved)
        return story_id

    def expect(self, photos: Iterable[Photo]) -> None:
        """Call it before putting display copies in `copies`. Those that no story comes to use are then removed."""
        with self.file.explained():
            self._copies.expect(photo.copy for photo in photos)

    def replace(self, story_id: int, story: Story, base: Story | None = None) -> int | None:
        """Save a change to a story whose display copies the library already has.

        What was saved since `base` is merged in. If the two clash, the other becomes a new story, whose ID is given.
        A user's edit brings back a story that was deleted meanwhile.
        """
        kept, revived = None, {"deleted": False} if base and conflicts.is_edited(story, base) else {}
        with self.file.writing() as db:
            if base:
                stored = self._story(db, story_id, "")
                if conflicts.loses(story := conflicts.merged(stored, base, story), stored, base):
                    kept = _insert(db, marked_copy(stored, " (from another window)"))
                    self._claim(db, kept)
            row = _row(story)
            self._update(db, story_id, row | revived)
            _index(db, story_id, story, row)
            self._claim(db, story_id)
        return kept

    def set_deleted(self, story_id: int, deleted: bool) -> None:
        """Hide a story, or bring it back. It goes for good when the last window closes."""
        with self.file.writing() as db:
            self._update(db, story_id, {"deleted": deleted})

    def get(self, story_id: int) -> Story:
        with self.file.reading() as db:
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
        for file in (self.file.path, self.file.log):
            with suppress(OSError):
                stamps += [(status.st_mtime_ns, status.st_size)] if (status := file.stat()).st_size else []
        return stamps

    def writes(self) -> int:
        """How many times anything has been saved, by any process."""
        with self.file.reading() as db:
            return stale_log.writes(db.conn)

    def find(self, query: str = "") -> list[int]:
        """The story whose ID the query is, then those that have all its words, the newest first."""
        with self.file.reading() as db:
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
        with self.file.reading() as db:
            rows = db.query(f"{_LISTED} WHERE id IN (SELECT value FROM json_each(?))", [str(ids)])
            found = {row["id"]: self._entry(row, query) for row in rows}
        return [found[story_id] for story_id in ids if story_id in found]

    def people(self) -> list[Person]:
        """Those that the library remembers, the last remembered first."""
        with self.file.reading() as db:
            return people.known(db)

    def remember(self, *persons: Person) -> None:
        """A name that is known, in any letter case, takes the new spelling and, if one is given, the new relation."""
        with self.file.writing() as db:
            for person in reversed(persons):
                people.remember(db, person)

    def forget(self, name: str) -> bool:
        """False if nobody had that name. The stories stay as they are."""
        with self.file.writing() as db:
            return people.forget(db, name)

    @contextmanager
    def open_for_undo(self) -> Iterator[None]:
        """Keep deleted stories and their copies, which Undo may want. The last to leave erases them."""
        with ExitStack() as stack:
            stack.callback(self.tidy)
            with suppress(OSError, sqlite3.Error):  # a library that cannot be written can still be read
                stack.enter_context(closing(windows := self.file.windows()))
                windows.acquire_read()
                self._holds.append(windows)
                stack.callback(self._holds.remove, windows)
            yield

    @contextmanager
    def let_go(self) -> Iterator[None]:
        """Leave `open_for_undo` for a while, as a window must to restore a backup. Only the thread that entered may."""
        with ExitStack() as stack:
            for windows in self._holds:
                windows.release()
                stack.callback(windows.acquire_read)
            yield

    def erase(self) -> bool:
        """Erase deleted stories. False if that has to wait for a window to close."""
        with self.file.explained(), closing(self.file.windows()) as windows, suppress(Timeout):
            with windows.write_lock(blocking=False):
                erase_deleted(self.file, self._copies)
            return True
        return False

    def tidy(self) -> bool:
        """`erase`, but an error, such as a full disk, is only logged and gives False."""
        try:
            return self.erase()
        except VistdeskError as error:
            logging.getLogger(__name__).warning("deleted stories could not be erased: %s", error)
        return False

    def _claim(self, db: Database, story_id: int) -> str:
        keys = story_keys(db.conn, f"WHERE id = {story_id:d}")
        self._copies.claim_for(db.conn, keys)
        return next(iter(keys))

    def _story(self, db: Database, story_id: int, condition: str) -> Story:
        wanted = [story_id if 0 < story_id <= _LARGEST_ID else 0]
        if not (row := db.execute(f"SELECT story, version FROM stories WHERE id = ? {condition}", wanted).fetchone()):
            raise _missing(story_id)
        if row[1] > VERSION:
            raise VistdeskError(f"Story {story_id} was saved by a newer vistdesk. Update vistdesk to open it.")
        try:
            return opened(*row)
        except ValueError as error:
            raise VistdeskError(f"Story {story_id} in {self.file.path} is damaged: {error}.") from error

    def _entry(self, row: dict[str, Any], query: str) -> Entry:
        created = datetime.fromisoformat(row["created"]).replace(microsecond=0)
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
    row = {"created": datetime.now().astimezone().isoformat(timespec="microseconds"), **_row(story)}
    story_id = int(
        db.execute(f"INSERT INTO stories ({', '.join(row)}) VALUES (:{', :'.join(row)})", row).lastrowid or 0
    )
    _index(db, story_id, story, row)
    return story_id


def _row(story: Story) -> dict[str, object]:
    cover = next((photo for photo in story.photos if photo.id == story.cover), story.moments[0].photo)
    return {
        "title": story.title.text,
        "photos": len(story.moments),
        "cover": cover.copy,
        "cover_turns": cover.turns,
        "taken": next((photo.taken.date().isoformat() for photo in story.photos if photo.taken), None),
        "words": search.words_of(story),
        "version": VERSION,
        "story": msgspec.json.encode(story).decode(),
    }


def _index(db: Database, story_id: int, story: Story, row: dict[str, object]) -> None:
    terms = search.indexed(str(row["title"]), str(row["words"]))
    db.execute("INSERT OR REPLACE INTO search (rowid, terms) VALUES (?, ?)", [story_id, terms])
    db.execute("DELETE FROM copies WHERE story = ?", [story_id])
    db.conn.executemany("INSERT OR IGNORE INTO copies VALUES (?, ?)", [(story_id, p.copy) for p in story.photos])
