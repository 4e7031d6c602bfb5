"""A photo book as a PDF, and a card for each chapter as a PNG, both set by Typst. The story reaches it as data."""

import io
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import typst
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from vistdesk.export.document import document_of, printable
from vistdesk.export.formats.text import as_text
from vistdesk.export.job import Job
from vistdesk.export.output import Output
from vistdesk.export.pictures import Picture
from vistdesk.export.replacing import MAKER, numbered_files, series_of
from vistdesk.story.value import Story
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import resource

_CARD_PPI = 144


def book(job: Job, output: Output) -> None:
    (pdf,) = _set("book.typ", job, format="pdf")
    output.put(job.target, pdf)
    output.cautions += caution(job)


def cards(job: Job, output: Output) -> None:
    """The first chapter's has the name that was given, and the others have their numbers added."""
    earlier = numbered_files(job.target)
    for number, png in reversed(list(enumerate(_set("cards.typ", job, format="png", ppi=_CARD_PPI), 1))):
        path = job.target.with_stem(f"{job.target.stem}-{number}") if number > 1 else job.target
        if number > 1 and path.exists() and path not in earlier:
            raise VistdeskError(f"{path} is another file, and chapter {number} would replace it. Choose another name.")
        tags = PngInfo()
        tags.add_text("Software", MAKER)
        tags.add_text("Album", series_of(job.target))
        Image.open(io.BytesIO(png)).convert("RGB").save(output.open(path), "PNG", pnginfo=tags, compress_level=3)
    output.remove(earlier)
    output.cautions += caution(job)


def previews(job: Job, ppi: int) -> list[bytes]:
    """Each page or card, as a PNG."""
    return _set("book.typ" if job.target.suffix == ".pdf" else "cards.typ", job, format="png", ppi=ppi)


def caution(job: Job) -> list[str]:
    missing = without_a_font(job.story)[:20]
    return [f"No font on this computer has {missing}. Install one, such as Noto, and export again."] * bool(missing)


def without_a_font(story: Story) -> str:
    """The story's characters that would come out as boxes. Typst names them only when asked for PDF/A."""
    text = printable(as_text(story))
    try:
        typst.compile(b"#sys.inputs.text", font_paths=_fonts(), sys_inputs={"text": text}, pdf_standards="a-2b")
    except typst.TypstError as error:
        named = "".join(re.findall(r'the text `"(.*?)"` could not be displayed', error.diagnostic))
        return "".join(dict.fromkeys(re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), named)))
    return ""


def _set(template: str, job: Job, **options: Any) -> list[bytes]:
    page, paper = document_of(job.story, job.copies), job.paper
    with TemporaryDirectory(prefix="vistdesk-") as name:
        folder = Path(name)

        def filed(picture: Picture) -> dict[str, object]:
            path = folder / f"{id(picture)}.jpg"
            path.write_bytes(picture.jpeg(1600).content)
            return {"file": path.name, "shape": picture.shape}

        parts = [
            {
                "heading": part.heading,
                "dateline": part.dateline,
                "passages": [
                    filed(p.picture)
                    | {"caption": p.picture.name, "text": p.text, "companions": [*map(filed, p.companions)]}
                    for p in part.passages
                ],
            }
            for part in page.parts
        ]
        story = {"title": page.title, "dateline": page.dateline, "parts": parts, "paper": paper}
        (folder / "story.json").write_bytes(msgspec.json.encode(story))
        for source in (template, "passages.typ"):
            (folder / source).write_bytes(resource(source).read_bytes())
        made: bytes | list[bytes] = typst.compile(folder / template, root=folder, font_paths=_fonts(), **options)
    return made if isinstance(made, list) else [made]


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()
