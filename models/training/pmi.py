"""Count the words that share sentences, for the PMI weighting: `python -m models.training.pmi ATOMIC`."""

import argparse
import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

import msgspec

from models.training.atomic import read_atomic
from models.training.corpus import MODELS
from models.training.plain_corpus import read_corpus
from vistdesk.method.plan.pmi import FILE, Counts
from vistdesk.text.words import stems

RAREST_WORD, RAREST_PAIR = 5, 3
"""NPMI overrates what has been seen once or twice."""


def counted(sentences: Iterable[str], rarest_word: int = RAREST_WORD, rarest_pair: int = RAREST_PAIR) -> Counts:
    held = [sorted(set(stems(sentence))) for sentence in sentences]
    every = Counter(word for sentence in held for word in sentence)
    words = {word: count for word, count in sorted(every.items()) if count >= rarest_word}
    together = Counter(pair for sentence in held for pair in combinations(filter(words.get, sentence), 2))
    pairs: dict[str, dict[str, int]] = defaultdict(dict)
    for (first, second), count in sorted(together.items()):
        if count >= rarest_pair:
            pairs[first][second] = count
    return Counts(len(held), words, dict(pairs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("atomic", type=Path, help="gzipped TSV with the columns head, relation, tail and split")
    facts = read_atomic(parser.parse_args().atomic)
    sentences = [f"{fact.event.removeprefix('Someone')} {fact.phrase}" for fact in facts if fact.split == "train"]
    of_atomic = len(sentences)
    for story in read_corpus():
        sentences += [text for photo in story.photos for text in (photo.caption, photo.sentence)]
        sentences += [bridge.sentence for bridge in story.bridges]
    counts = counted(sentences)
    (MODELS / "pmi" / FILE).write_bytes(gzip.compress(msgspec.json.encode(counts), mtime=0))
    pairs = sum(map(len, counts.pairs.values()))
    print(f"{counts.sentences:,} sentences, {of_atomic:,} from ATOMIC; {len(counts.words):,} stems, {pairs:,} pairs")


if __name__ == "__main__":
    main()
