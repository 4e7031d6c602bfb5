"""The people whom the library remembers, so that each is typed once."""

import sqlite3
import unicodedata
from collections.abc import Collection

from sqlite_utils import Database

from vistdesk.story.cast import Person, cast_of
from vistdesk.story.limits import checked
from vistdesk.system.errors import VistdeskError


def known(db: Database) -> list[Person]:
    rows = db.execute("SELECT name, relation, teller FROM people ORDER BY id DESC")
    return [Person(name, relation, bool(teller)) for name, relation, teller in rows]


def remember(db: Database, person: Person) -> None:
    name, relation = checked("name", person.name), checked("relation", person.relation)
    if not name:
        raise VistdeskError("A person needs a name.")
    if name == "me":  # a teller without a name
        return
    before = db.execute("SELECT relation, teller FROM people WHERE key = ?", [_key(name)]).fetchone() or ("", False)
    if person.teller:
        db.execute("UPDATE people SET teller = 0")
    db.execute(
        "REPLACE INTO people (key, name, relation, teller) VALUES (?, ?, ?, ?)",
        [_key(name), name, relation or before[0], person.teller or before[1]],
    )


def forget(db: Database, name: str) -> bool:
    return bool(db.execute("DELETE FROM people WHERE key = ?", [_key(checked("name", name))]).rowcount)


def forget_with(connection: sqlite3.Connection, stories: Collection[int]) -> None:
    """Forget those who are in these stories and in no other."""
    if leaving := _cast_keys(connection, "IN", stories):
        leaving -= _cast_keys(connection, "NOT IN", stories)
        connection.executemany("DELETE FROM people WHERE key = ?", [(key,) for key in leaving])


def _cast_keys(connection: sqlite3.Connection, test: str, stories: Collection[int]) -> set[str]:
    rows = connection.execute(
        "SELECT DISTINCT json_extract(story, '$.settings.people') FROM stories "
        f"WHERE id {test} (SELECT value FROM json_each(?)) AND json_valid(story)",
        [str(list(stories))],
    )
    return {_key(person.name) for (line,) in rows for person in cast_of(line or "")}


def _key(name: str) -> str:
    """Letter case does not tell two people apart, but an accent may."""
    return unicodedata.normalize("NFC", name.casefold())
