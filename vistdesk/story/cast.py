"""The people of a story: read them from the line that the owner typed, and tell who is in a photo."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

_TELLER = frozenset(["me", "i", "myself"])
_OWNED = r"(?i:my|our|her|his|their|\S+['’]s)\s"
_LEADING = frozenset("my our her his their the a an".split())
_PARTICLES = frozenset("al bin da de del der di dos du el la le van von".split())
_LINKS = frozenset("at from in of on to who".split())
_PLURALS = {"children": "child", "grandchildren": "grandchild", "wives": "wife"}
_PAIRS = frozenset(["parent", "twin"])
_SEXES = {
    "her": frozenset(
        "wife mother mom mommy mum mummy mama daughter sister aunt auntie niece grandma grandmother granny "
        "granddaughter girlfriend fiancée bride girl godmother goddaughter stepmother stepdaughter nana".split()
    ),
    "his": frozenset(
        "husband father dad daddy papa son brother uncle nephew grandpa grandfather grandad grandson boyfriend fiancé "
        "groom boy godfather godson stepfather stepson grandpapa".split()
    ),
}
_ROLES = frozenset(
    "baby boss buddy cat child classmate coach colleague cousin coworker dog family friend godparent grandchild "
    "grandkid grandparent group guide host kid kitten mate neighbor neighbour parent partner puppy roommate sibling "
    "sitter spouse teacher toddler twin walker".split()
).union(*_SEXES.values())
_ROLE = rf"\b(?i:{'|'.join(sorted(_ROLES))})"
_ONE = rf"{_OWNED}(?:[a-z-]+ )?{_ROLE}(?:-in-law)?"
_SEVERAL = rf"{_OWNED}(?:[a-z-]+ )?(?:{_ROLE}s|children)(?:-in-law)?"
_NAME = r"[^\W\d_a-z][\w-]*"
_FORMS = (  # other ways to write it, each with the plain one
    (rf"\b(?:my|our) (?!{_ROLE})(?={_NAME}(?:,| and |$))(?![^(]*\))", ""),  # our Emma
    (r"(?<=\w), (\d+)(?=,| and |$)(?![^(]*\))", r" (\1)"),  # Emma, 5
    (rf"({_SEVERAL} ?\({_NAME}(?:, {_NAME})*), (?={_NAME}\))", r"\1 and "),  # a bracket ends its list
    (rf"({_ONE}|{_SEVERAL}) ?\(({_NAME}(?:(?:, | and | ){_NAME})*)\)", r"\1 \2"),  # my sister (Ana)
    (rf"({_ONE}|{_SEVERAL})(?::| [-–—=]| is| are) (?={_NAME})", r"\1 "),  # my sister: Ana
    (rf"(^|, and )({_ONE}), (?={_NAME}(?:,|$))", r"\1\2 "),  # my wife, Eleni
    (rf"({_NAME} and {_NAME}) \(({_SEVERAL})\)", r"\1, \2,"),  # Ana and Bea (my sisters)
    (rf"(^|, | and )(?!{_OWNED})({_NAME}) ((?=my |our ){_ONE})(?=,| and |$)", r"\1\2 (\3)"),  # Ana my sister
    (rf"({_ROLE} and {_ROLE}) (?={_NAME} and {_NAME})", r"\1 with "),  # my aunt and uncle Jo and Al: who is which?
)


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
    for clause in re.split(r"[;；\n](?![^(]*\))", people):
        before: list[Person] = []
        for group in _groups(clause):
            before += [replace(person, relation=_resolved(person.relation, before)) for person in group]
        for person in before:
            first = cast.get(person.name, person)
            cast[person.name] = Person(person.name, first.relation or person.relation, first.teller or person.teller)
    return tuple(cast.values())


def spelled(cast: Iterable[Person]) -> str:
    """The line that `cast_of` reads as this cast. Semicolons part those whom a comma would relate."""

    def one(person: Person) -> str:
        notes = ", ".join(filter(None, [person.relation, "me" if person.teller and person.name != "me" else ""]))
        return f"{person.name} ({notes})" if notes else person.name

    people = tuple(cast)
    each = [one(person) for person in people]
    return ("; " if cast_of("; ".join(each)) == people != cast_of(", ".join(each)) else ", ").join(each)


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


def _groups(clause: str) -> list[list[Person]]:
    """Those who share a relation form a group, and anyone else is a group of one."""
    joints, people = _entries(clause)
    groups = []
    i = 0
    while i < len(people):
        person, end = people[i], i + 1
        relation, group = _role_and_age(person)[0], [person]
        if _is_plural(relation):  # "my sisters Ana, Bea and Cleo"
            most = 2 if _roles(relation) & _PAIRS else len(people)
            while end < min(len(people), i + most) and _is_bare(
                replace(people[end], relation=_role_and_age(people[end])[0])
            ):
                if joints[end] == "with" or (joints[end] != "and" and set(joints[i + 1 : end]) - {","}):
                    break
                end += 1
            group, relation = people[i:end], singular(relation) if end > i + 1 or _roles(relation) else relation
        elif _is_bare(person):
            last = next((j for j in range(end, len(people)) if joints[j] != "and" or not _is_bare(people[j])), 0)
            after = people[last]
            apart = joints[last] == "," and joints[last + 1 : last + 2] != ["and"]
            if last and apart and _is_unnamed(after) and _is_plural(after.name) == (last > end):
                group, relation, end = people[i:last], _lowered(singular(after.name)), last + 1  # "Noor, our daughter"
        groups.append([replace(p, relation=", ".join(filter(None, [relation, _role_and_age(p)[1]]))) for p in group])
        i = end
    return groups


def _role_and_age(person: Person) -> tuple[str, str]:
    role, _, last = person.relation.rpartition(", ")
    return (role, last) if last.isdigit() else (person.relation, "")


def _entries(clause: str) -> tuple[list[str], list[Person]]:
    """Each entry as it reads alone, and what joins it to the one before: ",", "and", ", and" or "with"."""
    line = " ".join(clause.translate(str.maketrans("、，（）", ",,()")).split())
    line = re.sub(r"(?<=[^\W\d]{3})[.!]+$|^(?i:with) ", "", line)
    line = re.sub(r"(?i) in[ -]law(?=s?\b)", "-in-law", line)
    line = re.sub(r"(?: ?[&+] ?| (?i:and|plus) )(?![^(]*\))", " and ", line)
    for form, plain in _FORMS:
        line = re.sub(form, plain, line)
    parts = re.split(r"(, ?and |,| and | with )(?![^(]*\))", f",{line}")
    read = [(joint.strip(), _read(words.strip())) for joint, words in zip(parts[1::2], parts[2::2], strict=True)]
    return [joint for joint, person in read if person.name], [person for _, person in read if person.name]


def _read(words: str) -> Person:
    if words.lower() in _TELLER:
        return Person("me", teller=True)
    if bracketed := re.fullmatch(r"(.+?) ?(?:\((.*)\)|(?::| [-–—=]| is) (.+))", words):
        head, notes = bracketed[1], [note.strip() for note in (bracketed[2] or bracketed[3] or "").split(",")]
        if head.lower() in _TELLER and notes[0].istitle():
            return Person(notes[0], ", ".join(notes[1:]), True)
        person = _read(head) if re.match(_OWNED, head) or head.lower() in _TELLER else Person(head)
        relations = [person.relation, *(_lowered(note) for note in notes if note.lower() not in _TELLER)]
        teller = person.teller or any(note.lower() in _TELLER for note in notes)
        return Person(person.name, ", ".join(filter(None, relations)), teller)
    parts = words.split()
    start = _name_start(parts)
    name = " ".join(parts[start:])
    return Person(name, _lowered(" ".join(parts[:start])), name == "me")


def _name_start(parts: Sequence[str]) -> int:
    """At the first capital after small words. Where case does not tell, after a word such as "sister"."""
    if len(parts) < 2:
        return 0
    led = parts[0].lower() in _LEADING or bool(re.match(_OWNED, f"{parts[0]} "))
    small = [word.islower() or bool(re.search(r"\d|['’]s$", word)) for word in parts]
    start = next((i for i in range(led, len(parts)) if not small[i]), 0)
    if start > led and parts[start - 1] in _LINKS:  # "my friend from Rome"
        return 0
    while start > led and parts[start - 1] in _PARTICLES:
        start -= 1
    if start > led:
        return start
    roles = [bool(_roles(word)) and not re.search("['’]s$", word) for word in parts]
    if not (led or (roles[0] and (small[0] or _is_plural(parts[0])))):
        return 0
    start = next((i for i in range(1, len(parts)) if roles[i - 1] and not roles[i]), 0)
    return 0 if parts[start].lower() in _LINKS else start


def _resolved(relation: str, before: Sequence[Person]) -> str:
    """ "her dad" is "Emma's dad" only if "her" can be nobody else."""
    pronoun, _, rest = relation.partition(" ")
    if pronoun not in _SEXES:
        return relation
    other = _SEXES["his" if pronoun == "her" else "her"]
    owners = [p for p in before if not p.teller and not _roles(p.relation or p.name) & other]
    if len(owners) != 1 or owners[0].relation.startswith(f"{pronoun} "):
        return relation
    return relation if _is_unnamed(owners[0]) else f"{owners[0].name}'s {rest}"


def _lowered(relation: str) -> str:
    """ "My Sister" is "my sister", and "Emma's Cousin" keeps its name."""
    words = relation.split()
    if words and words[0].lower() in _LEADING:
        shouted = all(word[0].isupper() for word in words[1:]) and not re.search("['’]s ", relation)
        words = [word.lower() if shouted or not i else word for i, word in enumerate(words)]
    return " ".join(word.lower() if _roles(word) and len(words) == 1 else word for word in words)


def _roles(words: str) -> set[str]:
    """The known roles in these words, without an owner's: "my wife's brother" is no wife."""
    own = re.split(r"['’]s ", words.lower())[-1]
    return {role for word in re.findall(r"\w+", own) if (role := _one(word)) in _ROLES}


def _is_bare(person: Person) -> bool:
    """A name alone, unlike "me", "Grandpa Joe" or "the Smiths"."""
    return not (person.relation or person.teller or _roles(person.name) or re.match(f"{_OWNED}|(?i:the) ", person.name))


def _is_unnamed(person: Person) -> bool:
    return not person.relation and bool(re.match(_OWNED, person.name) and _roles(person.name))


def _is_plural(relation: str) -> bool:
    return singular(relation) != relation


def singular(relation: str) -> str:
    """Changes the head noun, as in "my parents-in-law" and "my friends from work"."""
    head = rf"[\w'’]+(?=-in-law\b| (?:{'|'.join(_LINKS)}) |$)"
    return re.sub(head, lambda word: _one(word[0]), relation, count=1)


def _one(word: str) -> str:
    if word in _PLURALS or re.search(r"(?:[sui'’\d]|gramp|pop)s$", word):
        return _PLURALS.get(word, word)
    forms = [word.removesuffix("s"), re.sub("ies$", "y", word), word.removesuffix("es")]
    return next((form for form in forms if form.lower() in _ROLES), forms[0] if word.islower() else word)
