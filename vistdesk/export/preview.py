"""Show a job before it is exported. Pages, cards and frames are drawn from the layouts that the export has."""

import io
from dataclasses import dataclass

from PIL import Image

from vistdesk.export import privacy
from vistdesk.export.document import Document, document_of
from vistdesk.export.film.timeline import timeline_of
from vistdesk.export.formats import chat, format_of, pdf
from vistdesk.export.job import Caution, Job
from vistdesk.export.layout import typeset
from vistdesk.export.layout.covers import cover_picture
from vistdesk.export.layout.kit import kit_for
from vistdesk.export.output import Output
from vistdesk.export.painting import painted
from vistdesk.system.progress import Report, unreported

_MOST_TEXT = 30_000


@dataclass(frozen=True)
class Preview:
    cautions: list[Caution]
    text: str = ""
    svg: bytes = b""
    document: Document | None = None
    """If another program does the layout. The pictures are then its photos."""
    pictures: tuple[bytes, ...] = ()
    """As JPEG."""


def preview_of(job: Job, width: int, report: Report = unreported) -> Preview:
    """Its pictures are `width` pixels wide or, if they are a book's pages or cards, half of that."""
    chosen = format_of(job.target)
    suffix = chosen.suffixes[0]
    with Output(None, report) as output:
        if suffix in (".txt", ".json", ".graphml", ".svg"):
            chosen.write(job, output)
            content = b"".join(output.content(job.target))
            if suffix == ".svg":
                return Preview(output.cautions, svg=content)
            text = content.decode()
            return Preview(output.cautions, text[:_MOST_TEXT] + "\n…" * (len(text) > _MOST_TEXT))
        if suffix in (".pdf", ".jpg", ".png"):
            pages = (pdf if suffix == ".pdf" else chat).pages_of(job, output)
            width //= 2 if is_paired(job) else 1
            # At twice the size, since small type is drawn coarsely.
            pictures = tuple(_jpeg(painted(page, 2 * width / page.width).reduce(2)) for page in output.each(pages))
            return Preview(output.cautions, pictures=pictures)
        document = document_of(job.story, job.copies)
        if suffix == ".mp4":
            frames = _frames(job, document, output, width // (2 if is_paired(job) else 1))
            return Preview(typeset.font_caution(document.text), pictures=frames)
        jpegs = (jpeg.content for passage in output.each(document.passages) for jpeg in document.jpegs(passage, width))
        return Preview(privacy.caution(job), document=document, pictures=tuple(jpegs))


def is_paired(job: Job) -> bool:
    """Whether its pictures are shown two to a row."""
    suffix = format_of(job.target).suffixes[0]
    return suffix == ".pdf" or (suffix == ".jpg" and not job.collage) or (suffix == ".mp4" and job.shape != "landscape")


def _frames(job: Job, document: Document, output: Output, width: int) -> tuple[bytes, ...]:
    """One for each time that the words change."""
    from vistdesk.export.film.frames import SIZES, Camera

    kit, (across, down) = kit_for(document, job.theme, output), SIZES[job.shape]
    timeline = timeline_of(document, cover_picture(document, kit), {})
    camera = Camera(timeline, kit, (width, round(width * down / across)))
    seconds = [max(cue.start, 0) + min(1, (cue.end - cue.start) / 2) for cue in timeline.cues]
    return tuple(_jpeg(Image.fromarray(camera.frame(second))) for second in output.each(seconds))


def _jpeg(picture: Image.Image) -> bytes:
    picture.save(content := io.BytesIO(), "JPEG", quality=92, subsampling=0)
    return content.getvalue()
