"""Count the words that share sentences, for the PMI weighting."""

import csv
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

import msgspec

from models.training.plain_corpus import read_plain
from models.training.recipes import PMI_RAREST_PAIR, PMI_RAREST_WORD
from vistdesk.method.plan.pmi import FILE, Counts
from vistdesk.text.tact import is_tactless
from vistdesk.text.words import stems


def counted(sentences: Iterable[str], rarest_word: int = PMI_RAREST_WORD, rarest_pair: int = PMI_RAREST_PAIR) -> Counts:
    held = [sorted(set(stems(sentence))) for sentence in sentences]
    every = Counter(word for sentence in held for word in sentence)
    words = {word: count for word, count in sorted(every.items()) if count >= rarest_word}
    together = Counter(pair for sentence in held for pair in combinations(filter(words.get, sentence), 2))
    pairs: dict[str, dict[str, int]] = defaultdict(dict)
    for (first, second), count in sorted(together.items()):
        if count >= rarest_pair:
            pairs[first][second] = count
    return Counts(len(held), words, dict(pairs))


def atomic_sentence(head: str, relation: str, tail: str) -> str | None:
    """An event of one person and a phrase, if that is worded as ours: "gets wet" for an effect, else "to swim"."""
    phrase = re.sub(r"^(person ?x|he|she) ", "", " ".join(tail.lower().split()).rstrip("."))
    opening = r"(?!his |this )[a-z]+s" if relation == "xEffect" else "to(?= )"
    if not re.fullmatch(opening + r"( [a-z']+){0,5}", phrase) or re.search(r"person|\b[xyz]\b", phrase):
        return None
    if not head.startswith("PersonX ") or re.search("___|Person[YZ]", head) or is_tactless(f"{head} {phrase}"):
        return None
    event = head.removeprefix("PersonX ").replace("PersonX's", "their").replace("PersonX", "them")
    return re.sub(r" (n't|'s)", r"\1", f"{event} {phrase}")


def _read_atomic(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["split"] == "train" and (sentence := atomic_sentence(row["head"], row["relation"], row["tail"])):
                yield sentence


def main(out: Path, atomic: Path) -> dict[str, object]:
    theirs, ours = list(_read_atomic(atomic)), []
    for story in read_plain():
        ours += [text for photo in story.photos for text in (photo.caption, photo.sentence)]
        ours += [bridge.sentence for bridge in story.bridges]
    counts = counted([*theirs, *ours])
    (out / FILE).write_bytes(gzip.compress(msgspec.json.encode(counts), mtime=0))
    return {
        "sentences": {"ATOMIC": len(theirs), "plain corpus": len(ours)},
        "stems": len(counts.words),
        "pairs": sum(map(len, counts.pairs.values())),
    }
