"""List where corpus files break their guide: `python -m models.training.proofread FILE...`."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from models.training.corpus import CorpusStory, blocks_of, parse_story
from vistdesk.method.write.rules import FIRST_PERSON
from vistdesk.text.words import names

_BANNED = re.compile(
    r"\b(group of people|a (man|woman|person)|the photo|in the (back|fore)ground|great time|unforgettable|memories)\b"
    r"|[;—–\"]",
    re.IGNORECASE,
)


def slips(story: CorpusStory) -> Iterator[str]:
    sentences = [photo.sentence for photo in story.photos]
    if story.voice not in ("we", "I", "they") or story.tone not in ("warm", "plain", "playful"):
        yield "has an unknown voice or tone"
    for given in filter(None, (story.place, story.people)):
        if not any(names(given, sentence) for sentence in sentences):
            yield f"has no sentence that names {given}"
    for text in sentences + [bridge.sentence for bridge in story.bridges]:
        if found := _BANNED.search(text) or (story.voice == "they" and FIRST_PERSON.search(text)):
            yield f"says {found[0]!r}: {text}"
        if not (7 <= len(text.split()) <= 23 and text[-1] in ".!"):
            yield f"has a sentence too short, too long or unfinished: {text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    stories, found = [], []
    for path in parser.parse_args().files:
        for block in blocks_of(path):
            try:
                stories.append(parse_story(block))
                found += [f"{path.name}: {stories[-1].title!r} {slip}" for slip in slips(stories[-1])]
            except ValueError as error:
                found.append(f"{path.name}: {block.splitlines()[0]!r}: {error}")
    print(*found, f"{len(stories)} stories", sep="\n")
    print(dict(Counter(story.voice for story in stories) + Counter(story.tone for story in stories)))
    for end, name in ((0, "first"), (-1, "last")):
        openings = Counter(" ".join(story.photos[end].sentence.split()[:3]) for story in stories)
        print(f"Commonest openings of the {name} sentence:", dict(openings.most_common(4)))
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
