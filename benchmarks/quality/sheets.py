"""Tell the albums, and lay the stories out among their rivals for nine judges who do not know whose is whose."""

import argparse
import json
import random
import shutil
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from string import ascii_uppercase

from PIL import Image

from benchmarks.quality.measures import evened
from benchmarks.quality.running import each, seeded_album, text_of, told
from benchmarks.quality.sources import Album, read_albums
from vistdesk.inference.hub import downloads
from vistdesk.inference.hub.catalog import CAPTIONER
from vistdesk.inference.models.captioner import SmolVlmCaptioner, prompt
from vistdesk.inference.runtime.decoding import Request, together
from vistdesk.inference.runtime.devices import pick_device, pick_kernel
from vistdesk.story.value import Chapter, Text

FORMS = ("five", "nine", "left out")
"""Our story at five and at nine sentences, and at five from photos 1, 3 and 5 alone."""
_TRIALS = list(product(FORMS, range(3)))
_ONE_PROMPT = (
    "These five photos are from one album, in order. Tell their story in five sentences, as someone who was there."
)


def _ours(work: Path, album: Album) -> dict[tuple[str, int], str]:
    stories: dict[tuple[str, int], str] = {}
    for seed in range(3):
        story = seeded_album(album, work, seed)
        unwritten = tuple(replace(moment, sentence=Text(), bridge=None) for moment in story.moments)
        fewer = told(replace(story, chapters=(Chapter(unwritten[::2]),)), work, f"{album.name}-{seed}-left-out")
        texts = (text_of(story, 5), text_of(story, 9), text_of(fewer, 5))
        stories |= {(form, seed): text for form, text in zip(FORMS, texts, strict=True)}
    return stories


def _one_prompt(work: Path, album: Album) -> str:
    path = work / f"{album.name}-one-prompt.txt"
    if not path.exists():
        pictures = [Image.open(photo).convert("RGB") for photo in album.photos]
        request = Request(prompt(_ONE_PROMPT, len(pictures)), 160, one_line=False)
        (((draft,),),) = together(_captioner().text, [_captioner().shown(pictures).complete([request])])
        path.write_text(draft.text if draft.finished else draft.text.rpartition(".")[0] + ".", encoding="utf-8")
    return path.read_text(encoding="utf-8")


@cache
def _captioner() -> SmolVlmCaptioner:
    return SmolVlmCaptioner(
        downloads.fetch([CAPTIONER], lambda progress: None)[CAPTIONER], pick_kernel(pick_device("auto"))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("albums", type=Path)
    parser.add_argument(
        "work", type=Path, help="a folder for the stories and the key. Empty it when the product changes"
    )
    parser.add_argument("judges", type=Path, help="a folder for the sheets")
    parser.add_argument("--final", action="store_true", help="also use the albums that were set aside")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    albums = [album for album in read_albums(args.albums) if args.final or not album.set_aside]
    ours, prompted = each(partial(_ours, args.work), albums), each(partial(_one_prompt, args.work), albums)
    key = []
    # A judge meets each album once, so no story can be known by its being the one that changes.
    for (a, album), judge in product(enumerate(albums), range(len(_TRIALS))):
        form, seed = _TRIALS[(a + judge) % len(_TRIALS)]
        person = random.Random(f"{album.name} {seed}").choice(album.people)
        stories = {"ours": ours[a][form, seed], "person": person, "one prompt": prompted[a]} | album.systems
        order = random.Random(f"{album.name} {judge}").sample(list(stories), len(stories))
        lettered = {letter: evened(stories[writer]) for letter, writer in zip(ascii_uppercase, order, strict=False)}
        folder, sheet = args.judges / str(judge + 1), f"{a + 1:02}"
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(__file__).with_name("JUDGE.md"), folder)
        album.contact_sheet().save(folder / f"{sheet}.jpg", quality=88)
        blocks = ("".join(f"{letter}{n} {s}\n" for n, s in enumerate(story, 1)) for letter, story in lettered.items())
        (folder / f"{sheet}.txt").write_text("\n".join(blocks), encoding="utf-8")
        key.append(
            {"judge": folder.name, "sheet": sheet, "form": form, "seed": seed, "writers": order, "stories": lettered}
            | {"album": album.name, "set_aside": album.set_aside}
        )
    (args.work / "key.json").write_text(json.dumps(key), encoding="utf-8")


if __name__ == "__main__":
    main()
