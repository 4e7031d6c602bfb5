"""Read the story corpus, and split off the stories that measure training."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path

DEFAULT_PATH = Path(__file__).parents[1] / "corpus" / "stories.jsonl"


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

    @property
    def held_out(self) -> bool:
        """True for about one story in thirty, and the same ones as the corpus grows."""
        return zlib.crc32(self.title.encode()) % 30 == 0


def read_corpus(path: Path) -> list[CorpusStory]:
    stories = []
    for line in path.read_text(encoding="utf-8").splitlines():
        row = json.loads(line, object_hook=lambda d: {k: "" if v is None else v for k, v in d.items()})
        row["photos"] = tuple(CorpusPhoto(**p | {"expresses": tuple(p["expresses"])}) for p in row["photos"])
        row["bridges"] = tuple(CorpusBridge(**b) for b in row["bridges"])
        stories.append(CorpusStory(**row))
    return stories
