"""The albums and VIST sequences that stories are measured on, with what people and published systems wrote for them."""

import gzip
import json
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps

SYSTEMS = ("AREL", "PR-VIST", "LLaVA", "TAPM")
_CELL = (520, 440)


@dataclass(frozen=True)
class Album:
    name: str
    photos: list[Path]
    people: list[str]
    systems: dict[str, str]
    set_aside: bool
    """True for every third album. Those are not looked at while the stories are being improved."""

    def contact_sheet(self) -> Image.Image:
        sheet = Image.new("RGB", (3 * _CELL[0], 2 * _CELL[1]), "white")
        for i, photo in enumerate(self.photos):
            picture = ImageOps.contain(Image.open(photo).convert("RGB"), (_CELL[0] - 10, _CELL[1] - 10))
            sheet.paste(picture, (i % 3 * _CELL[0], i // 3 * _CELL[1]))
        return sheet


@dataclass(frozen=True)
class Captioned:
    name: str
    captions: list[str]
    """The first that people wrote for each photo."""
    other_captions: list[str]
    stories: dict[str, str]


def read_albums(folder: Path) -> list[Album]:
    """Those with published systems' stories, from folders that each hold photos and an album.json."""
    facts = {path.parent: json.loads(path.read_bytes()) for path in sorted(folder.glob("*/album.json"))}
    return [
        Album(
            album.name,
            sorted(path for path in album.iterdir() if path.suffix != ".json"),
            facts[album]["human_stories"],
            facts[album]["system_stories"],
            set_aside=i % 3 == 2,
        )
        for i, album in enumerate(album for album in facts if facts[album].get("system_stories"))
    ]


def read_sequences(text: Path) -> list[Captioned]:
    """One captioned test sequence for each album that all the systems told, always shuffled alike."""
    outputs: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for row in _rows(text / "vist_system_outputs.jsonl.gz"):
        if row["system"] in SYSTEMS:
            outputs[tuple(row["photo_ids"] or ())][row["system"]] = row["story"]
    rows, found = _rows(text / "vist_test_stories.jsonl.gz"), {}
    random.Random(0).shuffle(rows)
    for row in rows:
        systems = outputs[tuple(row["photo_ids"] or ())]
        others = [caption for captions in row["captions"] or () for caption in (captions or [])[1:]]
        if row["fully_captioned"] and others and len(systems) == len(SYSTEMS) and row["album_id"] not in found:
            captions = [
                captions[0].rstrip(" .,").replace(" ,", ",")[:199].capitalize() + "." for captions in row["captions"]
            ]
            stories = {"People": " ".join(row["sentences"])} | {system: systems[system] for system in SYSTEMS}
            found[row["album_id"]] = Captioned(row["story_id"], captions, others, stories)
    return list(found.values())


def _rows(path: Path) -> list[Any]:
    with gzip.open(path) as file:
        return [json.loads(line) for line in file]
