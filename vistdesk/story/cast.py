"""The people of a story: read them from the line that the owner typed, and tell who is in a photo."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_TELLER = frozenset(["me", "i", "myself"])
_LEADING = frozenset("my our her his their the a an".split())
_PLURALS = {"children": "child", "grandchildren": "grandchild", "wives": "wife", "babies": "baby", "puppies": "puppy"}


@dataclass(frozen=True)
class Person:
    name: str
    relation: str = ""
    """Such as "our daughter" or "Emma's cousin"."""
    teller: bool = False
    """Whether the story calls them "I"."""


def cast_of(people: str) -> tuple[Person, ...]:
    """Read "our daughter Emma, her cousins Mia and Zoe", or "Emma (our daughter), Lina (me)"."""
    cast: dict[str, Person] = {}
    anchor = ""  # whom "her" and "his" point to
    for part in re.split(r"[,;、，](?![^(]*\))", people):
        shared = ""
        for words in re.split(r"(?:^|\s)(?:and|&)\s(?![^(]*\))", part):
            name, relation, teller = _read(words.strip())
            if not name:
                continue
            if relation.endswith((*_PLURALS, "s")) and not relation.endswith("ss") and name in part[: -len(name)]:
                relation = shared = _singular(relation)
            first, _, rest = (relation or shared).partition(" ")
            if first in ("her", "his") and anchor:
                relation = f"{anchor}'s {rest}"
            else:
                relation, anchor = relation or shared, name
            cast.setdefault(name, Person(name, relation, teller))
    return tuple(cast.values())


def spelled(cast: Iterable[Person]) -> str:
    """The line that `cast_of` reads as this cast."""

    def one(person: Person) -> str:
        notes = ", ".join(filter(None, [person.relation, "me" if person.teller and person.name != "me" else ""]))
        return f"{person.name} ({notes})" if notes else person.name

    return ", ".join(map(one, cast))


def named_in(text: str, cast: Sequence[Person]) -> tuple[Person, ...]:
    return tuple(p for p in cast if p.name != "me" and re.search(rf"(?<!\w){re.escape(p.name)}(?!\w)", text))


def _read(words: str) -> tuple[str, str, bool]:
    """A name, a relation, and whether it is the teller."""
    if words.lower() in _TELLER:
        return "me", "", True
    if bracketed := re.fullmatch(r"(.+?)\s*\((.*)\)", words):
        notes = [note.strip() for note in bracketed[2].split(",")]
        relation = ", ".join(note for note in notes if note.lower() not in _TELLER)
        return bracketed[1], relation, any(note.lower() in _TELLER for note in notes)
    first, *rest = words.split() or [""]
    parts = [first.lower() if first.lower() in _LEADING else first, *rest]
    start = next((i for i, word in enumerate(parts) if not word.islower() and not re.search("['’]s$", word)), 0)
    return " ".join(parts[start:]), " ".join(parts[:start]), False


def _singular(relation: str) -> str:
    rest, _, last = relation.rpartition(" ")
    return f"{rest} {_PLURALS.get(last, last.removesuffix('s'))}".strip()
