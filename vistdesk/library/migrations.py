"""The library's schema, as the steps that build it. A released step never changes; add another."""

from sqlite_utils import Database, Migrations

from vistdesk.library import search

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


@migrations()
def create_people(db: Database) -> None:
    db.execute(
        """CREATE TABLE people (
            id INTEGER PRIMARY KEY,
            key TEXT NOT NULL UNIQUE,
            name TEXT NOT NULL,
            relation TEXT NOT NULL,
            teller INTEGER NOT NULL
        )"""
    )


@migrations()
def create_erasures(db: Database) -> None:
    db.execute("CREATE TABLE erasures (story TEXT PRIMARY KEY)")


@migrations()
def index_every_script(db: Database) -> None:
    for story_id, title, words in db.execute("SELECT id, title, words FROM stories"):
        db.execute("REPLACE INTO search (rowid, terms) VALUES (?, ?)", [story_id, search.indexed(title, words)])
    db.execute("INSERT INTO search (search) VALUES ('rebuild')")


@migrations()
def number_story_versions(db: Database) -> None:
    """A story is upgraded when it is read."""
    db.execute("ALTER TABLE stories ADD COLUMN version INTEGER NOT NULL DEFAULT 1")


@migrations(transactional=False)
def drop_traces_of_deleted_stories(db: Database) -> None:
    db.execute("VACUUM")
