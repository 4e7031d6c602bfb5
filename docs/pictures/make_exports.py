"""Make the README's spread and film frame: python docs/pictures/make_exports.py STORY.vistdesk"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

from vistdesk.export.document import document_of
from vistdesk.export.film.frames import Camera
from vistdesk.export.film.timeline import timeline_of
from vistdesk.export.formats.archive import read_archive
from vistdesk.export.layout.book import book_pages
from vistdesk.export.layout.covers import cover_picture
from vistdesk.export.layout.kit import kit_for
from vistdesk.export.output import Output
from vistdesk.export.painting import painted

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("story", type=Path)
parser.add_argument("--spread", type=int, default=1, help="which pair of facing pages, from 1")
parser.add_argument("--sentence", type=int, help="which one the frame shows, from 1; without it, the last")
parser.add_argument("--to", type=Path, default=Path(__file__).parent, help="the folder for the two pictures")
asked = parser.parse_args()

with TemporaryDirectory() as name, Output() as output:
    document = document_of(read_archive(asked.story, Path(name)), Path(name))
    kit = kit_for(document, "classic", output)

    left, right = (painted(page, 8).reduce(2) for page in book_pages(document, kit, "a4")[2 * asked.spread - 1 :][:2])
    spread = Image.new("RGB", (2 * left.width + 1, left.height), "#cfc8ba")
    spread.paste(left)
    spread.paste(right, (left.width + 1, 0))
    ImageOps.expand(spread, 1, "#cfc8ba").save(asked.to / "spread.webp", quality=82)

    timeline = timeline_of(document, cover_picture(document, kit), {})
    cue = [cue for cue in timeline.cues if not cue.title][(asked.sentence or 0) - 1]
    frame = Camera(timeline, kit, (1280, 720)).frame(cue.start + 1)
    Image.fromarray(frame).save(asked.to / "film.webp", quality=82)
