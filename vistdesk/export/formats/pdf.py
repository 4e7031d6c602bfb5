"""A photo book. Typst sets its pages, and each photo is made only at the moment that it is written."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import NameObject, NumberObject, RectangleObject, StreamObject

from vistdesk.album.copies import DISPLAY_SIZE
from vistdesk.export.document import document_of
from vistdesk.export.job import Caution, Job
from vistdesk.export.layout import typeset
from vistdesk.export.layout.book import book_pages
from vistdesk.export.layout.kit import kit_for
from vistdesk.export.layout.page import Frame, Page
from vistdesk.export.output import Output
from vistdesk.export.painting import framed, side_needed
from vistdesk.export.pictures import Jpeg, compressed

BLEED = 3.175
"""In millimetres: an eighth of an inch, which also meets the 3 mm that metric printers ask for."""
LEAST_PPI = 150
_PRINT_PPI, _SCREEN_PPI = 300, 200
_BYTES = 9_000_000
"""For the photos of a book that is not for print, if it has up to 40. A longer one has as much for each."""
_POINTS = 72 / 25.4


def pages_of(job: Job, output: Output) -> list[Page]:
    document = document_of(job.story, job.copies)
    pages = book_pages(document, kit_for(document, job.theme, output), job.paper, even=job.for_print)
    output.cautions += typeset.font_caution(document.text) + _coarse_caution(pages, job.for_print)
    return pages


def write(job: Job, output: Output) -> None:
    pages, bleed = pages_of(job, output), BLEED * job.for_print
    placed = [(page, frame) for page in pages for frame in page.frames]
    bytes_for_area = _BYTES * max(len(job.story.moments) / 40, 1) / sum(frame.rect.area for _, frame in placed)
    steps = output.each(placed)

    def make(page: Page, frame: Frame) -> Jpeg:
        next(steps, None)
        if job.for_print:
            return compressed(_with_bleed(page, frame, _pixels(frame, _PRINT_PPI, original=True)), None)
        return compressed(_pixels(frame, _SCREEN_PPI, original=False), bytes_for_area * frame.rect.area)

    writer = PdfWriter(clone_from=io.BytesIO(typeset.as_pdf(pages, document_of(job.story, job.copies).title, bleed)))
    writer.page_layout = NameObject("/TwoPageRight")  # type: ignore[assignment]
    for sheet, page in zip(writer.pages, pages, strict=True):
        trim = [side * _POINTS for side in (bleed, bleed, page.width + bleed, page.height + bleed)]
        sheet.bleedbox, sheet.trimbox = sheet.mediabox, RectangleObject(trim)
        resources: Any = sheet["/Resources"]
        for reference in resources.get("/XObject", {}).values():
            stand_in = reference.get_object()
            if stand_in.get("/Subtype") == "/Image" and stand_in["/Height"] == 1:
                _put_off(stand_in, partial(make, *placed[stand_in["/Width"] - 1]))
    writer.write(output.open(job.target))


def _put_off(image: Any, make: Callable[[], Jpeg]) -> None:
    def write_to_stream(stream: Any, *_: object) -> None:
        jpeg, real = make(), StreamObject()
        real.update(image)
        real[NameObject("/Filter")] = NameObject("/DCTDecode")
        real[NameObject("/Width")], real[NameObject("/Height")] = NumberObject(jpeg.width), NumberObject(jpeg.height)
        real.set_data(jpeg.content)
        real.write_to_stream(stream)

    image.write_to_stream = write_to_stream


def _pixels(frame: Frame, ppi: int, *, original: bool) -> Image.Image:
    """No more than the photo has."""
    side = side_needed(frame, ppi / 25.4)
    whole = (frame.picture.from_original(side) if original else None) or frame.picture.opened(side)
    density = ppi / 25.4 * min(max(whole.size) / side, 1)
    return framed(frame, whole, (max(round(frame.rect.width * density), 2), max(round(frame.rect.height * density), 2)))


def _with_bleed(page: Page, frame: Frame, picture: Image.Image) -> Image.Image:
    """The photo is mirrored into the bleed, so that the trimmed page shows just what the preview did."""
    inner, outer, density = frame.rect, page.bled(frame.rect, BLEED), picture.width / frame.rect.width
    more = [(inner.y - outer.y, outer.bottom - inner.bottom), (inner.x - outer.x, outer.right - inner.right), (0, 0)]
    return Image.fromarray(np.pad(np.asarray(picture), np.round(np.array(more) * density).astype(int), "symmetric"))


def _coarse_caution(pages: Sequence[Page], for_print: bool) -> list[Caution]:
    coarse: dict[str, int] = {}
    for frame in (frame for page in pages for frame in page.frames):
        photo, ppi = frame.picture.photo, frame.ppi
        shrunk = min(DISPLAY_SIZE / max(photo.crop.whole if photo.crop else (photo.width, photo.height)), 1)
        if ppi * shrunk < LEAST_PPI and not (for_print and frame.picture.original()):
            ppi *= shrunk
        if ppi < LEAST_PPI:
            coarse[frame.picture.name] = min(int(ppi), coarse.get(frame.picture.name, LEAST_PPI))
    names = sorted(coarse, key=lambda name: (int("".join(filter(str.isdigit, name))), name))
    listed = ", ".join(f"{name.lower()} ({coarse[name]})" for name in names)
    soft = f"These would print under {LEAST_PPI} pixels an inch, and may look soft: {listed}."
    return [Caution("coarse", soft)] * bool(coarse)
