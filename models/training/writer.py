"""Train the writer on the corpus: `python -m models.training.writer`."""

import argparse
import random
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from models.training.corpus import CORPUS, MODELS, CorpusStory, read_corpus
from models.training.lora import Recipe, train
from models.training.packing import Lesson
from vistdesk.method.write import prompts
from vistdesk.method.write.prompts import Beat, Brief
from vistdesk.text.words import names

RECIPE = Recipe("writer", rank=16, learning_rate=6e-4)
STORIES_A_STEP = 2


def lessons(
    story: CorpusStory,
    kept: Sequence[int],
    rng: random.Random,
    *,
    others: Sequence[str] = (),
    chapter: bool = False,
) -> list[Lesson]:
    """Turn the photos numbered in `kept` into every request that the pipeline makes of the writer.

    `others` are captions that lengthen the album. As a `chapter`, the photos keep their places in
    the whole story; otherwise they are a story of their own.
    """
    photos = [story.photos[i] for i in kept]
    text = " ".join(photo.sentence for photo in photos)
    opens = not chapter or kept[0] == 0
    closes = not chapter or kept[-1] == len(story.photos) - 1
    whole = len(kept) == len(story.photos)
    captions = [photo.caption for photo in photos]
    for caption in others:
        captions.insert(rng.randint(1, len(captions) - 1), caption)
    brief = Brief(
        tuple(captions),
        story.occasion,
        story.voice,
        story.tone,
        place=story.place if whole or names(story.place, text) else "",
        people=story.people if whole or names(story.people, text) else "",
        earlier="" if opens else story.photos[kept[0] - 1].sentence,
    )
    typed = story.occasion if story.occasion_typed else ""
    found = [] if typed else [Lesson("occasion", prompts.occasion_prompt(captions), story.occasion)]
    unnamed = [given for given in (typed, brief.place, brief.people) if given]
    told: list[tuple[Beat, str]] = []
    for n, (i, photo) in enumerate(zip(kept, photos, strict=True)):
        named = [given for given in unnamed if names(given, photo.sentence)]
        unnamed = [given for given in unnamed if given not in named]
        # Only some true hints are shown, so that the writer also learns to choose without them.
        beat = Beat(
            prompts.position_of(n, len(kept), opens=opens, closes=closes),
            photo.caption,
            photo.before,
            photo.after,
            photo.time,
            photo.note,
            stressed=tuple(getattr(photo, side) for side in photo.expresses if rng.random() < 0.5),
            mention=tuple(given for given in named if rng.random() < 0.9),
        )
        found.append(Lesson("sentence", prompts.sentence_prompt(brief, told, beat), photo.sentence))
        if n + 1 < len(kept) and rng.random() < 0.03:
            prompt = prompts.sentence_prompt(brief, told, beat, photos[n + 1].sentence)
            found.append(Lesson("rewrite", prompt, photo.sentence))
        told.append((beat, photo.sentence))
        if n and kept[n - 1] == i - 1:
            bridge = story.bridges[i - 1]
            found.append(Lesson("bridge", prompts.bridge_prompt(brief, told, bridge.idea), bridge.sentence))
    if whole or _words(story.title) <= _words(f"{text} {story.occasion}"):
        found.append(Lesson("title", prompts.title_prompt(brief, told), story.title))
    return found


def varied_lessons(story: CorpusStory, corpus: Sequence[CorpusStory], rng: random.Random) -> list[Lesson]:
    """Mostly the story as it is; sometimes as one or two photos, a chapter, or a long album."""
    count = len(story.photos)
    draw = rng.random()
    if draw < 0.02:
        return lessons(story, [0], rng)
    if draw < 0.04:
        return lessons(story, [0, count - 1], rng)
    if draw < 0.09:
        return lessons(story, range(rng.randint(1, count - 2), count), rng, chapter=True)
    if draw < 0.11:
        return lessons(story, range(count - 1), rng, chapter=True)
    if draw < 0.14:
        kin = [s for s in corpus if s is not story and _words(s.occasion) & _words(story.occasion)]
        captions = [photo.caption for s in [story, *kin] for photo in s.photos]
        return lessons(story, range(count), rng, others=rng.choices(captions, k=rng.randint(9, 12) - count))
    if draw < 0.18 and not story.occasion_typed:
        story = replace(story, occasion=story.occasion.capitalize(), occasion_typed=True)
    return lessons(story, range(count), rng)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, nargs="+", default=CORPUS)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--start", type=Path, help="the folder of an adapter to go on from")
    parser.add_argument("--frozen-layers", type=int, default=0, help="how many of the lowest to leave as they are")
    parser.add_argument("--out", type=Path, default=MODELS / RECIPE.name)
    args = parser.parse_args()
    rng = random.Random(0)
    corpus = read_corpus(args.corpus)
    stories = [story for story in corpus if not story.held_out]
    held_out = [lessons(story, range(len(story.photos)), rng) for story in corpus if story.held_out]
    groups = [
        varied_lessons(story, stories, rng) for _ in range(args.epochs) for story in rng.sample(stories, len(stories))
    ]
    steps = [groups[i : i + STORIES_A_STEP] for i in range(0, len(groups), STORIES_A_STEP)]
    train(replace(RECIPE, frozen_layers=args.frozen_layers), steps, held_out, args.out, args.start)


if __name__ == "__main__":
    main()
