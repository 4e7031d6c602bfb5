"""Stretch-VST's knowledge graph, which links what one photo shows to what the next one does."""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import msgspec

from vistdesk.system.folders import trained_model
from vistdesk.text.words import JOINT, naming_stems

FILE = "relations.json.gz"

Shown = frozenset[str]
"""The stems of a photo's caption and themes."""


@dataclass(frozen=True)
class Triple:
    subject: str
    relation: str
    object: str
    count: int = 0
    """How often its sources have it, and 0 for the user's own."""


@dataclass(frozen=True)
class Link:
    hops: tuple[Triple, ...]

    @property
    def text(self) -> str:
        """As the corpus spells such an idea: "road - lead to - beach"."""
        return JOINT.join([self.hops[0].subject, *(part for hop in self.hops for part in (hop.relation, hop.object))])

    @property
    def is_own(self) -> bool:
        return not all(hop.count for hop in self.hops)


class Knowledge:
    def __init__(self, triples: Iterable[Triple]) -> None:
        self._from: dict[str, list[tuple[Shown, Shown, Triple]]] = defaultdict(list)
        for triple in triples:
            start, end = naming_stems(triple.subject), naming_stems(triple.object)
            if start and end and start != end:
                self._from[min(start)].append((start, end, triple))

    def links(self, photos: Sequence[Shown], gap: int) -> list[Link]:
        """One or two hops from photo `gap` to the next; failing those the reverse, and then to and from later photos.

        Those with a relation of the user's come first, whichever way they run, and then the shorter and the commoner.
        """
        found: list[Link] = []
        for arriving in photos[gap + 1 :]:
            for first, second in ((photos[gap], arriving), (arriving, photos[gap])):
                links = sorted(self._paths(first, second, photos), key=_precedence)
                found += [link for link in links if link.is_own] if found else links
        found.sort(key=lambda link: not link.is_own)
        texts = [link.text.casefold() for link in found]
        return [found[texts.index(text)] for text in dict.fromkeys(texts)]

    def _paths(self, first: Shown, second: Shown, photos: Sequence[Shown]) -> Iterator[Link]:
        """Each ends at something that `first` does not show, and passes only what some photo does."""
        for _, middle, hop in self._leaving(first):
            if middle <= second and not middle <= first:
                yield Link((hop,))
            if any(middle <= photo for photo in photos):
                for again, end, onward in self._leaving(middle):
                    if again == middle and end <= second and not end <= first:
                        yield Link((hop, onward))

    def _leaving(self, shown: Shown) -> Iterator[tuple[Shown, Shown, Triple]]:
        return (entry for word in sorted(shown) for entry in self._from.get(word, ()) if entry[0] <= shown)


def _precedence(link: Link) -> tuple[int, int, str]:
    return len(link.hops), -min(hop.count for hop in link.hops), link.text


@cache
def shipped_triples() -> tuple[Triple, ...]:
    """`models/training/knowledge.py` counts them."""
    packed = (trained_model("knowledge") / FILE).read_bytes()
    return msgspec.json.decode(gzip.decompress(packed), type=tuple[Triple, ...])


@lru_cache(1)
def knowledge_with(own: tuple[Triple, ...]) -> Knowledge:
    """The shipped triples and the user's."""
    return Knowledge([*shipped_triples(), *own])
