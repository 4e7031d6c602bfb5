"""Have the writer draft for stories that it was not trained on, in a file for a large model to grade.

`python -m models.training.drafts STORIES OUT`. corpus/GRADING.md has the format.
"""

import argparse
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from models.training.corpus import MODELS, CorpusStory, read_corpus
from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import LANGUAGE
from vistdesk.inference.models.language import AdapterWriter
from vistdesk.inference.runtime.devices import pick_device, pick_kernel
from vistdesk.method.write import prompts
from vistdesk.method.write.prompts import Request

_DRAFTS = 5
_SEPARATOR = "\n====\n"
_DRAFT = re.compile(r"^    \[(\d)\] (.*)", re.MULTILINE)


@dataclass(frozen=True)
class Graded:
    prompt: str
    text: str
    grade: int


def drafted(story: CorpusStory, writer: AdapterWriter, chance: random.Random) -> str:
    """The story's prompt, with drafts under each sentence and bridge.

    Real paths are poorer than the corpus's, so some photos get another's ideas, and some none.
    """
    told = [
        (replace(photo.beat, ideas=chance.choice([photo.beat.ideas] * 2 + [(), other.beat.ideas])), photo.sentence)
        for photo, other in zip(story.photos, chance.choices(story.photos, k=len(story.photos)), strict=True)
    ]
    asked = [(prompts.sentence_prompt(story.brief, told[:i], beat), text) for i, (beat, text) in enumerate(told)]
    asked += [(prompts.bridge_prompt(story.brief, told, p.bridge[0]), p.bridge[1]) for p in story.photos if p.bridge]
    answers = writer.complete([Request(prompt, 32, _DRAFTS, read=True) for prompt, _ in asked], chance.getrandbits(32))
    block = asked[0][0].rpartition("\n")[0] + "\n"
    for (prompt, own), drafts in zip(asked, answers, strict=True):
        block += prompt.rpartition("\n")[2] + prompts.answer(own)
        block += "".join(f"    [?] {draft.text}\n" for draft in drafts if draft.finished and draft.text != own)
    return block


def graded_in(path: Path) -> Iterator[list[Graded]]:
    """For each story, the drafts that have a grade."""
    for block in path.read_text(encoding="utf-8").split(_SEPARATOR):
        found, context = [], ""
        for line, drafts in re.findall(r"^(\S.*\n)((?:    .*\n)*)", block.strip() + "\n", re.MULTILINE):
            if asked := re.match(r"((?:\d+|Extra, after \d+)(?: \(.*\))?:) (.*)", line):
                found += [Graded(context + asked[1], text, int(grade)) for grade, text in _DRAFT.findall(drafts)]
            context += "" if line.startswith("Extra, after") else line
        yield found


def graded_stories() -> list[list[Graded]]:
    return [story for path in sorted((MODELS / "corpus" / "graded").glob("*.txt")) for story in graded_in(path)]


def load_writer() -> AdapterWriter:
    return AdapterWriter(downloads.fetch([LANGUAGE], lambda progress: None)[LANGUAGE], pick_kernel(pick_device("auto")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    writer, chance = load_writer(), random.Random(0)
    blocks = [drafted(story, writer, chance) for story in read_corpus([args.stories])]
    args.out.write_text(_SEPARATOR.join(blocks), encoding="utf-8")


if __name__ == "__main__":
    main()
