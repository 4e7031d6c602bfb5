"""Mine the knowledge graph from the bridges of stories, keeping the relations that were worth a sentence."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import msgspec

from models.training.corpus import MODELS, STORIES, read_corpus
from models.training.plain_corpus import read_plain
from vistdesk.method.bridge.knowledge import FILE, Triple
from vistdesk.text.tact import is_tactless
from vistdesk.text.words import JOINT, content_words, naming_stems, stem

_MERE_STATES = naming_stems(
    """have has had wear worn hold held contain include belong own part close sit sat stand stood lay lie lying hang
    hung attach mount place make made dress show shown appear use within beyond alongside beneath underneath amongst
    atop opposite surround line overlook border face rest tower frame edge flank cover dot stretch locate set match
    connect join lead"""
)
"""Having, being and standing somewhere tell nothing."""
_WHEREABOUTS = re.compile(r"\b(?:behind|beside|between|next to|near|above|below|beyond|in front of|on top of)\b")
_ANYWHERE = naming_stems(
    """man men woman women person people guy lady girl boy adult group couple thing object item something someone
    everyone other area side part piece top edge background front line picture photo image camera view scene
    hand arm leg foot feet head face hair eye ear nose mouth neck finger body shoulder tail
    shirt pants jeans shorts jacket coat shoe sock sleeve clothes clothing wall floor ground ceiling air shadow"""
)
"""What nearly any photo could show."""


def is_specific(triple: Triple) -> bool:
    if _WHEREABOUTS.search(triple.relation):
        return False
    opening = content_words(triple.relation.split()[0])
    ends = (naming_stems(end.split()[-1]) for end in (triple.subject, triple.object))
    return bool(opening) and stem(opening[0]) not in _MERE_STATES and all(end - _ANYWHERE for end in ends)


def merged(triples: Iterable[Triple]) -> list[Triple]:
    """One for each pair of things, whatever their endings, worded as the commonest and counting them all."""
    pairs: dict[object, Counter[Triple]] = defaultdict(Counter)
    for triple in triples:
        text = f"{triple.subject} {triple.relation} {triple.object}"
        start, end = naming_stems(triple.subject), naming_stems(triple.object)
        if is_specific(triple) and not (start & end or is_tactless(text)):
            pairs[start, end][replace(triple, count=0)] += triple.count
    found = (replace(wordings.most_common(1)[0][0], count=wordings.total()) for wordings in pairs.values())
    return sorted(found, key=lambda triple: (triple.subject, triple.object))


def triples_in(ideas: Iterable[str]) -> list[Triple]:
    split = (idea.lower().split(JOINT) for idea in ideas)
    return [Triple(parts[0], parts[1], parts[2], 1) for parts in split if len(parts) == 3]


def is_told(idea: str, sentence: str) -> bool:
    """Whether the sentence names both things. In the plain corpus, most relations were only a pretext."""
    return all(naming_stems(end.split()[-1]) <= naming_stems(sentence) for end in idea.split(JOINT)[::2])


def _ideas() -> dict[str, list[str]]:
    own = (photo.bridge[0] for story in read_corpus(STORIES) for photo in story.photos if photo.bridge)
    lines = (MODELS / "corpus" / "relations.txt").read_text(encoding="utf-8").splitlines()
    return {
        "writer's corpus": [matter.text for matter in own if matter.kind == "idea"],
        "plain corpus": [b.idea for story in read_plain() for b in story.bridges if is_told(b.idea, b.sentence)],
        "relations.txt": [line for line in lines if not line.startswith("#")],
    }


def main(out: Path) -> dict[str, object]:
    sources = {name: triples_in(ideas) for name, ideas in _ideas().items()}
    triples = merged(triple for source in sources.values() for triple in source)
    (out / FILE).write_bytes(gzip.compress(msgspec.json.encode(triples), mtime=0))
    return {"relations": len(triples)} | {
        name: {"told": len(source), "kept": len(merged(source))} for name, source in sources.items()
    }
