"""Pictures for a chat: cards or a collage as JPEG, and a strip for each chapter as PNG."""

import io
from collections.abc import Callable
from math import sqrt
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from vistdesk.export.document import document_of
from vistdesk.export.job import Job
from vistdesk.export.layout import chat, typeset
from vistdesk.export.layout.collage import collage
from vistdesk.export.layout.kit import kit_for
from vistdesk.export.layout.page import Page
from vistdesk.export.output import Output
from vistdesk.export.painting import painted
from vistdesk.export.replacing import MAKER, numbered_files, series_of
from vistdesk.system.errors import VistdeskError

_WIDTH, _COLLAGE_WIDTH = 1080, 1600
"""In pixels. A collage of many photos is wider."""
_POSTER_DENSITY = 7
"""In pixels to the millimetre."""
_MOST_PIXELS, _TALLEST = 20e6, 16_000
"""Of a collage, so that a phone can open it."""


def pages_of(job: Job, output: Output) -> list[Page]:
    document = document_of(job.story, job.copies)
    output.cautions += typeset.font_caution(document.text)
    lay_out = chat.strips if job.target.suffix.lower() == ".png" else collage if job.collage else chat.cards
    return lay_out(document, kit_for(document, job.theme, output))


def write_cards(job: Job, output: Output) -> None:
    def save(picture: Image.Image, file: io.BytesIO) -> None:
        picture.save(file, "JPEG", quality=88, subsampling=0, comment=f"{MAKER} {series_of(job.target)}")

    _write(job, output, _collage_density if job.collage else _density, save)


def write_strips(job: Job, output: Output) -> None:
    tags = PngInfo()
    tags.add_text("Software", MAKER)
    tags.add_text("Album", series_of(job.target))
    _write(job, output, _density, lambda picture, file: picture.save(file, "PNG", pnginfo=tags))


def _density(page: Page) -> float:
    return _WIDTH / page.width


def _collage_density(page: Page) -> float:
    wanted = max(_COLLAGE_WIDTH / page.width, _POSTER_DENSITY)
    return min(wanted, sqrt(_MOST_PIXELS / page.width / page.height), _TALLEST / page.height)


def _write(
    job: Job, output: Output, density: Callable[[Page], float], save: Callable[[Image.Image, io.BytesIO], object]
) -> None:
    """The first has the name that was given, and the others have their numbers added."""
    pages, earlier = pages_of(job, output), numbered_files(job.target)
    files: dict[Path, Page] = {}
    for number, page in enumerate(pages[1:], 2):
        path = job.target.with_stem(f"{job.target.stem}-{number}")
        if path.exists() and path not in earlier:
            raise VistdeskError(f"{path} is another file, and picture {number} would replace it. Choose another name.")
        files[path] = page
    for path, page in output.each([*files.items(), (job.target, pages[0])]):
        save(painted(page, density(page)), content := io.BytesIO())
        output.put(path, content.getvalue())
    output.remove(earlier)
