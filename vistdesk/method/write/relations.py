"""Check a sentence's relations against those of its people, who are spelt as "Tom (my brother), Ana"."""

import re
from collections import defaultdict

from vistdesk.story.cast import singular
from vistdesk.text.tact import RELATION

_PERSON = re.compile(r"([^\s,()][^,()]*) \((.*?)\)")
_CLAIM = re.compile(
    rf"\b(?P<owner>(?i:my|our|his|her|their)) (?:[a-z]+ )?(?P<role>(?:{RELATION.pattern}|friends?)(?:-in-law)?)"
    r" (?P<name>[^\W\d_a-z][\w-]+)"
)
_TELLERS = ("my", "our")


def changes_a_relation(text: str, people: str, given: str, *, by_a_teller: bool) -> bool:
    """Whether it calls somebody what they are not, as "our friend Tom" or "their brother Tom"."""
    relations = {name.split()[0]: relation.lower().split() for name, relation in _PERSON.findall(people)}
    for claim in _CLAIM.finditer(text):
        if f"{claim['role']} {claim['name']}".lower() in f"{given} {people}".lower():
            continue
        relation = relations.get(claim["name"], [])
        if not {claim["role"], singular(claim["role"])} & set(relation):
            return True
        if by_a_teller and relation[0] in _TELLERS and claim["owner"].lower() not in _TELLERS:
            return True
    return False


def parts_a_relation(text: str, people: str, given: str) -> bool:
    """Whether one person has become two, as in "Tom waved to my brother"."""
    bearers = defaultdict(list)
    for name, relation in _PERSON.findall(people):
        for role in RELATION.findall(relation.lower())[-1:] if name in text else ():
            bearers[role].append(re.escape(name))
    for role, names in bearers.items():
        name = f"(?:{'|'.join(names)})"
        beside = rf"{name}, (?:\S+ ){{1,3}}(?i:{role})|(?i:{role})s?,? {name}"
        if role not in given.lower() and re.search(rf"(?i)\b{role}s?\b(?!['’-])", re.sub(beside, "", text)):
            return True
    return False
