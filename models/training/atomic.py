"""Read ATOMIC, worded as our captions and phrases are."""

import csv
import gzip
import re
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from vistdesk.method.write.prompts import Relation
from vistdesk.text.tact import is_unfit


@dataclass(frozen=True)
class Fact:
    event: str
    relation: Relation
    phrase: str
    split: str


def tidy_event(head: str) -> str | None:
    """Word an ATOMIC head as a caption would, or give None for one with a blank or a second person."""
    if not head.startswith("PersonX ") or re.search("___|Person[YZ]", head) or is_unfit(head):
        return None
    rest = head.removeprefix("PersonX ").replace("PersonX's", "their").replace("PersonX", "them")
    return "Someone " + re.sub(r" (n't|'s)", r"\1", rest) + "."


def tidy_phrase(tail: str, relation: str) -> str | None:
    """Keep the tails worded like the corpus's phrases: "gets wet" for an effect, "to swim" for the rest."""
    phrase = re.sub(r"^(person ?x|he|she) ", "", " ".join(tail.lower().split()).rstrip("."))
    opening = r"(?!his |this )[a-z]+s" if relation == "xEffect" else "to(?= )"
    if not re.fullmatch(opening + r"( [a-z']+){0,5}", phrase) or re.search(r"person|\b[xyz]\b", phrase):
        return None
    return None if is_unfit(phrase) else phrase


def read_atomic(path: Path) -> list[Fact]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return [
            Fact(event, cast(Relation, row["relation"]), phrase, row["split"])
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            if (event := tidy_event(row["head"])) and (phrase := tidy_phrase(row["tail"], row["relation"]))
        ]
