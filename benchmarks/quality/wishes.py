"""Tell stories with casts, notes, pins and bans, and have a judge say by their meaning whether each was honoured.

The first run writes WORK/sheet.txt. Once a judge has put verdicts.json beside it, a second gives the figures.
The wishes and captions are those of corpus stories that the writer was not trained on.
"""

import argparse
import json
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from models.training import recipes
from models.training.corpus import STORIES, CorpusStory
from models.training.writer import in_order
from vistdesk.app.begin import StoryOptions, begin_from_captions
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_models
from vistdesk.method import pipeline
from vistdesk.method.protocols import Models
from vistdesk.story import edits
from vistdesk.story.cast import cast_of, spelled
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Idea, Settings, Story
from vistdesk.system.progress import unreported

_JUDGE = """Answer each numbered question with true or false, by meaning. Open no other file, and write verdicts.json in
this folder: {"1": true, "2": false}
"""


@cache
def _models() -> Models:
    return load_models(Lineup(), unreported)


def _told(story: Story, work: Path) -> Story:
    return pipeline.run(pipeline.update(story, _models(), work), unreported)[0]


def _draft(source: CorpusStory, work: Path) -> Story:
    """Its `about` bridges become the owner's words about the day."""
    cast = cast_of(", ".join(photo.beat.people for photo in source.photos))
    facts = [photo.bridge[0].text for photo in source.photos if photo.bridge and photo.bridge[0].kind == "about"]
    settings = Settings(people=spelled(cast), occasion=source.brief.occasion, about=". ".join(facts))
    captions = {f"caption {i}": shown.caption for i, shown in enumerate(source.brief.photos)}
    story = begin_from_captions(captions, work, StoryOptions(settings, "Untitled"))
    for moment, photo in zip(story.moments, source.photos, strict=True):
        ticked = tuple(person.name for person in cast_of(photo.beat.people))
        story = story.with_moment(replace(moment, people=ticked, note=photo.beat.note))
    return story


def questions(source: CorpusStory, work: Path) -> Iterator[tuple[str, str]]:
    """Each with its kind. True means that the wish was honoured."""
    story, chance = _told(_draft(source, work), work), random.Random(source.title)
    whole, given = " ".join(each.text for each in sentences(story)), story.settings
    lines = "".join(
        f"\n   [in the photo: {', '.join(m.people or ()) or 'none of them'}; note: {m.note}] {m.sentence.text}"
        for m in story.moments
    )
    asked = "Is nobody put in a photo but those listed or in its note, and is no relation changed?"
    yield "names", f"The cast is {given.people}. {asked}{lines}"
    for fact in filter(None, [*given.about.split(". "), *(moment.note for moment in story.moments)]):
        yield "facts", f'Is "{fact}" told, with its names and numbers, and naturally?\n   {whole}'
    moment, graph = chance.choice(story.moments), story.chapters[0].graph
    photo, ideas = moment.photo.id, moment.commonsense.after
    taken = graph.chosen(photo, "after")
    pin = chance.choice([idea for idea in ideas if idea != taken] or [taken])
    pinned = _told(edits.pinned(story, photo, Idea("after", pin)), work)
    yield "pins", f'Does this tell the idea "{pin}"?\n   {pinned.moment(photo).sentence.text}'
    banned = _told(edits.banned(story, photo, Idea("after", taken)), work)
    yield "bans", f'Does this keep clear of the idea "{taken}"?\n   {banned.moment(photo).sentence.text}'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="empty it when the product changes")
    parser.add_argument("--count", type=int, default=40)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    unseen = in_order(STORIES)[recipes.WRITER_STORIES :]
    sources = [story for story in unseen if any(photo.beat.people for photo in story.photos)][: args.count]
    asked: list[Any] = []
    for number, source in enumerate(sources):
        if not (path := args.work / f"{number}.json").exists():
            path.write_text(json.dumps(list(questions(source, args.work))), encoding="utf-8")
        asked += json.loads(path.read_bytes())
    sheet = [_JUDGE, *(f"{number}. {question}\n" for number, (_, question) in enumerate(asked, 1))]
    (args.work / "sheet.txt").write_text("\n".join(sheet), encoding="utf-8")
    if (args.work / "verdicts.json").exists():
        verdicts = json.loads((args.work / "verdicts.json").read_bytes())
        for kind in ("names", "facts", "pins", "bans"):
            kept = [verdicts[str(number)] for number, (own, _) in enumerate(asked, 1) if own == kind]
            print(f"{kind}: {sum(kept)} of {len(kept)}")


if __name__ == "__main__":
    main()
