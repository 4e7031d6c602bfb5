"""The library's schema, as the steps that build it. A released step never changes; add another."""

from sqlite_utils import Database, Migrations

migrations = Migrations("vistdesk")


@migrations()
def create_stories(db: Database) -> None:
    # AUTOINCREMENT keeps the ID of a deleted story from coming back.
    db.execute(
        """CREATE TABLE IF NOT EXISTS stories (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            created TEXT NOT NULL,
            title TEXT NOT NULL,
            photos INTEGER NOT NULL,
            cover TEXT NOT NULL,
            story TEXT NOT NULL
        )"""
    )
