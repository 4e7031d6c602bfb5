"""Count the relations of the corpus and of Visual Genome: `python -m models.training.knowledge TRIPLES`."""

import argparse
import csv
import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import msgspec

from models.training.corpus import MODELS
from models.training.plain_corpus import read_corpus
from vistdesk.method.bridge.knowledge import FILE, Triple
from vistdesk.text.tact import guesses_a_relationship, is_unfit
from vistdesk.text.words import content_words, naming_stems, stem

_MERE_STATES = naming_stems(
    """have has had wear worn hold held contain include belong own part close sit sat stand stood lay lie lying hang
    hung attach mount place make made dress show shown appear use within beyond alongside beneath underneath amongst
    atop opposite"""
)
"""Having, being and standing somewhere tell nothing."""
_ANYWHERE = naming_stems(
    """man men woman women person people guy lady girl boy adult group couple thing object item something someone
    everyone other area side part piece top edge background front line picture photo image camera view scene
    hand arm leg foot feet head face hair eye ear nose mouth neck finger body shoulder tail
    shirt pants jeans shorts jacket coat shoe sock sleeve clothes clothing wall floor ground ceiling air shadow"""
)
"""What nearly any photo could show."""


def is_specific(triple: Triple) -> bool:
    opening = content_words(triple.relation.split()[0])
    ends = (naming_stems(end.split()[-1]) for end in (triple.subject, triple.object))
    return bool(opening) and stem(opening[0]) not in _MERE_STATES and all(end - _ANYWHERE for end in ends)


def merged(triples: Iterable[Triple]) -> list[Triple]:
    """One for each pair of things, whatever their endings, worded as the commonest and counting them all."""
    pairs: dict[object, Counter[Triple]] = defaultdict(Counter)
    for triple in triples:
        text = f"{triple.subject} {triple.relation} {triple.object}"
        start, end = naming_stems(triple.subject), naming_stems(triple.object)
        if is_specific(triple) and not (start & end or is_unfit(text) or guesses_a_relationship(text)):
            pairs[start, end][replace(triple, count=0)] += triple.count
    found = (replace(wordings.most_common(1)[0][0], count=wordings.total()) for wordings in pairs.values())
    return sorted(found, key=lambda triple: (triple.subject, triple.object))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triples", type=Path, help="TSV with the columns subject, predicate, object and count")
    ideas = (bridge.idea.lower().split(" - ") for story in read_corpus() for bridge in story.bridges)
    ours = [Triple(idea[0], idea[1], idea[2], 1) for idea in ideas if len(idea) == 3]
    with parser.parse_args().triples.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        theirs = [Triple(row["subject"], row["predicate"], row["object"], int(row["count"])) for row in rows]
    triples = merged([*ours, *theirs])
    (MODELS / "knowledge" / FILE).write_bytes(gzip.compress(msgspec.json.encode(triples), mtime=0))
    for name, source in (("The corpus", ours), ("Visual Genome", theirs), ("Together", [*ours, *theirs])):
        print(f"{name}: {len(source):,} triples give {len(merged(source)):,} relations")


if __name__ == "__main__":
    main()
