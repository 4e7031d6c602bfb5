"""Read the writer's corpus, in the format of corpus/GUIDE.md. `python -m models.training.corpus FILE` checks a file."""

import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from vistdesk.method.write.prompts import Beat, Brief, Kind, Matter, Shown

MODELS = Path(__file__).parents[1]
STORIES = sorted((MODELS / "corpus" / "stories").glob("*.txt"))
SIMPLE_STORIES = sorted((MODELS / "corpus" / "simple").glob("*.txt"))
_CUES = {"time": "time", "place": "place", "sight": "sight", "with": "people", "company": "company", "note": "note"}


@dataclass(frozen=True)
class CorpusPhoto:
    beat: Beat
    before: tuple[str, ...]
    after: tuple[str, ...]
    sentence: str
    bridge: tuple[Matter, str] | None = None


@dataclass(frozen=True)
class CorpusStory:
    brief: Brief
    photos: tuple[CorpusPhoto, ...]
    title: str

    @property
    def held_out(self) -> bool:
        """True for about one story in fifty, and the same ones as the corpus grows."""
        return zlib.crc32(self.brief.photos[0].caption.encode()) % 50 == 0


def read_corpus(paths: Iterable[Path]) -> list[CorpusStory]:
    return [parse_story(block) for path in paths for block in blocks_of(path)]


def blocks_of(path: Path) -> list[str]:
    return re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip())


def parse_story(block: str) -> CorpusStory:
    """Anything but the guide's format raises ValueError."""
    lines = [(line[0], [field.strip() for field in line[1:].split("|")]) for line in block.splitlines()]
    letters = "".join(letter for letter, _ in lines)
    if not re.fullmatch("#E?(PIK*SB?)*PIK*S[TM]", letters):
        raise ValueError("the lines must be #, E?, then P, I, K*, S and B? for each photo, and T or M")
    (occasion, voice, tone), (title,) = lines[0][1], lines[-1][1]
    if voice not in ("we", "I", "they") or tone not in ("warm", "plain", "playful", "quiet"):
        raise ValueError("unknown voice or tone")
    parts = [lines[slice(*found.span())] for found in re.finditer("PIK*SB?", letters)]
    photos = [_photo(number, part) for number, part in enumerate(parts, 1)]
    photos[0] = replace(photos[0], beat=replace(photos[0].beat, opens="E" not in letters))
    photos[-1] = replace(photos[-1], beat=replace(photos[-1].beat, closes="T" in letters))
    shown = tuple(Shown(caption, _listed(tags)) for caption, tags in (part[0][1] for part in parts))
    earlier = lines[1][1][0] if "E" in letters else ""
    return CorpusStory(Brief(shown, occasion, voice, tone, earlier), tuple(photos), title)


def _photo(number: int, lines: list[tuple[str, list[str]]]) -> CorpusPhoto:
    fields = dict(lines)
    before, after = (_listed(side.lstrip("!")) for side in fields["I"])
    cues = dict(cue.partition(": ")[::2] for letter, (cue, *_) in lines if letter == "K")
    if not (before and after and cues.keys() <= _CUES.keys()):
        raise ValueError(f"photo {number} lacks an idea or has an unknown cue")
    pinned = tuple(ideas[0] for side, ideas in zip(fields["I"], (before, after), strict=True) if side[0] == "!")
    beat = Beat(number, ideas=(before[0], after[0]), pinned=pinned)
    beat = replace(beat, **{_CUES[cue]: value for cue, value in cues.items()})  # type: ignore[arg-type]
    (sentence,) = fields["S"]
    if "B" not in fields:
        return CorpusPhoto(beat, before, after, sentence)
    kind, matter, bridge = fields["B"]
    if kind not in get_args(Kind):
        raise ValueError(f"{kind} is no kind of bridge")
    return CorpusPhoto(beat, before, after, sentence, (Matter(number, kind, matter), bridge))  # type: ignore[arg-type]


def _listed(field: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, field.split(","))))


def faults(path: Path) -> Iterator[str]:
    for block in blocks_of(path):
        try:
            story = parse_story(block)
        except ValueError as error:
            yield f"{block.splitlines()[-1]}: {error}"
            continue
        for photo in story.photos:
            cued = " ".join([photo.beat.place, photo.beat.sight, photo.beat.people, photo.beat.company])
            for name in re.findall(r"\b[A-Z]\w+\b(?!['’])", re.sub(r"\(.*?\)", "", cued)):
                if name not in photo.sentence:
                    yield f"{story.title}: {name} is missing from {photo.sentence}"


if __name__ == "__main__":
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    sys.exit("\n".join(found) or None)
