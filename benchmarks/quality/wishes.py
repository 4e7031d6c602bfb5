"""Tell stories with casts, notes, pins and bans, and have a judge say by their meaning whether each was honoured.

The first run writes WORK/sheet.txt. Once a judge has put verdicts.json beside it, a second gives the figures.
The cases, in wishes.json, are model-written, and nothing was trained on them.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from vistdesk.app.begin import StoryOptions, begin_from_captions
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_models
from vistdesk.method import pipeline
from vistdesk.method.protocols import Models
from vistdesk.method.write.stage import tell
from vistdesk.story import edits
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Idea, Settings, Side, Story
from vistdesk.system.progress import unreported
from vistdesk.text.meaning import cosines

_JUDGE = """Answer each numbered question with true or false, by meaning. Open no other file, and write verdicts.json in
this folder: {"1": true, "2": false}
"""


@cache
def _models() -> Models:
    return load_models(Lineup(), unreported)


def _told(story: Story, work: Path) -> Story:
    """A bridge matters here only if it has some of the owner's words to tell."""
    planned = pipeline.run(pipeline.update(story, _models(), work, write=False), unreported)[0]
    whole = any(moment.aside for moment in planned.moments)
    return pipeline.run((pipeline.update if whole else tell)(planned, _models(), work), unreported)[0]


def _draft(case: Any, work: Path) -> Story:
    settings = Settings(people=case["people"], occasion=case["occasion"], about=case["about"])
    captions = {f"caption {i}": photo["caption"] for i, photo in enumerate(case["photos"])}
    story = begin_from_captions(captions, work, StoryOptions(settings, "Untitled"))
    for moment, photo in zip(story.moments, case["photos"], strict=True):
        story = story.with_moment(replace(moment, people=tuple(photo["people"]), note=photo.get("note", "")))
    return story


def questions(case: Any, work: Path) -> Iterator[tuple[str, str]]:
    """Each with its kind. True means that the wish was honoured."""
    planned = pipeline.run(pipeline.update(_draft(case, work), _models(), work, write=False), unreported)[0]
    story = _told(edits.pinned(planned, planned.photos[-1].id, Idea("after", case["pin"])), work)
    whole, (first, *_, last) = " ".join(each.text for each in sentences(story)), story.moments
    lines = "".join(
        f"\n   [in the photo: {', '.join(m.people or ()) or 'none of them'}; note: {m.note}] {m.sentence.text}"
        for m in story.moments
    )
    asked = "Is nobody put in a photo but those listed or in the owner's words, and is no relation changed?"
    yield "names", f"The cast is {case['people']}. The owner said: {case['about'] or 'no more.'} {asked}{lines}"
    for fact in filter(None, [case["about"], *(moment.note for moment in story.moments)]):
        yield "facts", f'Is "{fact}" told, with its names and numbers, and naturally?\n   {whole}'
    yield "pins", f'Does this tell the idea "{case["pin"]}"?\n   {last.sentence.text}'
    # A ban is put to the test only by an idea that the writer leans to.
    ideas = [Idea(side, text) for side in get_args(Side) for text in getattr(first.commonsense, side)]
    nearness = cosines(_models().embedder, [(idea.text, first.sentence.text) for idea in ideas])
    ban = ideas[list(nearness).index(max(nearness))]
    banned = _told(edits.banned(story, first.photo.id, ban), work).moments[0]
    yield "bans", f'Does this keep clear of the idea "{ban.text}"?\n   {banned.sentence.text}'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="empty it when the product changes")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    cases = json.loads(Path(__file__).with_name("wishes.json").read_bytes())
    asked: list[Any] = []
    for number, case in enumerate(cases):
        if not (path := args.work / f"{number}.json").exists():
            path.write_text(json.dumps(list(questions(case, args.work))), encoding="utf-8")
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
