"""The people whom the library remembers, so that each is typed once."""

import unicodedata

from sqlite_utils import Database

from vistdesk.story.cast import Person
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


def _key(name: str) -> str:
    """Letter case does not tell two people apart, but an accent may."""
    return unicodedata.normalize("NFC", name.casefold())
