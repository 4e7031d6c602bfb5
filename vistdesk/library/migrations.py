"""The library's schema, as the steps that build it. A released step never changes; add another."""

from sqlite_utils import Database, Migrations

migrations = Migrations("vistdesk")


@migrations()
def create_stories(db: Database) -> None:
    # AUTOINCREMENT keeps the ID of a deleted story from coming back. The long columns are last, where SQLite
    # need not read them to reach the others.
    db.execute(
        """CREATE TABLE stories (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            created TEXT NOT NULL,
            deleted INTEGER NOT NULL DEFAULT 0,
            title TEXT NOT NULL,
            photos INTEGER NOT NULL,
            cover TEXT NOT NULL,
            cover_turns INTEGER NOT NULL,
            taken TEXT,
            words TEXT NOT NULL,
            story TEXT NOT NULL
        )"""
    )
    db.execute("CREATE INDEX stories_deleted ON stories (deleted)")
    db.execute("CREATE TABLE copies (story INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (story, name))")
    db.execute("CREATE VIRTUAL TABLE search USING fts5(terms, tokenize = ascii, prefix = '1 2', detail = none)")
