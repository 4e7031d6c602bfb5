"""Train the writer, a story a step: first on the stories with dry remarks, and then on the simple ones."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from models.training import recipes
from models.training.adapter.lora import train
from models.training.adapter.packing import Lesson
from models.training.corpus import MODELS, SIMPLE_STORIES, STORIES, CorpusPhoto, CorpusStory, read_corpus
from vistdesk.method.write import prompts
from vistdesk.method.write.prompts import Beat


def lessons(story: CorpusStory) -> list[Lesson]:
    """Every request that the pipeline makes of the writer."""
    brief, told = story.brief, [(_beat(photo), photo.sentence) for photo in story.photos]
    found = [Lesson("title", prompts.title_prompt(brief, told), story.title)]
    for i, photo in enumerate(story.photos):
        found.append(Lesson("sentence", prompts.sentence_prompt(brief, told[:i], told[i][0]), photo.sentence))
        if len(photo.before) > 1:
            ideas = prompts.ideas_answer(photo.before, photo.after)
            found.append(Lesson("ideas", prompts.ideas_prompt(brief, photo.beat.number), ideas))
        if photo.bridge:
            found.append(Lesson("bridge", prompts.bridge_prompt(brief, told, photo.bridge[0]), photo.bridge[1]))
    return found


def _beat(photo: CorpusPhoto) -> Beat:
    """Some come without their path, as when the user has banned it."""
    pathless = zlib.crc32(photo.sentence.encode()) % 100 < 100 * recipes.WRITER_PATHLESS
    return replace(photo.beat, ideas=()) if pathless else photo.beat


def in_order(paths: Sequence[Path]) -> list[CorpusStory]:
    """Those that are not held out, shuffled within the files of one number, so that later files disturb nothing."""
    numbered = [(int(path.stem.rpartition("-")[2]), story) for path in paths for story in read_corpus([path])]
    numbered.sort(key=lambda entry: (entry[0], zlib.crc32(entry[1].title.encode())))
    return [story for _, story in numbered if not story.held_out]


def main(out: Path = MODELS / "writer", checkpoints: Path = MODELS / "checkpoints", start: Path | None = None) -> None:
    """An adapter to `start` from has had the first stage."""
    held_out = [lessons(story) for story in read_corpus(SIMPLE_STORIES) if story.held_out]
    if not start:
        stories, start = in_order(STORIES)[: recipes.WRITER_STORIES], checkpoints / "first-stage"
        train(recipes.WRITER, [*map(lessons, stories)], held_out, start, checkpoints / "writer.pt")
    stories = in_order(SIMPLE_STORIES)[: recipes.WRITER_SIMPLE_STORIES]
    train(recipes.SIMPLE, [*map(lessons, stories)], held_out, out, checkpoints / "simple.pt", start)
