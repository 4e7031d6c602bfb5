"""Snapshots of the library's database, made by SQLite's own backup, with other files of the library packed in."""

import glob
import shutil
import sqlite3
import uuid
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from vistdesk.album.copies import is_display_copy
from vistdesk.library import people
from vistdesk.library.connections import connect, has_table
from vistdesk.library.copies import Copies, names_in, story_keys
from vistdesk.system.atomic import sync_folder, write_atomically

RELATIONS = "relations.json"


@contextmanager
def snapshot(source: sqlite3.Connection, target: Path) -> Iterator[sqlite3.Connection]:
    """A copy without any trace of a deleted story, to `pack` files into. It reaches `target` whole or not at all."""
    with draft_of(source, target) as (partial, copy):
        if has_table(copy, "erasures"):
            copy.execute("DELETE FROM erasures")
        copy.execute("CREATE TABLE IF NOT EXISTS packed (name TEXT PRIMARY KEY, content BLOB NOT NULL)")
        drop_stories(copy, story_keys(copy, "WHERE deleted = 1").values())
        copy.commit()
        copy.execute("VACUUM")
        yield copy
        copy.commit()
        copy.close()
        partial.replace(target)
        sync_folder(target.parent)


@contextmanager
def draft_of(source: sqlite3.Connection, target: Path) -> Iterator[tuple[Path, sqlite3.Connection]]:
    """A hidden copy of a database, beside `target`. It goes at the end, as do those that a killed process left."""
    stem = f".{target.name[:40]}."
    for stale in target.parent.glob(f"{glob.escape(stem)}{'[0-9a-f]' * 32}.part*"):
        stale.unlink(missing_ok=True)
    partial = target.with_name(f"{stem}{uuid.uuid4().hex}.part")
    try:
        partial.touch()
        with suppress(OSError):  # an older file may have been kept private
            shutil.copymode(target, partial)
            partial.chmod(partial.stat().st_mode | 0o600)
        with closing(connect(partial)) as copy:
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            yield partial, copy
    finally:
        partial.unlink(missing_ok=True)


def drop_stories(connection: sqlite3.Connection, ids: Collection[int]) -> None:
    if has_table(connection, "people"):
        people.forget_with(connection, ids)
    for table, column in (("search", "rowid"), ("copies", "story"), ("stories", "id")):
        connection.executemany(f"DELETE FROM {table} WHERE {column} = ?", [(story_id,) for story_id in ids])
    connection.execute("INSERT INTO search (search) VALUES ('rebuild')")  # FTS5 only marks a term as deleted


def is_snapshot(connection: sqlite3.Connection) -> bool:
    return has_table(connection, "packed")


def pack(copy: sqlite3.Connection, name: str, content: bytes) -> None:
    copy.execute("REPLACE INTO packed VALUES (?, ?)", [name, content])


def pack_relations(copy: sqlite3.Connection, library: Path) -> None:
    pack(copy, RELATIONS, (library / RELATIONS).read_bytes() if (library / RELATIONS).exists() else b"[]")


def unpack(copy: sqlite3.Connection, copies: Copies) -> bytes | None:
    """Give the library the sound display copies that are packed in. Gives the packed relations."""
    if not is_snapshot(copy):
        return None
    relations, names = None, names_in(copy)
    copies.expect(names)
    for name, content in copy.execute("SELECT name, CAST(content AS BLOB) FROM packed"):
        if name == RELATIONS:
            relations = content
        elif name in names and is_display_copy(content):
            copies.put(name, content)
    return relations


def settle(copy: sqlite3.Connection) -> None:
    """Make a library of an unpacked snapshot."""
    copy.execute("PRAGMA secure_delete = OFF")  # the vacuum leaves nothing, and zeroing the photos would be slow
    copy.execute("DROP TABLE IF EXISTS packed")
    copy.execute("VACUUM")
    copy.execute("PRAGMA secure_delete = ON")


def adopt(copy: sqlite3.Connection, library: Path) -> None:
    """Make a library of a snapshot that the user has put in the place of its database."""
    copies = Copies(library)
    relations = unpack(copy, copies)
    copies.claim_for(copy, story_keys(copy))
    if relations and not (library / RELATIONS).exists():
        write_atomically(library / RELATIONS, relations)
    settle(copy)


def automatic_backups(library: Path) -> list[Path]:
    return sorted((library / "backups").glob("library-*.db"))


def new_backup_path(library: Path, kind: str = "library") -> Path:
    (folder := library / "backups").mkdir(exist_ok=True)
    stem = f"{kind}-{datetime.now():%Y%m%d-%H%M%S}"
    names = (f"{stem}{f'-{number}' * (number > 1)}.db" for number in count(1))
    return folder / next(name for name in names if not any(folder.glob(f"{name}*")))
