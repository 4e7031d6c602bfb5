"""The library's display copies, and which stories claim them.

A copy goes only when the last story that ever used it is erased. The claims are files beside the database, not rows
in it, so they also speak for the stories of a database that was moved away or replaced by an older one.
"""

import re
import sqlite3
import uuid
from collections.abc import Collection, Iterable
from pathlib import Path

from vistdesk.album.copies import is_display_copy
from vistdesk.system.atomic import PARTIAL, write_atomically

COPY_NAME = re.compile(r"[0-9a-f]{32}\.jpg")
_UNSAVED = "unsaved-"


def story_key(story_id: int, created: str) -> str:
    """Names a story in every database and backup that has it. Its ID alone may be another story's there."""
    return f"{story_id}-{re.sub('[^0-9]', '', created)[:30]}"


def story_keys(connection: sqlite3.Connection, condition: str = "") -> dict[str, int]:
    return {story_key(*row): row[0] for row in connection.execute(f"SELECT id, created FROM stories {condition}")}


def names_in(connection: sqlite3.Connection, story_id: int | None = None) -> set[str]:
    """The copies that this story shows, or that any does."""
    condition, values = ("", []) if story_id is None else ("WHERE story = ?", [story_id])
    rows = connection.execute(f"SELECT name FROM copies {condition}", values)
    return {name for (name,) in rows if COPY_NAME.fullmatch(name)}


class Copies:
    def __init__(self, library: Path) -> None:
        self.folder, self._claims = library / "photos", library / "claims"

    def put(self, name: str, content: bytes | Path) -> None:
        """Unless a sound one is there."""
        self.folder.mkdir(exist_ok=True)
        if not ((path := self.folder / name).exists() and is_display_copy(path.read_bytes())):
            write_atomically(path, content.read_bytes() if isinstance(content, Path) else content)

    def expect(self, names: Iterable[str]) -> str:
        """Note which of these are about to be made, so that they go again if no story comes of them."""
        key = f"{_UNSAVED}{uuid.uuid4().hex}"
        self.claim(key, {name for name in names if not (self.folder / name).exists()})
        return key

    def claim(self, key: str, names: set[str]) -> None:
        if names - (before := self._claimed(key)):
            self._claims.mkdir(exist_ok=True)
            write_atomically(self._claims / key, "\n".join(sorted(before | names)).encode())

    def claim_for(self, connection: sqlite3.Connection, keys: dict[str, int]) -> None:
        for key, story_id in keys.items():
            self.claim(key, names_in(connection, story_id))

    def claim_for_newcomers(self, connection: sqlite3.Connection) -> None:
        """For the stories of a database that came from elsewhere."""
        known = self._keys()
        self.claim_for(connection, {key: number for key, number in story_keys(connection).items() if key not in known})

    def withdraw(self, key: str) -> None:
        """Drop a claim, and leave its copies."""
        (self._claims / key).unlink(missing_ok=True)

    def release(self, erased: Collection[str], shown: set[str]) -> None:
        """Remove the copies that only erased stories claim, or none that was saved. Nobody else may be at work."""
        keys = self._keys()
        if ended := {key for key in keys if key in erased or key.startswith(_UNSAVED)}:
            kept = shown.union(*map(self._claimed, keys - ended))
            for name in set().union(*map(self._claimed, ended)) - kept:
                (self.folder / name).unlink(missing_ok=True)
        for key in ended:
            self.withdraw(key)
        for partial in (*self.folder.glob(PARTIAL), *self._claims.glob(PARTIAL)):
            partial.unlink()

    def _keys(self) -> set[str]:
        return {file.name for file in self._claims.glob("[!.]*")}

    def _claimed(self, key: str) -> set[str]:
        try:
            return set(COPY_NAME.findall((self._claims / key).read_text(encoding="latin-1")))
        except FileNotFoundError:
            return set()
