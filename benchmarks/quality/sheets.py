"""Lay the stories that `telling` left in a folder out for three judges, who do not know whose is whose."""

import argparse
import json
import random
import shutil
from pathlib import Path
from string import ascii_uppercase

from PIL import Image, ImageDraw, ImageOps

from benchmarks.quality.measures import evened

JUDGES = 3
_CELL, _COLUMNS = (520, 440), 3


def contact_sheet(photos: list[str], unpicked: list[str]) -> Image.Image:
    every = [*photos, *unpicked]
    sheet = Image.new("RGB", (_COLUMNS * _CELL[0], -(-len(every) // _COLUMNS) * _CELL[1]), "white")
    for i, photo in enumerate(every):
        picture = ImageOps.contain(ImageOps.exif_transpose(Image.open(photo)), (_CELL[0] - 10, _CELL[1] - 10))
        if i < len(photos):
            ImageDraw.Draw(picture).text((8, 4), str(i + 1), "white", font_size=36, stroke_width=3, stroke_fill="black")
        sheet.paste(picture, (i % _COLUMNS * _CELL[0], i // _COLUMNS * _CELL[1]))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="where `telling` left the stories. The key goes there too")
    parser.add_argument("judges", type=Path, help="a folder for the sheets")
    args = parser.parse_args()
    key = []
    for number, path in enumerate(sorted(args.work.glob("*.album.json")), 1):
        album, sheet = json.loads(path.read_bytes()), f"{number:02}"
        picture = contact_sheet(album["photos"], album["unpicked"])
        for judge in range(JUDGES):
            people = album["people"]
            stories = album["stories"] | ({"person": people[judge % len(people)]} if people else {})
            stories = {writer: evened(story) for writer, story in stories.items()}
            distinct = list(dict.fromkeys(map(tuple, stories.values())))  # equal stories tie
            random.Random(f"{path.name} {judge}").shuffle(distinct)
            lettered = dict(zip(ascii_uppercase, distinct, strict=False))
            folder = args.judges / str(judge + 1)
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(Path(__file__).with_name("JUDGE.md"), folder)
            picture.save(folder / f"{sheet}.png")
            blocks = [f"The owner said: {album['about']}\n"] if album["about"] else []
            blocks += [
                "".join(f"{letter}{n} {s}\n" for n, s in enumerate(told, 1)) for letter, told in lettered.items()
            ]
            (folder / f"{sheet}.txt").write_text("\n".join(blocks), encoding="utf-8")
            letters = {writer: ascii_uppercase[distinct.index(tuple(story))] for writer, story in stories.items()}
            key.append({"judge": folder.name, "sheet": sheet, "letters": letters, "stories": lettered})
    (args.work / "key.json").write_text(json.dumps(key), encoding="utf-8")


if __name__ == "__main__":
    main()
