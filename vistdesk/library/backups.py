"""Back the whole library up to one file, and restore it from one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import Timeout
from sqlite_utils import Database

from vistdesk.album.copies import is_display_copy
from vistdesk.album.photo import readable_path
from vistdesk.library import erasing, snapshots
from vistdesk.library.connections import Access, connect, has_log, is_damage, is_sound
from vistdesk.library.copies import Copies, names_in, story_keys
from vistdesk.library.database import LibraryFile, UnusableError, steps_of
from vistdesk.library.migrations import migrations
from vistdesk.library.stale_log import count_write, writes
from vistdesk.library.store import Library
from vistdesk.system.atomic import sync_folder, write_atomically
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress, Report, unreported

SUFFIX = ".vistdesk-backup"


@dataclass(frozen=True)
class Contents:
    """Of a backup."""

    stories: int
    photos: int
    lacking: int
    """Photos that the stories show, but whose display copies are missing or damaged."""
    set_aside: Path | None = None
    """What a restore replaced."""

    def __str__(self) -> str:
        return f"{_counted(self.stories, 'story', 'stories')} and {_counted(self.photos, 'photo', 'photos')}"

    @property
    def restored(self) -> str:
        """What the user is told after a restore."""
        aside = f"What the library held before is in {readable_path(self.set_aside)}." if self.set_aside else ""
        return " ".join(filter(None, [f"Restored {self}.", aside, self.caution]))

    @property
    def caution(self) -> str:
        photos = _counted(self.lacking, "more photo is", "more photos are")
        return f"{photos} missing or damaged. Add the originals to a new story to mend that." * bool(self.lacking)


def back_up(library: Library, target: Path, report: Report = unreported) -> Contents:
    """Write the stories, their display copies, the people and the relations. It replaces only an older backup."""
    with _explained(f"The backup {readable_path(target)} could not be written"):
        target = _writable(target, library.folder)
        with library.open_for_undo(), ExitStack() as stack:  # so that no copy is erased meanwhile
            with library.file.reading() as db:
                if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                    raise _RefusedError(f"{library.file.path} is damaged")
                with _explained(f"The backup {readable_path(target)} could not be written"):
                    copy = stack.enter_context(snapshots.snapshot(db.conn, target))
            snapshots.pack_relations(copy, library.folder)
            names, packed = names_in(copy), 0
            for done, name in enumerate(sorted(names)):
                report(Progress("backup", done, len(names)))
                with suppress(FileNotFoundError):
                    if is_display_copy(content := (library.copies / name).read_bytes()):
                        snapshots.pack(copy, name, content)
                        packed += 1
            return Contents(len(story_keys(copy)), packed, len(names) - packed)


def restore(source: Path, folder: Path) -> Contents:
    """Put a backup, or a copy of a library's database, in the library's place, and set aside what it replaces.

    The library may be damaged or missing. No window may have it open. No display copy of what is set aside goes.
    """
    file, copies = LibraryFile(folder), Copies(folder)
    with _explained(f"{readable_path(source)} cannot be restored"), closing(_opened(source, file.path)) as backup:
        (folder / "backups").mkdir(parents=True, exist_ok=True)
        with (
            closing(file.windows()) as windows,
            windows.write_lock(blocking=False),
            snapshots.draft_of(backup, folder / "backups" / "restored") as (staged, copy),
        ):
            backup.close()
            usable = _is_usable(file)
            snapshots.drop_stories(copy, story_keys(copy, "WHERE deleted = 1").values())
            copy.commit()
            relations = snapshots.unpack(copy, copies)
            snapshots.settle(copy)
            migrations.apply(Database(copy, execute_plugins=False))
            copies.claim_for(copy, story_keys(copy))
            names = names_in(copy)
            present = sum((copies.folder / name).exists() for name in names)
            contents = Contents(len(story_keys(copy)), present, len(names) - present)
            with copy:
                copy.execute("DELETE FROM erasures")
            with file.lock():
                set_aside = _overwrite(file, copies, copy) if usable else _displace(file, staged, copy)
            if relations is not None:
                write_atomically(folder / snapshots.RELATIONS, relations)
    Library(folder).tidy()
    return replace(contents, set_aside=set_aside)


def _overwrite(file: LibraryFile, copies: Copies, copy: sqlite3.Connection) -> Path | None:
    """In one transaction, and with nothing saved between the snapshot and that."""
    with file.checked() as db:
        live = db.conn
        live.execute("PRAGMA locking_mode = EXCLUSIVE")
        live.executescript("BEGIN EXCLUSIVE; COMMIT")
        copies.claim_for(live, story_keys(live))
        set_aside = snapshots.new_backup_path(file.folder)
        with snapshots.snapshot(live, set_aside) as aside:
            snapshots.pack_relations(aside, file.folder)
        deleted = erasing.erasures(live) | story_keys(live, "WHERE deleted = 1").keys()
        with copy:
            erasing.note_erasures(copy, deleted - story_keys(copy).keys())
            last_id = max(_last_id(live), _last_id(copy))  # an ID is never used again
            copy.execute("DELETE FROM sqlite_sequence WHERE name = 'stories'")
            copy.execute("INSERT INTO sqlite_sequence VALUES ('stories', ?)", [last_id])
            count_write(copy, writes(live))
        copy.backup(live)
    return set_aside


def _displace(file: LibraryFile, staged: Path, copy: sqlite3.Connection) -> Path | None:
    """What cannot be read is moved as it is, with its log."""
    Database(copy, execute_plugins=False).enable_wal()
    copy.close()
    aside, moved = snapshots.new_backup_path(file.folder, "unusable"), []
    for ending in ("", "-wal", "-journal"):
        with suppress(FileNotFoundError):
            moved.append(Path(f"{file.path}{ending}").replace(f"{aside}{ending}"))
    Path(f"{file.path}-shm").unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        write_atomically(aside.with_suffix(".json"), (file.folder / snapshots.RELATIONS).read_bytes())
    staged.replace(file.path)
    sync_folder(file.folder)
    return next(iter(moved), None)


def _is_usable(file: LibraryFile) -> bool:
    if not file.path.exists():
        return False
    try:
        file.open()
        with file.checked():
            return True
    except UnusableError:
        return False


def _last_id(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = 'stories'").fetchone()[0] or 0)


def _opened(source: Path, live: Path) -> sqlite3.Connection:
    source.stat()
    if not source.is_file():
        raise _RefusedError("it is not an ordinary file")
    if live.exists() and source.samefile(live):
        raise _RefusedError("it is the library itself")
    access: Access = "mode=ro" if has_log(source) else "immutable=1"
    if is_sound(source, access):
        with ExitStack() as stack:
            connection = stack.enter_context(closing(connect(source, access)))
            if steps_of(Database(connection, execute_plugins=False), source):
                stack.pop_all()
                return connection
    raise _RefusedError("it is damaged, cut short or not a backup of a vistdesk library")


def _writable(target: Path, library: Path) -> Path:
    target = Path(os.path.realpath(target))
    if target.is_relative_to(os.path.realpath(library)):
        raise _RefusedError("it would lie in the library's own folder. Choose a place outside, best on another disk")
    if target.exists():
        if not (target.is_file() and _is_backup(target)):
            raise _RefusedError("something else has that name. Choose another")
        if not (target.stat().st_mode & 0o200 and os.access(target, os.W_OK)):
            raise _RefusedError("the older one is read-only. Choose another name")
    return target


def _is_backup(path: Path) -> bool:
    with suppress(sqlite3.Error, UnicodeError), closing(connect(path, "immutable=1")) as connection:
        return snapshots.is_snapshot(connection) and bool(steps_of(Database(connection, execute_plugins=False), path))
    return False


def _counted(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"


class _RefusedError(Exception):
    """The message is the reason."""


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except Timeout as error:
        raise VistdeskError(f"{failure} while another window has the library open. Close it first.") from error
    except (_RefusedError, sqlite3.Error, OSError, UnicodeError) as error:
        cause = "it is damaged" if is_damage(error) else getattr(error, "strerror", None) or error
        raise VistdeskError(f"{failure}: {cause}.") from error
