"""Keep the user's triples in the library's folder."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from filelock import FileLock

from vistdesk.method.bridge.knowledge import Triple
from vistdesk.system.atomic import write_atomically
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import library_folder

MAX_TRIPLES = 50_000

Triples = tuple[Triple, ...]


def own_triples() -> Triples:
    try:
        return msgspec.json.decode(_file().read_bytes(), type=Triples)
    except FileNotFoundError:
        return ()
    except (OSError, msgspec.DecodeError) as error:
        raise VistdeskError(
            f"{_file()}: your relations cannot be read ({error}). Move that file away, and add them again."
        ) from error


def save_triples(add: Iterable[Triple], remove: Iterable[Triple] = ()) -> tuple[Triples, Triples]:
    """Take some out, and add those that are new. Gives what that added and what it removed."""
    try:
        _file().parent.mkdir(parents=True, exist_ok=True)
        with FileLock(_file().with_suffix(".lock")):
            before, unwanted, spellings = dict.fromkeys(own_triples()), set(remove), dict[str, Triple]()
            for triple in (*(triple for triple in before if triple not in unwanted), *add):
                spellings.setdefault(f"{triple.subject}\t{triple.relation}\t{triple.object}".casefold(), triple)
            after = dict.fromkeys(spellings.values())
            if len(after) > MAX_TRIPLES:
                raise VistdeskError(
                    f"That makes {len(after):,} relations, and the limit is {MAX_TRIPLES:,}. Add fewer."
                )
            write_atomically(_file(), msgspec.json.encode(list(after)))
    except OSError as error:
        raise VistdeskError(f"{_file()}: {error.strerror}. Your relations are as they were.") from error
    return tuple(t for t in after if t not in before), tuple(t for t in before if t not in after)


def summary(added: Triples, removed: Triples) -> str:
    return f"Your own relations: {len(added):,} added, {len(removed):,} forgotten, {len(own_triples()):,} in all."


def _file() -> Path:
    return library_folder() / "relations.json"
