"""Read the story corpus, and split off the stories that measure training."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

MODELS = Path(__file__).parents[1]
CORPUS = sorted((MODELS / "corpus" / "stories").glob("*.txt"))
STRICT = [path for path in CORPUS if path.stem != "general"]
"""The stories of general.txt are freer than the guide allows: they add details, and their tones are closer."""


@dataclass(frozen=True)
class CorpusPhoto:
    time: str
    caption: str
    note: str
    before: str
    after: str
    expresses: tuple[str, ...]
    sentence: str


@dataclass(frozen=True)
class CorpusBridge:
    idea: str
    sentence: str


@dataclass(frozen=True)
class CorpusStory:
    occasion: str
    voice: str
    tone: str
    place: str
    people: str
    title: str
    photos: tuple[CorpusPhoto, ...]
    bridges: tuple[CorpusBridge, ...]
    occasion_typed: bool = False
    """Whether the owner gave the occasion, which the captions then need not show."""

    @property
    def held_out(self) -> bool:
        """True for about one story in thirty, and the same ones as the corpus grows."""
        return zlib.crc32(self.title.encode()) % 30 == 0


def read_corpus(paths: Iterable[Path] = CORPUS) -> list[CorpusStory]:
    return [parse_story(block) for path in paths for block in blocks_of(path)]


def blocks_of(path: Path) -> list[str]:
    return re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip())


def parse_story(block: str) -> CorpusStory:
    """Read the format that corpus/GUIDE.md describes. Anything else raises ValueError."""
    lines = block.splitlines()
    if not re.fullmatch("#(PSB)+PST", "".join(line[0] for line in lines)):
        raise ValueError("the lines must be #, then P, S and B for each photo but the last, then P, S and T")
    header, *rows, (title,) = ([re.sub("^-$", "", field.strip()) for field in line[1:].split("|")] for line in lines)
    occasion, voice, tone, place, people = header
    photos = []
    for (time, caption, note, before, after), (sentence,) in zip(rows[::3], rows[1::3], strict=True):
        starred = tuple(side for side, phrase in (("before", before), ("after", after)) if phrase.startswith("*"))
        photos.append(CorpusPhoto(time, caption, note, before.lstrip("*"), after.lstrip("*"), starred, sentence))
    bridges = tuple(CorpusBridge(idea, sentence) for idea, sentence in rows[2::3])
    return CorpusStory(occasion.lstrip("="), voice, tone, place, people, title, tuple(photos), bridges, "=" in occasion)
