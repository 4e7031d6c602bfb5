"""Read the plain corpus, which teaches the word statistics, the scorer, the graph layers and the knowledge graph."""

import re
import zlib
from dataclasses import dataclass

from models.training.corpus import MODELS, blocks_of


@dataclass(frozen=True)
class PlainPhoto:
    caption: str
    before: str
    after: str
    sentence: str


@dataclass(frozen=True)
class PlainBridge:
    idea: str
    sentence: str


@dataclass(frozen=True)
class PlainStory:
    title: str
    photos: tuple[PlainPhoto, ...]
    bridges: tuple[PlainBridge, ...]

    @property
    def held_out(self) -> bool:
        """True for about one story in thirty."""
        return zlib.crc32(self.title.encode()) % 30 == 0


def read_plain() -> list[PlainStory]:
    paths = sorted((MODELS / "corpus" / "plain").glob("*.txt"))
    return [parse_plain(block) for path in paths for block in blocks_of(path)]


def parse_plain(block: str) -> PlainStory:
    """Anything but the format of corpus/plain/GUIDE.md raises ValueError."""
    lines = block.splitlines()
    if not re.fullmatch("#(PSB)+PST", "".join(line[0] for line in lines)):
        raise ValueError("the lines must be #, then P, S and B for each photo but the last, then P, S and T")
    _, *rows, (title,) = ([re.sub(r"^-$|^\*", "", field.strip()) for field in line[1:].split("|")] for line in lines)
    photos = (
        PlainPhoto(caption, before, after, sentence)
        for (_, caption, _, before, after), (sentence,) in zip(rows[::3], rows[1::3], strict=True)
    )
    return PlainStory(title, tuple(photos), tuple(PlainBridge(idea, sentence) for idea, sentence in rows[2::3]))
