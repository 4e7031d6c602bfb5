"""Erase deleted stories: their rows, their words in the index and in the automatic backups, and their copies.

The table `erasures` names a story from when its row goes until all else has, so a kill only delays the rest.
"""

import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from vistdesk.library.connections import connect, is_damage, is_sound
from vistdesk.library.copies import Copies, names_in, story_keys
from vistdesk.library.database import LibraryFile
from vistdesk.library.snapshots import automatic_backups, drop_stories, snapshot

BEYOND_ERASING = "These damaged backups may still hold its words. Delete them if you no longer want them:"


def erase_deleted(file: LibraryFile, copies: Copies) -> None:
    """No window may be open, since its Undo could want them."""
    with file.writing() as db:
        copies.claim_for_newcomers(db.conn)
        if deleted := story_keys(db.conn, "WHERE deleted = 1"):
            copies.claim_for(db.conn, deleted)
            note_erasures(db.conn, deleted)
            drop_stories(db.conn, deleted.values())
    with file.writing() as db:
        erased = erasures(db.conn)
        copies.release(erased, names_in(db.conn))
    for partial in (file.folder / "backups").glob(".*.part*"):
        partial.unlink()
    if erased:
        file.compact()
        for backup in automatic_backups(file.folder):
            _erase_from(backup, erased)
        with file.writing() as db:
            db.execute("DELETE FROM erasures")


def beyond_erasing(library: Path) -> list[Path]:
    """The backups that cannot be edited safely, and so may hold the words of any deleted story."""

    def is_editable(backup: Path) -> bool:
        try:
            return is_sound(backup, "immutable=1")
        except sqlite3.Error:
            return False

    wrecks = [path for path in (library / "backups").glob("unusable-*") if path.suffix != ".json"]
    return sorted(wrecks + [backup for backup in automatic_backups(library) if not is_editable(backup)])


def erasures(connection: sqlite3.Connection) -> set[str]:
    return {key for (key,) in connection.execute("SELECT story FROM erasures")}


def note_erasures(connection: sqlite3.Connection, keys: Collection[str]) -> None:
    connection.executemany("INSERT OR IGNORE INTO erasures VALUES (?)", [(key,) for key in keys])


def _erase_from(backup: Path, erased: set[str]) -> None:
    try:
        with closing(connect(backup, "immutable=1")) as source:
            if ids := [story_id for key, story_id in story_keys(source).items() if key in erased]:
                with snapshot(source, backup) as copy:
                    source.close()  # Windows cannot replace an open file
                    drop_stories(copy, ids)
                    copy.commit()
                    copy.execute("VACUUM")
    except (sqlite3.Error, UnicodeError) as error:
        if not is_damage(error):  # of a damaged one, the user may yet want to salvage the other stories
            raise
