"""The people of a story: read them from the line that the owner typed, and tell who is in a photo."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_TELLER = frozenset(["me", "i", "myself"])
_LEADING = frozenset("my our her his their the a an".split())
_PLURALS = {"children": "child", "grandchildren": "grandchild", "wives": "wife", "babies": "baby", "puppies": "puppy"}
_SEXES = {
    "her": frozenset(
        "wife mother mom mum mama daughter sister aunt auntie niece grandma grandmother granny granddaughter "
        "girlfriend fiancée bride".split()
    ),
    "his": frozenset(
        "husband father dad papa son brother uncle nephew grandpa grandfather grandad grandson boyfriend fiancé "
        "groom".split()
    ),
}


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
    anchors: list[Person] = []  # those who are not known by another
    for part in re.split(r"[,;、，](?![^(]*\))", people):
        shared = ""
        for words in re.split(r"(?:^|\s)(?:and|&)\s(?![^(]*\))", part):
            name, relation, teller = _read(words.strip())
            if not name:
                continue
            if relation.endswith((*_PLURALS, "s")) and not relation.endswith("ss") and name in part[: -len(name)]:
                relation = shared = _singular(relation)
            first, _, rest = (relation or shared).partition(" ")
            relation = relation or shared
            if first not in _SEXES:
                anchors.append(Person(name, relation, teller))
            elif owner := _owner(first, anchors, list(cast.values())):
                relation = f"{owner.name}'s {rest}"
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


def present(
    ticked: Sequence[str] | None, tagged: Sequence[str], note: str, cast: Sequence[Person]
) -> tuple[Person, ...]:
    """Who is in one photo: those whom the user ticked or, with None, those tagged in its file or named in its note.

    They come in the cast's order. A tagged person whom the cast lacks follows, without a relation.
    """
    in_file = [_recognised(name, tagged, cast) for name in tagged]
    if ticked is None:
        there = [*in_file, *named_in(note, cast)]
    else:
        there = [person for person in cast if _words(person.name) in map(_words, ticked)]
        there += [person for name, person in zip(tagged, in_file, strict=True) if name in ticked]
    return tuple(person for person in dict.fromkeys([*cast, *in_file]) if person in there)


def _owner(pronoun: str, anchors: Sequence[Person], everyone: Sequence[Person]) -> Person | None:
    """Whom "her" or "his" points to: the last anchor that it may fit, or else the last person that it does."""

    def pronouns(person: Person) -> set[str]:
        words = re.findall(r"\w+", f"{person.relation} {person.name}".lower())
        return {each for each, kin in _SEXES.items() if kin.intersection(words)}

    fitting = [p for p in everyone if pronouns(p) == {pronoun}] + [p for p in anchors if pronouns(p) <= {pronoun}]
    return next((person for person in reversed(fitting) if not person.teller), None)


def _recognised(name: str, tagged: Sequence[str], cast: Sequence[Person]) -> Person:
    """A file's "Emma Smith" is the cast's "Emma", unless either has two of that name."""
    if same := [person for person in cast if _words(person.name) == _words(name)]:
        return same[0]
    alike = [person for person in cast if _begin_alike(person.name, name)]
    if len(alike) == 1 and sum(_begin_alike(alike[0].name, other) for other in set(tagged)) == 1:
        return alike[0]
    return Person(name)


def _begin_alike(first: str, second: str) -> bool:
    return bool(pairs := list(zip(_words(first), _words(second), strict=False))) and all(a == b for a, b in pairs)


def _words(name: str) -> list[str]:
    return unicodedata.normalize("NFC", name.casefold()).split()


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
