"""Tell albums in the ways that are to be ranked, and leave the stories in a folder for `sheets`.

An album is a folder of photos, of which five are picked. People's stories come from its album.json.
"""

import argparse
import json
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from PIL.Image import Image

from vistdesk.app.begin import StoryOptions, begin_story
from vistdesk.app.photos import PhotoOptions, select
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_models
from vistdesk.method import pipeline
from vistdesk.method.protocols import Models, Turn
from vistdesk.method.steps import Steps, fingerprint
from vistdesk.method.write.large import LargeWriter
from vistdesk.method.write.stage import tell
from vistdesk.story.graph import Graph
from vistdesk.story.stretch import sentences, stretched
from vistdesk.story.value import Settings, Story
from vistdesk.system.progress import unreported


class Unanswered(Exception):
    pass


class ByFile:
    """Stands in for a server: it leaves each question in a folder, for any model to answer in a file beside it."""

    name, sees = "The folder", True

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def answers(
        self, turns: Sequence[Turn], max_tokens: int, count: int = 1, seed: int = 0, pictures: Sequence[Image] = ()
    ) -> list[str]:
        question = self._folder / f"{fingerprint(turns[-1].text)}.question"
        self._folder.mkdir(exist_ok=True)
        for number, picture in enumerate(pictures, 1):
            picture.save(question.with_suffix(f".{number}.png"), compress_level=1)
        question.write_text(turns[-1].text, encoding="utf-8")
        if not (answer := question.with_suffix(".answer")).exists():
            raise Unanswered
        return [answer.read_text(encoding="utf-8")]


def random_path(graph: Graph) -> Graph:
    chance, path = random.Random(graph.basis), [graph.nodes[0].id]
    while onward := [edge.target for edge in graph.edges if edge.source == path[-1]]:
        path.append(chance.choice(onward))
    return replace(graph, path=tuple(path))


PATHS: dict[str, Callable[[Graph], Graph]] = {"random": random_path, "pathless": lambda graph: replace(graph, path=())}
WAYS = ("five", "nine", "large", "large-seeing", *PATHS)


def stories_of(draft: Story, ways: Sequence[str], models: Models, work: Path, name: str) -> dict[str, str]:
    """Each is kept in `work`, so that a run can be resumed."""

    def once(way: str, steps: Steps) -> Story:
        if not (path := work / f"{name}.{way}.story").exists():
            path.write_bytes(msgspec.json.encode(pipeline.run(steps, unreported)[0]))
        return msgspec.json.decode(path.read_bytes(), type=Story)

    found = {}
    for way in ways:
        if way.startswith("large"):
            large = replace(models, writer=LargeWriter(ByFile(work / "questions"), may_see=way != "large"))
            try:
                planned = once("large-plan", pipeline.update(draft, large, work, write=False))
                found[way] = _text(once(way, tell(planned, large, work)))
            except Unanswered:
                print(f"{name}: answer the new question in {work / 'questions'}, and run this again")
            continue
        planned = once("plan", pipeline.update(draft, models, work, write=False))
        if way in PATHS:
            chapter = replace(planned.chapters[0], graph=PATHS[way](planned.chapters[0].graph))
            found[way] = _text(once(way, tell(planned.with_chapter(0, chapter), models, work)))
        else:
            story = once("whole", pipeline.update(planned, models, work))
            found[way] = _text(story, 2 * len(story.moments) - 1 if way == "nine" else None)
    return found


def draft_of(folder: Path, about: Path | None, models: Models, work: Path) -> Story:
    photos = sorted(folder.glob("*.jpg"))
    options = PhotoOptions(pick=5 if len(photos) > 5 else None)
    found = select(photos, options, work, look=lambda read, files, report: read(files, models.image_text, report))
    words = json.loads(about.read_bytes()).get(folder.name, "") if about else ""
    return begin_story(found, StoryOptions(Settings(about=words)))


def record(draft: Story, folder: Path, stories: dict[str, str], work: Path) -> None:
    path, facts = work / f"{folder.name}.album.json", folder / "album.json"
    earlier: dict[str, Any] = json.loads(path.read_bytes())["stories"] if path.exists() else {}
    album = {
        "photos": [str(work / moment.photo.copy) for moment in draft.moments],
        "unpicked": [str(work / photo.copy) for moment in draft.moments for photo in moment.companions[-1:]],
        "about": draft.settings.about,
        "people": json.loads(facts.read_bytes()).get("human_stories", []) if facts.exists() else [],
        "stories": earlier | stories,
    }
    path.write_text(json.dumps(album, indent=1), encoding="utf-8")


def _text(story: Story, length: int | None = None) -> str:
    return " ".join(sentence.text for sentence in sentences(stretched(story, length or len(story.moments))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="empty it when the product changes")
    parser.add_argument("albums", type=Path, nargs="+")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=["five", "nine"])
    parser.add_argument("--about", type=Path, help="a JSON object with the owner's words for some albums, by name")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    models = load_models(Lineup(), unreported)
    for folder in args.albums:
        draft = draft_of(folder, args.about, models, args.work)
        record(draft, folder, stories_of(draft, args.ways, models, args.work, folder.name), args.work)


if __name__ == "__main__":
    main()
