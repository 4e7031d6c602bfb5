"""The VIST sequences that stories are measured on, with what people and published systems wrote for them."""

import gzip
import json
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SYSTEMS = ("AREL", "PR-VIST", "LLaVA", "TAPM")


@dataclass(frozen=True)
class Captioned:
    name: str
    captions: list[str]
    """The first that people wrote for each photo."""
    other_captions: list[str]
    stories: dict[str, str]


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
